package dev.waybill.benchmark;

import static dev.waybill.benchmark.Table.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.run.RunState;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Counts;
import dev.waybill.testing.Api;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Searches by label among a million runs, the whole report of their writes, and erasures, on a node with a small heap. */
final class Report {
    private static final String HEAP = "-Xmx256m";

    /** The ids rise, which spares every index of runs and entries random writes. The runs are of the last twenty days. */
    private static final String COPIES = """
            WITH copies AS (
                SELECT 'copy-' || lpad(n::text, 31, '0') AS id, interval '20 days' * (1 - n::float / :count) AS age
                FROM generate_series(1, :count) AS n)
            """;

    private static final String RUNS = """
            INSERT INTO runs (id, correlation_id, input_digest, workflow, version, client, state, pool, priority, accepted_at, ended_at)
            SELECT copies.id, copies.id, sha256(copies.id::bytea), workflow, version, client, state, pool, priority,
                   accepted_at - age, ended_at - age
            FROM copies, (SELECT * FROM runs WHERE id = :original) AS original
            """;

    /** OFFSET 0 and the reference to the copy keep the copies in the outer loop, and so in their order. */
    private static final String ENTRIES = """
            , original AS MATERIALIZED (SELECT seq, convert_from(body, 'UTF8') AS written FROM entries WHERE run = :original ORDER BY seq)
            INSERT INTO entries (run, seq, body)
            SELECT id, seq, body FROM copies, LATERAL (
                SELECT seq, convert_to(replace(written, :original, id), 'UTF8') AS body FROM original OFFSET 0) AS entry
            """;

    /** Each copy is its own customer, and all are in one region. The digest is that of key_digest, which is slower to call. */
    private static final String LABELS = """
            INSERT INTO run_labels (label, run_number, run)
            SELECT encode(substring(sha256((salt || label)::bytea) FOR 16), 'hex')::uuid, number, id
            FROM (SELECT id::text AS salt FROM identity) AS ledger, runs, unnest(ARRAY['customer:' || id, 'region:eu']) AS label
            WHERE id <> ?
            """;

    /** Each copy is its own subject, and a hundred that are spread over all of them share another. The digest is that of SubjectRow. */
    private static final String SUBJECTS = """
            INSERT INTO run_subjects (subject, run)
            SELECT encode(substring(sha256(salt || subject::bytea) FOR 16), 'hex')::uuid, id
            FROM (SELECT (id || 'subject')::bytea || '\\x00'::bytea AS salt FROM identity) AS ledger, (
                SELECT id, id AS subject FROM copies
                UNION ALL SELECT 'copy-' || lpad(n::text, 31, '0'), 'regular' FROM generate_series(:count, 2, -:apart) AS n) AS held
            """;

    private Report() {}

    static void measure(Path launcher, Scale scale, Table table) throws Exception {
        try (var rig = new Rig(launcher, scale)) {
            ServedHome node = rig.startNode(Map.of(), HEAP);
            int runs = scale.count(1_000_000);
            String id = Job.newId();
            try (Caller agent = node.agent()) {
                rig.run(
                        new Job(id, "payout", Json.write(Map.of("customer", id)), RunState.COMPLETED, List.of("pay")),
                        agent);
            }
            fill(node.ledger(), id, runs - 1);

            String oldest = node.ledger()
                    .sql("SELECT min(id) FROM runs WHERE id <> ?")
                    .param(id)
                    .query(String.class)
                    .single();
            assertThat(node.operator()
                            .get("/v1/runs?label=customer:" + oldest)
                            .json()
                            .path("items"))
                    .hasSize(1);
            var targets = new TreeMap<String, String>();
            Stream.of(
                            "/v1/runs?label=customer:<one>",
                            "/v1/runs?label=region:eu",
                            "/v1/runs?label=region:eu&label=customer:<one>",
                            "/v1/runs?label=region:eu&state=failed",
                            "/v1/runs?until=<long ago>",
                            "/v1/writes",
                            "/v1/writes?label=customer:<one>")
                    .forEach(name -> targets.put(
                            name,
                            name.replace("<one>", oldest)
                                    .replace(
                                            "<long ago>",
                                            LocalDate.now(ZoneOffset.UTC)
                                                    .minusDays(19)
                                                    .toString())));
            new Lists(rig, table).measure(targets);
            download(node, runs, table);
            erase(node, oldest, runs, table);
            erase(node, "regular", runs, table);
        }
    }

