package dev.waybill.ledger.guard;

import dev.waybill.core.guard.GuardedWrite;
import dev.waybill.definition.destination.Method;
import dev.waybill.ledger.encryption.Encryption;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the guard's earlier writes. Each gets its row in the commit that starts its run. */
@Component
public record GuardIndex(JdbcClient jdbc, Encryption encryption) {
    /** A task seldom has more writes under way at one endpoint. */
    private static final int MOST_UNANSWERED = 100;

    private static final String LATER =
            "SELECT FROM guarded_writes AS later WHERE later.place = own.place AND later.number > own.number";

    /** An earlier write that had to wait, as for a person, may be the last that was applied. */
    private static final String OVERTAKEN = """
            OR EXISTS (
                SELECT FROM guarded_writes AS other
                WHERE other.place = own.place AND other.number < own.number AND coalesce(other.held_until >= own.held_until, true)
                  AND (SELECT ended_at FROM runs WHERE id = other.run AND state = 'completed') > (SELECT ended_at FROM runs WHERE id = own.run))
            """;

    private static final int FORGOTTEN_AT_ONCE = 10_000;

    /** @param heldUntil null while no caller has had its answer */
    public record Row(
            String run,
            boolean sameContent,
            @Nullable Instant heldUntil,
            boolean overwrittenByItsClient,
            boolean overwritten) {}

    /** The write with the same fingerprint or content that matters most. Two tasks, or two words for a repeat, keep writes apart. */
    public Optional<Row> like(GuardedWrite write) {
        return jdbc.sql("""
                SELECT run, content = :content AS same_content, held_until,
                       overwritten OR EXISTS (%s AND later.client = own.client) AS overwritten_by_its_client, EXISTS (%s) %s AS overwritten
                FROM (SELECT * FROM (SELECT * FROM guarded_writes WHERE fingerprint = :fingerprint
                                     UNION ALL SELECT * FROM under_other_keys(:content, :fingerprint)) AS equal
                      WHERE true %s %s OFFSET 0) AS own
                ORDER BY held_until IS NULL DESC, number DESC LIMIT 1
                """.formatted(
                                LATER,
                                LATER,
                                write.method() == Method.PATCH ? OVERTAKEN : "",
                                write.task().isEmpty() ? "" : "AND task IN ('', :task)",
                                write.repeat().isEmpty() ? "" : "AND repeat = :repeat AND repeat <> ''"))
                .param("fingerprint", stored(write.fingerprint()))
                .param("content", stored(write.content()))
                .param("task", stored(write.task()))
                .param("repeat", stored(write.repeat()))
                .query((row, n) -> new Row(
                        row.getString("run"),
                        row.getBoolean("same_content"),
                        Optional.ofNullable(row.getTimestamp("held_until"))
                                .map(Timestamp::toInstant)
                                .orElse(null),
                        row.getBoolean("overwritten_by_its_client"),
                        row.getBoolean("overwritten")))
                .optional();
    }

    /** The open runs of the write's task at its endpoint or tool, the oldest first. Without a task, those of its client that have none. */
    public List<String> openBeside(GuardedWrite write, String client) {
        return jdbc.sql("""
                SELECT run FROM guarded_writes
                WHERE task = ? AND place = ? AND held_until IS NULL AND (task <> '' OR client = ?)
                  AND (SELECT ended_at IS NULL FROM runs WHERE id = run)
                ORDER BY number LIMIT ?
                """)
                .params(stored(write.task()), stored(write.place()), client, MOST_UNANSWERED)
                .query((row, n) -> row.getString("run"))
                .list();
    }

    /** It does not wait for the disk. */
    public void answered(String run, Instant heldUntil) {
        jdbc.sql("""
                UPDATE guarded_writes SET held_until = ?
                WHERE run = ? AND held_until IS NULL AND set_config('synchronous_commit', 'off', true) IS NOT NULL
                """).params(heldUntil.atOffset(ZoneOffset.UTC), run).update();
    }

    /** From now on, no write is a copy of this one. It still counts as a write to its place. */
    public void supersede(String run, Instant now) {
        jdbc.sql(
                        "UPDATE guarded_writes SET fingerprint = run, content = run, held_until = coalesce(held_until, ?) WHERE run = ?")
                .params(now.atOffset(ZoneOffset.UTC), run)
                .update();
    }

    /** Drops some of the rows whose window ended by then, and those of purged runs. Returns whether there may be more. */
    public boolean forget(Instant endedBy) {
        jdbc.sql("""
                UPDATE guarded_writes AS own SET overwritten = true
                WHERE held_until IS NULL AND NOT overwritten
                  AND EXISTS (%s AND later.client = own.client)
                """.formatted(LATER)).update();
        jdbc.sql("DELETE FROM guarded_writes WHERE held_until IS NULL AND (SELECT purged FROM runs WHERE id = run)")
                .update();
        return jdbc.sql(
                                "DELETE FROM guarded_writes WHERE run = ANY (ARRAY (SELECT run FROM guarded_writes WHERE held_until < ? LIMIT ?))")
                        .params(endedBy.atOffset(ZoneOffset.UTC), FORGOTTEN_AT_ONCE)
                        .update()
                == FORGOTTEN_AT_ONCE;
    }

    private String stored(String digest) {
        return encryption.digests().stored(digest);
    }
}
