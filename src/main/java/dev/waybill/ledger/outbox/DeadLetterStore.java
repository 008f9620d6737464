package dev.waybill.ledger.outbox;

import dev.waybill.core.run.ReplyAddress;
import dev.waybill.ledger.encryption.Codec;
import dev.waybill.ledger.encryption.Encryption;
import dev.waybill.ledger.encryption.RowId;
import dev.waybill.support.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** The table of dead letters. */
@Component
public record DeadLetterStore(JdbcClient jdbc, Encryption encryption) {
    private static final Envelope DAMAGED =
            new Envelope("this letter cannot be decrypted, so it can only be discarded", "unknown", null, null);

    /** A node that dies while it replays a letter holds it no longer than this. */
    private static final Duration CLAIM = Duration.ofMinutes(1);

    /**
     * @param client who sent the request; null for an exhausted run
     * @param run the id of an exhausted run; null for a request
     * @param source which has read the message; null for any other letter
     * @param headers of a source's message, which a replay needs again
     */
    public record Envelope(
            String cause,
            @Nullable String client,
            @Nullable String run,
            @Nullable ReplyAddress replyTo,
            @Nullable String source,
            @Nullable Map<String, JsonNode> headers) {
        public Envelope(String cause, @Nullable String client, @Nullable String run, @Nullable ReplyAddress replyTo) {
            this(cause, client, run, replyTo, null, null);
        }
    }

    /** @param body perhaps only its start; null if the message held neither text nor bytes */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Letter(UUID id, Instant at, Envelope envelope, byte @Nullable [] body) {}

    /** For an id that is derived from a letter's content, against which a guess at that could be tested. */
    public UUID idFrom(UUID ofContent) {
        return encryption.digests().stored(ofContent);
    }

    /** Returns false if it is there already. */
    public boolean add(Letter letter, Instant now) {
        Codec codec = encryption.codec();
        byte[] body = letter.body();
        return jdbc.sql(
                                "INSERT INTO dead_letters (id, at, kept_since, envelope, body, run) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING")
                        .params(
                                letter.id(),
                                letter.at().atOffset(ZoneOffset.UTC),
                                now.atOffset(ZoneOffset.UTC),
                                codec.encode(
                                        Json.MAPPER.writeValueAsBytes(letter.envelope()),
                                        RowId.ofEnvelope(letter.id())))
                        .param(body == null ? null : codec.encode(body, RowId.ofLetter(letter.id())))
                        .param(letter.envelope().run())
                        .update()
                == 1;
    }

    /** The newest letters before that place in the list, each with so many bytes of its body. */
    public List<Letter> before(Instant at, UUID id, int limit, int bytes) {
        // Only a whole body can be decrypted, so long ones are fetched one at a time.
        return jdbc
                .sql("""
                        SELECT id, at, envelope, length(body) > :bytes AS long, CASE WHEN length(body) <= :bytes THEN body END AS body
                        FROM dead_letters WHERE (at, id) < (:at, :id) ORDER BY at DESC, id DESC LIMIT :limit
                        """)
                .params(Map.of("bytes", bytes, "at", at.atOffset(ZoneOffset.UTC), "id", id, "limit", limit))
                .query((row, n) -> Map.entry(letter(row), row.getBoolean("long")))
                .list()
                .stream()
                .map(found -> found.getValue()
                        ? find(found.getKey().id())
                                .map(whole -> startOf(whole, bytes))
                                .orElse(found.getKey())
                        : found.getKey())
                .toList();
    }

    /** The ids of those that report these exhausted runs, or are among the others. */
    public List<UUID> reporting(List<String> runs, List<UUID> orAmong) {
        return jdbc.sql("SELECT id FROM dead_letters WHERE run = ANY (?::text[]) OR id = ANY (?::uuid[])")
                .param((Object) runs.toArray(String[]::new))
                .param((Object) orAmong.toArray(UUID[]::new))
                .query((row, n) -> row.getObject("id", UUID.class))
                .list();
    }

    public Optional<Letter> find(UUID id) {
        return jdbc.sql("SELECT * FROM dead_letters WHERE id = ?")
                .param(id)
                .query((row, n) -> letter(row))
                .optional();
    }

    /** Nobody else can claim it, on any node, until it is released or deleted. */
    public Optional<Letter> claim(UUID id) {
        return jdbc.sql("""
                UPDATE dead_letters SET claimed_until = now() + ?::interval
                WHERE id = ? AND coalesce(claimed_until < now(), true) RETURNING *
                """)
                .params(CLAIM.toString(), id)
                .query((row, n) -> letter(row))
                .optional();
    }

    public void release(UUID id) {
        jdbc.sql("UPDATE dead_letters SET claimed_until = NULL WHERE id = ?")
                .param(id)
                .update();
    }

    /** Returns false if it was gone already. */
    public boolean delete(UUID id) {
        return jdbc.sql("DELETE FROM dead_letters WHERE id = ?").param(id).update() == 1;
    }

    public void purge(Instant keptSince) {
        jdbc.sql("DELETE FROM dead_letters WHERE kept_since <= ?")
                .param(keptSince.atOffset(ZoneOffset.UTC))
                .update();
    }

    private static Letter startOf(Letter letter, int bytes) {
        byte[] body = letter.body();
        return body == null || body.length <= bytes
                ? letter
                : new Letter(letter.id(), letter.at(), letter.envelope(), Arrays.copyOf(body, bytes));
    }

    /** A body in clear may be any bytes, so it is the envelope that tells whether a letter is encrypted. */
    private Letter letter(ResultSet row) throws SQLException {
        UUID id = row.getObject("id", UUID.class);
        Instant at = row.getObject("at", OffsetDateTime.class).toInstant();
        byte[] stored = row.getBytes("envelope");
        byte[] body = row.getBytes("body");
        return encryption
                .decode(stored, RowId.ofEnvelope(id))
                .flatMap(json -> StoredMessages.parse(json, Envelope.class))
                .flatMap(envelope -> body == null || !Codec.isEncrypted(stored)
                        ? Optional.of(new Letter(id, at, envelope, body))
                        : Optional.of(body)
                                .filter(Codec::isEncrypted)
                                .flatMap(any -> encryption.decode(body, RowId.ofLetter(id)))
                                .map(clear -> new Letter(id, at, envelope, clear)))
                .orElseGet(() -> new Letter(id, at, DAMAGED, null));
    }
}
