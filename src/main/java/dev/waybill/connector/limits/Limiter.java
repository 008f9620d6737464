package dev.waybill.connector.limits;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.Answer;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Limits;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/**
 * This node's way to one destination. It admits calls within the {@link LimiterState} that all nodes share. Runs that it holds
 * back wait in the ledger until it has room and wakes them.
 */
public final class Limiter {
    private static final Logger log = LoggerFactory.getLogger(Limiter.class);

    /** No more runs than this are on their way from the ledger at once. */
    private static final int MAX_EXPECTED = 64;

    private static final int ANY = Integer.MAX_VALUE;

    public sealed interface Admission {
        /** The call may leave at that time, and must then {@link #leave}. */
        record Admitted(Instant at) implements Admission {}

        /** @param until the earliest that the destination takes calls again; null if it is only busy */
        record Held(@Nullable Instant until) implements Admission {}
    }

    private final String name;
    private final @Nullable Limiter whole;
    private final UUID node;
    private final LimiterReplica replica;
    private final Consumer<BreakerChange> breakerChanges;
    private final Set<String> expected = new HashSet<>();
    private final FailureStreak streak = new FailureStreak();
    private final FailureStreak writeStreak = new FailureStreak();

    private volatile long lastUsed = System.nanoTime();
    private boolean queued;
    private int inFlight;
    private int recentPeak;
    private Instant lastDeparture = Instant.EPOCH;

    /** The calls in flight that a queue is let out at. It starts small and grows with each answer: no stampede. */
    private int window = ANY;

    private int halved = ANY;

    /** @param whole for a tenant's limiter, that of its destination, whose pause holds for all tenants */
    Limiter(
            String name,
            @Nullable Limiter whole,
            UUID node,
            LimiterStore shared,
            Consumer<BreakerChange> breakerChanges) {
        this.whole = whole;
        this.name = name;
        this.node = node;
        this.breakerChanges = breakerChanges;
        this.replica = new LimiterReplica(name, shared, this, this::follow, this::learnOfQueue);
        replica.catchUp();
    }

    /** It reads the clock itself, since a time from before the wait for the store would bunch calls up. */
    public Admission enter(String run, Limits limits, Duration timeout, InstantSource clock) {
        return enter(() -> expected.remove(run) || !queued, limits, timeout, clock);
    }

    /** For a call that cannot wait in the ledger, and so takes what room there is. */
    public Admission enterOutsideTheQueue(Limits limits, Duration timeout, InstantSource clock) {
        return enter(() -> true, limits, timeout, clock);
    }

    private Admission enter(BooleanSupplier itsTurn, Limits limits, Duration timeout, InstantSource clock) {
        int others;
        synchronized (this) {
            Instant now = clock.instant();
            if (!itsTurn.getAsBoolean() || room(limits, now) == 0) {
                return new Admission.Held(
                        state().closedUntil(limits, now).orElse(pausedAsAWhole() ? now.plusMillis(1) : null));
            }
            others = inFlight++;
            recentPeak = Math.max(recentPeak, inFlight);
        }
        var admission = new AtomicReference<Admission>();
        boolean admitted = false;
        try {
            replica.change(current -> {
                Instant now = clock.instant();
                boolean full = current.room(limits, node, others, now) == 0;
                admission.set(
                        full
                                ? new Admission.Held(
                                        current.closedUntil(limits, now).orElse(null))
                                : new Admission.Admitted(current.sendTime(limits, now)));
                return full ? current : current.admitting(limits, node, others, timeout, now);
            });
            admitted = admission.get() instanceof Admission.Admitted;
            return requireNonNull(admission.get());
        } finally {
            if (!admitted) {
                vacate();
            }
        }
    }

    /**
     * When an admitted call, whose intent is now committed, may really leave. A slow commit delays several calls and then
     * frees them together, so they are spaced again here; a little closer than the limit, so that they catch up.
     */
    public synchronized Instant departure(Limits.Rate rate, Instant now) {
        lastDeparture =
                Times.later(now, lastDeparture.plus(rate.pace().multipliedBy(9).dividedBy(10)));
        return lastDeparture;
    }

    /**
     * @param answer null if the call was not made after all
     * @param write false for a read, a lookup or a poll
     */
    public void leave(Limits limits, @Nullable Answer answer, boolean write, Instant now) {
        try {
            LimiterReplica.Change change = replica.change(
                    answer == null
                            ? current -> current.with(current.breaker().withoutProbe())
                            : effectOf(answer, write, limits, now));
            BreakerChange.between(
                            Destination.baseOf(name),
                            change.before().breaker(),
                            change.after().breaker(),
                            now)
                    .ifPresent(breakerChanges);
            tell(change.before().status(limits, now), change.after().status(limits, now));
        } catch (DataAccessException unreachable) {
            // The answer itself matters more than what it says about the destination, and must still be recorded.
            log.debug("what a call showed about {} could not be shared", name, unreachable);
        } finally {
            vacate();
        }
    }

