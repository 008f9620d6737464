package dev.waybill.ledger;

import static java.util.Objects.requireNonNull;

import dev.waybill.recovery.Awaited;
import dev.waybill.recovery.Case;
import dev.waybill.recovery.Entry;
import dev.waybill.recovery.Ids;
import dev.waybill.recovery.Run;
import dev.waybill.report.CaseReport;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Commits the appends of many runs in one statement. One that collides fails alone, and leaves nothing behind. */
final class BatchStatement {
    private static final String APPENDS = """
            started AS (
                INSERT INTO runs (id, workflow, version, client, input_digest, correlation_id, state, key, key_freed,
                                  key_until, pool, priority, node, wake_at, held_by, ended_at)
                SELECT id, workflow, version, client, input_digest, correlation_id, state, key,
                       CASE WHEN frees_key THEN nextval('runs_number_seq') ELSE 0 END,
                       key_until, pool, priority, node, wake_at, held_by, ended_at
                FROM unnest(?::text[], ?::text[], ?::int4[], ?::text[], ?::bytea[], ?::text[], ?::text[], ?::text[], ?::bool[],
                            ?::timestamptz[], ?::text[], ?::int4[], ?::uuid[], ?::timestamptz[], ?::text[], ?::timestamptz[])
                     AS new (id, workflow, version, client, input_digest, correlation_id, state, key, frees_key,
                             key_until, pool, priority, node, wake_at, held_by, ended_at)
                WHERE id NOT IN (SELECT run FROM refused) AND task_is_open(client, correlation_id)
                ON CONFLICT DO NOTHING
                RETURNING id
            ), appended AS (
                INSERT INTO entries (run, seq, body)
                SELECT * FROM unnest(?::text[], ?::int4[], ?::bytea[]) AS new (run, seq, body)
                WHERE run NOT IN (SELECT run FROM refused) AND (seq > 0 OR run IN (SELECT id FROM started))
                ON CONFLICT DO NOTHING
                RETURNING run
            ), reindexed AS (
                UPDATE runs SET
                    state = new.state,
                    node = CASE WHEN new.released THEN NULL ELSE runs.node END,
                    wake_at = CASE WHEN new.released THEN new.wake_at ELSE coalesce(new.wake_at, runs.wake_at) END,
                    held_by = CASE WHEN new.released THEN new.held_by ELSE runs.held_by END,
                    key_freed = CASE WHEN new.frees_key THEN runs.number ELSE runs.key_freed END,
                    key_until = new.key_until,
                    ended_at = new.ended_at
                FROM unnest(?::text[], ?::text[], ?::bool[], ?::timestamptz[], ?::text[], ?::bool[], ?::timestamptz[],
                            ?::timestamptz[])
                     AS new (id, state, released, wake_at, held_by, frees_key, key_until, ended_at)
                WHERE runs.id = new.id AND runs.id = ANY (?::text[]) AND new.id IN (SELECT run FROM appended)
            ), referenced AS (
                INSERT INTO run_references (run, reference)
                SELECT * FROM unnest(?::text[], ?::text[]) AS new (run, reference)
                WHERE run IN (SELECT run FROM appended)
                ON CONFLICT DO NOTHING
            ), filed AS (
                INSERT INTO cases (id, run, workflow, destination, kind, state, owner, opened_at, due_at)
                SELECT * FROM unnest(?::uuid[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[],
                                     ?::timestamptz[], ?::timestamptz[])
                     AS new (id, run, workflow, destination, kind, state, owner, opened_at, due_at)
                WHERE run IN (SELECT run FROM appended)
                ON CONFLICT (id) DO UPDATE SET state = excluded.state, owner = excluded.owner, due_at = excluded.due_at
            ), awaited AS (
                INSERT INTO callbacks (run, key, operation, destination, correlation)
                SELECT * FROM unnest(?::text[], ?::text[], ?::uuid[], ?::text[], ?::text[])
                     AS new (run, key, operation, destination, correlation)
                WHERE run IN (SELECT run FROM appended)
                ON CONFLICT DO NOTHING
            ), posted AS (
                INSERT INTO outbox (team, broker, run, body)
                SELECT team, broker, CASE WHEN reports THEN run END, body
                FROM unnest(?::text[], ?::text[], ?::text[], ?::bool[], ?::bytea[])
                    WITH ORDINALITY AS new (run, team, broker, reports, body, place)
                WHERE run IN (SELECT run FROM appended)
                ORDER BY place
            )
            """;

    private static final String PLAIN =
            "WITH refused AS (SELECT '' AS run WHERE false), " + APPENDS + "SELECT run FROM appended";

    /** Only a batch with a run whose task shares a budget pays for these parts. */
    private static final String CHARGING =
            "WITH " + Charge.REFUSING + ", " + APPENDS + ", " + Charge.RECORDING + "SELECT run FROM appended";

    private final PreparedStatement statement;
    private int bound;

    private BatchStatement(PreparedStatement statement) {
        this.statement = statement;
    }

