package dev.waybill.ledger.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.core.run.OperationKey;
import dev.waybill.ledger.encryption.Codec;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.encryption.Encryption;
import dev.waybill.ledger.encryption.RowId;
import dev.waybill.support.memory.JsonCost;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Ids;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps webhooks, and pairs them with the operations that wait for them, whichever of the two came first. */
@Component
public record Inbox(JdbcClient jdbc, Encryption encryption, Memory memory) {
    private static final Logger log = LoggerFactory.getLogger(Inbox.class);
    private static final int BATCH = 100;
    private static final int SHORT_BYTES = 16 << 10;

    /** They are of version 5. What this finds is stored in clear, so it passes over a provider's random ones. */
    private static final Pattern OPERATION_ID =
            Pattern.compile("\\p{XDigit}{8}-\\p{XDigit}{4}-5\\p{XDigit}{3}-\\p{XDigit}{4}-\\p{XDigit}{12}");

    /** Of more operations under one correlation, the older ones get no events. */
    private static final int MAX_WAITS = 100;

    /** @param id a digest of the provider's */
    public record Event(String destination, String id, int length, Instant receivedAt) {}

    /** @param tenant whose operations it may settle: anyone's if null; if empty, those of no tenant, and those that its correlation names */
    public record Arrival(String id, @Nullable String tenant, String correlation, String text) {
        /** Two tenants' events may have one id. */
        String name() {
            return tenant == null || tenant.isEmpty() ? id : tenant + "\0" + id;
        }

        /** The ids of operations that its correlation holds, as an array in SQL. */
        @Nullable
        String named() {
            return "".equals(tenant)
                    ? OPERATION_ID
                            .matcher(correlation)
                            .results()
                            .map(MatchResult::group)
                            .collect(Collectors.joining(",", "{", "}"))
                    : null;
        }
    }

    /** An operation that waits for a correlation, or has waited. */
    public record Wait(String run, OperationKey key, UUID operation) {}

    /** Gives an event to the operation that it is about. */
    @FunctionalInterface
    public interface Delivery {
        /**
         * @param waits newest first; only one if the event has been assigned
         * @return false if it is too early to say
         */
        boolean deliver(Event event, List<Wait> waits);
    }

    /** What a round of pairing has left to do. */
    public enum Backlog {
        NONE,
        UNDECIDED,
        MORE
    }

    private record FreshCallback(String destination, String correlation, UUID operation) {}

    /** Returns once the events are durable, and in their order. A second one with the same id changes nothing. */
    public void store(String destination, List<Arrival> events, Instant now) {
        Codec codec = encryption.codec();
        Digests digests = codec.digests();
        List<String> ids =
                events.stream().map(event -> Ids.digest(event.name())).toList();
        String[] stored = ids.stream().map(digests::stored).toArray(String[]::new);
        jdbc.sql("""
                        INSERT INTO inbox (destination, id, correlation, body, received_at, tenant, named)
                        SELECT :destination, id, correlation, body, :now::timestamptz + (number - 1) * interval '1 microsecond',
                               tenant, named::uuid[]
                        FROM unnest(:ids::text[], :former::text[], :correlations::text[], :bodies::bytea[], :tenants::text[], :named::text[])
                            WITH ORDINALITY AS event (id, former, correlation, body, tenant, named, number)
                        WHERE former = id OR (SELECT count(*) FROM inbox WHERE destination = :destination AND id = former) = 0
                        ORDER BY id -- so that two batches cannot deadlock
                        ON CONFLICT DO NOTHING
                        """)
                .param("destination", destination)
                .param("now", now.atOffset(ZoneOffset.UTC))
                .param("ids", stored)
                .param("former", ids.stream().map(digests::former).toArray(String[]::new))
                .param(
                        "correlations",
                        events.stream()
                                .map(event -> digests.stored(Ids.digest(event.correlation())))
                                .toArray(String[]::new))
                .param(
                        "bodies",
                        IntStream.range(0, stored.length)
                                .mapToObj(i -> codec.encode(
                                        events.get(i).text().getBytes(UTF_8), RowId.ofEvent(destination, stored[i])))
                                .toArray(byte[][]::new))
                .param("tenants", events.stream().map(Arrival::tenant).toArray(String[]::new))
                .param("named", events.stream().map(Arrival::named).toArray(String[]::new))
                .update();
    }

    /** Offers the events that are fresh, or that a fresh wait may be for, the oldest first. One may be offered more than once. */
    public Backlog pair(Delivery delivery) {
        List<FreshCallback> callbacks = jdbc.sql(
                        "SELECT destination, correlation, operation FROM callbacks WHERE fresh LIMIT " + BATCH)
                .query(FreshCallback.class)
                .list();
        for (FreshCallback fresh : callbacks) {
            events(
                            "destination = ? AND correlation = ? AND operation IS NULL ORDER BY received_at",
                            fresh.destination(),
                            fresh.correlation())
                    .forEach(event -> offer(event, delivery));
            jdbc.sql("UPDATE callbacks SET fresh = false WHERE destination = ? AND correlation = ? AND operation = ?")
                    .params(fresh.destination(), fresh.correlation(), fresh.operation())
                    .update();
        }
        // Those that stay undecided are passed over, so that they hold up no others.
        int undecided = 0;
        List<Event> events;
        int before;
        do {
            before = undecided;
            events = events("fresh ORDER BY received_at, id OFFSET ? LIMIT " + BATCH, undecided);
            for (Event event : events) {
                undecided += offer(event, delivery) ? 0 : 1;
            }
        } while (events.size() == BATCH && undecided > before);
        if (callbacks.size() == BATCH || events.size() == BATCH) {
            return Backlog.MORE;
        }
        return undecided > 0 ? Backlog.UNDECIDED : Backlog.NONE;
    }

