package dev.waybill.ledger.log;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.RepeatMarker;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.support.text.Ids;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** The parts of a {@link BatchStatement} that write the table {@code runs}. */
record RunRows(CommonTables sql) {
    /** A run from before the ledger was encrypted holds its key in a form that no constraint matches. No more such can come. */
    private static final String NO_PLAIN_HOLDER = """
            AND (key IS NULL OR (SELECT count(*) FROM runs AS holder
                WHERE holder.key_freed <= 0 AND holder.workflow = new.workflow AND holder.key = new.plain_key) = 0
              AND (SELECT count(*) FROM runs AS holder
                WHERE holder.key_freed <= 0 AND holder.workflow = new.workflow AND holder.key IS NOT NULL
                  AND holder.input_digest = new.plain_input) = 0)
            """;

    void start(UUID node, List<Write> writes) {
        if (writes.isEmpty()) {
            sql.add("started AS (SELECT '' AS id, 0 AS number WHERE false)");
            return;
        }
        ColumnArrays<Write> rows = indexed(writes, Write::append)
                .text("workflow", write -> write.accepted().workflow().name())
                .as("int4", "version", write -> write.accepted().workflow().number())
                .text("client", write -> write.accepted().client())
                .time("accepted_at", write -> write.accepted().at())
                .bytes(
                        "input_digest",
                        write -> write.codec()
                                .digests()
                                .stored(requireNonNull(write.bytes().inputDigest())))
                .text("correlation_id", write -> write.accepted().correlationId())
                .text("key", write -> write.keyDigest() == null ? null : write.stored(write.keyDigest()))
                .text(
                        "repeat_mark",
                        write -> write.occasion()
                                .map(RepeatMarker::mark)
                                .map(write::stored)
                                .orElse(null))
                .text(
                        "named_task",
                        write -> write.occasion().map(RepeatMarker::task).orElse(null))
                .text("root", write -> write.append().after().family().root())
                .text("tenant", write -> write.accepted().tenant())
                .text("pool", write -> write.append().after().workflow().pool())
                .as("int4", "priority", write -> write.accepted().priority())
                .as("uuid", "node", write -> write.append().custody() instanceof Custody.Unchanged ? node : null);
        boolean mixed =
                writes.stream().anyMatch(write -> write.codec().digests().mixed());
        if (mixed) {
            rows.text("plain_key", Write::keyDigest)
                    .bytes("plain_input", write -> write.bytes().inputDigest());
        }
        sql.add("""
                started AS (
                    INSERT INTO runs (id, workflow, version, client, accepted_at, input_digest, correlation_id, state, key, key_freed,
                                      key_until, pool, priority, node, wake_at, held_by, ended_at, repeat_mark, named_task, root, tenant)
                    SELECT id, workflow, version, client, accepted_at, input_digest, correlation_id, state, key,
                           CASE WHEN frees_key THEN nextval('runs_number_seq') ELSE 0 END,
                           key_until, pool, priority, node, wake_at, held_by, ended_at, repeat_mark, named_task, root, tenant
                    FROM %s
                    WHERE id NOT IN (SELECT run FROM refused) AND task_is_open(client, correlation_id)
                      AND (key IS NULL OR NOT EXISTS (
                          SELECT FROM runs AS holder
                          WHERE holder.key_freed < 0 AND holder.workflow = new.workflow AND holder.key IS NOT NULL
                            AND (holder.key = new.key OR holder.input_digest = new.input_digest)))
                """ + (mixed ? NO_PLAIN_HOLDER : "") + """
                    ON CONFLICT DO NOTHING
                    RETURNING id, number)
                """, rows);
    }

