package dev.waybill.core.guardrail;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.core.decision.Next;
import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Tally;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.guardrail.Admittance;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Risk;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The approvals that a write needs whatever its workflow says: one for passing a limit, and one that its destination asks for. */
public final class Approvals {
    private Approvals() {}

    /**
     * The next that is missing. The step's own comes first, and shares its case with that of a limit.
     *
     * @param knownAsARead asks the destination whether the call only reads
     */
    public static Optional<Next.Ask> missing(
            Run run, Operation operation, @Nullable Destination destination, BooleanSupplier knownAsARead) {
        return isAboutToBeSent(run, operation) ? ask(run, operation, destination, knownAsARead) : Optional.empty();
    }

    /** Whether the write is in doubt only for a gap in the ledger, and would need an approval if it were not. */
    public static boolean lackedInDoubt(Run run, Operation write, @Nullable Destination destination) {
        return write.knowledge() instanceof Knowledge.InDoubt
                && isUnsentButForAGap(write)
                && (wasDeclined(run, write)
                        || ask(run, write, destination, () -> false).isPresent());
    }

    private static Optional<Next.Ask> ask(
            Run run, Operation operation, @Nullable Destination destination, BooleanSupplier knownAsARead) {
        OperationKey key = operation.key();
        // Any approval lets the run past its limits, so that of a read has to state them too.
        List<Entry.Counted> excess =
                operation.risk().writes() || !operation.round().approved()
                        ? run.tally().against(key)
                        : List.of();
        if (!excess.isEmpty()) {
            return Optional.of(new Next.Ask(
                    key,
                    CaseKind.APPROVAL,
                    key.describe() + " needs approval before it is sent: "
                            + excess.stream().map(Entry.Counted::excess).collect(joining("; "))));
        }
        Admittance.Approval asked =
                destination == null ? null : destination.admittance().approval();
        if (destination == null
                || asked == null
                || !operation.round().approved()
                || !(operation.risk().writes()
                        || (isAReadOnlyByItsAuthor(operation, destination) && !knownAsARead.getAsBoolean()))
                || isGiven(run, operation, asked.approvers())) {
            return Optional.empty();
        }
        return cause(asked.when(), requireNonNull(operation.frozen().request()))
                .or(() -> Optional.of("once a person has declined a run with this key")
                        .filter(any -> run.accepted().declined() != null && !key.undoes()))
                .map(cause -> new Next.Ask(
                        key,
                        CaseKind.APPROVAL,
                        "%s needs the approval of %s before it is sent: %s asks for that %s"
                                .formatted(
                                        key.describe(),
                                        asked.approvers(),
                                        operation.action().call().target(),
                                        cause),
                        asked.approvers()));
    }

    /** Whether a sibling's case already asks for all that this write would. */
    public static boolean isAskedElsewhere(Run run, Operation operation) {
        return operation.round().approved()
                && operation.risk().writes()
                && run.tally().against(operation.key()).stream()
                        .map(Entry.Counted::step)
                        .toList()
                        .equals(List.of(Tally.OF_THE_RUN))
                && run.openCases().stream().anyMatch(open -> open.kind() == CaseKind.APPROVAL);
    }

    /** Whether its request is built, and has yet to be applied. A destination may have begun to ask since an attempt that it turned away. */
    static boolean isAboutToBeSent(Run run, Operation operation) {
        Knowledge knowledge = operation.knowledge();
        return (knowledge instanceof Knowledge.Unapplied
                        || (knowledge instanceof Knowledge.Absent && isUnsentButForAGap(operation)))
                && operation.frozen().request() != null
                && !operation.awaitsWord()
                && operation.contradiction() == null
                && operation.rejection().isEmpty()
                && !run.holdsBack(operation.key());
    }

    private static boolean isUnsentButForAGap(Operation operation) {
        return operation.attempts().stream().anyMatch(Attempt::lost)
                && operation.calls().stream().noneMatch(call -> call.outcome().mayHaveApplied());
    }

    /** That holds even if the destination has stopped asking since. */
    private static boolean wasDeclined(Run run, Operation operation) {
        return run.cases().stream()
                .anyMatch(found -> found.key().equals(operation.key())
                        && found.resolution() != null
                        && found.resolution().action() == CaseAction.DECLINE);
    }

    /** An author's {@code risk: read} does not get a call past the destination. A statement that is called a read cannot write. */
    private static boolean isAReadOnlyByItsAuthor(Operation operation, Destination destination) {
        Call call = operation.action().call();
        return operation.action().risk() == Risk.READ
                && !call.readsByDefault()
                && !(call instanceof Call.Sql)
                && destination.risk() != Risk.READ
                && !(operation.frozen().request() instanceof Request.Http sent
                        && destination
                                .conventions()
                                .reads()
                                .cover(call, () -> Requests.asVariable(sent).path("body")));
    }

    private static boolean isGiven(Run run, Operation operation, String team) {
        return run.cases().stream()
                .anyMatch(found -> found.kind() == CaseKind.APPROVAL
                        && found.key().equals(operation.key())
                        && found.opened().owner().equals(team)
                        && found.resolution() != null
                        && found.resolution().action() == CaseAction.APPROVE
                        && Objects.equals(found.request(), operation.frozen().request()));
    }

    private static Optional<String> cause(Condition when, Request request) {
        JsonNode variable = Requests.asVariable(request);
        if (request instanceof Request.Http http
                && http.opaque() != null
                && !variable.path("body").isContainer()
                && when.mentions().anyMatch(mention -> "body".equals(mention.field()))) {
            return Optional.of("when it cannot read the content");
        }
        try {
            return when.evaluate(Scope.EMPTY.with(Variable.REQUEST, variable))
                    ? Optional.of("when " + when.source())
                    : Optional.empty();
        } catch (EvaluationException e) {
            return Optional.of("when its condition fails, and it " + e.reason());
        }
    }
}
