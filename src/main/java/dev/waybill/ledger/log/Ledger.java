package dev.waybill.ledger.log;

import dev.waybill.core.run.Run;
import dev.waybill.ledger.encryption.Encryption;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.ledger.restore.RestoreDetector;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Reads runs and appends to them. Every writer appends at the next place, so whoever has missed an entry collides,
 * rereads and decides again. Its methods throw {@link DataAccessException} while the database is unreachable, or
 * the memory has no room: a run that is read is charged to this thread's share, until that is closed.
 */
@Component
public class Ledger {
    private static final long PAGE_WEIGHT = 4 << 20;

    private final LedgerWriters writer;
    private final RestoreDetector restoreDetector;
    private final RunReader reader;
    private final UnreadableRuns unreadable;
    private final Encryption encryption;
    private final UUID identity;

    Ledger(
            JdbcClient jdbc,
            LedgerWriters writer,
            RestoreDetector restoreDetector,
            RunReader reader,
            UnreadableRuns unreadable,
            Encryption encryption) {
        this.unreadable = unreadable;
        this.encryption = encryption;
        this.writer = writer;
        this.restoreDetector = restoreDetector;
        this.reader = reader;
        this.identity = jdbc.sql("SELECT id FROM identity").query(UUID.class).single();
    }

    public UUID identity() {
        return identity;
    }

    public Encryption encryption() {
        return encryption;
    }

    /** A run that the ledger has yet to take. */
    public StoredRun fresh(Run run) {
        return new StoredRun(run, 0, null, restoreDetector.known().era(), 0);
    }

    /**
     * Commits the append together with its messages for the outbox. Returns false if it collided or its task refused it. If it throws, the
     * append may have been committed.
     */
    public boolean append(Append append, List<Outgoing> messages) {
        boolean committed = writer.write(Write.of(append, messages, identity, encryption.codec()));
        if (committed && append.after().unreadable() && append.after().ended() != null) {
            unreadable.ended(append.run());
        }
        return committed;
    }

    /** The run that has this id, or this other name. */
    public Optional<StoredRun> load(String id) {
        return loadAll(List.of(id), Detail.WHOLE).stream().findFirst();
    }

    /** The run with what has been appended since, or nothing if the ledger no longer has what was known of it. */
    public Optional<StoredRun> catchUp(StoredRun known) {
        return reader.catchUp(known);
    }

    /** Those of the runs that exist, in the order given. No two may be the same. */
    public List<StoredRun> loadAll(List<String> ids, Detail detail) {
        return reader.read(reader.weigh(ids, detail));
    }

    /** As many of the first of those as make a page that is light enough, and at least one. */
    public List<StoredRun> loadPage(List<String> ids, Detail detail) {
        List<RunReader.Size> sizes = reader.weigh(ids, detail);
        int count = 0;
        for (long weight = 0; count < sizes.size(); count++) {
            weight += sizes.get(count).weight();
            if (count > 0 && weight > PAGE_WEIGHT) {
                break;
            }
        }
        return reader.read(sizes.subList(0, count));
    }
}