    void reindex(List<Append> appends) {
        sql.add(
                """
                reindexed AS (
                    UPDATE runs SET state = new.state, version = new.version, pool = new.pool,
                        node = CASE WHEN new.released THEN NULL ELSE runs.node END,
                        wake_at = CASE WHEN new.released THEN new.wake_at ELSE coalesce(new.wake_at, runs.wake_at) END,
                        held_by = CASE WHEN new.released THEN new.held_by ELSE runs.held_by END,
                        key_freed = CASE WHEN new.frees_key THEN runs.number
                                     WHEN new.takes_key_again AND runs.key_freed > 0 THEN -runs.number
                                     ELSE runs.key_freed END,
                        key_until = new.key_until,
                        ended_at = new.ended_at
                    FROM %s
                    WHERE runs.id = new.id AND runs.id = ANY (?::text[]) AND new.id IN (SELECT run FROM appended)
                    RETURNING runs.id)
                """,
                indexed(appends, Function.identity())
                        .as(
                                "int4",
                                "version",
                                append -> append.after().accepted().workflow().number())
                        .text("pool", append -> append.after().workflow().pool())
                        .as("bool", "takes_key_again", Append::takesKeyAgain)
                        .as("bool", "released", append -> append.custody() instanceof Custody.Release));
        sql.bind(appends.stream().map(Append::run).toArray(String[]::new));
    }

    /**
     * A row that names the run holds the key of its corrected input, or just that input if the run has the key already. If another run has taken either since it
     * was checked, the append fails.
     */
    void takeCorrectedKeys(List<Write> writes) {
        Function<Write, byte[]> input = write -> DuplicateIndex.digestOf(write.append()
                .after()
                .essenceOf(write.append().keyedCorrection().orElseThrow().input()));
        sql.add(
                """
                corrected AS (
                    INSERT INTO runs (id, alias_of, workflow, client, input_digest, key)
                    SELECT new.name, new.run, new.workflow, new.client, new.input_digest,
                           CASE WHEN ARRAY[new.key, new.former_key] && own.keys THEN new.name ELSE new.key END
                    FROM %s CROSS JOIN LATERAL (
                        SELECT array_agg(key) AS keys, array_agg(input_digest) AS inputs FROM runs
                        WHERE key IS NOT NULL AND (id = new.run OR alias_of = new.run)) AS own
                    WHERE new.run IN (SELECT run FROM appended)
                      AND (ARRAY[new.input_digest, new.former_input] && own.inputs) IS NOT TRUE)
                """,
                new ColumnArrays<>(writes)
                        .text("run", write -> write.append().run())
                        .text(
                                "name",
                                write -> Ids.derive(
                                        write.accepted().seed(),
                                        "key " + write.append().seq()))
                        .text(
                                "workflow",
                                write -> write.append().after().workflow().name())
                        .text("client", write -> write.accepted().client())
                        .bytes("input_digest", write -> write.codec().digests().stored(input.apply(write)))
                        .bytes("former_input", write -> write.codec().digests().former(input.apply(write)))
                        .text("key", write -> write.stored(requireNonNull(write.keyDigest())))
                        .text(
                                "former_key",
                                write -> write.codec().digests().former(requireNonNull(write.keyDigest()))));
    }

    void reindexCorrectedKeys(List<Append> appends) {
        sql.add("""
                rekeyed AS (
                    UPDATE runs SET key_until = new.key_until,
                        key_freed = CASE WHEN new.frees_key THEN runs.number
                                         WHEN new.takes_key_again AND runs.key_freed > 0 THEN -runs.number ELSE runs.key_freed END
                    FROM %s
                    WHERE runs.alias_of = new.id AND runs.key IS NOT NULL AND new.id IN (SELECT run FROM appended))
                """, indexed(appends, Function.identity()).as("bool", "takes_key_again", Append::takesKeyAgain));
    }

    /** What a run's row says of it, both when it starts and later. */
    private static <T> ColumnArrays<T> indexed(List<T> rows, Function<T, Append> append) {
        return new ColumnArrays<>(rows)
                .text("id", row -> append.apply(row).run())
                .text("state", row -> append.apply(row).after().state().word())
                .time("wake_at", row -> append.apply(row).custody().wakeAt())
                .text("held_by", row -> append.apply(row).custody().heldBy())
                .as("bool", "frees_key", row -> append.apply(row).freesKey())
                .time("key_until", row -> append.apply(row).keyUntil())
                .time("ended_at", row -> append.apply(row).endedAt());
    }
}
