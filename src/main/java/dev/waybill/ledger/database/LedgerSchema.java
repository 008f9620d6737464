package dev.waybill.ledger.database;

import static java.util.Comparator.naturalOrder;

import dev.waybill.definition.destination.Secret;
import dev.waybill.ledger.encryption.Encryption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * Creates the ledger's tables, or brings them up to date. Of nodes that start together, one does it while the others wait.
 *
 * <p>The number of the last migration is the ledger's format. So entries that an earlier Waybill could not read take a
 * migration too, if only an empty one.
 */
final class LedgerSchema {
    static final String NAME = "waybill";

    private static final Logger log = LoggerFactory.getLogger(LedgerSchema.class);

    /** It throws if the ledger needs another key than these. */
    static void open(LedgerAddress address, List<Secret> encryptionKeys) {
        Flyway flyway = Flyway.configure()
                .dataSource(address.url(), address.username(), address.revealedPassword())
                .schemas(NAME)
                .locations("classpath:db/ledger")
                .ignoreMigrationPatterns(new String[0]) // so that a ledger from a newer Waybill is refused
                .load();
        try {
            flyway.migrate();
        } catch (FlywayValidateException e) {
            refuseIfNewer(flyway.info().all());
            throw e;
        }
        try (var connection = new SingleConnectionDataSource(address.url(), true)) {
            connection.setUsername(address.username());
            connection.setPassword(address.revealedPassword());
            connection.setSchema(NAME);
            JdbcClient jdbc = JdbcClient.create(connection);
            Encryption.requireKeys(jdbc, encryptionKeys);
            warnUnlessDurable(jdbc);
        }
    }

    /** Flyway's own advice is to repair the history, which would let this version loose on a format it does not know. */
    private static void refuseIfNewer(MigrationInfo[] steps) {
        MigrationVersion known =
                newest(Arrays.stream(steps).filter(step -> step.getState().isResolved()));
        MigrationVersion found = newest(Arrays.stream(steps).filter(MigrationInfo::isApplied));
        if (found.isNewerThan(known)) {
            throw new FlywayException("a newer Waybill has upgraded it to format " + found
                    + ", and this one knows format " + known + ". Run that version, or a later one.");
        }
    }

    private static MigrationVersion newest(Stream<MigrationInfo> steps) {
        return steps.map(MigrationInfo::getVersion)
                .filter(Objects::nonNull)
                .max(naturalOrder())
                .orElse(MigrationVersion.EMPTY);
    }

    /** Unlike {@code synchronous_commit}, this is nothing that a session can set right. */
    private static void warnUnlessDurable(JdbcClient jdbc) {
        if (jdbc.sql("SHOW fsync").query(String.class).single().equals("off")) {
            log.warn("the ledger's PostgreSQL has fsync off, so a power cut can make Waybill repeat a write");
        }
    }
}
