package dev.waybill.connector.limits;

import dev.waybill.support.json.Json;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** This node's copy of the {@link LimiterState} that all nodes share. It writes to the ledger only when the state changes. */
final class LimiterReplica {
    record Change(LimiterState before, LimiterState after) {}

    private final String name;
    private final LimiterStore shared;
    private final Object monitor;
    private final Consumer<Change> changes;
    private final Consumer<LimiterStore.Shared> reads;

    /** Held while the store is read or written. The monitor never is, so a call that changes nothing does not wait for the database. */
    private final ReentrantLock storing = new ReentrantLock();

    private LimiterState state = LimiterState.FREE;
    private volatile long version;

    /**
     * @param monitor its owner's. It guards the state, and is held while the owner hears of it, so the two change together.
     * @param changes hears of each new version, whichever node has made it
     * @param reads hears of each row that it takes from the ledger
     */
    LimiterReplica(
            String name,
            LimiterStore shared,
            Object monitor,
            Consumer<Change> changes,
            Consumer<LimiterStore.Shared> reads) {
        this.name = name;
        this.shared = shared;
        this.monitor = monitor;
        this.changes = changes;
        this.reads = reads;
    }

    LimiterState state() {
        synchronized (monitor) {
            return state;
        }
    }

    /** For what matters only in the next seconds. */
    Change change(UnaryOperator<LimiterState> change) {
        return change(change, false);
    }

    /** Compare-and-set: if another node was first, the change is applied again to what that node stored. */
    private Change change(UnaryOperator<LimiterState> change, boolean durable) {
        LimiterState known = state();
        if (change.apply(known).equals(known)) {
            return new Change(known, known);
        }
        storing.lock();
        try {
            while (true) {
                LimiterState before = state();
                LimiterState after = change.apply(before);
                if (after.equals(before) || store(after, durable)) {
                    return new Change(before, after);
                }
            }
        } finally {
            storing.unlock();
        }
    }

    /** For an admin's change, which is made to what the ledger has now, and outlasts a crash. */
    void changeLatest(UnaryOperator<LimiterState> change) {
        storing.lock();
        try {
            catchUp();
            change(change, true);
        } finally {
            storing.unlock();
        }
    }

    /** @param trim is applied once, under the monitor, and holds on this node before it is stored */
    void refresh(LimiterStore.Shared latest, UnaryOperator<LimiterState> trim) {
        storing.lock();
        try {
            // An older version was read before this node's last change, or is what a database came back with after a
            // crash.
            adopt(latest.version() < version ? read() : latest);
            LimiterState before;
            LimiterState trimmed;
            synchronized (monitor) {
                before = state;
                trimmed = trim.apply(before);
                state = trimmed;
            }
            if (!trimmed.equals(before)) {
                store(trimmed, false);
            }
        } finally {
            storing.unlock();
        }
    }

    void catchUp() {
        adopt(read());
    }

    /** Returns false, having caught up, if another node has changed the state meanwhile. */
    private boolean store(LimiterState next, boolean durable) {
        if (shared.replace(name, version, Json.write(next), durable)) {
            follow(version + 1, next);
            return true;
        }
        catchUp();
        return false;
    }

    private LimiterStore.Shared read() {
        return shared.read(List.of(name)).get(0);
    }

    private void adopt(LimiterStore.Shared latest) {
        synchronized (monitor) {
            reads.accept(latest);
            if (latest.version() != version) {
                follow(
                        latest.version(),
                        latest.state() == null
                                ? LimiterState.FREE
                                : Json.MAPPER.readValue(latest.state(), LimiterState.class));
            }
        }
    }

    private void follow(long newVersion, LimiterState next) {
        synchronized (monitor) {
            changes.accept(new Change(state, next));
            version = newVersion;
            state = next;
        }
    }
}
