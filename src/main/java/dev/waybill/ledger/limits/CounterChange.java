package dev.waybill.ledger.limits;

import dev.waybill.core.guardrail.Usage;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.log.Append;
import dev.waybill.support.text.Ids;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an append does to the counters of sliding limits. A claim that no longer fits fails like a collision, so its run counts again.
 *
 * @param claims those that its run takes to be within their limits, one for each counter
 */
public record CounterChange(List<Claim> claims, List<Row> rows) {
    private static final Usage GONE = new Usage(BigDecimal.ZERO, Instant.EPOCH);

    public record Claim(String run, String counter, BigDecimal total, BigDecimal max, Instant at) {}

    public record Row(String run, String counter, Usage usage) {}

    /** Null if the append has no bearing on any. */
    public static @Nullable CounterChange of(Append append, UUID ledger, Digests digests) {
        Run before = append.before().run();
        Run after = append.after();
        if (after.tally().equals(before.tally())
                && (after.tally().counts().isEmpty() || Objects.equals(before.ended(), after.ended()))) {
            return null;
        }
        var claims = new HashMap<String, Claim>();
        for (Entry entry : append.entries()) {
            if (entry instanceof Entry.Counted counted && counted.excess() == null) {
                counted.claims()
                        .forEach(claim -> claims.put(
                                claim.counter(),
                                new Claim(
                                        after.id(),
                                        stored(claim.counter(), ledger, digests),
                                        claim.total(),
                                        claim.max(),
                                        counted.at())));
            }
        }
        Map<String, Usage> was = Usage.allOf(before);
        var now = new HashMap<>(Usage.allOf(after));
        was.keySet().forEach(counter -> now.putIfAbsent(counter, GONE));
        return new CounterChange(
                List.copyOf(claims.values()),
                now.entrySet().stream()
                        .filter(usage -> !usage.getValue().equals(was.get(usage.getKey())))
                        .map(usage -> new Row(after.id(), stored(usage.getKey(), ledger, digests), usage.getValue()))
                        .toList());
    }

    /** A row may outlast its run's purge, so nobody must be able to guess what it was counted for. */
    public static String stored(String counter, UUID ledger, Digests digests) {
        return digests.stored(Ids.digest(ledger + counter).substring(0, 32));
    }
}
