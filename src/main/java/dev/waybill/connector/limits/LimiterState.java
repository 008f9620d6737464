package dev.waybill.connector.limits;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.waybill.core.run.Answer;
import dev.waybill.definition.destination.Limits;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.text.Times;
import dev.waybill.support.text.Worded;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What all nodes know together about the calls to one destination. Each change gives a new value, and none does any I/O.
 *
 * @param pausedBy the admin who has paused it
 * @param pausedUntil what Retry-After asked for
 * @param halvedUntil until then, each node keeps to half the calls that it had in flight
 * @param breaker its fields are stored beside the others
 * @param lastSend the latest place in the rate limit that a call has taken
 * @param slots how much of the concurrency limit each node has taken
 */
public record LimiterState(
        @Nullable String pausedBy,
        Instant pausedUntil,
        Instant halvedUntil,
        @JsonUnwrapped Breaker breaker,
        Instant lastSend,
        Map<UUID, Integer> slots) {
    static final LimiterState FREE =
            new LimiterState(null, Instant.EPOCH, Instant.EPOCH, Breaker.closed(0, 0), Instant.EPOCH, Map.of());

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(15);
    private static final Duration HALVING_LASTS = Duration.ofSeconds(5);

    /** How far ahead a call may take its place in the rate limit. It waits for that place on its worker. */
    private static final Duration HORIZON = Duration.ofMillis(250);

    /** A node takes this part of a concurrency limit at once, so that far from the limit a call writes nothing. */
    private static final int SLOT_SHARES = 8;

    public enum Status implements Worded {
        FLOWING,
        /** By an admin. */
        PAUSED,
        /** By its own Retry-After. */
        THROTTLED,
        BREAKER_OPEN,
        /** The breaker's cool-down is over, and one call decides. */
        PROBING,
        /** It has throttled without naming a time. */
        HALVED
    }

    public Status status(Limits limits, Instant now) {
        if (pausedBy != null) {
            return Status.PAUSED;
        }
        if (now.isBefore(pausedUntil)) {
            return Status.THROTTLED;
        }
        if (breaker.tripped(limits)) {
            return now.isBefore(breaker.openUntil()) ? Status.BREAKER_OPEN : Status.PROBING;
        }
        return now.isBefore(halvedUntil) ? Status.HALVED : Status.FLOWING;
    }

    /** If it takes no calls now, the earliest that it may again. */
    public Optional<Instant> closedUntil(Limits limits, Instant now) {
        Instant until = Times.later(pausedUntil, breaker.tripped(limits) ? breaker.openUntil() : null);
        return Optional.of(pausedBy == null ? until : Times.later(until, now.plusMillis(1)))
                .filter(now::isBefore);
    }

    /** How many more calls a node that has {@code inFlight} of them may begin now. */
    int room(Limits limits, UUID node, int inFlight, Instant now) {
        if (closedUntil(limits, now).isPresent()) {
            return 0;
        }
        long room = !breaker.tripped(limits) ? Integer.MAX_VALUE : now.isBefore(breaker.probingUntil()) ? 0 : 1;
        if (limits.concurrency() != null) {
            room = Math.min(room, limits.concurrency() - heldByOthers(node) - inFlight);
        }
        if (limits.rate() != null) {
            Duration open = Duration.between(sendTime(limits, now), now.plus(HORIZON));
            room = Math.min(
                    room, open.isNegative() ? 0 : open.dividedBy(limits.rate().pace()) + 1);
        }
        return (int) Math.max(0, room);
    }

    /** When a call that is admitted now may leave. */
    Instant sendTime(Limits limits, Instant now) {
        return limits.rate() == null
                ? now
                : Times.later(now, lastSend.plus(limits.rate().pace()));
    }

    /** With one more call admitted, for which there is room. */
    LimiterState admitting(Limits limits, UUID node, int inFlight, Duration timeout, Instant now) {
        Breaker tried =
                breaker.tripped(limits) ? breaker.withProbe(now.plus(HORIZON).plus(timeout)) : breaker;
        Instant last = limits.rate() == null ? lastSend : sendTime(limits, now);
        LimiterState admitted = with(tried).withShares(last, slots);
        Integer limit = limits.concurrency();
        return limit == null || inFlight < slots.getOrDefault(node, 0)
                ? admitted
                : admitted.withSlots(
                        node, Math.min(inFlight + Math.max(1, limit / SLOT_SHARES), limit - heldByOthers(node)));
    }

    LimiterState afterAnswer(Answer answer, boolean write, Limits limits, Instant now) {
        Instant paused = pausedUntil;
        Instant halved = halvedUntil;
        if (answer.outcome() == Outcome.THROTTLED && answer.retryAt() != null) {
            paused = Times.later(paused, Times.earlier(answer.retryAt(), now.plus(LONGEST_PAUSE)));
        } else if (answer.outcome() == Outcome.THROTTLED && !now.isBefore(halved)) {
            halved = now.plus(HALVING_LASTS);
        }
        return withPauses(pausedBy, paused, halved).with(breaker.afterAnswer(write, limits, now));
    }

    /** @param admin null ends the pause */
    LimiterState pausing(@Nullable String admin) {
        return withPauses(admin, pausedUntil, halvedUntil);
    }

    /** With a node's slots cut to those that it needs, and none left to nodes that have lost their lease. */
    LimiterState trimmed(UUID node, int needed, Set<UUID> alive) {
        LimiterState trimmed = withSlots(node, Math.min(needed, slots.getOrDefault(node, 0)));
        for (UUID other : slots.keySet()) {
            if (!other.equals(node) && !alive.contains(other)) {
                trimmed = trimmed.withSlots(other, 0);
            }
        }
        return trimmed;
    }

    private int heldByOthers(UUID node) {
        return slots.values().stream().mapToInt(Integer::intValue).sum() - slots.getOrDefault(node, 0);
    }

    private LimiterState withSlots(UUID node, int count) {
        var changed = new HashMap<>(slots);
        changed.compute(node, (same, before) -> count == 0 ? null : count);
        return withShares(lastSend, Map.copyOf(changed));
    }

    LimiterState with(Breaker changed) {
        return new LimiterState(pausedBy, pausedUntil, halvedUntil, changed, lastSend, slots);
    }

    private LimiterState withPauses(@Nullable String admin, Instant paused, Instant halved) {
        return new LimiterState(admin, paused, halved, breaker, lastSend, slots);
    }

    private LimiterState withShares(Instant last, Map<UUID, Integer> taken) {
        return new LimiterState(pausedBy, pausedUntil, halvedUntil, breaker, last, taken);
    }
}