    private synchronized void vacate() {
        inFlight--;
    }

    /** The run was turned away before it came here, because this destination has its share of a pool's workers. */
    public synchronized void crowded(String run) {
        expected.remove(run);
        window = Math.max(1, inFlight);
    }

    /** How many waiting runs to fetch now. */
    public synchronized int wanted(Limits limits, Instant now) {
        if (queued && state().closedUntil(limits, now).isPresent()) {
            window = 1;
        }
        int room = Math.min(MAX_EXPECTED, Math.min(room(limits, now), window - inFlight));
        return queued ? Math.max(0, room - expected.size()) : 0;
    }

    /** @param all whether they are the last that were waiting */
    public synchronized void expect(Collection<String> runs, boolean all) {
        expected.addAll(runs);
        if (all) {
            queued = false;
            window = ANY;
        }
    }

    /** A run that was woken has come to rest, perhaps without a call. */
    public synchronized void forget(String run) {
        expected.remove(run);
    }

    public synchronized void queue() {
        queued = true;
    }

    public synchronized boolean queued() {
        return queued;
    }

    public LimiterState state() {
        return replica.state();
    }

    public void pause(String admin) {
        replica.changeLatest(current -> current.pausing(admin));
    }

    /** An admin who resumes it has mended something, so an open breaker probes at once. */
    public void resume(Instant now) {
        replica.changeLatest(
                current -> current.pausing(null).with(current.breaker().cooledDown(now)));
    }

    /** Ends the cool-down of an open breaker. The destination's own Retry-After stands. */
    public void probe(Instant now) {
        replica.changeLatest(current -> current.with(current.breaker().cooledDown(now)));
    }

    /** Learns what other nodes have shared, and gives back the slots that it has not needed since the last time. */
    void refresh(LimiterStore.Shared latest) {
        replica.refresh(latest, current -> trim(current, latest.liveNodes()));
    }

    /** It takes effect at once, so that no call takes a slot that is being given back. */
    private synchronized LimiterState trim(LimiterState current, Set<UUID> alive) {
        LimiterState trimmed = current.trimmed(node, recentPeak, alive);
        recentPeak = inFlight;
        return trimmed;
    }

    private synchronized UnaryOperator<LimiterState> effectOf(
            Answer answer, boolean write, Limits limits, Instant now) {
        window = window == ANY ? ANY : window + 1;
        int others = inFlight - 1;
        if (answer.outcome() != Outcome.UNKNOWN && answer.outcome() != Outcome.TRANSIENT) {
            streak.served(others);
            if (write) {
                writeStreak.served(others);
            }
            return current -> current.afterAnswer(answer, write, limits, now);
        }
        IntUnaryOperator calls = streak.failed(others, limits.breakerFailures());
        IntUnaryOperator writes =
                write ? writeStreak.failed(others, limits.breakerFailures()) : IntUnaryOperator.identity();
        return current -> {
            Breaker breaker = current.breaker();
            return current.with(breaker.afterFailure(
                    calls.applyAsInt(breaker.failures()), writes.applyAsInt(breaker.failedWrites()), limits, now));
        };
    }

    public boolean pausedAsAWhole() {
        return whole != null && whole.state().pausedBy() != null;
    }

    Limiter used() {
        lastUsed = System.nanoTime();
        return this;
    }

    /** Whether it is a tenant's, and knows nothing that a new one would not read from the ledger. */
    synchronized boolean isSpare(Duration unusedFor) {
        return whole != null
                && inFlight == 0
                && !queued
                && expected.isEmpty()
                && !state().slots().containsKey(node)
                && System.nanoTime() - lastUsed > unusedFor.toNanos();
    }

    private int room(Limits limits, Instant now) {
        int room = pausedAsAWhole() ? 0 : state().room(limits, node, inFlight, now);
        return now.isBefore(state().halvedUntil()) ? Math.max(0, Math.min(room, halved - inFlight)) : room;
    }

    private synchronized void learnOfQueue(LimiterStore.Shared latest) {
        queued = latest.queued();
    }

    private synchronized void follow(LimiterReplica.Change change) {
        if (!change.after().halvedUntil().equals(change.before().halvedUntil())) {
            halved = Math.max(1, inFlight / 2);
        }
        Breaker before = change.before().breaker();
        Breaker after = change.after().breaker();
        if (after.failures() < before.failures()) {
            streak.servedOnAnotherNode();
        }
        if (after.failedWrites() < before.failedWrites()) {
            writeStreak.servedOnAnotherNode();
        }
    }

    private void tell(LimiterState.Status before, LimiterState.Status after) {
        if (after == LimiterState.Status.BREAKER_OPEN && before != after) {
            log.warn(
                    "{} keeps failing, so its breaker is open; runs wait, and one call probes at {}",
                    name,
                    state().breaker().openUntil());
        } else if (after == LimiterState.Status.FLOWING && before == LimiterState.Status.PROBING) {
            log.info("{} answers again, so its breaker is closed", name);
        }
    }
}
