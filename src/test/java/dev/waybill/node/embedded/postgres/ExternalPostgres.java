package dev.waybill.node.embedded.postgres;

import dev.waybill.node.embedded.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/** A PostgreSQL that no node owns. It stays down after a crash until the test starts it again. */
public final class ExternalPostgres implements AutoCloseable {
    private final Program postgres;
    private final Path cluster;
    private Postmaster server;

    public ExternalPostgres(Path folder, String username, String password) throws IOException, InterruptedException {
        PostgresPrograms programs = PostgresPrograms.installFor(Disk.createPrivateFolder(folder));
        postgres = programs.postgres();
        cluster = folder.resolve("postgres");
        PostgresCluster.createIfMissing(cluster, programs, username, password);
        server = Postmaster.start(postgres, cluster, Set.of());
    }

    public int port() {
        return server.port();
    }

    /** Every process ends at once, with no checkpoint, so the next start has to recover. */
    public void crash() throws IOException, InterruptedException {
        Program.of(
                        "sh",
                        "-c",
                        "kill -QUIT "
                                + new PidFile(cluster).process().orElseThrow().pid())
                .run();
        server.awaitExit();
    }

    public void restart() throws IOException, InterruptedException {
        server = Postmaster.restart(postgres, cluster, port());
    }

    @Override
    public void close() {
        server.stop();
    }
}
