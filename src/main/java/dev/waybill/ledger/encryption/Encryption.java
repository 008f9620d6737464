package dev.waybill.ledger.encryption;

import static java.util.Objects.requireNonNull;

import com.google.crypto.tink.prf.Prf;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.destination.Secret;
import dev.waybill.ledger.database.Node;
import dev.waybill.support.threads.Chores;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/**
 * This node's keys, and the one that the ledger says to encrypt with. A key takes over once every node has it first, so no
 * node meets a row that it cannot read while a cluster is restarted.
 */
@Component
public class Encryption {
    private static final Logger log = LoggerFactory.getLogger(Encryption.class);

    private static final Duration SETTLED = Duration.ofSeconds(5);

    /** From the moment that encryption begins until this node hears of it, its commits are refused. */
    private static final Duration ABOUT_TO_BEGIN = Duration.ofMillis(200);

    private final List<Key> keys;
    private final KeyTable table;
    private final SwitchOn switchOn;
    private final Node node;
    private final CompletableFuture<String> unfit = new CompletableFuture<>();
    private final ReadWriteLock steady = new ReentrantReadWriteLock();
    private volatile Codec codec = Codec.CLEAR;

    Encryption(JdbcClient jdbc, DataSource connections, LiveSetup setup, Node node, Chores chores) {
        this.keys = Key.allOf(setup.settings().encryptionKeys());
        this.table = new KeyTable(jdbc);
        this.switchOn = new SwitchOn(connections);
        this.node = node;
        if (!keys.isEmpty()) {
            join(new EncryptedRows(jdbc));
        }
        chores.add("following the ledger's keys", this::runOnce);
    }

    /** Only reads, so that a node which cannot start has changed nothing. */
    public static void requireKeys(JdbcClient jdbc, List<Secret> configured) {
        new KeyTable(jdbc).read().ifPresent(recorded -> {
            List<Key> keys = Key.allOf(configured);
            digestKeyIn(recorded, keys);
            for (int earlier : recorded.earlier()) {
                if (find(keys, earlier).isEmpty() && new EncryptedRows(jdbc).anyUnder(earlier)) {
                    throw MissingKeyException.of(earlier);
                }
            }
        });
    }

    public Codec codec() {
        return codec;
    }

    public Digests digests() {
        return codec.digests();
    }

    /** What {@link Codec#encode} was given, under whichever key. Nothing if the row is damaged. */
    public Optional<byte[]> decode(byte[] stored, RowId row) {
        OptionalInt id = Key.idIn(stored);
        if (id.isEmpty()) {
            return Optional.of(stored);
        }
        Optional<Key> key = find(keys, id.getAsInt());
        if (key.isEmpty()
                && table.read().filter(known -> known.names(id.getAsInt())).isPresent()) {
            throw giveUp(MissingKeyException.of(id.getAsInt()));
        }
        return key.flatMap(found -> found.decrypt(stored, row.text()));
    }

    /**
     * For work that looks for a duplicate, and then commits on the strength of what it found. Both use the same form of
     * digests, so if encryption begins in between, the commit is refused.
     */
    public <T> T steadily(Supplier<T> work) {
        if (!isAboutToBegin()) {
            return work.get();
        }
        steady.readLock().lock();
        try {
            return work.get();
        } finally {
            steady.readLock().unlock();
        }
    }

    /** Gives the reason, if the ledger turns out to need a key that this node lacks. That takes a node that was frozen. */
    public CompletableFuture<String> unfit() {
        return unfit;
    }

    public synchronized Duration runOnce() {
        try {
            if (keys.isEmpty()) {
                table.read().filter(KeyTable.Row::begun).ifPresent(this::follow);
            } else {
                table.declare(node, keys.get(0).id());
                advance(/* starting= */ false);
            }
        } catch (MissingKeyException lacking) {
            log.error("this node stops: {}", giveUp(lacking).getMessage());
        } catch (DataAccessException | TransactionException away) {
            log.debug("the ledger's keys cannot be read now", away); // other loops report an outage
        }
        return isAboutToBegin() ? ABOUT_TO_BEGIN : SETTLED;
    }

