package dev.waybill.recovery;

import static java.util.Objects.requireNonNull;

import dev.waybill.expression.EvaluationException;
import dev.waybill.expression.Value;
import dev.waybill.json.Json;
import dev.waybill.workflow.OnRejected;
import dev.waybill.workflow.Undo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rules that concern a run as a whole: what a rejection leads to, what is undone next, and how the run ends. */
public final class Course {
    /** What follows a rejection, or a cancellation. */
    public sealed interface Move {
        record Skip() implements Move {}

        record Stop(String reason) implements Move {}

        record Ask(OperationKey key, String reason) implements Move {}
    }

    private Course() {}

    /** Whether the operation at {@code key} needs nothing more, so that the run passes over it. One in doubt does. */
    public static boolean settled(Run run, OperationKey key) {
        Operation operation = run.operations().get(key);
        boolean dropped = run.skipped().contains(key) || (run.halted() && !key.undoes());
        if (operation == null) {
            return dropped;
        }
        if (operation.uncertain() || run.hasOpenCase(key)) {
            return false;
        }
        return dropped || (operation.knowledge() instanceof Knowledge.Confirmed confirmed && !confirmed.unvalidated());
    }

    public static Move afterRejection(Run run, OperationKey key, String reason) {
        OnRejected choice = run.workflow().step(key.step()).onRejected();
        if (choice == OnRejected.SKIP) {
            return new Move.Skip();
        }
        if (choice == OnRejected.REVIEW) {
            return new Move.Ask(key, reason);
        }
        if (choice == null && !run.confirmedWrites().isEmpty()) {
            return new Move.Ask(key, reason + "; the workflow does not say whether to undo what is done");
        }
        return withoutUndo(run)
                .<Move>map(
                        write -> new Move.Ask(key, reason + "; " + write.key().step() + " is done and has no undo"))
                .orElse(new Move.Stop(reason));
    }

    /** For a cancelled run whose operations are all settled. */
    public static Move afterCancellation(Run run) {
        Entry.Cancelled cancelled = requireNonNull(run.cancelled());
        String reason = cancelled.by() + " cancelled the run";
        if (cancelled.obstacle() != null && !run.confirmedWrites().isEmpty()) {
            String lasting = withoutUndo(run)
                    .map(write -> ", and " + write.key().describe() + " is done and has no undo")
                    .orElse("");
            return new Move.Ask(run.confirmedWrites().get(0).key(), reason + ", but " + cancelled.obstacle() + lasting);
        }
        return withoutUndo(run)
                .<Move>map(write -> new Move.Ask(
                        write.key(), reason + ", but " + write.key().step() + " is done and has no undo"))
                .orElse(new Move.Stop(reason));
    }

    /** Whether the run is compensating and the undo of {@code step} is next: later ones are done, and nothing is in doubt. */
    public static boolean undoIsNext(Run run, String step) {
        return mayUndo(run)
                && nextUndo(run).filter(key -> key.step().equals(step)).isPresent();
    }

    /** Whether the run has stopped, and nothing is left to undo. */
    public static boolean compensated(Run run) {
        return mayUndo(run) && nextUndo(run).isEmpty();
    }

    /** The end of a run whose steps are all settled, or that has been compensated. */
    public static Entry.Ended end(Run run, Instant now) {
        if (run.stopped() != null) {
            return new Entry.Ended(
                    now, run.confirmedWrites().isEmpty() ? RunState.FAILED : RunState.COMPENSATED, Json.NULL, null);
        }
        Value output = run.workflow().output();
        try {
            return new Entry.Ended(
                    now, RunState.COMPLETED, output == null ? Json.NULL : output.evaluate(run.scope()), null);
        } catch (EvaluationException e) {
            return new Entry.Ended(now, RunState.COMPLETED, Json.NULL, "there is no output: " + e.reason());
        }
    }

    /** The entries that cancel a run. Cases of doubt stay open, and so do those about an undo. */
    public static List<Entry> cancel(Run run, String by, Instant now) {
        return cancel(run, new Entry.Cancelled(now, by));
    }

    /** A run that is halted already takes only the cancellation that ends its wait for its turn. */
    public static List<Entry> cancel(Run run, Entry.Cancelled cancelled) {
        if (run.halted()) {
            return queued(run) && !cancelled.queued() ? List.of(cancelled) : List.of();
        }
        var entries = new ArrayList<Entry>();
        entries.add(cancelled);
        for (Case open : run.openCases()) {
            if (!run.operation(open.key()).uncertain()) {
                entries.add(new Entry.CaseResolved(
                        cancelled.at(), open.id(), CaseAction.CANCEL, cancelled.by(), "The run was cancelled."));
            }
        }
        return entries;
    }

    /** Whether the run has writes to undo, but not before the newer runs of its task have ended. */
    public static boolean awaitsItsTurn(Run run) {
        return queued(run) && run.ended() == null && !run.confirmedWrites().isEmpty();
    }

    private static boolean queued(Run run) {
        return run.cancelled() != null && run.cancelled().queued();
    }

    private static boolean mayUndo(Run run) {
        return run.stopped() != null
                && !awaitsItsTurn(run)
                && run.ended() == null
                && run.operations().keySet().stream().allMatch(key -> key.undoes() || settled(run, key));
    }

    private static Optional<OperationKey> nextUndo(Run run) {
        return run.confirmedWrites().stream()
                .filter(write -> run.workflow().step(write.key().step()).undo() instanceof Undo.By)
                .map(write -> OperationKey.undo(write.key().step()))
                .filter(undo -> !settled(run, undo))
                .reduce((earlier, later) -> later);
    }

    private static Optional<Operation> withoutUndo(Run run) {
        return run.confirmedWrites().stream()
                .filter(write -> run.workflow().step(write.key().step()).undo() instanceof Undo.Missing)
                .findFirst();
    }
}
