package dev.waybill.ledger.encryption;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** How much of the ledger each key protects, which tells when an old one can go. */
@Component
public class KeyCounts {
    /** A count that took longer than this is kept for a hundred times as long as it took. */
    private static final Duration QUICK = Duration.ofMillis(100);

    private static final int REST = 100;

    /**
     * @param current the key that encrypts; null while none does yet
     * @param rows by key
     * @param clearRuns those that were accepted before encryption began, and still have their payloads
     */
    public record Counts(@Nullable String current, Map<String, Long> rows, long clearRuns) {}

    private final Encryption encryption;
    private final JdbcClient jdbc;
    private final Stopwatch age = Stopwatch.createUnstarted();
    private Duration lasts = Duration.ZERO;
    private @Nullable Counts last;

    KeyCounts(Encryption encryption, JdbcClient jdbc) {
        this.encryption = encryption;
        this.jdbc = jdbc;
    }

    /** Nothing on a node without keys. */
    public synchronized Optional<Counts> read() {
        if (!encryption.keyIds().isEmpty() && age.elapsed().compareTo(lasts) >= 0) {
            Stopwatch counting = Stopwatch.createStarted();
            last = new KeyTable(jdbc).read().map(this::count).orElse(null);
            Duration took = counting.elapsed();
            lasts = took.compareTo(QUICK) > 0 ? took.multipliedBy(REST) : Duration.ZERO;
            age.reset().start();
        }
        return Optional.ofNullable(last);
    }

    private Counts count(KeyTable.Row recorded) {
        var table = new EncryptedRows(jdbc);
        Map<Integer, Long> found = table.byKey();
        var rows = new TreeMap<String, Long>();
        Stream.concat(encryption.keyIds().stream(), recorded.earlier().stream())
                .forEach(id -> rows.put(Key.nameOf(id), found.getOrDefault(id, 0L)));
        return new Counts(
                recorded.begun() ? Key.nameOf(recorded.key()) : null,
                rows,
                table.clearRuns(recorded.begun() ? recorded.lastClearRun() : Long.MAX_VALUE));
    }
}
