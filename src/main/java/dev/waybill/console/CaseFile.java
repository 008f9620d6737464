package dev.waybill.console;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.home.Client;
import dev.waybill.recovery.CaseAction;
import dev.waybill.recovery.OperationKey;
import dev.waybill.report.CaseReport;
import dev.waybill.report.RunReport;
import dev.waybill.report.StepReport;
import dev.waybill.report.StepState;
import dev.waybill.runs.Outline;
import dev.waybill.workflow.Action;
import dev.waybill.workflow.Undo;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;

/** A case, with its run and the version of the workflow that the run keeps. */
record CaseFile(CaseReport report, RunReport run, Outline outline) {
    boolean open() {
        return report.resolution() == null;
    }

    StepReport step() {
        return run.steps().stream()
                .filter(step -> step.id().equals(report.step()))
                .findFirst()
                .orElseThrow();
    }

    /** The step's call or its undo, whichever the case is about. */
    Action action() {
        OperationKey call = OperationKey.parse(report.step());
        return (report.undo() ? call.undo() : call).actionIn(outline.workflow());
    }

    /** {@code step “charge”}, or {@code the undo of “charge”} */
    String subject() {
        return (report.undo() ? "the undo of “" : "step “") + report.step() + "”";
    }

    String destination() {
        return requireNonNullElse(report.destination(), "the destination");
    }

    /** Other than the case's own. */
    Optional<StepReport> lastConfirmed() {
        return run.steps().stream()
                .filter(step ->
                        step.state() == StepState.CONFIRMED && !step.id().equals(report.step()))
                .reduce((earlier, later) -> later);
    }

    /** The confirmed writes that stand and have an undo, or that have none, newest first. */
    List<String> standing(boolean undoable) {
        var steps = new ArrayDeque<String>();
        run.steps().stream()
                .filter(step -> step.state() == StepState.CONFIRMED)
                .map(StepReport::id)
                .filter(run.standing()::contains)
                .filter(step -> (outline.workflow()
                                        .step(OperationKey.parse(step).step())
                                        .undo()
                                instanceof Undo.By)
                        == undoable)
                .forEach(steps::push);
        return List.copyOf(steps);
    }

    /** The run's other cases that still need a person. */
    List<CaseReport> otherOpenCases() {
        return run.cases().stream()
                .filter(other -> other.resolution() == null && !other.id().equals(report.id()))
                .toList();
    }

    boolean requestedBy(Client client) {
        return run.client().equals(client.name());
    }

    /** What {@code runs} would refuse this client is not offered. */
    List<Offer> offers(Client client) {
        return report.actions().stream()
                .filter(action -> client.mayResolve(report.owner()))
                .filter(action -> action != CaseAction.APPROVE || !requestedBy(client))
                .filter(action -> action != CaseAction.CLOSE
                        || otherOpenCases().stream()
                                .allMatch(other -> !other.kind().ofDoubt() || client.mayResolve(other.owner())))
                .map(new Offers(this)::of)
                .toList();
    }
}