    /** Returns the runs whose appends were committed. No two of the writes may be for one run, or charge one task. */
    static Set<String> commit(Connection connection, UUID node, List<Write> writes) throws SQLException {
        List<Charge> charges =
                writes.stream().map(Write::charge).filter(Objects::nonNull).toList();
        try (PreparedStatement statement = connection.prepareStatement(charges.isEmpty() ? PLAIN : CHARGING)) {
            new BatchStatement(statement).bind(node, writes, charges);
            var committed = new HashSet<String>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    committed.add(rows.getString(1));
                }
            }
            return committed;
        }
    }

    private void bind(UUID node, List<Write> writes, List<Charge> charges) throws SQLException {
        if (!charges.isEmpty()) {
            statement.setString(++bound, Charge.asJson(charges));
        }
        List<Append> appends = writes.stream().map(Write::append).toList();
        bindStarted(
                node, writes.stream().filter(write -> write.append().starts()).toList());

        text(appends, Append::run);
        integers(appends, Append::seq);
        bytes(writes, write -> write.bytes().entries());

        bindReindexed(appends.stream().filter(Append::reindexes).toList());

        var references = appends.stream()
                .flatMap(append -> append.newReferences().map(reference -> Map.entry(append.run(), reference)))
                .toList();
        text(references, Map.Entry::getKey);
        text(references, Map.Entry::getValue);

        bindCases(appends.stream()
                .flatMap(append -> append.changedCases().map(found -> new Filed(append.after(), found)))
                .toList());

        List<Awaited> waits = appends.stream().flatMap(Append::newWaits).toList();
        text(waits, Awaited::run);
        text(waits, Awaited::key);
        text(waits, Awaited::operation);
        text(waits, Awaited::destination);
        text(waits, wait -> Ids.digest(wait.correlation()));

        List<Write.Letter> letters =
                writes.stream().flatMap(write -> write.letters().stream()).toList();
        text(letters, Write.Letter::run);
        text(letters, Write.Letter::team);
        text(letters, Write.Letter::broker);
        flags(letters, Write.Letter::reports);
        bytes(letters, Write.Letter::body);
    }

    private void bindStarted(UUID node, List<Write> writes) throws SQLException {
        List<Append> appends = writes.stream().map(Write::append).toList();
        List<Entry.Accepted> accepted =
                appends.stream().map(append -> append.after().accepted()).toList();
        text(accepted, Entry.Accepted::id);
        text(accepted, run -> run.workflow().name());
        integers(accepted, run -> run.workflow().number());
        text(accepted, Entry.Accepted::client);
        bytes(writes, write -> requireNonNull(write.bytes().inputDigest()));
        text(accepted, Entry.Accepted::correlationId);
        text(appends, append -> append.after().state().word());
        text(accepted, Entry.Accepted::key);
        flags(appends, Append::freesKey);
        text(appends, Append::keyUntil);
        text(appends, append -> append.after().workflow().pool());
        integers(accepted, Entry.Accepted::priority);
        text(appends, append -> append.custody() instanceof Custody.Unchanged ? node : null);
        text(appends, append -> append.custody().wakeAt());
        text(appends, append -> append.custody().heldBy());
        text(appends, Append::endedAt);
    }

    private void bindReindexed(List<Append> appends) throws SQLException {
        text(appends, Append::run);
        text(appends, append -> append.after().state().word());
        flags(appends, append -> append.custody() instanceof Custody.Release);
        text(appends, append -> append.custody().wakeAt());
        text(appends, append -> append.custody().heldBy());
        flags(appends, Append::freesKey);
        text(appends, Append::keyUntil);
        text(appends, Append::endedAt);
        text(appends, Append::run);
    }

    private record Filed(Run run, Case found) {}

    private void bindCases(List<Filed> cases) throws SQLException {
        text(cases, filed -> filed.found().id());
        text(cases, filed -> filed.run().id());
        text(cases, filed -> filed.run().workflow().name());
        text(
                cases,
                filed -> filed.run()
                        .operation(filed.found().key())
                        .action()
                        .call()
                        .destination()
                        .orElse(null));
        text(cases, filed -> filed.found().kind().word());
        text(cases, filed -> (filed.found().open() ? CaseReport.State.OPEN : CaseReport.State.RESOLVED).word());
        text(cases, filed -> filed.found().owner());
        text(cases, filed -> filed.found().opened().at());
        text(cases, filed -> filed.found().dueAt());
    }

    @FunctionalInterface
    private interface Column<T> {
        @Nullable
        Object of(T row);
    }

    /** Times and UUIDs go as text too, and the statement casts them. */
    private <T> void text(List<T> rows, Column<T> column) throws SQLException {
        var values = new String[rows.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = Objects.toString(column.of(rows.get(i)), null);
        }
        statement.setObject(++bound, values);
    }

    private <T> void integers(List<T> rows, ToIntFunction<T> column) throws SQLException {
        statement.setObject(++bound, rows.stream().mapToInt(column).toArray());
    }

    private <T> void flags(List<T> rows, Predicate<T> column) throws SQLException {
        statement.setObject(++bound, rows.stream().map(column::test).toArray(Boolean[]::new));
    }

    private <T> void bytes(List<T> rows, Function<T, byte[]> column) throws SQLException {
        statement.setObject(++bound, rows.stream().map(column).toArray(byte[][]::new));
    }
}
