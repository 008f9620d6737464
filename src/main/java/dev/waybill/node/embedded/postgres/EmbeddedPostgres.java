package dev.waybill.node.embedded.postgres;

import dev.waybill.definition.destination.Secret;
import dev.waybill.ledger.database.LedgerAddress;
import dev.waybill.node.embedded.DataFolder;
import dev.waybill.node.embedded.Disk;
import dev.waybill.node.embedded.Outage;
import dev.waybill.node.embedded.RandomTokens;
import dev.waybill.node.embedded.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.util.PSQLState;

/** A PostgreSQL of Waybill's own in the data folder: durable, on a free loopback port, behind a random password. */
public final class EmbeddedPostgres implements AutoCloseable {
    static final String USE_YOUR_OWN = "To use a PostgreSQL of your own, set spring.datasource.url,"
            + " spring.datasource.username and spring.datasource.password in config/application.properties.";

    static final String CLUSTER = "postgres";
    static final String PASSWORD_FILE = "postgres.password";

    private static final String USERNAME = "waybill";
    private static final int LOGIN_TIMEOUT_SECONDS = 60;

    private final Supervisor server;
    private final String password;
    private final String mark;

    private EmbeddedPostgres(Supervisor server, String password, String mark) {
        this.server = server;
        this.password = password;
        this.mark = mark;
    }

    public static EmbeddedPostgres start(DataFolder data) {
        return start(data, Set.of());
    }

    /**
     * Creates the database on first use, and takes over whatever a killed Waybill left behind.
     *
     * @param spared ports that are still free, but that the node is about to listen on
     */
    public static EmbeddedPostgres start(DataFolder data, Set<Integer> spared) {
        try {
            return start(data, PostgresPrograms.installFor(data.path()), spared);
        } catch (IOException e) {
            throw notStarted(data, Disk.explain(e), e);
        }
    }

    static EmbeddedPostgres start(DataFolder data, PostgresPrograms programs, Set<Integer> spared) throws IOException {
        Path cluster = data.path().resolve(CLUSTER);
        String password = data.remember(PASSWORD_FILE, RandomTokens::random);
        try {
            PostgresCluster.createIfMissing(cluster, programs, USERNAME, password);
            PostgresShutdown.stopOrphan(cluster);
            programs.account().takeOver(cluster);
            // A copy from a backup may have lost the mode that PostgreSQL insists on.
            Disk.permit(cluster, "rwx------");
            String mark = FolderMark.renew(cluster);
            return new EmbeddedPostgres(Supervisor.start(programs.postgres(), cluster, spared), password, mark)
                    .verified(data);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StartException("Interrupted while PostgreSQL was starting.", e);
        }
    }

    /** Where the server is that another process runs in this data folder. */
    public static LedgerAddress runningIn(Path data) throws IOException {
        int port = new PidFile(data.resolve(CLUSTER))
                .port()
                .orElseThrow(() -> new IOException("no PostgreSQL is running in " + data));
        String password = Files.readString(data.resolve(PASSWORD_FILE)).strip();
        return addressAt(port, password);
    }

    /** That of the database {@code postgres}. The port differs from one start to the next. */
    public LedgerAddress address() {
        return addressAt(server.port(), password);
    }

    public Outage outage() {
        return server.outage();
    }

    /** A name of its files that no copy of them has. */
    public String mark() {
        return mark;
    }

    /** Ends open connections, and returns when no process is left. */
    @Override
    public void close() {
        server.stop();
    }

    private static LedgerAddress addressAt(int port, String password) {
        return new LedgerAddress(
                "jdbc:postgresql://" + PostgresSettings.HOST + ":" + port + "/postgres",
                USERNAME,
                new Secret(password));
    }

    private EmbeddedPostgres verified(DataFolder data) {
        try {
            requireDurableCommits();
            return this;
        } catch (SQLException e) {
            close();
            if (PSQLState.INVALID_PASSWORD.getState().equals(e.getSQLState())) {
                throw new StartException(
                        "The embedded PostgreSQL refuses the password in %s. Restore that file from a backup."
                                .formatted(data.path().resolve(PASSWORD_FILE)),
                        e);
            }
            throw notStarted(data, String.valueOf(e.getMessage()), e);
        }
    }

    /** Asks a session, because ALTER ROLE and ALTER DATABASE outrank even the command line. */
    private void requireDurableCommits() throws SQLException {
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setUrl(address().url());
        database.setLoginTimeout(LOGIN_TIMEOUT_SECONDS);
        try (Connection connection = database.getConnection(USERNAME, password);
                Statement statement = connection.createStatement();
                ResultSet weakened = statement.executeQuery("""
                        SELECT name, source FROM pg_settings
                        WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'off'
                        """)) {
            if (weakened.next()) {
                throw new SQLException("%s is turned off for the %s, so a crash could lose commits"
                        .formatted(weakened.getString("name"), weakened.getString("source")));
            }
        }
    }

    private static StartException notStarted(DataFolder data, String reason, Exception cause) {
        return new StartException(
                "The embedded PostgreSQL in %s did not start: %s. %s"
                        .formatted(data.path(), reason.replaceAll("\\s+", " "), USE_YOUR_OWN),
                cause);
    }
}
