package dev.waybill.ledger.restore;

import dev.waybill.core.decision.Gap;
import dev.waybill.core.decision.Terms;
import dev.waybill.core.run.Entry;
import dev.waybill.ledger.log.EntryFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The gaps that the ledger has had. */
record GapTable(JdbcClient jdbc) {
    private static final int OPEN_RUNS_READ = 100;

    record Row(int number, Instant lastEntry, Instant since, Instant until, String reason) {
        Gap gap(Terms terms) {
            return new Gap(lastEntry, since, until, terms.endOf(lastEntry));
        }
    }

    /** Oldest first. */
    List<Row> all() {
        return jdbc.sql("SELECT * FROM gaps ORDER BY number").query(Row.class).list();
    }

    void open(int number, Duration length, String reason) {
        jdbc.sql("""
                INSERT INTO gaps (number, last_entry, since, until, reason)
                VALUES (?, least(?, now()), now(), now() + ?::interval, ?)
                """)
                .params(number, lastEntry().atOffset(ZoneOffset.UTC), length.toString(), reason)
                .update();
    }

    /** Returns whether any was still open. */
    boolean end(Instant now, String by) {
        return jdbc.sql("UPDATE gaps SET until = :now, ended_by = :by WHERE until > :now")
                        .param("now", now.atOffset(ZoneOffset.UTC))
                        .param("by", by)
                        .update()
                > 0;
    }

    /**
     * No index has the times of entries, so this is the latest of those that are cheap to find. One that is too early only
     * makes keys expire sooner.
     */
    private Instant lastEntry() {
        Instant indexed = jdbc.sql("""
                SELECT greatest(
                    (SELECT max(ended_at) FROM runs WHERE ended_at IS NOT NULL AND NOT purged),
                    (SELECT since FROM whereabouts),
                    'epoch')
                """).query(OffsetDateTime.class).single().toInstant();
        List<Instant> ofOpenRuns = jdbc.sql("""
                SELECT last.body
                FROM (SELECT id FROM runs WHERE state IN ('running', 'compensating', 'needs-review')
                      ORDER BY number DESC LIMIT ?) AS newest
                CROSS JOIN LATERAL (SELECT body FROM entries WHERE run = newest.id ORDER BY seq DESC LIMIT 1) AS last
                """)
                .param(OPEN_RUNS_READ)
                .query((row, n) -> latest(
                        indexed, EntryFormat.read(row.getBytes("body")).stream().map(Entry::at)))
                .list();
        return latest(indexed, ofOpenRuns.stream());
    }

    private static Instant latest(Instant first, Stream<Instant> others) {
        return others.filter(first::isBefore).max(Comparator.naturalOrder()).orElse(first);
    }
}
