package dev.waybill.core.report;

import static java.util.stream.Collectors.joining;

import dev.waybill.core.report.TaskReport.Member;
import dev.waybill.core.report.TaskReport.State;
import dev.waybill.support.text.Counts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says how far a task has got, in sentences that an agent can pass on. */
record TaskSummary(
        TaskReport.@Nullable Cancellation cancellation, List<Member> runs, int earlierRuns, TaskReport.Unseen unseen) {
    private static final int MAX_NAMED = 10;

    State state() {
        if (cancellation == null) {
            return State.OPEN;
        }
        if (cancellation.waitsFor() == null) {
            return State.CANCELLED;
        }
        return awaitedCase().isPresent() || unseen.awaitsReview() ? State.NEEDS_REVIEW : State.CANCELLING;
    }

    String text() {
        if (cancellation == null) {
            int count = runs.size() + earlierRuns + unseen.runs();
            return "The task has " + Counts.of(count, "run") + ". " + standing();
        }
        String progress = cancellation.waitsFor() == null
                ? "Its runs have all ended. "
                : awaitedCase()
                        .map(open -> "Nothing older than run %s is undone until %s has resolved its %s case. "
                                .formatted(
                                        cancellation.waitsFor(),
                                        open.owner(),
                                        open.kind().word()))
                        .orElse(
                                unseen.awaitsReview()
                                        ? "Nothing older than run " + cancellation.waitsFor()
                                                + " is undone until another team has resolved its case. "
                                        : "Its runs are being undone, newest first, and it is the turn of "
                                                + cancellation.waitsFor() + ". ");
        return cancellation.by() + " cancelled the task. " + progress + standing();
    }

    private Optional<TaskReport.OpenCase> awaitedCase() {
        return runs.stream()
                .filter(run -> cancellation != null && run.id().equals(cancellation.waitsFor()))
                .flatMap(run -> run.openCases().stream())
                .findFirst();
    }

    private String standing() {
        List<String> writes = runs.stream()
                .flatMap(run -> run.standing().stream().map(step -> step + " of run " + run.id()))
                .toList();
        String among = unseen.runs() > 0
                ? " in the " + Counts.of(runs.size(), "run") + " that you may read"
                : earlierRuns == 0 ? "" : " in its newest " + runs.size() + " runs";
        if (writes.isEmpty()) {
            return "No write stands" + among + ".";
        }
        String more = writes.size() > MAX_NAMED ? " and " + (writes.size() - MAX_NAMED) + " more" : "";
        return "What stands, or may stand" + among + ": "
                + writes.stream().limit(MAX_NAMED).collect(joining(", ")) + more + ".";
    }
}
