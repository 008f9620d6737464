package dev.waybill.ledger.outbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.ledger.encryption.Encryption;
import dev.waybill.ledger.log.Write;
import dev.waybill.support.memory.JsonCost;
import dev.waybill.support.memory.Memory;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Hands over what the world has to be told. A row goes only after its delivery, so a crash between the two repeats it. */
@Component
public class Outbox {
    private static final int BATCH = 200;
    private static final int BATCH_BYTES = 1 << 20;

    /** As bytes, as text, and at two bytes a character in the broker's client and in the broker. */
    private static final int COPIES = 8;

    private record Waiting(long id, long length, @Nullable Long line) {}

    private static final Duration AFTER_A_REFUSAL = Duration.ofSeconds(30);

    /** An announcement that this node may try to deliver until its time is up. */
    public record Taken(long id, int tries, Outgoing.ForTeam announcement) {}

    private record Row(
            long id, @Nullable String run, @Nullable Long line, Outgoing.Message message) {}

    private final Map<Runnable, Predicate<Outgoing>> listeners = new ConcurrentHashMap<>();
    private final JdbcClient jdbc;
    private final Encryption encryption;
    private final StoredMessages stored;
    private final Memory memory;
    private final TransactionTemplate transaction;

    Outbox(JdbcClient jdbc, Encryption encryption, Memory memory, DataSource connections) {
        this.encryption = encryption;
        this.stored = new StoredMessages(encryption);
        this.jdbc = jdbc;
        this.memory = memory;
        this.transaction = new TransactionTemplate(new DataSourceTransactionManager(connections));
    }

    /** The listener hears when this node has committed a message of that kind. */
    public void listen(Class<? extends Outgoing> kind, Runnable listener) {
        listeners.put(listener, kind::isInstance);
    }

    /** The same for the messages that only this broker can deliver. Returns what ends it. */
    public Runnable listenFor(String broker, Runnable listener) {
        listeners.put(
                listener,
                outgoing -> outgoing instanceof Outgoing.Message message
                        && broker.equals(message.to().broker()));
        return () -> listeners.remove(listener);
    }

    public void committed(List<Outgoing> messages) {
        listeners.forEach((listener, wanted) -> {
            if (messages.stream().anyMatch(wanted)) {
                listener.run();
            }
        });
    }

    /** @param run whose purge the message must not outlast, if it reports one */
    public void post(@Nullable String run, Outgoing message) {
        Write.Letter letter = letterOf(run, message);
        jdbc.sql("INSERT INTO outbox (team, broker, run, body, line) VALUES (?, ?, ?, ?, ?)")
                .param(letter.team())
                .param(letter.broker())
                .param(run)
                .param(letter.body())
                .param(letter.line())
                .update();
        committed(List.of(message));
    }

    /**
     * Gives the oldest messages for this broker to {@code delivery}, and deletes them unless it throws. Those that it gives
     * back were refused, and wait a while, as do the later ones about the same run to the same address.
     *
     * @return whether more may be waiting
     */
    public boolean relay(@Nullable String broker, UnaryOperator<List<Outgoing.Message>> delivery) {
        return memory.briefly(
                () -> Boolean.TRUE.equals(transaction.execute(status -> relayBatch(broker, true, delivery))));
    }

    /** The same, without the messages that any broker can deliver. */
    public boolean relayOnly(String broker, UnaryOperator<List<Outgoing.Message>> delivery) {
        return memory.briefly(
                () -> Boolean.TRUE.equals(transaction.execute(status -> relayBatch(broker, false, delivery))));
    }

    /** It is charged to this thread's share of the memory. One that is damaged is deleted. */
    public Optional<Outgoing.Message> find(long id) {
        jdbc.sql("SELECT length(body) FROM outbox WHERE id = ?")
                .param(id)
                .query(Long.class)
                .optional()
                .ifPresent(length -> memory.current().admit(this, JsonCost.atMost(length)));
        Optional<Optional<Outgoing.Message>> found = jdbc.sql("SELECT team, broker, run, body FROM outbox WHERE id = ?")
                .param(id)
                .query((row, n) -> stored.read(row, Outgoing.Message.class))
                .optional();
        if (found.filter(Optional::isEmpty).isPresent()) {
            jdbc.sql("DELETE FROM outbox WHERE id = (SELECT id FROM outbox WHERE id = ? FOR UPDATE SKIP LOCKED)")
                    .param(id)
                    .update();
        }
        return found.flatMap(message -> message);
    }

    /** Replaces it with one that no purge concerns. Returns false if the relay has it now. */
    public boolean rewrite(long id, Outgoing.Message message) {
        return jdbc.sql("""
                                UPDATE outbox SET run = NULL, body = ?
                                WHERE id = (SELECT id FROM outbox WHERE id = ? FOR UPDATE SKIP LOCKED)
                                """).params(letterOf(null, message).body(), id).update() == 1;
    }

