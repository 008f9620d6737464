package dev.waybill.connector.limits;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.waybill.definition.destination.Limits;
import dev.waybill.support.text.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A destination's circuit breaker. Each change gives a new value.
 *
 * @param failures unknown or transient outcomes in a row
 * @param failedWrites the same of writes alone, which a good read does not end
 * @param trippedAt when it opened; null while it is closed
 * @param probingUntil until then, the one call that tries it may be in flight
 */
public record Breaker(
        int failures,
        @JsonSetter(nulls = Nulls.AS_EMPTY) int failedWrites,
        @Nullable Instant trippedAt,
        Instant openUntil,
        Instant probingUntil) {
    private static final Instant NEVER = Instant.EPOCH;

    static Breaker closed(int failures, int failedWrites) {
        return new Breaker(failures, failedWrites, null, NEVER, NEVER);
    }

    public int failuresInARow() {
        return Math.max(failures, failedWrites);
    }

    boolean tripped(Limits limits) {
        return limits.breakerFailures() > 0 && failuresInARow() >= limits.breakerFailures();
    }

    /**
     * @param calls the failures in a row of all calls, with this one
     * @param writes the same of writes
     */
    Breaker afterFailure(int calls, int writes, Limits limits, Instant now) {
        Breaker counted = closed(calls, writes);
        return counted.tripped(limits)
                ? new Breaker(
                        calls, writes, requireNonNullElse(trippedAt, now), now.plus(limits.breakerCoolDown()), NEVER)
                : counted;
    }

    /** Only a write shows that writes work again. If none comes to probe for a whole cool-down, reads flow until the next one fails. */
    Breaker afterAnswer(boolean write, Limits limits, Instant now) {
        if (!write
                && failedWrites >= limits.breakerFailures()
                && tripped(limits)
                && now.isBefore(openUntil.plus(limits.breakerCoolDown()))) {
            return new Breaker(0, failedWrites, trippedAt, openUntil, NEVER);
        }
        return closed(0, write ? 0 : Math.min(failedWrites, Math.max(0, limits.breakerFailures() - 1)));
    }

    Breaker withProbe(Instant until) {
        return new Breaker(failures, failedWrites, trippedAt, openUntil, until);
    }

    /** A call that was admitted is not made after all. If it was the probe, another may be. */
    Breaker withoutProbe() {
        return withProbe(NEVER);
    }

    /** Ends its cool-down, so that the next call probes. */
    Breaker cooledDown(Instant now) {
        return new Breaker(failures, failedWrites, trippedAt, Times.earlier(openUntil, now), probingUntil);
    }
}
