package dev.waybill.core.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.core.run.Spend;
import dev.waybill.core.run.TaskId;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.support.text.Durations;
import dev.waybill.support.text.Worded;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A task, as the API gives it: one client's runs under one correlation id.
 *
 * @param cancellation null while it takes new runs
 * @param budget null if its runs share none
 * @param runs oldest first
 * @param earlierRuns how many older runs are left out of {@code runs}
 */
public record TaskReport(
        String correlationId,
        String client,
        State state,
        String summary,
        @Nullable Cancellation cancellation,
        Spend spent,
        @Nullable Limits budget,
        List<Member> runs,
        int earlierRuns) {
    public enum State implements Worded {
        /** It takes new runs. */
        OPEN,
        CANCELLING,
        /** Its cancellation waits for a case. */
        NEEDS_REVIEW,
        /** All its runs have ended, and are undone but for their {@code standing}. */
        CANCELLED
    }

    /** @param waitsFor the run whose turn it is; null once all have ended */
    public record Cancellation(
            Instant at, String by, @Nullable String waitsFor) {}

    /**
     * A null is no limit.
     *
     * @param until when its {@code time} runs out
     */
    public record Limits(
            @Nullable Long calls,
            @Nullable BigDecimal cost,
            @Nullable BigDecimal tokens,
            @Nullable String time,
            @Nullable Instant until) {
        public static Limits of(Budget budget, Instant since) {
            Duration time = budget.time();
            return new Limits(
                    budget.calls(),
                    budget.cost(),
                    budget.tokens(),
                    time == null ? null : Durations.format(time),
                    time == null ? null : since.plus(time));
        }
    }

    /** A run in brief. */
    public record Member(
            String id,
            String workflow,
            RunState state,
            Instant acceptedAt,
            Spend spent,
            List<String> standing,
            String summary,
            List<OpenCase> openCases,
            @JsonIgnore UndoPlan undoPlan) {
        public static Member of(Run run) {
            RunReport report = RunReport.of(run, false, Audience.PEOPLE, RunReport.BRIEF);
            return new Member(
                    report.id(),
                    report.workflow(),
                    report.state(),
                    report.acceptedAt(),
                    report.spent(),
                    report.standing(),
                    report.summary(),
                    report.cases().stream()
                            .filter(found -> found.state() == CaseReport.State.OPEN)
                            .map(open ->
                                    new OpenCase(open.id(), open.kind(), open.owner(), open.dueAt(), open.reason()))
                            .toList(),
                    UndoPlan.of(run));
        }
    }

    public record OpenCase(UUID id, CaseKind kind, String owner, Instant dueAt, String reason) {}

    /**
     * The runs that its reader may not read.
     *
     * @param awaitsReview whether the one whose turn it is needs review
     */
    public record Unseen(int runs, boolean awaitsReview) {}

    public static TaskReport of(
            TaskId task,
            @Nullable Cancellation cancellation,
            Spend spent,
            @Nullable Limits budget,
            List<Member> runs,
            int earlierRuns,
            Unseen unseen) {
        var summary = new TaskSummary(cancellation, runs, earlierRuns, unseen);
        return new TaskReport(
                task.correlationId(),
                task.client(),
                summary.state(),
                summary.text(),
                cancellation,
                spent,
                budget,
                runs,
                earlierRuns);
    }
}
