package dev.waybill.ledger.encryption;

import com.google.common.collect.Iterators;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The one commit with which a ledger begins to be encrypted. After it the database refuses entries and events in clear, so
 * no plain digest can race a keyed one, even from a node that has yet to hear of it.
 *
 * <p>Runs stay as they are, and are sought in both forms. But rows that are matched against each other, such as the
 * places in a lock's queue, need one form, so their digests are keyed here.
 */
record SwitchOn(DataSource connections) {
    private static final int BATCH = 5000;

    private record Column(String table, String name) {}

    private record Cell(String place, String plain) {}

    private static final List<Column> MATCHED = List.of(
            new Column("lock_queue", "lock"),
            new Column("limit_usage", "counter"),
            new Column("last_answers", "question"),
            new Column("callbacks", "correlation"),
            new Column("inbox", "correlation"),
            new Column("guarded_writes", "fingerprint"),
            new Column("guarded_writes", "content"),
            new Column("guarded_writes", "place"),
            new Column("guarded_writes", "repeat"),
            new Column("guarded_writes", "task"),
            new Column("endpoints_without_recipe", "endpoint"));

    /** Does nothing if another node has done it. */
    void commit(KeyTable table, Digests keyed) {
        var jdbc = new JdbcTemplate(connections);
        jdbc.setFetchSize(BATCH);
        new TransactionTemplate(new DataSourceTransactionManager(connections)).executeWithoutResult(status -> {
            if (table.lock().filter(row -> !row.begun()).isEmpty()) {
                return;
            }
            // Writers queue behind a lock that waits, so it gives up soon, and is tried again.
            jdbc.execute("""
                    SET LOCAL lock_timeout = '3s';
                    LOCK entries, lock_queue, limit_usage, last_answers, guarded_writes, callbacks, inbox, endpoints_without_recipe
                        IN EXCLUSIVE MODE;
                    ALTER TABLE entries ENABLE TRIGGER only_encrypted;
                    ALTER TABLE inbox ENABLE TRIGGER only_encrypted;
                    UPDATE encryption SET last_clear_run = (SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM runs_number_seq);
                    """);
            MATCHED.forEach(column -> convert(jdbc, column, keyed));
        });
    }

    private static void convert(JdbcTemplate jdbc, Column column, Digests keyed) {
        String update = """
                UPDATE %s AS old SET %s = new.digest FROM unnest(?::tid[], ?::text[]) AS new (place, digest)
                WHERE old.ctid = new.place AND old.ctid = ANY (?::tid[])
                """.formatted(column.table(), column.name());
        try (Stream<Cell> cells = jdbc.queryForStream(
                "SELECT ctid::text, %s FROM %s".formatted(column.name(), column.table()),
                (row, n) -> new Cell(row.getString(1), row.getString(2)))) {
            Iterators.partition(cells.iterator(), BATCH).forEachRemaining(batch -> {
                String[] places = batch.stream().map(Cell::place).toArray(String[]::new);
                jdbc.update(
                        update,
                        places,
                        batch.stream().map(cell -> keyed.stored(cell.plain())).toArray(String[]::new),
                        places);
            });
        }
    }
}
