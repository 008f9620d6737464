package dev.waybill.node.embedded.postgres;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running PostgreSQL server. It is a child of this process, not a daemon, so that it leaves no zombie where process 1
 * reaps none. What it logs goes to Waybill's log, not to a file that would grow.
 */
final class Postmaster {
    private static final Logger log = LoggerFactory.getLogger(Postmaster.class);
    private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(10);
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);
    private static final int ATTEMPTS = 20;

    /** Someone took the free port first, or the workers of a killed server have yet to notice. */
    private static final Pattern PASSING_TROUBLE = Pattern.compile("could not bind|pre-existing shared memory");

    private final int port;
    private final Process process;
    private final ProcessOutput output;
    private final AtomicBoolean serving = new AtomicBoolean();

    private Postmaster(Program postgres, Path cluster, int port) throws IOException {
        this.port = port;
        process = inOwnSession(postgres)
                .with("-D", cluster.toString())
                .with(PostgresSettings.asArguments(port))
                .start();
        output = ProcessOutput.of(process, this::report);
    }

    static Postmaster start(Program postgres, Path cluster, Set<Integer> spared)
            throws IOException, InterruptedException {
        return startOn(() -> freePort(spared::contains), postgres, cluster);
    }

    /** Takes the place of a server that has died, where its clients look for it. */
    static Postmaster restart(Program postgres, Path cluster, int port) throws IOException, InterruptedException {
        PostgresShutdown.stopOrphan(cluster);
        return startOn(() -> port, postgres, cluster);
    }

    private static Postmaster startOn(IOSupplier<Integer> port, Program postgres, Path cluster)
            throws IOException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            Postmaster postmaster = new Postmaster(postgres, cluster, port.get());
            if (postmaster.becomesReady(new PidFile(cluster))) {
                return postmaster;
            }
            String lastWords = String.join("; ", postmaster.output.lastLines());
            if (attempt == ATTEMPTS || !PASSING_TROUBLE.matcher(lastWords).find()) {
                throw new IOException(lastWords);
            }
            Thread.sleep(RETRY_PAUSE.toMillis());
        }
    }

    int port() {
        return port;
    }

    /** Waits until the server has ended, for whatever reason, and returns its exit status. */
    int awaitExit() throws InterruptedException {
        return process.waitFor();
    }

    /** Returns when the server is gone. An interrupt waits for that. */
    void stop() {
        serving.set(false);
        boolean interrupted = Thread.interrupted();
        try {
            PostgresShutdown.stop(process.pid(), process::isAlive);
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (IOException e) {
            log.warn("{}; the next start takes it over", e.getMessage());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean becomesReady(PidFile pidFile) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + RECOVERY_LIMIT.toNanos();
        try {
            while (!process.waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
                if (pidFile.saysReady()) {
                    serving.set(true);
                    return true;
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new IOException("it was not ready after " + RECOVERY_LIMIT.toMinutes() + " minutes");
                }
            }
            return false;
        } finally {
            if (!serving.get()) {
                stop();
            }
        }
    }

    /** Starting and stopping are routine. In between, the server speaks only of trouble. */
    private void report(String line) {
        if (serving.get() && !line.contains("ready to accept connections")) {
            log.warn("PostgreSQL: {}", line);
        } else {
            log.debug("PostgreSQL: {}", line);
        }
    }

    /** A terminal sends Ctrl-C to the whole process group, but the ledger must outlive the calls in flight. */
    private static Program inOwnSession(Program program) {
        Program setsid = Program.of("setsid");
        Program perl = Program.of("perl", "-MPOSIX", "-e", "setsid; exec { $ARGV[0] } @ARGV", "--");
        return (setsid.with("true").succeeds() ? setsid : perl).with(program.words());
    }

    /** A port that is to be spared stays taken while another is sought. */
    static int freePort(IntPredicate spared) throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return spared.test(socket.getLocalPort()) ? freePort(spared) : socket.getLocalPort();
        }
    }
}
