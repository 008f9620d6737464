package dev.waybill.ledger.retention;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.decision.ChildSteps;
import dev.waybill.core.report.Audience;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.report.Tombstone;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Finding;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.core.run.Run;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.encryption.RowId;
import dev.waybill.ledger.log.EntryFormat;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.outbox.Outbox;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.ledger.outbox.WebhookQueue;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.ledger.search.Reference;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.JsonCost;
import dev.waybill.support.memory.Memory;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds ended runs that still have their payloads, and replaces their entries with what is kept of them. */
@Component
public record Purges(JdbcClient jdbc, Ledger ledger, Outbox outbox, WebhookQueue webhooks, Memory memory) {
    private static final int BATCH = 100;

    /** A batch is read into memory, so large runs make it smaller. */
    private static final int BATCH_BYTES = 1 << 20;

    /**
     * It is one statement, so it holds no lock while it waits for this node. What is kept goes in at the next place, like any
     * append, and the rest depends on that. The earlier rows are emptied, not deleted: a writer that is far behind must
     * still collide.
     */
    private static final String PURGE = """
            WITH fenced AS (
                INSERT INTO entries (run, seq, body)
                SELECT * FROM unnest(:runs::text[], :places::int4[], :bodies::bytea[])
                ON CONFLICT DO NOTHING
                RETURNING run
            ), purged AS (
                SELECT ARRAY (SELECT run FROM fenced) AS ids
            ), emptied AS (
                UPDATE entries SET body = '[]', weight = 0, brief = NULL, key_id = NULL WHERE run = ANY ((SELECT ids FROM purged)::text[])
            ), marked AS (
                UPDATE runs SET purged = true, tenant = CASE WHEN NOT :erased THEN tenant END
                WHERE id = ANY ((SELECT ids FROM purged)::text[]) RETURNING number
            ), unlabelled AS (
                DELETE FROM run_labels WHERE run_number = ANY (ARRAY (SELECT number FROM marked))
            ), unreferenced AS (
                DELETE FROM run_references USING unnest(:references::text[], :referrers::text[]) AS old (reference, run)
                WHERE run_references.reference = old.reference AND run_references.run = old.run
                  AND old.run IN (SELECT run FROM fenced)
            ), stale AS (
                INSERT INTO stale_results (destination, operation)
                SELECT destination, operation FROM unnest(:databases::text[], :operations::uuid[], :writers::text[])
                    AS written (destination, operation, run)
                WHERE run IN (SELECT run FROM fenced)
                ON CONFLICT DO NOTHING
            ), untold AS (
                DELETE FROM client_webhooks WHERE NOT :erased AND run = ANY ((SELECT ids FROM purged)::text[])
            ), forgotten AS (
                DELETE FROM last_answers WHERE run = ANY ((SELECT ids FROM purged)::text[])
            ), unfiled AS (
                DELETE FROM cases WHERE id = ANY (:cases::uuid[]) AND run IN (SELECT run FROM fenced)
            ), unawaited AS (
                DELETE FROM callbacks WHERE run = ANY ((SELECT ids FROM purged)::text[])
                RETURNING destination, correlation, operation, run
            ), unheard AS (
                DELETE FROM inbox USING unawaited
                WHERE inbox.destination = unawaited.destination AND inbox.correlation = unawaited.correlation
                  AND inbox.operation IS NULL AND coalesce(inbox.tenant, '') IN ('', (SELECT tenant FROM runs WHERE id = unawaited.run))
                  AND NOT EXISTS (
                      SELECT FROM callbacks AS other
                      WHERE other.destination = inbox.destination AND other.correlation = inbox.correlation
                        AND other.run NOT IN (SELECT run FROM fenced))
            ), blanked AS (
                -- If an event is delivered again, no other run under the same correlation may take it.
                UPDATE inbox SET body = '', tenant = NULL, fresh = false FROM unawaited
                WHERE inbox.destination = unawaited.destination AND inbox.correlation = unawaited.correlation
                  AND inbox.operation = unawaited.operation
            )
            SELECT count(*) FROM fenced
            """;

    /** A run's place in the order of ending. */
    public record Due(String run, Instant endedAt) {
        public static final Due FIRST = new Due("", Instant.EPOCH);
    }

    private record Unsent(long id, String run) {}

