package dev.waybill.node.embedded.postgres;

import dev.waybill.node.embedded.Outage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a PostgreSQL server running. One that dies is started again on its port, so to the node it is a short outage. */
final class Supervisor {
    private static final Logger log = LoggerFactory.getLogger(Supervisor.class);
    /** What keeps a server from starting, such as a full disk, takes a person to mend. */
    private static final Duration AFTER_A_FAILED_START = Duration.ofSeconds(5);

    private final Program postgres;
    private final Path cluster;
    private final Outage outage;
    private final Thread watcher = new Thread(this::watch, "waybill-postgres");
    private volatile Postmaster current;
    private volatile boolean stopped;

    private Supervisor(Program postgres, Path cluster, Postmaster first) {
        this.postgres = postgres;
        this.cluster = cluster;
        this.outage = Outage.of("The embedded PostgreSQL", cluster);
        this.current = first;
    }

    static Supervisor start(Program postgres, Path cluster, Set<Integer> spared)
            throws IOException, InterruptedException {
        var supervisor = new Supervisor(postgres, cluster, Postmaster.start(postgres, cluster, spared));
        supervisor.watcher.setDaemon(true);
        supervisor.watcher.start();
        return supervisor;
    }

    Outage outage() {
        return outage;
    }

    int port() {
        return current.port();
    }

    /** Returns when the server is gone. A restart that is under way is cut short. */
    void stop() {
        stopped = true;
        watcher.interrupt();
        synchronized (this) {
            current.stop();
        }
    }

    private void watch() {
        try {
            while (!stopped) {
                int status = current.awaitExit();
                if (!restart(status)) {
                    Thread.sleep(AFTER_A_FAILED_START.toMillis());
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean restart(int status) throws InterruptedException {
        if (stopped) {
            return false;
        }
        log.warn("The embedded PostgreSQL has ended with status {}; starting it again", status);
        try {
            current = Postmaster.restart(postgres, cluster, port());
            outage.isOver();
            return true;
        } catch (IOException e) {
            log.error("The embedded PostgreSQL did not start, and requests get 503 until it does: {}", e.getMessage());
            outage.goesOn(String.valueOf(e.getMessage()));
            return false;
        }
    }
}
