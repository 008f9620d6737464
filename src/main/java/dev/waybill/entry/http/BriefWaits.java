package dev.waybill.entry.http;

import dev.waybill.support.memory.Memory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/**
 * Waits on the request's own thread for an answer that comes soon. An asynchronous answer takes the request through
 * every filter a second time, which is worth it only for a long wait, or when threads or memory are short.
 */
@Component
final class BriefWaits {
    /** Longer than a run takes on a busy node, which would otherwise get more work for being busy. */
    private static final Duration BRIEF = Duration.ofSeconds(2);

    /** Half of Tomcat's, by default. */
    private static final int THREADS = 100;

    private final Semaphore threads = new Semaphore(THREADS);
    private final Memory memory;

    BriefWaits(Memory memory) {
        this.memory = memory;
    }

    /** The answer itself, or else a future of it. Spring serves either. */
    @SuppressWarnings("FutureReturnValueIgnored")
    <T> Object orLater(CompletableFuture<T> result, Function<T, Object> answer) {
        if (result.isDone() || (memory.current().bytes() <= Memory.SMALL && threads.tryAcquire() && endsSoon(result))) {
            return answer.apply(result.join());
        }
        return result.thenApply(answer);
    }

    private boolean endsSoon(Future<?> result) {
        try {
            result.get(BRIEF.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException | ExecutionException leftToTheFuture) {
            return false;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            threads.release();
        }
    }
}
