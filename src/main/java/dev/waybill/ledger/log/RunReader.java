package dev.waybill.ledger.log;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Version;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.encryption.Encryption;
import dev.waybill.ledger.encryption.RowId;
import dev.waybill.ledger.restore.RestoreDetector;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.Share;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Reads runs. It weighs them first, and charges this thread's share of the memory before it fetches a byte of them. */
@Component
record RunReader(
        JdbcClient jdbc,
        DataSource connections,
        Definitions definitions,
        RestoreDetector restoreDetector,
        Encryption encryption,
        UnreadableRuns unreadable,
        Memory memory) {
    private static final String READING = "rows that are being read";

    /** So much is fetched at a time, or one row if that is larger. */
    private static final long FETCH_BYTES = 1 << 20;

    /** A row that has no weight counts by its bytes, and is charged its real weight once it is read. */
    private static final String WEIGH = """
            SELECT run.id, run.workflow, run.version, size.*
            FROM unnest(?::text[]) WITH ORDINALITY AS asked (id, place)
            CROSS JOIN LATERAL (SELECT coalesce(alias_of, id) AS id FROM runs WHERE id = asked.id LIMIT 1) AS name
            CROSS JOIN LATERAL (SELECT id, workflow, version FROM runs WHERE id = name.id LIMIT 1) AS run
            CROSS JOIN LATERAL (
                SELECT sum(coalesce(weight, length(body)))::int8, sum(coalesce(2 * length(brief), weight, length(body)))::int8,
                    max(length(body)), max(length(coalesce(brief, body)))
                FROM entries WHERE entries.run = run.id) AS size
            ORDER BY asked.place
            """;

    private static final String FETCH = """
            SELECT asked.id, (SELECT node FROM runs WHERE id = asked.id), entries.seq, entries.body, entries.abridged
            FROM unnest(?::text[], ?::bool[]) AS asked (id, brief)
            CROSS JOIN LATERAL (
                SELECT seq, CASE WHEN seq = ? AND length(body) > 2 THEN NULL WHEN asked.brief THEN coalesce(entries.brief, body) ELSE body END AS body,
                       asked.brief AND entries.brief IS NOT NULL AS abridged
                FROM entries WHERE run = asked.id AND seq >= ? ORDER BY seq) AS entries
            """;

    record Size(String id, Workflow workflow, boolean brief, long weight, long largestRow) {}

    private record Weighed(String id, Version version, long whole, long brief, long largestWhole, long largestBrief) {}

    /** @param entries null for a row that is known already, and has not been purged */
    private record Row(
            @Nullable UUID node, int seq, @Nullable List<Entry> entries, boolean damaged) {}

    /** Those of the runs that exist, in the order given. */
    List<Size> weigh(List<String> ids, Detail detail) {
        List<Weighed> all = jdbc.sql(WEIGH)
                .param((Object) ids.stream().filter(id -> id.indexOf(0) < 0).toArray(String[]::new))
                .query((row, n) -> new Weighed(
                        row.getString(1),
                        new Version(row.getString(2), row.getInt(3)),
                        row.getLong(4),
                        row.getLong(5),
                        row.getLong(6),
                        row.getLong(7)))
                .list();
        // A workflow may have to be read, so that waits until the connection has been given back.
        return all.stream().map(run -> sizeOf(run, detail)).toList();
    }

    List<StoredRun> read(List<Size> runs) {
        int era = restoreDetector.known().era();
        Map<String, List<Row>> rows = fetch(runs, -1);
        return runs.stream()
                .filter(run -> rows.containsKey(run.id())) // it may have been forgotten since it was weighed
                .map(run -> {
                    List<Row> own = requireNonNull(rows.get(run.id()));
                    if (own.stream().anyMatch(Row::damaged)) {
                        return withDamage(run, own, era);
                    }
                    // A purge leaves the earlier rows empty.
                    var accepted = (Entry.Accepted) entriesOf(own).get(0);
                    return after(
                            new StoredRun(
                                    Run.start(definitions.workflow(accepted.workflow()), accepted), 0, null, era, 0),
                            own);
                })
                .toList();
    }

    Optional<StoredRun> catchUp(StoredRun known) {
        List<Size> sizes = weigh(List.of(known.run().id()), Detail.WHOLE);
        if (sizes.isEmpty()
                || known.run().unreadable()
                || known.era() != restoreDetector.known().era()
                || !sizes.get(0).workflow().mask().equals(known.run().workflow().mask())) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                        fetch(sizes, known.next() - 1).get(known.run().id()))
                .filter(rows -> rows.get(0).entries() == null && rows.stream().noneMatch(Row::damaged))
                .map(rows -> after(known, rows));
    }

    /** If only a brief is damaged, the whole row takes its place. */
    private StoredRun withDamage(Size run, List<Row> rows, int era) {
        if (run.brief()) {
            return read(weigh(List.of(run.id()), Detail.WHOLE)).get(0);
        }
        Row last = rows.get(rows.size() - 1);
        List<Integer> damaged = rows.stream().filter(Row::damaged).map(Row::seq).toList();
        return new StoredRun(
                unreadable.standIn(run.id(), damaged, entriesOf(rows)), last.seq() + 1, last.node(), era, 0);
    }

    /** A mask needs the payloads, to find their values in all else. Labels need the input. */
    private Size sizeOf(Weighed run, Detail detail) {
        Workflow workflow = definitions.workflow(run.version());
        boolean brief = detail == Detail.STATES
                || (detail == Detail.SUMMARY
                        && workflow.mask().isEmpty()
                        && workflow.labels().isEmpty());
        return new Size(
                run.id(),
                workflow,
                brief,
                brief ? run.brief() : run.whole(),
                brief ? run.largestBrief() : run.largestWhole());
    }

    /** @param known the last row that the caller has */
    private Map<String, List<Row>> fetch(List<Size> runs, int known) {
        Share share = memory.current();
        long largestRow = runs.stream().mapToLong(Size::largestRow).max().orElse(1);
        runs.forEach(run -> share.admit(Weights.partOf(run.id()), Weights.held(run.weight(), run.workflow(), memory)));
        share.admit(READING, largestRow + Weights.inTransit(largestRow));
        try {
            if (runs.stream().mapToLong(Size::weight).sum() <= FETCH_BYTES) {
                return rows(runs, known, 0);
            }
            // The driver keeps a cursor only within a transaction.
            int rowsAtATime = (int) Math.max(1, FETCH_BYTES / largestRow);
            return requireNonNull(new TransactionTemplate(new DataSourceTransactionManager(connections))
                    .execute(status -> rows(runs, known, rowsAtATime)));
        } finally {
            share.release(READING);
        }
    }

    private Map<String, List<Row>> rows(List<Size> runs, int known, int rowsAtATime) {
        var rows = new HashMap<String, List<Row>>();
        new JdbcTemplate(connections)
                .query(
                        FETCH,
                        statement -> {
                            // From the first use on, or the rows would come as hexadecimal of twice their size.
                            statement.unwrap(PGStatement.class).setPrepareThreshold(-1);
                            statement.setFetchSize(rowsAtATime);
                            statement.setObject(1, runs.stream().map(Size::id).toArray(String[]::new));
                            statement.setObject(
                                    2,
                                    runs.stream()
                                            .map(run -> Boolean.toString(run.brief()))
                                            .toArray(String[]::new));
                            statement.setInt(3, known);
                            statement.setInt(4, known);
                        },
                        (RowCallbackHandler) row -> {
                            byte[] body = row.getBytes("body");
                            String id = row.getString("id");
                            int seq = row.getInt("seq");
                            RowId place =
                                    row.getBoolean("abridged") ? RowId.ofBrief(id, seq) : RowId.ofEntries(id, seq);
                            List<Entry> entries = body == null
                                    ? null
                                    : EntryFormat.read(body, place, encryption).orElse(null);
                            rows.computeIfAbsent(id, first -> new ArrayList<>())
                                    .add(new Row(
                                            row.getObject("node", UUID.class),
                                            seq,
                                            entries,
                                            body != null && entries == null));
                        });
        rows.values().forEach(own -> own.sort(Comparator.comparingInt(Row::seq)));
        return rows;
    }

    private StoredRun after(StoredRun known, List<Row> rows) {
        List<Entry> entries = entriesOf(rows);
        long weight = known.weight() + Weights.of(entries);
        memory.current()
                .insist(
                        Weights.partOf(known.run().id()),
                        Weights.held(weight, known.run().workflow(), memory));
        Row last = rows.get(rows.size() - 1);
        return new StoredRun(known.run().after(entries), last.seq() + 1, last.node(), known.era(), weight);
    }

    private List<Entry> entriesOf(List<Row> rows) {
        return rows.stream()
                .flatMap(row -> Stream.ofNullable(row.entries()))
                .flatMap(List::stream)
                .map(entry -> entry instanceof Entry.Migrated migrated
                        ? migrated.to(definitions.workflow(migrated.version()))
                        : entry)
                .toList();
    }
}
