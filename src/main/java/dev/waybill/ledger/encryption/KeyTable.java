package dev.waybill.ledger.encryption;

import dev.waybill.ledger.database.Node;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The ledger's record of its keys, and of which key each node would encrypt with. */
record KeyTable(JdbcClient jdbc) {
    /**
     * @param digestKey encrypted by {@code key}
     * @param earlier the keys that may still have rows
     * @param begun false while nodes without keys are at work
     * @param lastClearRun 0 if the ledger had no run when it began
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Row(int key, byte[] digestKey, List<Integer> earlier, boolean begun, long lastClearRun) {
        boolean names(int id) {
            return key == id || earlier.contains(id);
        }
    }

    Optional<Row> read() {
        return read("");
    }

    /** Until the transaction ends. */
    Optional<Row> lock() {
        return read(" FOR UPDATE");
    }

    UUID ledger() {
        return jdbc.sql("SELECT id FROM identity").query(UUID.class).single();
    }

    /** Of nodes that start together, the first one counts. */
    void propose(int key, byte[] digestKey) {
        jdbc.sql("INSERT INTO encryption (key_id, digest_key) VALUES (?, ?) ON CONFLICT DO NOTHING")
                .params(key, digestKey)
                .update();
    }

    void rotate(int from, int to, byte[] digestKey) {
        jdbc.sql("""
                        UPDATE encryption SET key_id = :to, digest_key = :digestKey, earlier_keys = array_remove(earlier_keys, :to) || key_id
                        WHERE key_id = :from
                        """)
                .param("from", from)
                .param("to", to)
                .param("digestKey", digestKey)
                .update();
    }

    void retire(int key) {
        jdbc.sql("UPDATE encryption SET earlier_keys = array_remove(earlier_keys, ?)")
                .param(key)
                .update();
    }

    void declare(Node node, int firstKey) {
        jdbc.sql("UPDATE nodes SET first_key = :key WHERE id = :node AND first_key IS DISTINCT FROM :key")
                .param("key", firstKey)
                .param("node", node.id())
                .update();
    }

    /**
     * Whether all the other nodes have this key first.
     *
     * @param liveOnly whether to pass over those whose lease has run out. Just after an outage, that is all of them.
     */
    boolean agreedOn(int key, Node node, boolean liveOnly) {
        return jdbc.sql("""
                        SELECT NOT EXISTS (
                            SELECT FROM nodes
                            WHERE first_key IS DISTINCT FROM :key AND id <> :node AND id IS DISTINCT FROM :predecessor::uuid
                              AND (expires_at > now() OR NOT :liveOnly))
                        """)
                .param("key", key)
                .param("node", node.id())
                .param("predecessor", node.predecessor())
                .param("liveOnly", liveOnly)
                .query(Boolean.class)
                .single();
    }

    private Optional<Row> read(String locking) {
        return jdbc.sql("SELECT * FROM encryption" + locking)
                .query((row, n) -> new Row(
                        row.getInt("key_id"),
                        row.getBytes("digest_key"),
                        Stream.of((Integer[]) row.getArray("earlier_keys").getArray())
                                .toList(),
                        row.getObject("last_clear_run") != null,
                        row.getLong("last_clear_run")))
                .optional();
    }
}
