package dev.waybill.connector.camel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.waybill.core.answer.CallResult;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Keeps the calls of users' routes apart from a change of those routes, which would cut them off. It is one for all, since a route may call any other. */
@Component
class RouteGate {
    private static final CallResult SHUT = CallResult.Fault.neverLeft("the Camel routes are being reloaded");

    private final ReadWriteLock lock = new ReentrantReadWriteLock(true);
    private final AtomicLong longestMillis = new AtomicLong();

    /** A call keeps half of its time for itself. */
    CallResult pass(Duration timeout, Supplier<CallResult> call) {
        longestMillis.accumulateAndGet(timeout.toMillis(), Math::max);
        Lock passage = lock.readLock();
        if (!Uninterruptibles.tryLockUninterruptibly(passage, timeout.dividedBy(2))) {
            return SHUT;
        }
        try {
            return call.get();
        } finally {
            passage.unlock();
        }
    }

    /** Waits for the calls in flight, unless they outlast their timeouts. Returns what opens it again, on the same thread. */
    Runnable shut() {
        Lock bar = lock.writeLock();
        return Uninterruptibles.tryLockUninterruptibly(bar, longestMillis.get(), MILLISECONDS) ? bar::unlock : () -> {};
    }
}
