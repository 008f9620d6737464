package dev.waybill.ledger.log;

import dev.waybill.core.decision.ChildSteps;
import dev.waybill.core.run.Run;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.support.text.Ids;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an append does in the queue for its run's lock, where a run has a place for as long as it, or a child of it, is at
 * work. With neither {@code joining} nor {@code behind}, the run leaves.
 *
 * @param joining the digest of the lock, since that may be personal data
 * @param above the runs above it that have the same lock, nearest first. It shares the place of the first that has one.
 * @param behind the run that it comes to rest behind
 */
public record LockMove(
        String run,
        @Nullable String joining,
        List<String> above,
        @Nullable String behind) {
    public static @Nullable LockMove of(Append append, UUID ledger) {
        Run run = append.after();
        if (run.workflow().lock() == null) {
            return null;
        }
        boolean hadAPlace =
                !append.starts() && ChildSteps.isAtWork(append.before().run());
        if (!ChildSteps.isAtWork(run)) {
            return hadAPlace ? new LockMove(run.id(), null, List.of(), null) : null;
        }
        if (!hadAPlace) {
            String lock = run.lockValue().orElseThrow();
            return new LockMove(
                    run.id(), Ids.digest(ledger + "lock " + lock), run.family().holdersOf(lock), null);
        }
        return append.custody() instanceof Custody.Release && run.waitsFor() != null
                ? new LockMove(run.id(), null, List.of(), run.waitsFor())
                : null;
    }

    LockMove storedBy(Digests digests) {
        return joining == null ? this : new LockMove(run, digests.stored(joining), above, behind);
    }
}
