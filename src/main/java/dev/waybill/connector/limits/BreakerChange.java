package dev.waybill.connector.limits;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A breaker has opened or closed. A probe that fails changes nothing: the breaker has been open all along. */
public sealed interface BreakerChange {
    String destination();

    record Opened(String destination) implements BreakerChange {}

    record Closed(String destination, Duration openFor) implements BreakerChange {}

    static Optional<BreakerChange> between(String destination, Breaker before, Breaker after, Instant now) {
        Instant since = before.trippedAt();
        if (since == null) {
            return after.trippedAt() == null ? Optional.empty() : Optional.of(new Opened(destination));
        }
        return after.trippedAt() == null
                ? Optional.of(new Closed(destination, Duration.between(since, now)))
                : Optional.empty();
    }
}