    List<Integer> keyIds() {
        return keys.stream().map(Key::id).toList();
    }

    private boolean isAboutToBegin() {
        return !keys.isEmpty() && codec.keyId() == null;
    }

    private void join(EncryptedRows rows) {
        log.info(
                "waybill.encryption.keys has the keys {}",
                keyIds().stream().map(Key::nameOf).toList());
        KeyTable.Row recorded = advance(/* starting= */ true);
        for (int earlier : recorded.earlier()) {
            if (find(keys, earlier).isEmpty() && !rows.anyUnder(earlier)) {
                table.retire(earlier);
            }
        }
        if (!recorded.begun()) {
            log.warn("new rows stay in clear until every node has started with the same first key");
        } else if (recorded.key() != keys.get(0).id()) {
            log.info("the first key takes over once every node has started with it first");
        }
    }

    /** Follows the ledger, and makes this node's first key the one that encrypts if all nodes agree. */
    private KeyTable.Row advance(boolean starting) {
        Key first = keys.get(0);
        KeyTable.Row recorded = table.read().orElseGet(() -> {
            table.propose(first.id(), first.encrypt(first.digestKeyFor(table.ledger()), RowId.DIGEST_KEY.text()));
            return table.read().orElseThrow();
        });
        byte[] digestKey = digestKeyIn(recorded, keys);
        if ((!recorded.begun() || recorded.key() != first.id()) && table.agreedOn(first.id(), node, starting)) {
            if (recorded.key() != first.id()) {
                table.rotate(recorded.key(), first.id(), first.encrypt(digestKey, RowId.DIGEST_KEY.text()));
            }
            if (!recorded.begun()) {
                begin(Key.prfOf(digestKey));
            }
            recorded = table.read().orElseThrow();
        }
        follow(recorded);
        return recorded;
    }

    private void begin(Prf prf) {
        try {
            switchOn.commit(table, new Digests(prf, true, false));
        } catch (DataAccessException | TransactionException later) {
            log.warn("encryption could not begin yet, and is tried again: {}", later.getMessage());
        }
    }

    private void follow(KeyTable.Row recorded) {
        byte[] digestKey = digestKeyIn(recorded, keys);
        Key key = recorded.begun() ? find(keys, recorded.key()).orElseThrow() : null;
        boolean same = key == null
                ? !codec.equals(Codec.CLEAR) && codec.keyId() == null
                : Integer.valueOf(key.id()).equals(codec.keyId());
        if (same) {
            return;
        }
        var next = new Codec(
                key,
                new Digests(Key.prfOf(digestKey), recorded.begun(), !recorded.begun() || recorded.lastClearRun() > 0));
        steady.writeLock().lock();
        try {
            codec = next;
        } finally {
            steady.writeLock().unlock();
        }
        if (key != null) {
            log.info("the key {} encrypts new rows", Key.nameOf(key.id()));
        }
    }

    private MissingKeyException giveUp(MissingKeyException lacking) {
        unfit.complete(requireNonNull(lacking.getMessage()));
        return lacking;
    }

    private static byte[] digestKeyIn(KeyTable.Row recorded, List<Key> keys) {
        return find(keys, recorded.key())
                .orElseThrow(() -> MissingKeyException.of(recorded.key()))
                .decrypt(recorded.digestKey(), RowId.DIGEST_KEY.text())
                .orElseThrow(
                        () -> new MissingKeyException(
                                "The encryption key " + Key.nameOf(recorded.key())
                                        + " does not open the ledger's digest key. Restore the table waybill.encryption from a backup."));
    }

    private static Optional<Key> find(List<Key> keys, int id) {
        for (Key key : keys) {
            if (key.id() == id) {
                return Optional.of(key);
            }
        }
        return Optional.empty();
    }
}