    /** The next batch of those that ended by {@code endedBy}, the oldest first. One whose task is being undone waits for its turn, and a child for its whole family. */
    public List<Due> due(Due after, Instant endedBy) {
        return jdbc.sql("""
                        SELECT id AS run, ended_at FROM (
                    SELECT id, ended_at, sum(bytes) OVER (ORDER BY ended_at, id) - bytes AS bytes_before
                            FROM (SELECT id, ended_at FROM runs
                                  WHERE NOT purged AND ended_at BETWEEN :from AND :to AND (ended_at > :from OR id > :after)
                                    AND (root IS NULL OR (SELECT ended_at FROM runs AS top WHERE top.id = runs.root) <= :to)
                                    AND NOT EXISTS (
                                        SELECT FROM cancelled_tasks AS task
                                        WHERE task.client = runs.client AND task.correlation_id = runs.correlation_id
                                          AND NOT task.finished)
                                  ORDER BY ended_at, id LIMIT :batch) AS due
                            CROSS JOIN LATERAL (SELECT sum(length(coalesce(brief, body))) AS bytes FROM entries WHERE run = due.id) AS size
                        ) AS sized
                        WHERE bytes_before < :bytes ORDER BY ended_at, id
                        """)
                .param("from", after.endedAt().atOffset(ZoneOffset.UTC))
                .param("after", after.run())
                .param("to", endedBy.atOffset(ZoneOffset.UTC))
                .param("batch", BATCH)
                .param("bytes", BATCH_BYTES)
                .query(Due.class)
                .list();
    }

    /**
     * Purges those of the runs that nobody has appended to since they were read, and returns how many those were. A closed run is kept
     * while its child works, since it has yet to give up its lock.
     */
    public int purge(List<StoredRun> ended, Instant now) {
        return purge(ended, /* erased= */ false, now);
    }

    /** The same, and their tenants go too. */
    public int erase(List<StoredRun> ended, Instant now) {
        return purge(ended, /* erased= */ true, now);
    }

    private int purge(List<StoredRun> ended, boolean erased, Instant now) {
        // In the order in which the writer takes its locks.
        List<StoredRun> runs = ended.stream()
                .filter(stored -> !ChildSteps.isAtWork(stored.run()))
                .sorted(Comparator.comparing(stored -> stored.run().id()))
                .toList();
        List<Reference> references =
                runs.stream().flatMap(stored -> referencesOf(stored.run())).toList();
        List<StaleResults.Written> written = runs.stream()
                .flatMap(stored -> StaleResults.writtenBy(stored.run()))
                .toList();
        runs.stream().map(StoredRun::run).filter(Run::unreadable).forEach(this::unindex);
        return jdbc.sql(PURGE)
                .param("erased", erased)
                .param(
                        "databases",
                        written.stream().map(StaleResults.Written::destination).toArray(String[]::new))
                .param(
                        "operations",
                        written.stream().map(one -> one.operation().toString()).toArray(String[]::new))
                .param(
                        "writers",
                        written.stream().map(StaleResults.Written::run).toArray(String[]::new))
                .param("references", references.stream().map(Reference::text).toArray(String[]::new))
                .param("referrers", references.stream().map(Reference::run).toArray(String[]::new))
                .param("runs", runs.stream().map(stored -> stored.run().id()).toArray(String[]::new))
                .param("places", runs.stream().mapToInt(StoredRun::next).toArray())
                .param(
                        "bodies",
                        runs.stream()
                                .map(stored -> EntryFormat.write(
                                        Tombstone.of(stored.run(), keyDigestOf(stored.run()), erased, now)))
                                .toArray(byte[][]::new))
                .param(
                        "cases",
                        runs.stream()
                                .flatMap(stored -> stored.run().cases().stream())
                                .map(found -> found.id().toString())
                                .toArray(String[]::new))
                .query(Integer.class)
                .single();
    }

