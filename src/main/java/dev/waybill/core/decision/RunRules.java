package dev.waybill.core.decision;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.request.Scopes;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.workflow.OnRejected;
import dev.waybill.definition.workflow.Plan;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.support.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rules that concern a run as a whole: what a rejection leads to, and how the run ends. */
public final class RunRules {
    /** What follows a rejection, or a cancellation. */
    public sealed interface Move {
        record Skip() implements Move {}

        record Stop(OperationKey key, String reason) implements Move {}

        record Ask(OperationKey key, String reason) implements Move {}
    }

    private RunRules() {}

    /** Whether the operation at {@code key} needs nothing more, so that the run passes over it. One in doubt does. */
    public static boolean settled(Run run, OperationKey key) {
        Operation operation = run.operations().get(key);
        if (run.reopenedAfterClose()) {
            return operation == null || operation.contradiction() == null;
        }
        boolean dropped = run.skipped().contains(key) || (run.halted() && !key.undoes());
        if (operation == null) {
            return dropped;
        }
        if (operation.uncertain() || run.hasOpenCase(key)) {
            return false;
        }
        return dropped || (operation.knowledge() instanceof Knowledge.Confirmed confirmed && !confirmed.unvalidated());
    }

    public static boolean settled(Run run, List<OperationKey> keys) {
        return keys.stream().allMatch(key -> settled(run, key));
    }

    /** Whether the operation runs beside others, so that its rejection has to wait for {@link #afterBranches}. */
    public static boolean hasSiblings(Run run, OperationKey key) {
        Plan plan = run.workflow().plan();
        return plan.hasSiblings(key.step()) || (Plan.forks(plan.stage(key.step())) && !key.isAListIn(plan));
    }

    /**
     * What follows the rejections among branches, or among items that go at once. That depends on what their siblings have written, so nothing does until
     * those are certain. If any of the rejections needs a person, the run does not stop before that person has spoken.
     */
    public static List<Move> afterBranches(Run run, Stage forked) {
        List<OperationKey> stoppers = run.stoppers(forked);
        if (stoppers.isEmpty()
                || run.halted()
                || run.reopenedAfterClose()
                || run.operations().values().stream().anyMatch(Operation::uncertain)) {
            return List.of();
        }
        List<Move> moves = stoppers.stream()
                .filter(key -> !run.hasOpenCase(key))
                .map(run::operation)
                .map(branch -> afterRejection(
                        run,
                        branch.key(),
                        Decision.rejection(branch, branch.rejection().orElseThrow())
                                .reason()))
                .toList();
        List<Move> questions = moves.stream().filter(Move.Ask.class::isInstance).toList();
        return questions.isEmpty() && moves.size() == stoppers.size() ? moves.subList(0, 1) : questions;
    }

    public static Move afterRejection(Run run, OperationKey key, String reason) {
        OnRejected choice = run.workflow().plan().single(key.step()).onRejected();
        if (choice == OnRejected.SKIP) {
            return new Move.Skip();
        }
        if (choice == OnRejected.REVIEW) {
            return new Move.Ask(key, reason);
        }
        if (choice == null && !run.confirmedWrites().isEmpty()) {
            return new Move.Ask(key, reason + "; the workflow does not say whether to undo what is done");
        }
        return CompensationOrder.obstacle(run)
                .<Move>map(
                        write -> new Move.Ask(key, reason + "; " + write.key().name() + " is done and has no undo"))
                .orElse(new Move.Stop(key, reason));
    }

    /** For a cancelled run whose operations are all settled. */
    public static Move afterCancellation(Run run) {
        Entry.Cancelled cancelled = requireNonNull(run.cancelled());
        String reason = cancelled.by() + " cancelled the run";
        if (cancelled.obstacle() != null && !run.confirmedWrites().isEmpty()) {
            String lasting = CompensationOrder.obstacle(run)
                    .map(write -> ", and " + write.key().describe() + whyItStays(write))
                    .orElse("");
            return new Move.Ask(run.confirmedWrites().get(0).key(), reason + ", but " + cancelled.obstacle() + lasting);
        }
        return CompensationOrder.obstacle(run)
                .<Move>map(write -> new Move.Ask(
                        write.key(), reason + ", but " + write.key().name() + whyItStays(write)))
                .orElseGet(() -> new Move.Stop(haltedAt(run), reason));
    }

