package dev.waybill.benchmark;

import static dev.waybill.benchmark.Table.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ledger.database.LedgerAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The first start on a ledger of format 1 with a million ended runs, each with a key and a reference. */
final class Upgrade {
    private static final Path FIXTURE = Path.of("src/test/resources/ledgers/format-1/ledger.sql");
    private static final String DATABASE = "upgraded";

    /** The migration only reads entries and references, so those go without WAL. */
    private static final String ONE_RUN = """
            DELETE FROM runs WHERE id <> 'completed';
            DELETE FROM entries WHERE run <> 'completed';
            TRUNCATE run_references, cases, outbox, inbox, callbacks, cancelled_tasks, task_spending;
            ALTER TABLE entries SET UNLOGGED;
            ALTER TABLE run_references SET UNLOGGED;
            """;

    /** The ids rise, and so do keys and digests, which spares every index random writes. */
    private static final String COPIES = """
            WITH copies AS (
                SELECT 'copy-' || lpad(n::text, 31, '0') AS id, interval '20 days' * (1 - n::float / :count) AS age
                FROM generate_series(1, :count) AS n)
            """;

    private static final String RUNS = """
            INSERT INTO runs (id, correlation_id, key, input_digest, workflow, version, client, state, pool, priority, ended_at)
            SELECT copies.id, copies.id, copies.id, right(copies.id, 32)::bytea, workflow, version, client, state, pool, priority, now() - age
            FROM copies, (SELECT * FROM runs WHERE id = 'completed') AS original
            """;

    /** OFFSET 0 and the reference to the copy keep the copies in the outer loop, and so in their order. */
    private static final String ENTRIES = """
            , original AS MATERIALIZED (
                SELECT seq, body || '' AS body, convert_from(body, 'UTF8') AS written FROM entries WHERE run = 'completed' ORDER BY seq)
            INSERT INTO entries (run, seq, body)
            SELECT id, seq, body FROM copies, LATERAL (
                SELECT seq, CASE WHEN seq = 0 THEN convert_to(replace(written, '"completed"', '"' || id || '"'), 'UTF8') ELSE body END AS body
                FROM original OFFSET 0) AS entry
            """;

    private static final String REFERENCES =
            "INSERT INTO run_references (reference, run) SELECT 'a-' || id, id FROM copies";

    private Upgrade() {}

    /** @param first its node's PostgreSQL gets a second database */
    static void measure(Rig first, Path launcher, Table table) throws IOException {
        LedgerAddress server = first.node().ledgerAddress();
        String url = server.url().replaceFirst("(//[^/]+/)[^?]*", "$1" + DATABASE);
        String password = server.password().reveal();
        first.node().ledger().sql("CREATE DATABASE " + DATABASE).update();
        var connections = new DriverManagerDataSource(url, server.username(), password);
        Flyway.configure()
                .dataSource(connections)
                .schemas("waybill")
                .locations("classpath:db/ledger")
                .target("1")
                .load()
                .migrate();
        connections.setSchema("waybill");
        new JdbcTemplate(connections).execute(Files.readString(FIXTURE) + ONE_RUN);
        JdbcClient ledger = JdbcClient.create(connections);
        int runs = first.scale().count(1_000_000);
        fill(ledger, runs);

        try (var rig = new Rig(launcher, first.scale())) {
            long start = System.nanoTime();
            ServedHome node = rig.startNode(Map.of(
                    "spring.datasource.url", url,
                    "spring.datasource.username", server.username(),
                    "spring.datasource.password", password));
            double ready = (System.nanoTime() - start) / 1e9;
            String last = text("copy-%031d", runs);
            assertThat(node.operator().get("/v1/runs?q=a-" + last).json().findValuesAsString("id"))
                    .contains(last);
            assertThat(ledger.sql("SELECT count(*) FROM runs WHERE key = key_digest(id) AND accepted_at IS NOT NULL")
                            .query(Integer.class)
                            .single())
                    .isEqualTo(runs);
            int millis = ledger.sql("SELECT execution_time FROM flyway_schema_history WHERE version = '2'")
                    .query(Integer.class)
                    .single();
            table.row(
                    text("The migration of %,d runs from format 1", runs),
                    text("%.1f s; the node is ready after %.0f s", millis / 1000.0, ready));
        }
        first.node().ledger().sql("DROP DATABASE " + DATABASE + " WITH (FORCE)").update();
    }

    private static void fill(JdbcClient ledger, int count) {
        Consumer<String> copy =
                rows -> ledger.sql(COPIES + rows).param("count", count).update();
        CompletableFuture<Void> entries = CompletableFuture.runAsync(() -> {
            copy.accept(ENTRIES);
            ledger.sql("VACUUM ANALYZE entries").update();
        });
        List.of(RUNS, REFERENCES).forEach(copy);
        ledger.sql("VACUUM ANALYZE runs, run_references").update();
        entries.join();
        ledger.sql("CHECKPOINT").update();
    }
}
