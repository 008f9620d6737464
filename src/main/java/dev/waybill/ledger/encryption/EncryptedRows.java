package dev.waybill.ledger.encryption;

import java.util.HashMap;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Counts the rows under each key. Entries have an index for that, and the other tables are emptied as they go. */
record EncryptedRows(JdbcClient jdbc) {
    private static final String ALL = """
            WITH messages AS (
                SELECT substring(body FOR 5) AS prefix FROM inbox
                UNION ALL SELECT substring(body FOR 5) FROM outbox
                UNION ALL SELECT substring(body FOR 5) FROM client_webhooks
                UNION ALL SELECT substring(envelope FOR 5) FROM dead_letters
            ), encrypted AS (
                SELECT ('x' || encode(substring(prefix FROM 2), 'hex'))::bit(32)::int4 AS key_id, count(*) AS count
                FROM messages WHERE substring(prefix FOR 1) = '\\x01' GROUP BY prefix
            )
            """;

    Map<Integer, Long> byKey() {
        var counts = new HashMap<Integer, Long>();
        jdbc.sql(ALL + """
                        SELECT key_id, count FROM encrypted
                        UNION ALL SELECT key_id, count(*) FROM entries WHERE key_id IS NOT NULL GROUP BY key_id
                        """).query((RowCallbackHandler) row -> counts.merge(row.getInt(1), row.getLong(2), Long::sum));
        return counts;
    }

    /** The order keeps PostgreSQL to the index, where it might otherwise hope for an early find in the table. */
    boolean anyUnder(int key) {
        return jdbc.sql(ALL + """
                        SELECT coalesce((SELECT key_id = :key FROM entries WHERE key_id >= :key ORDER BY key_id LIMIT 1), false)
                            OR EXISTS (SELECT FROM encrypted WHERE key_id = :key)
                        """).param("key", key).query(Boolean.class).single();
    }

    /** Those from before encryption began that have yet to be purged. */
    long clearRuns(long lastClearRun) {
        return lastClearRun == 0
                ? 0
                : jdbc.sql("SELECT count(*) FROM runs WHERE number <= ? AND alias_of IS NULL AND NOT purged")
                        .param(lastClearRun)
                        .query(Long.class)
                        .single();
    }
}
