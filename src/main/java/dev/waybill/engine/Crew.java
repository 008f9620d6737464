package dev.waybill.engine;

import java.util.concurrent.Semaphore;

/**
 * The workers that a journey's branches share: its own, and any that its pool has to spare. So branches never take a pool
 * past its size, and in a full pool they take turns.
 */
final class Crew {
    private final Pool pool;
    private final Semaphore own = new Semaphore(1);

    Crew(Pool pool) {
        this.pool = pool;
    }

    /** Whether a branch or another run is waiting for a worker. */
    boolean wanted() {
        return pool.hasBacklog() || own.hasQueuedThreads();
    }

    /** Waits for a worker, and returns what gives it back. */
    Runnable take() throws InterruptedException {
        if (own.tryAcquire()) {
            return own::release;
        }
        if (pool.lend()) {
            return pool::leave;
        }
        own.acquire();
        return own::release;
    }
}
