package dev.waybill.ledger.limits;

import com.google.common.cache.CacheBuilder;
import dev.waybill.core.run.Tally;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.support.threads.Chores;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads the counters of sliding limits, and clears away what no longer counts. */
@Component
public class Counters {
    private static final int REMEMBERED = 4096;
    private static final int BATCH = 10_000;
    private static final Duration TIDYING = Duration.ofMinutes(10);

    private final JdbcClient jdbc;
    private final Ledger ledger;

    /** Those that this node has been asked about lately. It never turns a new one away, as a cache that goes by frequency might. */
    private final Map<String, Boolean> known = CacheBuilder.newBuilder()
            .maximumSize(REMEMBERED)
            .<String, Boolean>build()
            .asMap();

    Counters(JdbcClient jdbc, Ledger ledger, InstantSource clock, Chores chores) {
        this.jdbc = jdbc;
        this.ledger = ledger;
        chores.add("clearing limits' counters", () -> clear(clock.instant()) == BATCH ? Duration.ZERO : TIDYING);
    }

    /** Most counters are used once, so the first claim on one takes it to be empty. If it is not, the commit is refused, and the second reads it. */
    public BigDecimal usedByOthers(Tally.Claim claim, String run, Instant now) {
        if (known.put(claim.counter(), true) == null && claim.total().compareTo(claim.max()) <= 0) {
            return BigDecimal.ZERO;
        }
        return jdbc.sql("SELECT used_by_others(?, ?, ?)")
                .params(
                        CounterChange.stored(
                                claim.counter(),
                                ledger.identity(),
                                ledger.encryption().digests()),
                        run,
                        now.atOffset(ZoneOffset.UTC))
                .query(BigDecimal.class)
                .single();
    }

    private int clear(Instant now) {
        return jdbc.sql(
                        "DELETE FROM limit_usage WHERE ctid = ANY (ARRAY (SELECT ctid FROM limit_usage WHERE until < ? LIMIT ? FOR UPDATE SKIP LOCKED))")
                .params(now.atOffset(ZoneOffset.UTC), BATCH)
                .update();
    }
}
