package dev.waybill.ledger.retention;

import dev.waybill.core.run.ReplyAddress;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.SubjectRow;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The runs that erasures have yet to finish with. One stays here until nothing of it is left, so any node can go on after a crash. */
@Component
public record ErasureQueue(JdbcClient jdbc, Ledger ledger) {
    private static final int BATCH = 100;
    /** Whoever waits for a run that ends after its erasure was asked for gets this long to hear how. */
    private static final Duration TO_BE_HEARD = Duration.ofSeconds(1);
    /** And this long if a reply or a webhook has yet to be delivered. */
    private static final Duration TO_BE_DELIVERED = Duration.ofMinutes(1);

    /** A purge leaves the tenant. */
    private static final String HOLDS_DATA = "(NOT runs.purged OR runs.tenant IS NOT NULL)";

    /** OFFSET 0 keeps each step through a family a look-up. */
    private static final String ADD = """
            WITH RECURSIVE own AS (
                SELECT run, subject FROM run_subjects WHERE subject = ANY (:digests::uuid[])
            ), below AS (
                SELECT * FROM own
                UNION SELECT child.run, subject FROM below, LATERAL (SELECT run FROM run_parents WHERE parent = below.run OFFSET 0) AS child
            ), above AS (
                SELECT * FROM own
                UNION SELECT link.parent, subject FROM above, LATERAL (SELECT parent FROM run_parents WHERE run = above.run OFFSET 0) AS link
            ), added AS (
                INSERT INTO erasures AS earlier (run, subject, with_children, asked_at)
                SELECT run, subject, bool_or(with_children), :now
                FROM (SELECT *, true AS with_children FROM below UNION ALL SELECT *, false FROM above) AS family
                GROUP BY run, subject ORDER BY run, subject
                ON CONFLICT (run, subject) DO UPDATE SET with_children = earlier.with_children OR excluded.with_children
                RETURNING run
            )
            SELECT count(DISTINCT run) FROM added WHERE (SELECT %s FROM runs WHERE id = run)
            """.formatted(HOLDS_DATA);

    /** The message for an {@code ended} trigger is the input of the run that follows, so it is never cut short. */
    private static final String DUE = """
            SELECT DISTINCT run FROM erasures, LATERAL (SELECT * FROM runs WHERE id = erasures.run OFFSET 0) AS runs
            WHERE run > :after AND (cardinality(:digests::uuid[]) = 0 OR subject = ANY (:digests::uuid[]))
              AND ended_at IS NOT NULL
              AND (root IS NULL OR (SELECT ended_at FROM runs AS top WHERE top.id = runs.root) IS NOT NULL)
              AND NOT EXISTS (
                  SELECT FROM cancelled_tasks AS task
                  WHERE task.client = runs.client AND task.correlation_id = runs.correlation_id AND NOT task.finished)
              AND NOT EXISTS (SELECT FROM outbox WHERE outbox.run = runs.id AND broker = :triggers)
              AND (ended_at <= asked_at OR ended_at <= :delivered OR (ended_at <= :heard
                  AND NOT EXISTS (SELECT FROM outbox WHERE outbox.run = runs.id)
                  AND NOT EXISTS (SELECT FROM client_webhooks AS hook WHERE hook.run = runs.id)))
            ORDER BY run LIMIT :batch
            """;

    /** A run that was open may have started children since it was added. */
    private static final String REMOVE = """
            WITH done AS (
                DELETE FROM erasures WHERE run = ANY (:runs::text[]) RETURNING *
            ), unindexed AS (
                DELETE FROM run_subjects WHERE run = ANY (:runs::text[]) AND (subject, run) IN (SELECT subject, run FROM done)
            )
            INSERT INTO erasures (run, subject, with_children, asked_at)
            SELECT child.run, subject, true, asked_at
            FROM done, LATERAL (SELECT run FROM run_parents WHERE parent = done.run OFFSET 0) AS child
            WHERE with_children AND (SELECT %s FROM runs WHERE id = child.run)
            ON CONFLICT (run, subject) DO UPDATE SET with_children = true
            """.formatted(HOLDS_DATA);

    /** What stands for the subject where it has to be named. */
    public String digestOf(String subject) {
        return ledger.encryption().digests().stored(SubjectRow.digest(subject, ledger.identity()));
    }

    /** Adds the subject's runs, with all below and above them, and returns how many of those have anything to erase. */
    public long add(String subject, Instant now) {
        return jdbc.sql(ADD)
                .param("digests", sought(subject))
                .param("now", now.atOffset(ZoneOffset.UTC))
                .query(Long.class)
                .single();
    }

