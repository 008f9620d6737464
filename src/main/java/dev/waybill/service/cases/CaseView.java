package dev.waybill.service.cases;

import dev.waybill.core.report.CaseReport;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.review.ResultField;
import dev.waybill.core.review.ResultFields;
import dev.waybill.core.review.Revision;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.service.Rights;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A case and its run, as they were at one moment.
 *
 * @param permitted those of the case's actions that the client who asked may take
 * @param resultFields what the run reads of a result that is given for it
 * @param takesInput whether {@code revise} takes a corrected input
 * @param takesParts whether it takes the parts of a request
 * @param action the call or the undo that it is about, as the version that built it has it
 * @param undoable the confirmed writes that have an undo
 * @param rejected the steps that will not happen, and that the run has not gone on without
 */
public record CaseView(
        CaseReport report,
        RunReport run,
        List<CaseAction> permitted,
        List<ResultField> resultFields,
        boolean takesInput,
        boolean takesParts,
        Action action,
        Set<String> undoable,
        List<String> rejected,
        @Nullable String cancelledBy,
        @Nullable Escalation escalation) {
    /** @param shown the run's report, masked or revealed */
    public static CaseView of(UUID id, Run run, RunReport shown, Client client) {
        CaseReport report = shown.cases().stream()
                .filter(one -> one.id().equals(id))
                .findFirst()
                .orElseThrow();
        Case found = run.findCase(id).orElseThrow();

        boolean vouches =
                report.actions().contains(CaseAction.CONFIRM) || (found.open() && found.kind() == CaseKind.VALIDATION);
        boolean revises = report.actions().contains(CaseAction.REVISE);
        return new CaseView(
                report,
                shown,
                permitted(report, run, found, client),
                vouches ? ResultFields.of(run, found.key()) : List.of(),
                revises && Revision.takesInput(run, found.key()),
                revises && Revision.takesParts(run, found.key()),
                run.actionOf(found.key()),
                run.confirmedWrites().stream()
                        .filter(write -> run.undoOf(write.key()) instanceof Undo.By)
                        .map(write -> write.key().name())
                        .collect(Collectors.toSet()),
                run.rejected().stream().map(OperationKey::name).sorted().toList(),
                run.cancelled() == null ? null : run.cancelled().by(),
                Escalation.of(found));
    }

    static List<CaseAction> permitted(CaseReport report, Run run, Case found, Client client) {
        return report.actions().stream()
                .filter(action -> client.mayResolve(report.owner()))
                .filter(action -> Rights.objectionTo(action, run, found, client).isEmpty())
                .toList();
    }
}
