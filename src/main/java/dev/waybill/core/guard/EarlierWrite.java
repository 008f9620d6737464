package dev.waybill.core.guard;

import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Idempotent;
import dev.waybill.support.text.Worded;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A write that a new one is equal to, or shares its recipe's key with.
 *
 * @param heldUntil null while no caller has had its answer, and then the end of its window
 * @param overwritten whether its path has had another write since. Until it is answered, only its own client's count.
 */
public record EarlierWrite(
        Run run, boolean sameContent, @Nullable Instant heldUntil, boolean overwritten) {
    /** What the new write is. */
    public enum Relation implements Worded {
        /** It is sent. */
        NEW,
        /** It gets this one's answer. */
        COPY,
        /** It may be a blind retry or may be meant, so it is neither sent nor passed off as done. */
        REPEAT,
        /** The same for a write in other words. */
        REWORDED
    }

    public Relation relationOf(GuardedWrite write, Duration window, Instant now) {
        Entry.Ended ended = run.ended();
        Relation whileUnanswered = sameContent ? Relation.COPY : Relation.REWORDED;
        if (ended == null) {
            return whileUnanswered;
        }
        if (sameContent
                && heldUntil != null
                && run.purged() == null
                && now.isBefore(heldUntil)
                && wasCalledOffBy(heldUntil.minus(window))) {
            return Relation.COPY;
        }
        boolean stands = !run.standing().isEmpty();
        Action action = run.workflow().steps().get(0).action();
        boolean harmless =
                action.harmless() || (write.method() == Method.PUT && action.idempotent() != Idempotent.FALSE);
        if (run.purged() != null
                || (!sameContent && endedInAToolsError())
                || (overwritten && (harmless || write.method() == Method.PUT || write.method() == Method.PATCH))) {
            return Relation.NEW;
        }
        if (heldUntil == null) {
            // A caller that missed a refusal should hear of it, as a person may have given it.
            return stands || (sameContent && now.isBefore(ended.at().plus(window))) ? whileUnanswered : Relation.NEW;
        }
        if (!stands || harmless || !now.isBefore(heldUntil)) {
            return Relation.NEW;
        }
        return sameContent ? Relation.REPEAT : Relation.REWORDED;
    }

    /** Whether the run's write has been sent and may have happened, so that its task should not write there in other words. */
    public static boolean inDoubt(Run run, Duration patience, Instant now) {
        // One that is only slow counts once its caller has been told that it is not settled.
        boolean overdue = isOverdue(run, patience, now);
        return run.ended() == null
                && run.find(GuardAnswer.WRITE)
                        .filter(write -> write.knowledge() instanceof Knowledge.InDoubt
                                || write.knowledge() instanceof Knowledge.Absent
                                || (overdue && write.awaitsWord()))
                        .isPresent();
    }

    /** Whether its caller has gone on without an answer, and Waybill may still send it with no person's word. */
    public static boolean mayLandLate(Run run, Duration patience, Instant now) {
        return run.ended() == null && run.openCases().isEmpty() && isOverdue(run, patience, now);
    }

    private static boolean isOverdue(Run run, Duration patience, Instant now) {
        return !now.isBefore(run.accepted().at().plus(patience));
    }

    /**
     * Whether its caller's first answer was that someone had stopped it. Many SDKs retry that 409 by themselves, which must not overrule them.
     */
    private boolean wasCalledOffBy(Instant answered) {
        Entry.Cancelled cancelled = run.cancelled();
        return GuardAnswer.of(run) instanceof GuardAnswer.Withheld
                && (cancelled == null ? !run.cases().isEmpty() : cancelled.at().isBefore(answered));
    }

    /** A model corrects its arguments after a tool's error, and its recipe's key then stays the same. */
    private boolean endedInAToolsError() {
        return run.find(GuardAnswer.WRITE).filter(Operation::endedInAToolsError).isPresent();
    }
}
