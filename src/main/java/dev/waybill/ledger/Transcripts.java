package dev.waybill.ledger;

import dev.waybill.recovery.Entry;
import dev.waybill.workflow.Secret;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Reads a ledger from outside its nodes, over one connection. It never writes. */
public final class Transcripts implements AutoCloseable {
    private final SingleConnectionDataSource connection;
    private final JdbcClient jdbc;

    public Transcripts(LedgerAddress address) {
        Secret password = address.password();
        connection = new SingleConnectionDataSource(address.url(), true);
        connection.setUsername(address.username());
        connection.setPassword(password == null ? null : password.reveal());
        jdbc = JdbcClient.create(connection);
    }

    /** A run's appends, oldest first, without the first {@code known} of them. */
    public synchronized List<List<Entry>> appendsTo(String run, int known) {
        return jdbc.sql("SELECT body FROM waybill.entries WHERE run = ? ORDER BY seq OFFSET ?")
                .params(run, known)
                .query((row, number) -> EntryFormat.read(row.getBytes("body")))
                .list();
    }

    @Override
    public void close() {
        connection.close();
    }
}
