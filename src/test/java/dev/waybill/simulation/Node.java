package dev.waybill.simulation;

import dev.waybill.connector.OutboundCall;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.decision.Gap;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Tally.Claim;
import dev.waybill.engine.routes.CrashPoint;
import dev.waybill.engine.scheduler.ClaimedRuns;
import dev.waybill.engine.session.Journal;
import dev.waybill.ledger.log.Append;
import dev.waybill.ledger.log.StoredRun;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.springframework.dao.DataAccessResourceFailureException;

/** One node's claim on one run, and all that the engine reaches through it. Here the node crashes, freezes, and loses its lease or a commit's confirmation. */
final class Node implements Journal, ClaimedRuns {
    private static final Duration LEASE = Duration.ofSeconds(5);

    private final Timeline time;
    private final Ledger ledger;
    private final Network network;
    private final String run;
    private final String name;
    private final List<Gap> gapsAtStart;
    private final Set<String> knownCounters = new HashSet<>();
    private Run calling;
    private boolean crashed;

    Node(Timeline time, Ledger ledger, Network network, String run, String name) {
        this.time = time;
        this.ledger = ledger;
        this.network = network;
        this.run = run;
        this.name = name;
        this.gapsAtStart = ledger.gaps();
    }

    /** A node that is gone unwinds its routes as if it had lost the run, and changes nothing on the way. */
    boolean isGone() {
        return crashed
                || !gapsAtStart.equals(ledger.gaps())
                || time.agenda().failure().isPresent();
    }

    @Override
    public boolean append(Append append) {
        mayCrash();
        if (isGone()) {
            return false;
        }
        boolean unconfirmed = time.fault(0.03);
        boolean committed = (!unconfirmed || time.chance(0.5)) && ledger.append(name, append);
        if (unconfirmed) {
            time.note(name, () -> "hears nothing of its commit");
            throw new DataAccessResourceFailureException("the connection was lost");
        }
        if (!committed) {
            time.note(name, () -> "collides");
        }
        mayCrash();
        return committed;
    }

    @Override
    public Optional<String> aheadOf(String id) {
        return ledger.aheadOf(id);
    }

    /** A node takes a counter that it has not met to be empty, and leaves it to the commit to find out. */
    @Override
    public BigDecimal usedByOthers(Claim claim, String id, Instant now) {
        return knownCounters.add(claim.counter()) && time.chance(0.5)
                ? BigDecimal.ZERO
                : ledger.usedByOthers(claim.counter(), id, now);
    }

    @Override
    public Optional<StoredRun> load(String id, StoredRun known) {
        return isGone() || !ledger.isHeldBy(id, name) ? Optional.empty() : ledger.load(id);
    }

    @Override
    public void remember(StoredRun stored) {}

    @Override
    public void amend(String id, Function<Run, List<Entry>> change) {
        if (!isGone()) {
            ledger.amend(name, id, change);
        }
    }

    @Override
    public void setAside(String id, Instant until) {
        throw new IllegalStateException("run " + id + " is set aside");
    }

    /** The thread may freeze here, for longer than the node's lease. */
    void passing(CrashPoint point, Run seen) {
        mayCrash();
        if (!isGone() && time.fault(0.06)) {
            time.note(name, () -> "works on, but fails to renew its lease");
            loseLeaseWithin(Duration.ofSeconds(1));
        }
        if (!isGone() && time.fault(0.08)) {
            Instant thaw = time.before(time.now().plusSeconds(time.oneOf(List.of(4, 15, 90, 400))));
            time.note(name, () -> "freezes at " + point + " until " + Timeline.seconds(thaw));
            if (thaw.isAfter(time.now().plus(LEASE))) {
                loseLeaseWithin(LEASE);
            }
            time.agenda().sleepUntil(thaw);
        }
        calling = seen;
    }

    /** A send leaves directly after {@link CrashPoint#AFTER_INTENT}, so the run as it was there shows what it is for. */
    CallResult call(OutboundCall call) {
        return isGone()
                ? CallResult.Fault.neverLeft("its node is gone")
                : time.agenda().await(caller -> network.carry(calling, call, caller));
    }

    private void mayCrash() {
        if (!isGone() && time.fault(0.02)) {
            time.note(name, () -> "crashes");
            crashed = true;
            loseLeaseWithin(LEASE);
        }
    }

    private void loseLeaseWithin(Duration limit) {
        time.within(limit, () -> ledger.expireLease(run, name));
    }
}
