package dev.waybill.ledger.search;

import dev.waybill.core.run.RepeatMarker;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Ids;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Finds the run that a request may be a copy of, by its id or by its business key. */
@Component
public record DuplicateIndex(JdbcClient jdbc, Ledger ledger) {
    /**
     * @param run the run's own id
     * @param holdsKey whether it has not given its key up
     * @param keyUntil when its key window ends
     */
    public record Original(
            String run,
            String workflow,
            String client,
            boolean sameInput,
            boolean holdsKey,
            @Nullable Instant keyUntil) {
        public boolean windowPassed(Instant now) {
            return keyUntil != null && !keyUntil.isAfter(now);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record HeldKey(String workflow, String key, byte[] input, long number) {}

    private static final String SELECT = """
            SELECT coalesce(alias_of, id) AS run, workflow, client, input_digest = ANY (:digests::bytea[]) AS same_input,
                   key_freed <= 0 AS holds_key, key_until
            FROM runs
            """;

    public static final String KEY_DIGEST = "sha256:";

    /** As the ledger's function {@code key_digest} has it. */
    public static @Nullable String keyDigest(UUID ledger, @Nullable String key) {
        return key == null ? null : KEY_DIGEST + Ids.digest(ledger + key);
    }

    public static byte[] digestOf(JsonNode input) {
        return HexFormat.of().parseHex(Ids.digest(Json.canonical(input)));
    }

    public Optional<Original> byId(String id, JsonNode input) {
        return first(jdbc.sql(SELECT + "WHERE id = :id").param("id", id), input);
    }

    /** The run that holds this key, or else the last one that did. With no key, the input stands in for it. */
    public Optional<Original> byKey(String workflow, @Nullable String key, JsonNode input) {
        return first(jdbc.sql(SELECT + """
                        WHERE workflow = :workflow AND key IS NOT NULL AND (key = ANY (:keys::text[]) OR input_digest = ANY (:digests::bytea[]))
                        ORDER BY holds_key DESC, (key_freed <= 0 AND input_digest = ANY (:digests::bytea[])) DESC, number DESC
                        LIMIT 1
                        """).param("workflow", workflow).param("keys", formsOf(key)), input);
    }

    /** The runs besides this one that hold the key, or this input in its place. */
    public List<Original> otherHolders(String run, String workflow, String key, JsonNode input) {
        return jdbc.sql(SELECT + """
                        WHERE workflow = :workflow AND key IS NOT NULL AND (key = ANY (:keys::text[]) OR input_digest = ANY (:digests::bytea[]))
                          AND key_freed <= 0 AND coalesce(alias_of, id) <> :run
                        """)
                .param("workflow", workflow)
                .param("keys", formsOf(key))
                .param("run", run)
                .param("digests", digests().sought(digestOf(input)))
                .query(Original.class)
                .list();
    }

    /** The later run that took this run's key while it was free, and kept it. */
    public Optional<String> successorOf(String run) {
        // A run from before the ledger was encrypted has plain digests, and its successor may have keyed ones.
        return jdbc.sql("""
                        SELECT workflow, key, input_digest AS input, number FROM runs
                        WHERE key IS NOT NULL AND (id = :run OR alias_of = :run)
                        """).param("run", run).query(HeldKey.class).list().stream()
                .flatMap(own -> jdbc
                        .sql("""
                                SELECT coalesce(alias_of, id) AS id, number FROM runs
                                WHERE workflow = :workflow AND key IS NOT NULL
                                  AND (key IN (:key, :storedKey) OR input_digest IN (:input, :storedInput))
                                  AND coalesce(alias_of, id) <> :run AND number > :number AND (key_freed <= 0 OR state = 'completed')
                                """)
                        .params(Map.of(
                                "run", run,
                                "workflow", own.workflow(),
                                "number", own.number(),
                                "key", own.key(),
                                "storedKey", digests().stored(own.key()),
                                "input", own.input(),
                                "storedInput", digests().stored(own.input())))
                        .query(RunIndex.Found.class)
                        .list()
                        .stream())
                .min(Comparator.comparingLong(RunIndex.Found::number))
                .map(RunIndex.Found::id);
    }

    /** The newest run that a model's request may repeat: what the request leaves unsaid of its occasion matches any. */
    public Optional<Original> byOccasion(String workflow, String client, RepeatMarker occasion, JsonNode input) {
        return first(
                jdbc.sql(SELECT + """
                        WHERE input_digest = ANY (:digests::bytea[]) AND workflow = :workflow AND client = :client AND repeat_mark IS NOT NULL
                          AND :marks::text[] && ARRAY['', repeat_mark] AND :task IN ('', correlation_id)
                        ORDER BY number DESC LIMIT 1
                        """)
                        .param("workflow", workflow)
                        .param("client", client)
                        .param("marks", digests().sought(occasion.mark()))
                        .param("task", occasion.task()),
                input);
    }

    /** From now on, a request with the run's input is no copy of it. */
    public void forgetOccasion(String run) {
        jdbc.sql("UPDATE runs SET repeat_mark = NULL, named_task = NULL WHERE id = ?")
                .param(run)
                .update();
    }

    /** Frees the run's key if its window has passed. */
    public void expireKey(String run, Instant now) {
        jdbc.sql(
                        "UPDATE runs SET key_freed = number WHERE key IS NOT NULL AND (id = :run OR alias_of = :run) AND key_until <= :now")
                .param("run", run)
                .param("now", now.atOffset(ZoneOffset.UTC))
                .update();
    }

    /** Frees the key of a run that has ended, whatever its window. */
    public void freeKey(String run) {
        jdbc.sql("UPDATE runs SET key_freed = number WHERE id = ? AND ended_at IS NOT NULL")
                .param(run)
                .update();
    }

    /** Makes {@code id} another name of the run, for requests with this input. Returns false if something has that id already. */
    public boolean alias(String id, String run, JsonNode input) {
        return jdbc.sql("""
                INSERT INTO runs (id, alias_of, workflow, client, input_digest)
                SELECT ?, id, workflow, client, ? FROM runs WHERE id = ?
                ON CONFLICT DO NOTHING
                """).params(id, digests().stored(digestOf(input)), run).update() == 1;
    }

    private Digests digests() {
        return ledger.encryption().digests();
    }

    private String[] formsOf(@Nullable String key) {
        String plain = keyDigest(ledger.identity(), key);
        return plain == null ? new String[0] : digests().sought(plain);
    }

    private Optional<Original> first(JdbcClient.StatementSpec query, JsonNode input) {
        return query.param("digests", digests().sought(digestOf(input)))
                .query(Original.class)
                .optional();
    }
}
