package dev.waybill.benchmark;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Callers that each submit a run, wait for its end, check it, and submit the next. */
final class Load {
    interface Door {
        Caller open(int number) throws IOException;
    }

    private final Rig rig;
    private final int callers;
    private final Door door;
    private final Supplier<Job> jobs;
    private final AtomicLong ended = new AtomicLong();

    Load(Rig rig, int callers, Door door, Supplier<Job> jobs) {
        this.rig = rig;
        this.callers = callers;
        this.door = door;
        this.jobs = jobs;
    }

    /** The load does not pause between the warm-up and the measurement. */
    Measurement measure(Duration warmUp, Duration window, List<ServedHome> nodes) throws Exception {
        var going = new AtomicBoolean(true);
        CompletableFuture<Void> all = start(going::get);
        Measurement measurement;
        try {
            pass(warmUp, all);
            Measurement before = Measurement.soFar(ended::get, nodes);
            pass(window, all);
            measurement = Measurement.soFar(ended::get, nodes).since(before);
        } finally {
            going.set(false);
        }
        finish(all);
        return measurement;
    }

    /** Each caller submits one run. */
    void once() {
        finish(start(() -> false));
    }

    /** Lets the time pass, and more if no run has ended in it. */
    private void pass(Duration time, CompletableFuture<Void> all) throws InterruptedException {
        long before = ended.get();
        Thread.sleep(time.toMillis());
        await().pollDelay(Duration.ZERO).atMost(Caller.PATIENCE).until(() -> ended.get() > before || all.isDone());
    }

    private CompletableFuture<Void> start(BooleanSupplier again) {
        return CompletableFuture.allOf(IntStream.range(0, callers)
                .mapToObj(number ->
                        CompletableFuture.runAsync(() -> call(number, again), task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new));
    }

    private void call(int number, BooleanSupplier again) {
        try (Caller caller = door.open(number)) {
            do {
                rig.run(jobs.get(), caller);
                ended.incrementAndGet();
            } while (again.getAsBoolean());
        } catch (Exception e) {
            throw new CompletionException(e);
        }
    }

    private void finish(CompletableFuture<Void> all) {
        all.join();
        rig.books().requireAllClosed();
    }
}