    /** Little is written once they are full, so the tables go without WAL. The indexes that would get random writes are built afterwards. */
    private static void fill(JdbcClient ledger, String original, int count) {
        Consumer<String> run = statement -> ledger.sql(statement).update();
        Consumer<String> copy = rows -> ledger.sql(COPIES + rows)
                .param("count", count)
                .param("original", original)
                .param("apart", Math.max(1, (count + 99) / 100))
                .update();
        Stream.of("runs", "entries", "run_labels", "run_subjects")
                .forEach(name -> run.accept("ALTER TABLE " + name + " SET UNLOGGED"));
        CompletableFuture<Void> entries = CompletableFuture.runAsync(() -> {
            copy.accept(ENTRIES);
            run.accept("ALTER TABLE run_subjects DROP CONSTRAINT run_subjects_pkey");
            copy.accept(SUBJECTS);
            run.accept("SET maintenance_work_mem = '256MB'; ALTER TABLE run_subjects ADD PRIMARY KEY (subject, run)");
            run.accept("VACUUM ANALYZE entries, run_subjects");
        });
        copy.accept(RUNS);
        run.accept("ALTER TABLE run_labels DROP CONSTRAINT run_labels_pkey");
        ledger.sql(LABELS).param(original).update();
        run.accept("SET maintenance_work_mem = '256MB'; ALTER TABLE run_labels ADD PRIMARY KEY (label, run_number)");
        run.accept("VACUUM ANALYZE runs, run_labels");
        entries.join();
    }

    private static void erase(ServedHome node, String subject, int runs, Table table) throws IOException {
        JdbcClient.MappedQuerySpec<Long> purged =
                node.ledger().sql("SELECT count(*) FROM runs WHERE purged").query(Long.class);
        long before = purged.single();
        long start = System.nanoTime();
        Api.Answer answer = node.operator().post("/v1/erasures", Json.write(Map.of("subject", subject)));
        double millis = (System.nanoTime() - start) / 1e6;
        long erased = answer.json().path("erased").asLong();
        assertThat(erased).as(answer.text()).isPositive().isEqualTo(purged.single() - before);
        assertThat(answer.json().path("pending").asLong()).isZero();
        table.row(
                text("Erasing a subject with %s among %,d", Counts.of(erased, "run"), runs),
                text("%.0f ms", millis),
                "under 1 s");
    }

    private static void download(ServedHome node, int runs, Table table) throws IOException {
        var connection = (HttpURLConnection)
                URI.create(node.home().url() + "/v1/writes").toURL().openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + node.home().operatorToken());
        connection.setRequestProperty("Accept", "text/csv");
        connection.setReadTimeout(Math.toIntExact(Caller.PATIENCE.toMillis()));
        long start = System.nanoTime();
        var resident = new ArrayList<String>();
        int rows = 0;
        try (var csv = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))) {
            assertThat(csv.readLine()).endsWith("labels.customer,labels.region");
            while (csv.readLine() != null) {
                if (++rows % Math.max(1, runs / 5) == 0) {
                    resident.add(node.residentMemory());
                }
            }
        }
        assertThat(rows).as("rows").isEqualTo(runs);
        table.row(text("The report of %,d writes as CSV", runs), text("%.0f s", (System.nanoTime() - start) / 1e9));
        table.row(
                "Resident memory after each fifth of it, under `" + HEAP + "`",
                String.join(", ", resident),
                "constant");
    }
}