    /** A message that is too large for this node's heap waits for another node. */
    private boolean relayBatch(@Nullable String broker, boolean orAny, UnaryOperator<List<Outgoing.Message>> delivery) {
        List<Waiting> waiting = jdbc.sql("""
                SELECT id, length(body), line FROM outbox
                WHERE team IS NULL AND ((broker IS NULL AND ?) OR broker = ?::text) AND due_at <= now() AND length(body) <= ?
                ORDER BY id LIMIT ? FOR UPDATE SKIP LOCKED
                """)
                .param(orAny)
                .param(broker)
                .param(memory.largest() / COPIES)
                .param(BATCH)
                .query((row, n) -> new Waiting(row.getLong(1), row.getLong(2), row.getObject(3, Long.class)))
                .list();
        if (postponeThoseOutOfTurn(waiting)) {
            return true;
        }
        int count = 0;
        long bytes = 0;
        while (count < waiting.size()
                && (count == 0 || bytes + waiting.get(count).length() <= BATCH_BYTES)) {
            bytes += waiting.get(count++).length();
        }
        if (count == 0) {
            return false;
        }
        memory.current().admit(this, COPIES * bytes);
        List<Row> rows = jdbc
                .sql("""
                WITH sent AS (DELETE FROM outbox WHERE id = ANY (?) RETURNING id, team, broker, run, line, body)
                -- Losing this commit costs only a repeat, which is not worth an fsync.
                SELECT sent.* FROM sent, set_config('synchronous_commit', 'off', true) ORDER BY id
                """)
                .param(waiting.stream().limit(count).mapToLong(Waiting::id).toArray())
                .query((row, n) -> {
                    long id = row.getLong("id");
                    Long line = row.getObject("line", Long.class);
                    String run = row.getString("run");
                    return stored.read(row, Outgoing.Message.class).map(message -> new Row(id, run, line, message));
                })
                .list()
                .stream()
                .flatMap(Optional::stream)
                .toList();
        List<Outgoing.Message> refused =
                delivery.apply(rows.stream().map(Row::message).toList());
        rows.stream().filter(row -> refused.contains(row.message())).forEach(this::putBack);
        return count < waiting.size() || count == BATCH;
    }

    private Write.Letter letterOf(@Nullable String run, Outgoing message) {
        return Write.letter(requireNonNullElse(run, ""), run != null, message, encryption.codec());
    }

    /** Those behind a message of their line that was refused, or that another node is sending. Returns whether there were any. */
    private boolean postponeThoseOutOfTurn(List<Waiting> batch) {
        List<Waiting> lined = batch.stream().filter(one -> one.line() != null).toList();
        return !lined.isEmpty()
                && jdbc.sql("""
                        UPDATE outbox SET due_at = greatest(earlier.due_at, now() + interval '1 second')
                        FROM (SELECT line, min(id) AS id, max(due_at) AS due_at FROM outbox
                              WHERE id < :last AND id <> ALL (:ids) AND line = ANY (:lines) GROUP BY line) AS earlier
                        WHERE outbox.id = ANY (:ids) AND outbox.line = earlier.line AND outbox.id > earlier.id
                        """)
                                .param("last", lined.get(lined.size() - 1).id())
                                .param(
                                        "ids",
                                        lined.stream().mapToLong(Waiting::id).toArray())
                                .param(
                                        "lines",
                                        lined.stream()
                                                .mapToLong(one -> requireNonNull(one.line()))
                                                .toArray())
                                .update()
                        > 0;
    }

    /** It keeps its id, and so its place in its line. */
    private void putBack(Row row) {
        Write.Letter letter = letterOf(row.run(), row.message());
        jdbc.sql("""
                INSERT INTO outbox (id, line, broker, run, body, due_at) OVERRIDING SYSTEM VALUE
                VALUES (?, ?, ?, ?, ?, now() + ?::interval)
                """)
                .param(row.id())
                .param(row.line())
                .param(letter.broker())
                .param(row.run())
                .param(letter.body())
                .param(AFTER_A_REFUSAL.toString())
                .update();
    }

    /** Takes announcements that are due, and keeps other nodes off them until {@code until}. */
    public List<Taken> takeAnnouncements(int limit, Instant now, Instant until) {
        var damaged = new ArrayList<Long>();
        var taken = new ArrayList<Taken>();
        jdbc.sql("""
                        WITH taken AS (
                    UPDATE outbox SET due_at = ?, tries = tries + 1 WHERE id = ANY (ARRAY (
                        SELECT id FROM outbox WHERE team IS NOT NULL AND due_at <= ? ORDER BY due_at, id LIMIT ? FOR UPDATE SKIP LOCKED))
                    RETURNING id, tries, team, broker, run, body)
                SELECT * FROM taken ORDER BY id
                """)
                .params(until.atOffset(ZoneOffset.UTC), now.atOffset(ZoneOffset.UTC), limit)
                .query((RowCallbackHandler) row -> {
                    long id = row.getLong("id");
                    int tries = row.getInt("tries");
                    stored.read(row, Outgoing.ForTeam.class)
                            .ifPresentOrElse(
                                    message -> taken.add(new Taken(id, tries, message)), () -> damaged.add(id));
                });
        damaged.forEach(
                id -> jdbc.sql("DELETE FROM outbox WHERE id = ?").param(id).update());
        return taken;
    }

    public void delivered(List<Taken> taken) {
        jdbc.sql("DELETE FROM outbox WHERE id = ANY (?)").param(idsOf(taken)).update();
    }

    public void postpone(List<Taken> taken, Instant until) {
        jdbc.sql("UPDATE outbox SET due_at = ? WHERE id = ANY (?)")
                .param(until.atOffset(ZoneOffset.UTC))
                .param(idsOf(taken))
                .update();
    }

    /** Puts back announcements that were not tried. */
    public void holdBack(List<Taken> taken, Instant until) {
        jdbc.sql("UPDATE outbox SET due_at = ?, tries = tries - 1 WHERE id = ANY (?)")
                .param(until.atOffset(ZoneOffset.UTC))
                .param(idsOf(taken))
                .update();
    }

    private static long[] idsOf(List<Taken> taken) {
        return taken.stream().mapToLong(Taken::id).toArray();
    }
}
