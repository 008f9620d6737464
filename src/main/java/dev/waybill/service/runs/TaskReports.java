package dev.waybill.service.runs;

import dev.waybill.core.decision.TaskAccount;
import dev.waybill.core.report.TaskReport;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.core.run.Spend;
import dev.waybill.core.run.TaskId;
import dev.waybill.ledger.budget.TaskAccounts;
import dev.waybill.ledger.log.Detail;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.queue.CancelledTasks;
import dev.waybill.ledger.search.Page;
import dev.waybill.ledger.search.TaskIndex;
import dev.waybill.support.memory.Memory;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Gathers what the ledger has on a task. */
@Component
record TaskReports(TaskIndex index, CancelledTasks cancelled, TaskAccounts accounts, Ledger ledger, Memory memory) {
    private static final int MAX_RUNS_SHOWN = 1000;

    /** @param visible which of its runs to show */
    TaskReport of(TaskId task, Predicate<Run> visible) {
        // Read first: a cancelled task gains no runs, so the list that follows is whole.
        Optional<CancelledTasks.Cancellation> recorded = cancelled.find(task);
        List<TaskIndex.Member> members = index.members(task);
        TaskReport.Cancellation cancellation = recorded.map(found -> new TaskReport.Cancellation(
                        found.cancelledAt(), found.cancelledBy(), turnAmong(members, found)))
                .orElse(null);
        List<TaskReport.Member> runs = brief(
                members.stream()
                        .limit(MAX_RUNS_SHOWN)
                        .map(TaskIndex.Member::run)
                        .toList(),
                visible);
        int earlier = Math.max(0, members.size() - MAX_RUNS_SHOWN);
        String turn = cancellation == null ? null : cancellation.waitsFor();
        var unseen = new TaskReport.Unseen(
                members.size() - earlier - runs.size(),
                runs.stream().noneMatch(run -> run.id().equals(turn))
                        && members.stream()
                                .anyMatch(member ->
                                        member.run().equals(turn) && member.state() == RunState.NEEDS_REVIEW));
        Entry.Accepted newest = members.isEmpty() ? null : load(members.get(0)).accepted();
        if (newest == null || newest.taskBudget() == null) {
            Spend spent = runs.stream().map(TaskReport.Member::spent).reduce(Spend.NOTHING, Spend::plus);
            return TaskReport.of(task, cancellation, spent, null, runs, earlier, unseen);
        }
        TaskAccount account = accounts.of(task);
        var limits = TaskReport.Limits.of(account.limitsFor(newest), account.began(newest));
        return TaskReport.of(task, cancellation, account.spent(), limits, runs, earlier, unseen);
    }

    private @Nullable String turnAmong(List<TaskIndex.Member> members, CancelledTasks.Cancellation cancellation) {
        return TaskIndex.Member.inTurn(members).stream()
                .filter(member -> TaskCancellation.awaitsItsTurn(member, cancellation, this::load))
                .map(TaskIndex.Member::run)
                .findFirst()
                .orElse(null);
    }

    private Run load(TaskIndex.Member member) {
        return memory.briefly(() ->
                ledger.loadAll(List.of(member.run()), Detail.STATES).get(0).run());
    }

    /** Oldest first. They are read a page at a time, since a run in full may be large. */
    private List<TaskReport.Member> brief(List<String> newestFirst, Predicate<Run> visible) {
        var runs = new ArrayDeque<TaskReport.Member>();
        for (int from = 0; from < newestFirst.size(); ) {
            List<String> next = newestFirst.subList(from, Math.min(newestFirst.size(), from + Page.DEFAULT_SIZE));
            from += memory.briefly(() -> {
                List<StoredRun> page = ledger.loadPage(next, Detail.SUMMARY);
                page.stream()
                        .map(StoredRun::run)
                        .filter(visible)
                        .forEach(run -> runs.addFirst(TaskReport.Member.of(run)));
                return page.size();
            });
        }
        return List.copyOf(runs);
    }
}
