package dev.waybill.simulation;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import dev.waybill.core.run.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Plays seeds on every core. Compiling routes takes longer than simulating, so many seeds in a row share a home. */
final class Seeds {
    static final int OF_A_HOME = 200;

    private static final int HOMES_OF_A_LINE = 25;
    private static final int HOMES_TO_WARM_UP = 100;
    private static final List<Breach> BREACHES = List.copyOf(EnumSet.complementOf(EnumSet.of(Breach.NONE)));

    private Seeds() {}

    static Engine engineFor(long seed) {
        return new Engine(Generator.workflowsOf(seed / OF_A_HOME));
    }

    /** Every fourth seed has a breach. */
    static Breach breachOf(long seed) {
        return seed % 4 < 3 ? Breach.NONE : BREACHES.get((int) (seed / 4 % BREACHES.size()));
    }

    /** Plays the first {@code each} seeds of each home. Returns the failures, each home's first, in order. */
    static List<AssertionError> play(long fromHome, long homes, int each, Tally tally) {
        var watch = Stopwatch.createStarted();
        int cores = Runtime.getRuntime().availableProcessors();
        var players = new ThreadPoolExecutor(cores, 2 * cores, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        try {
            List<CompletableFuture<Optional<AssertionError>>> played = LongStream.range(fromHome, fromHome + homes)
                    .mapToObj(home ->
                            CompletableFuture.supplyAsync(() -> playHome(home * OF_A_HOME, each, tally), players))
                    .toList();
            var failures = new ArrayList<AssertionError>();
            for (int done = 1; done <= homes; done++) {
                played.get(done - 1).join().ifPresent(failures::add);
                if (done == HOMES_TO_WARM_UP) {
                    // A core idles while one thread of a seed wakes the next. Until now, the JIT compiler has needed
                    // that time.
                    players.setCorePoolSize(2 * cores);
                }
                if (done % HOMES_OF_A_LINE == 0) {
                    System.out.printf("%d s: %d seeds%n", watch.elapsed().toSeconds(), done * each);
                }
            }
            return failures;
        } finally {
            players.shutdownNow();
        }
    }

    private static Optional<AssertionError> playHome(long first, int count, Tally tally) {
        try (Engine engine = engineFor(first)) {
            for (long seed = first; seed < first + count; seed++) {
                var simulation = new Simulation(engine, seed, breachOf(seed));
                List<Run> runs = simulation.play();
                if (breachOf(seed) == Breach.NONE) {
                    runs.forEach(run -> tally.add(simulation.time().faultRate(), run));
                }
            }
            return Optional.empty();
        } catch (AssertionError failure) {
            report(failure);
            return Optional.of(failure);
        }
    }

    private static void report(AssertionError failure) {
        String headline = failure.getMessage().lines().findFirst().orElseThrow();
        Path file = Path.of(
                "target",
                "simulation",
                headline.substring(0, headline.indexOf(',')).replace(' ', '-') + ".txt");
        System.out.println(headline + "; see " + file);
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, Throwables.getStackTraceAsString(failure));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