    /** It is charged to this thread's share of the memory. Nothing if it has been purged, or is damaged. */
    public Optional<String> textOf(Event event) {
        memory.current().admit(event, JsonCost.atMost(event.length()));
        return jdbc.sql("SELECT body FROM inbox WHERE destination = ? AND id = ?")
                .params(event.destination(), event.id())
                .query((row, n) -> row.getBytes("body"))
                .optional()
                .flatMap(body -> encryption
                        .decode(body, RowId.ofEvent(event.destination(), event.id()))
                        .or(() -> drop(event)))
                .map(body -> new String(body, UTF_8));
    }

    /** Makes the event this operation's for good. Returns false if another node has given it to another. */
    public boolean assign(Event event, UUID operation) {
        return jdbc.sql("""
                    UPDATE inbox SET operation = :operation, fresh = true
                    WHERE destination = :destination AND id = :id AND coalesce(operation, :operation) = :operation
                    """)
                        .param("operation", operation)
                        .param("destination", event.destination())
                        .param("id", event.id())
                        .update()
                == 1;
    }

    /** Deletes those of the events that no operation waits or has waited for whose text passes the test. */
    public void dropUnclaimed(Predicate<String> unwanted) {
        var last = new Event("", "", 0, Instant.EPOCH);
        while (true) {
            // A short one is read with its page, and a long one by itself, so that a page is small.
            List<Map.Entry<Event, Optional<String>>> page = jdbc.sql("""
                            SELECT destination, id, length(body), CASE WHEN length(body) <= ? THEN body END AS body FROM inbox
                            WHERE (destination, id) > (?, ?) AND length(body) > 0 AND (
                                SELECT count(*) FROM callbacks WHERE destination = inbox.destination AND correlation = inbox.correlation) = 0
                            ORDER BY destination, id LIMIT ?
                            """)
                    .params(SHORT_BYTES, last.destination(), last.id(), BATCH)
                    .query((row, n) -> {
                        var event = new Event(row.getString(1), row.getString(2), row.getInt(3), Instant.EPOCH);
                        return Map.entry(
                                event,
                                Optional.ofNullable(row.getBytes("body"))
                                        .flatMap(body ->
                                                encryption.decode(body, RowId.ofEvent(event.destination(), event.id())))
                                        .map(body -> new String(body, UTF_8)));
                    })
                    .list();
            for (Map.Entry<Event, Optional<String>> found : page) {
                Event event = found.getKey();
                if (memory.briefly(
                                () -> found.getValue().or(() -> textOf(event)).filter(unwanted))
                        .isPresent()) {
                    jdbc.sql("DELETE FROM inbox WHERE destination = ? AND id = ?")
                            .params(event.destination(), event.id())
                            .update();
                }
                last = event;
            }
            if (page.size() < BATCH) {
                return;
            }
        }
    }

    /** Forgets the events from before {@code before}, and returns the destinations that still have {@code limit} or more. */
    public Set<String> trim(Instant before, int limit) {
        jdbc.sql("DELETE FROM inbox WHERE received_at < ? AND NOT fresh")
                .param(before.atOffset(ZoneOffset.UTC))
                .update();
        return jdbc.sql("SELECT destination FROM inbox GROUP BY destination HAVING count(*) >= ?")
                .param(limit)
                .query((row, n) -> row.getString(1))
                .set();
    }

    /** Its sender can then deliver it again. */
    private Optional<byte[]> drop(Event event) {
        log.error("a webhook from {} cannot be decrypted, and is dropped", event.destination());
        jdbc.sql("DELETE FROM inbox WHERE destination = ? AND id = ?")
                .params(event.destination(), event.id())
                .update();
        return Optional.empty();
    }

    private boolean offer(Event event, Delivery delivery) {
        List<Wait> waits = jdbc.sql("""
                    SELECT callbacks.run, callbacks.key, callbacks.operation
                    FROM inbox JOIN callbacks USING (destination, correlation)
                    WHERE destination = ? AND id = ? AND coalesce(inbox.operation, callbacks.operation) = callbacks.operation
                      AND (inbox.tenant IS NULL OR callbacks.operation = ANY (inbox.named)
                           OR inbox.tenant = (SELECT coalesce(tenant, '') FROM runs WHERE runs.id = callbacks.run))
                    ORDER BY callbacks.number DESC LIMIT ?
                    """)
                .params(event.destination(), event.id(), MAX_WAITS)
                .query((row, n) -> new Wait(
                        row.getString("run"),
                        OperationKey.parse(row.getString("key")),
                        row.getObject("operation", UUID.class)))
                .list();
        boolean decided = delivery.deliver(event, waits);
        jdbc.sql("UPDATE inbox SET fresh = NOT fresh WHERE destination = ? AND id = ? AND fresh = ?")
                .params(event.destination(), event.id(), decided)
                .update();
        return decided;
    }

    private List<Event> events(String which, Object... values) {
        return jdbc.sql("SELECT destination, id, length(body), received_at FROM inbox WHERE " + which)
                .params(values)
                .query(Event.class)
                .list();
    }
}
