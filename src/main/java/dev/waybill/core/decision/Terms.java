package dev.waybill.core.decision;

import com.google.common.collect.Comparators;
import dev.waybill.definition.config.Settings;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A run may have the id of a forgotten one, but not its operation ids, or destinations would take its writes for repeats. So time is cut into
 * terms, none longer than an id is remembered, and operation ids derive from the term in which their run was accepted too.
 *
 * @param length null if nothing is ever forgotten
 */
public record Terms(@Nullable Duration length) {
    public static Terms of(Settings.Lifetimes lifetimes) {
        Duration ids = lifetimes.ids();
        return new Terms(ids == null ? null : Comparators.max(ids, lifetimes.payloads()));
    }

    /** What tells a run from every other that has had its id. */
    public String nameOf(String run, Instant acceptedAt) {
        return length == null ? run : run + "\0" + length + " " + endOf(acceptedAt);
    }

    /** Of the term in which that time lies. Null if it never ends. */
    public @Nullable Instant endOf(Instant time) {
        if (length == null) {
            return null;
        }
        long millis = Math.max(1, length.toMillis());
        return Instant.ofEpochMilli((time.toEpochMilli() / millis + 1) * millis);
    }
}