    private static String whyItStays(Operation write) {
        return write.endedInAToolsError()
                ? " answered with an error, so it is not known what there is to undo"
                : " is done and has no undo";
    }

    /** The end of a run whose steps are all settled, or that has been compensated. */
    public static Entry.Ended end(Run run, Instant now) {
        if (run.stopped() != null) {
            return new Entry.Ended(
                    now,
                    run.confirmedWrites().isEmpty() && run.standing().isEmpty()
                            ? RunState.FAILED
                            : RunState.COMPENSATED,
                    Json.NULL,
                    null);
        }
        Value output = run.workflow().output();
        try {
            return new Entry.Ended(
                    now, RunState.COMPLETED, output == null ? Json.NULL : output.evaluate(Scopes.of(run)), null);
        } catch (EvaluationException e) {
            return new Entry.Ended(now, RunState.COMPLETED, Json.NULL, Entry.Ended.NO_OUTPUT + e.reason());
        }
    }

    /** Where the run has got to: its next undo, its first step that is not settled, or else its last. */
    public static OperationKey place(Run run) {
        List<OperationKey> calls = run.places().all();
        return calls.stream()
                .filter(key -> !settled(run, key))
                .findFirst()
                .or(() -> run.stopped() == null
                        ? Optional.empty()
                        : CompensationOrder.owed(run).stream().findFirst())
                .orElseGet(() -> calls.isEmpty() ? firstPlace(run) : calls.get(calls.size() - 1));
    }

    /** The first step that a halted run has not got through. */
    public static OperationKey haltedAt(Run run) {
        return run.places().all().stream()
                .filter(key -> !run.skipped().contains(key)
                        && run.find(key).filter(Operation::confirmed).isEmpty())
                .findFirst()
                .orElseGet(() -> place(run));
    }

    public static OperationKey firstPlace(Run run) {
        return OperationKey.call(run.workflow()
                .stages()
                .get(0)
                .all()
                .filter(Stage.Single.class::isInstance)
                .findFirst()
                .orElseThrow()
                .id());
    }

    /** The entries that cancel a run. */
    public static List<Entry> cancel(Run run, String by, Instant now) {
        return cancel(run, new Entry.Cancelled(now, by));
    }

    /** A run that is halted already takes only the cancellation that ends its wait for its turn. */
    public static List<Entry> cancel(Run run, Entry.Cancelled cancelled) {
        if (run.purged() != null || (run.unreadable() && run.ended() != null)) {
            return List.of();
        }
        if (run.halted()) {
            return queued(run) && !cancelled.queued() ? List.of(cancelled) : List.of();
        }
        // One that cannot be read keeps its case, and is undone once it can be.
        return run.unreadable() ? List.of(cancelled) : halt(run, cancelled, cancelled.by(), "The run was cancelled.");
    }

    /** The entries that stop a run, and so begin its compensation. */
    public static List<Entry> stop(Run run, String reason, String by, Instant now) {
        return run.stopped() != null
                ? List.of()
                : halt(run, new Entry.Stopped(now, reason), by, "The run was stopped.");
    }

    /** What will not be sent needs no decision any more. Cases of doubt stay open. */
    private static List<Entry> halt(Run run, Entry halt, String by, String note) {
        var entries = new ArrayList<>(List.of(halt));
        for (Case open : run.openCases()) {
            if (run.find(open.key()).filter(Operation::uncertain).isEmpty()) {
                entries.add(new Entry.CaseResolved(halt.at(), open.id(), CaseAction.CANCEL, by, note));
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
}
