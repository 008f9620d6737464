package dev.waybill.ledger.database;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.ledger.restore.RestoreDetector;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The connections to the ledger, whose schema is brought up to date before anything else uses them. */
@Configuration(proxyBeanMethods = false)
public class LedgerConnections {
    public static final String WRITERS = "ledgerWriterConnections";

    private static final int READERS = 10;

    /** How long a caller waits for a connection before it is told that the ledger is unreachable. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** The promise rests on commits that last, whatever default the server has or is given later. */
    private static final String DURABLE = """
    SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false);
    SET jit = off;
    """;

    /** The writer's one statement is planned once, perhaps while the tables are empty, so it is kept to the indexes. */
    private static final String PLANNED_ONCE = "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;";

    @Bean
    @Primary
    HikariDataSource readerConnections(LedgerAddress address, LiveSetup setup, RestoreDetector restoreDetector) {
        PoolerCheck.require(address);
        LedgerSchema.open(address, setup.settings().encryptionKeys());
        // A node that freezes inside a transaction keeps its locks no longer than its runs.
        String locks = "SET idle_in_transaction_session_timeout = "
                + Math.min(setup.settings().lease().toMillis(), Integer.MAX_VALUE);
        return pool("ledger", address, restoreDetector, READERS, DURABLE + locks);
    }

    @Bean(WRITERS)
    HikariDataSource writerConnections(LedgerAddress address, RestoreDetector restoreDetector) {
        return pool("ledger-writer", address, restoreDetector, 2, DURABLE + PLANNED_ONCE);
    }

    @Bean
    JdbcClient ledgerQueries(DataSource connections) {
        return JdbcClient.create(connections);
    }

    private static HikariDataSource pool(
            String name, LedgerAddress address, RestoreDetector restoreDetector, int size, String settings) {
        var pool = new FailFastPool(restoreDetector);
        pool.setPoolName(name);
        pool.setJdbcUrl(address.url());
        pool.setUsername(address.username());
        pool.setPassword(address.revealedPassword());
        pool.setSchema(LedgerSchema.NAME);
        pool.setConnectionInitSql(settings);
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(1);
        pool.setExceptionOverride(new StandbyEviction());
        pool.setConnectionTimeout(PATIENCE.toMillis());
        pool.setValidationTimeout(PATIENCE.toMillis() / 2);
        pool.addDataSourceProperty("ApplicationName", "waybill");
        pool.addDataSourceProperty("socketTimeout", "30");
        pool.addDataSourceProperty("logServerErrorDetail", "false"); // details quote rows
        return pool;
    }
}
