package dev.waybill.report;

import dev.waybill.recovery.Case;
import dev.waybill.recovery.Course;
import dev.waybill.recovery.Operation;
import dev.waybill.recovery.OperationKey;
import dev.waybill.recovery.Run;
import dev.waybill.recovery.RunState;
import java.util.ArrayList;
import java.util.Optional;

/** Says what a run has done and why it stopped, in sentences that an agent can pass on. */
final class Summary {
    private Summary() {}

    static String of(Run run) {
        var sentences = new ArrayList<String>();
        run.workflow().steps().forEach(step -> ofStep(run, step.id()).ifPresent(sentences::add));
        if (run.stopped() != null) {
            sentences.add("The run stopped because " + run.stopped().reason());
        } else if (run.cancelled() != null) {
            sentences.add(run.cancelled().by() + " cancelled the run");
        }
        if (Course.awaitsItsTurn(run)) {
            sentences.add("It is undone when the newer runs of its task have ended");
        }
        for (Case open : run.openCases()) {
            sentences.add(open.opened().reason());
            sentences.add(open.owner() + " has the case");
        }
        if (run.ended() != null && run.ended().note() != null) {
            sentences.add(run.ended().note());
        }
        if (run.state() == RunState.FAILED) {
            sentences.add("Nothing was written");
        }
        return sentences.isEmpty() ? "Nothing is done yet." : String.join(". ", sentences) + ".";
    }

    private static Optional<String> ofStep(Run run, String step) {
        Operation call = run.operations().get(OperationKey.call(step));
        String reference = call == null || call.reference() == null ? "" : " (" + call.reference() + ")";
        boolean leftStanding = run.state() == RunState.COMPENSATED
                && call != null
                && call.risk().writes();
        return Optional.ofNullable(
                switch (StepState.of(run, step)) {
                    case PLANNED, REJECTED -> null;
                    case SUBMITTED -> run.state() == RunState.RUNNING ? step + " is under way" : null;
                    case PENDING -> step + " was accepted" + reference + " and is not finished: do not repeat it";
                    case UNKNOWN ->
                        call != null && call.uncertain()
                                ? step + " may have happened: do not repeat it"
                                : step + " is proven not to have happened";
                    case CONFIRMED -> step + " is done" + reference + (leftStanding ? " and stands" : "");
                    case SKIPPED -> step + " was skipped";
                    case COMPENSATION_PENDING -> step + " is done" + reference + " and not yet undone";
                    case COMPENSATED -> step + " was done" + reference + " and is undone";
                });
    }
}
