package dev.waybill.ledger.outbox;

import dev.waybill.core.run.ReplyAddress;
import dev.waybill.ledger.encryption.Encryption;
import dev.waybill.ledger.log.Write;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What each client's webhook has yet to take. A message goes when it is delivered, or when its retention is over. */
@Component
public record WebhookQueue(JdbcClient jdbc, Encryption encryption) {
    private static final int MOVED_AT_ONCE = 200;
    private static final int TAKEN_BYTES = 1 << 20;

    /** A message that this node may try to deliver until its time is up. */
    public record Taken(long id, int tries, long bytes) {}

    public record Held(long id, String run, long bytes) {}

    public record Backlog(String client, long count, Instant oldest) {}

    /** Moves new messages here from the outbox, and returns whether more may be waiting. */
    public boolean fetchNew(Instant now) {
        return jdbc.sql("""
                WITH moved AS (
                    DELETE FROM outbox WHERE id = ANY (ARRAY (
                        SELECT id FROM outbox WHERE broker = :broker ORDER BY id LIMIT :most FOR UPDATE SKIP LOCKED))
                    RETURNING id, run, body
                ), queued AS (
                    INSERT INTO client_webhooks (id, client, run, body, since, due_at)
                    SELECT moved.id, runs.client, moved.run, moved.body, :now, :now
                    FROM moved JOIN runs ON runs.id = moved.run
                    WHERE NOT runs.purged OR (SELECT true FROM erasures WHERE run = moved.run LIMIT 1)
                )
                SELECT count(*) FROM moved
                """)
                        .param("broker", ReplyAddress.WEBHOOKS)
                        .param("most", MOVED_AT_ONCE)
                        .param("now", now.atOffset(ZoneOffset.UTC))
                        .query(Integer.class)
                        .single()
                == MOVED_AT_ONCE;
    }

    /** Those of the clients that have a message due. */
    public List<String> dueAmong(List<String> clients, Instant now) {
        return jdbc.sql(
                        "SELECT name FROM unnest(?::text[]) AS name WHERE EXISTS (SELECT FROM client_webhooks WHERE client = name AND due_at <= ?)")
                .param((Object) clients.toArray(String[]::new))
                .param(now.atOffset(ZoneOffset.UTC))
                .query((row, n) -> row.getString(1))
                .list();
    }

    /** Keeps other nodes off them until {@code until}. A message waits for the earlier ones of its run, so that none overtakes another. */
    public List<Taken> take(String client, int most, Instant now, Instant until) {
        return jdbc.sql("""
                WITH due AS (
                    SELECT id, due_at, length(body) AS bytes FROM client_webhooks AS own
                    WHERE client = ? AND due_at <= ? AND NOT EXISTS (SELECT FROM client_webhooks WHERE run = own.run AND id < own.id)
                    ORDER BY due_at LIMIT ? FOR UPDATE SKIP LOCKED
                ), sized AS (
                    SELECT id, sum(bytes) OVER (ORDER BY due_at, id) - bytes AS bytes_before FROM due
                )
                UPDATE client_webhooks SET due_at = ?, tries = tries + 1
                WHERE id = ANY (ARRAY (SELECT id FROM sized WHERE bytes_before < ?))
                RETURNING id, tries, length(body) AS bytes
                """)
                .params(client, now.atOffset(ZoneOffset.UTC), most, until.atOffset(ZoneOffset.UTC), TAKEN_BYTES)
                .query(Taken.class)
                .list();
    }

    /** Nothing if it has gone, or is damaged. */
    public Optional<Outgoing.Message> read(long id) {
        return jdbc.sql("SELECT NULL AS team, ? AS broker, run, body FROM client_webhooks WHERE id = ?")
                .params(ReplyAddress.WEBHOOKS, id)
                .query((row, n) -> new StoredMessages(encryption).read(row, Outgoing.Message.class))
                .optional()
                .flatMap(message -> message);
    }

    public List<Held> about(List<String> runs) {
        return jdbc.sql("SELECT id, run, length(body) AS bytes FROM client_webhooks WHERE run = ANY (?::text[])")
                .param((Object) runs.toArray(String[]::new))
                .query(Held.class)
                .list();
    }

    /** It keeps its turn. Returns false if it has gone. */
    public boolean rewrite(Held held, Outgoing.Message message) {
        Write.Letter letter = Write.letter(held.run(), /* reports= */ true, message, encryption.codec());
        return jdbc.sql("UPDATE client_webhooks SET body = ? WHERE id = ?")
                        .params(letter.body(), held.id())
                        .update()
                == 1;
    }

    /** Drops those that have waited since then, and whose runs were erased before their time. */
    public void trim(Instant since) {
        jdbc.sql("DELETE FROM client_webhooks WHERE since <= ? AND (SELECT purged FROM runs WHERE id = run)")
                .param(since.atOffset(ZoneOffset.UTC))
                .update();
    }

    public void remove(Taken taken) {
        jdbc.sql("DELETE FROM client_webhooks WHERE id = ?").param(taken.id()).update();
    }

    public void postpone(Taken taken, Instant until) {
        jdbc.sql("UPDATE client_webhooks SET due_at = ? WHERE id = ?")
                .params(until.atOffset(ZoneOffset.UTC), taken.id())
                .update();
    }

    public List<Backlog> backlogs(List<String> clients) {
        return jdbc.sql(
                        "SELECT client, count(*), min(since) AS oldest FROM client_webhooks WHERE client = ANY (?::text[]) GROUP BY client")
                .param((Object) clients.toArray(String[]::new))
                .query(Backlog.class)
                .list();
    }
}