    /**
     * Rewrites the replies and dead letters of purged runs that their broker has yet to take. They are still owed, so they are
     * not dropped. This is no part of {@link #purge}, since the relay holds its rows while it waits for the broker.
     *
     * @return whether more may be waiting
     */
    public boolean purgeOutbox() {
        List<Unsent> unsent =
                jdbc.sql("""
                        SELECT id, run FROM outbox
                        WHERE run IS NOT NULL AND broker IS DISTINCT FROM ? AND (SELECT purged FROM runs WHERE id = outbox.run) LIMIT 10
                        """).param(ReplyAddress.WEBHOOKS).query(Unsent.class).list();
        return unsent.stream()
                        .mapToInt(one -> memory.briefly(() -> outbox.find(one.id())
                                .map(message -> rewrite(one, message))
                                .orElse(0)))
                        .sum()
                > 0;
    }

    /** The same for what clients' webhooks have yet to hear of these erased runs. */
    public void purgeWebhooks(List<String> erased) {
        for (WebhookQueue.Held held : webhooks.about(erased)) {
            memory.briefly(() -> {
                memory.current().admit(held, JsonCost.atMost(held.bytes()));
                return webhooks.read(held.id()).map(message -> webhooks.rewrite(held, purged(held.run(), message)));
            });
        }
    }

    /** Its entries cannot say which rows it has, so whole tables are read. */
    private void unindex(Run unreadable) {
        jdbc.sql("WITH unfiled AS (DELETE FROM cases WHERE run = :run) DELETE FROM run_references WHERE run = :run")
                .param("run", unreadable.id())
                .update();
    }

    private @Nullable String keyDigestOf(Run run) {
        String key = run.accepted().key();
        if (key == null || (run.purged() != null && key.startsWith(DuplicateIndex.KEY_DIGEST))) {
            return key;
        }
        // What a purge keeps is in clear, or no key could ever be given up.
        String plain = requireNonNull(DuplicateIndex.keyDigest(ledger.identity(), key));
        Digests digests = ledger.encryption().digests();
        return digests.keyed() ? DuplicateIndex.KEY_DIGEST + digests.stored(plain) : plain;
    }

    /** Every one that it has ever had, which spares each run an index to find them by. */
    private Stream<Reference> referencesOf(Run run) {
        Stream<@Nullable String> found = run.operations().values().stream()
                .flatMap(operation -> operation.attempts().stream())
                .flatMap(attempt -> Stream.of(
                        attempt.operation().toString(),
                        referenceIn(attempt.known().finding())));
        found = Stream.concat(found, Reference.ofKey(run).stream());
        return Stream.concat(found, run.cases().isEmpty() ? Stream.empty() : vouchedFor(run))
                .filter(Objects::nonNull)
                .filter(Reference::searchable)
                .flatMap(text -> Reference.sought(text, ledger.encryption().digests()))
                .distinct()
                .map(text -> new Reference(text, run.id()));
    }

    private static @Nullable String referenceIn(@Nullable Finding finding) {
        if (finding instanceof Finding.Done done) {
            return done.reference();
        }
        return finding instanceof Finding.Underway underway ? underway.reference() : null;
    }

    /** One person's word replaces another's, so only the entries have them all. */
    private Stream<@Nullable String> vouchedFor(Run run) {
        return jdbc
                .sql("SELECT seq, brief IS NULL AS whole, coalesce(brief, body) AS body FROM entries WHERE run = ?")
                .param(run.id())
                .query((row, n) -> EntryFormat.read(
                                row.getBytes("body"),
                                row.getBoolean("whole")
                                        ? RowId.ofEntries(run.id(), row.getInt("seq"))
                                        : RowId.ofBrief(run.id(), row.getInt("seq")),
                                ledger.encryption())
                        .orElse(List.of()))
                .list()
                .stream()
                .flatMap(List::stream)
                .map(entry -> entry instanceof Entry.Vouched vouched ? vouched.reference() : null);
    }

    private int rewrite(Unsent unsent, Outgoing.Message message) {
        return outbox.rewrite(unsent.id(), purged(unsent.run(), message)) ? 1 : 0;
    }

    private Outgoing.Message purged(String run, Outgoing.Message message) {
        RunReport report = RunReport.of(
                ledger.load(run).orElseThrow().run(),
                Json.MAPPER.readTree(message.body()).path("duplicate").asBoolean(),
                Audience.AGENTS,
                RunReport.WHOLE);
        // A dead letter's cause may quote an answer.
        return new Outgoing.Message(
                message.to(), Json.write(report), message.error() == null ? null : report.summary(), message.client());
    }
}
