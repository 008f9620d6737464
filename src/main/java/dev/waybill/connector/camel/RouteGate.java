package dev.waybill.connector.camel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.waybill.core.answer.CallResult;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Outcome;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Keeps the calls of users' routes apart from a change of those routes, which would cut them off. It is one for all, since a route may call any other. */
@Component
class RouteGate {
    /** That is no failure of the route, so it costs no attempt and opens no breaker. */
    static final CallResult SHUT = new CallResult.Fault(
            Outcome.THROTTLED, "was not sent: its Camel file is being reloaded, or is stopped", null, null);

    private static final Logger log = LoggerFactory.getLogger(RouteGate.class);

    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock(true);
    private final AtomicLong longestMillis = new AtomicLong();
    private volatile Set<Setup.CamelFile> running = Set.of();

    /**
     * A call keeps half of its time for itself.
     *
     * @param file as the ledger has recorded it for the call, since another version may reach another account
     */
    CallResult pass(Optional<Setup.CamelFile> file, Duration timeout, Supplier<CallResult> call) {
        longestMillis.accumulateAndGet(timeout.toMillis(), Math::max);
        if (!Uninterruptibles.tryLockUninterruptibly(lock.readLock(), timeout.dividedBy(2))) {
            return SHUT;
        }
        try {
            return file.stream().allMatch(running::contains) ? call.get() : SHUT;
        } finally {
            lock.readLock().unlock();
        }
    }

    /** Waits for the calls in flight, unless they outlast their timeouts. */
    void shut() {
        running = Set.of();
        if (!Uninterruptibles.tryLockUninterruptibly(lock.writeLock(), longestMillis.get(), MILLISECONDS)) {
            log.warn("a call of a Camel route has outlasted its timeout; the reload goes on, and may cut it off");
        }
    }

    /** On the thread that has shut it, if any has. */
    void openTo(Set<Setup.CamelFile> files) {
        running = Set.copyOf(files);
        if (lock.isWriteLockedByCurrentThread()) {
            lock.writeLock().unlock();
        }
    }
}