    /** Adds the run that the end of another has started, for each subject that both have and the first is being erased of. */
    public void follow(String ended, String follower) {
        // The first may be from before the ledger was encrypted.
        String[] subjects = jdbc
                .sql("SELECT replace(subject::text, '-', '') FROM erasures WHERE run = ?")
                .param(ended)
                .query((row, n) -> row.getString(1))
                .list()
                .stream()
                .flatMap(digest ->
                        Stream.of(digest, ledger.encryption().digests().stored(digest)))
                .toArray(String[]::new);
        if (subjects.length > 0) {
            jdbc.sql("""
                            INSERT INTO erasures (run, subject, with_children, asked_at)
                            SELECT run, subject, true, earlier.asked_at
                            FROM run_subjects, (SELECT asked_at FROM erasures WHERE run = ? LIMIT 1) AS earlier
                            WHERE run = ? AND subject = ANY (?::uuid[])
                            ON CONFLICT DO NOTHING
                            """).params(ended, follower, subjects).update();
        }
    }

    /** How many runs have yet to be purged of the subject. */
    public long pending(String subject) {
        return jdbc.sql("SELECT count(DISTINCT run) FROM erasures WHERE subject = ANY (?::uuid[]) AND (SELECT "
                        + HOLDS_DATA + " FROM runs WHERE id = run)")
                .param((Object) sought(subject))
                .query(Long.class)
                .single();
    }

    public boolean isEmpty() {
        return jdbc.sql("SELECT NOT EXISTS (SELECT FROM erasures)")
                .query(Boolean.class)
                .single();
    }

    /**
     * The next batch of those whose turn has come, in order of id. A child waits for its whole family, as it does for any purge.
     *
     * @param subject null for those of all
     */
    public List<String> due(@Nullable String subject, String after, Instant now) {
        return jdbc.sql(DUE)
                .param("digests", subject == null ? new String[0] : sought(subject))
                .param("after", after)
                .param("triggers", ReplyAddress.TRIGGERS)
                .param("heard", now.minus(TO_BE_HEARD).atOffset(ZoneOffset.UTC))
                .param("delivered", now.minus(TO_BE_DELIVERED).atOffset(ZoneOffset.UTC))
                .param("batch", BATCH)
                .query((row, n) -> row.getString("run"))
                .list();
    }

    /** Those of the runs that are erased, and of which the outbox has no report that could yet become a dead letter. */
    public List<String> erased(List<String> runs) {
        return jdbc.sql("SELECT id FROM runs WHERE id = ANY (?::text[]) AND NOT " + HOLDS_DATA
                        + " AND NOT EXISTS (SELECT FROM outbox WHERE outbox.run = runs.id)")
                .param((Object) runs.toArray(String[]::new))
                .query((row, n) -> row.getString("id"))
                .list();
    }

    public void remove(List<String> erased) {
        jdbc.sql(REMOVE).param("runs", erased.toArray(String[]::new)).update();
    }

    /**
     * A tenant is part of the names of its destinations. The audit trail gets its digest in that place, and what is kept for
     * destinations that it no longer has is dropped. Its webhooks stay while a run has waited for them, or may yet.
     *
     * @param reachable the names of those that can still be called for it
     * @param own those of them for which it has properties of its own
     */
    public void eraseTenant(String tenant, List<String> reachable, List<String> own) {
        jdbc.sql("""
                        WITH audited AS (
                            UPDATE audit_trail SET target = split_part(target, '@', 1) || '@' || :digest
                            WHERE target LIKE 'destination %@%' AND substring(target FROM '@(.*)') = :tenant
                        ), heard AS (
                            DELETE FROM inbox WHERE tenant = :tenant AND destination || '@' || tenant <> ALL (:own::text[])
                                AND NOT EXISTS (SELECT FROM callbacks WHERE destination = inbox.destination AND correlation = inbox.correlation)
                                AND (SELECT count(*) FROM runs WHERE tenant = :tenant AND ended_at IS NULL) = 0
                        ), limited AS (
                            DELETE FROM flows WHERE substring(destination FROM '@(.*)') = :tenant AND destination <> ALL (:own::text[])
                        )
                        DELETE FROM stale_results
                        WHERE substring(destination FROM '@(.*)') = :tenant AND destination <> ALL (:reachable::text[])
                        """)
                .param("tenant", tenant)
                .param("digest", digestOf(tenant))
                .param("reachable", reachable.toArray(String[]::new))
                .param("own", own.toArray(String[]::new))
                .update();
    }

    private String[] sought(String subject) {
        return ledger.encryption().digests().sought(SubjectRow.digest(subject, ledger.identity()));
    }
}
