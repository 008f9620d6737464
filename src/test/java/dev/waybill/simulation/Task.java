package dev.waybill.simulation;

import com.google.common.collect.Lists;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.ledger.queue.CancelledTasks;
import dev.waybill.ledger.search.TaskIndex;
import dev.waybill.service.runs.TaskCancellation;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The task that a seed's runs may share. Its cancellation is the product's {@link TaskCancellation}. */
final class Task implements TaskCancellation.Members {
    static final String ID = "task";
    static final String CANCELLER = "the task's client";

    private final Timeline time;
    private final Ledger ledger;
    private final TaskAudit audit;
    private CancelledTasks.Cancellation cancellation;
    private String awaited;

    Task(Timeline time, Ledger ledger, TaskAudit audit) {
        this.time = time;
        this.ledger = ledger;
        this.audit = audit;
    }

    boolean isOpen() {
        return cancellation == null;
    }

    void cancel() {
        time.note("agent", () -> "cancels the task");
        cancellation = new CancelledTasks.Cancellation("agent", ID, time.now(), CANCELLER);
        time.agenda().start(null, () -> {
            advance();
            audit.noteHalted();
        });
    }

    /** Goes on once the run that has its turn is no longer being undone. Several nodes may notice that. */
    void note(Run run) {
        if (run.id().equals(awaited) && isOver(run)) {
            awaited = null;
            do {
                resume();
            } while (time.fault(0.4));
        }
    }

    void resume() {
        if (cancellation != null) {
            time.within(Duration.ofSeconds(2), () -> time.agenda().start(null, this::advance));
        }
    }

    @Override
    public List<TaskIndex.Member> newestFirst() {
        return Lists.reverse(ledger.runs()).stream()
                .map(run -> new TaskIndex.Member(
                        run.id(), run.state(), false, run.family().origin() != null, false))
                .toList();
    }

    @Override
    public Run load(String id) {
        return ledger.find(id).orElseThrow();
    }

    @Override
    public void amend(String id, Function<Run, List<Entry>> change) {
        time.dawdle();
        ledger.amend("canceller", id, change);
    }

    private void advance() {
        awaited = new TaskCancellation(cancellation, this, time::now).advance().orElse(null);
        ledger.find(awaited).ifPresent(this::note);
    }

    private static boolean isOver(Run run) {
        return run.state() != RunState.COMPENSATING && run.state() != RunState.NEEDS_REVIEW;
    }
}
