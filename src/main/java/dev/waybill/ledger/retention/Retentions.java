package dev.waybill.ledger.retention;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.definition.config.LiveSetup;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The retentions of the whole cluster: of each, the longest that any node has had in the last day. Asking also tells the other nodes of this one's. */
@Component
public record Retentions(JdbcClient jdbc, LiveSetup setup, InstantSource clock) {
    private static final Duration REMEMBERED = Duration.ofDays(1);
    private static final Duration FOR_EVER = Duration.ofMillis(Long.MAX_VALUE);

    /** That of payloads. */
    public Duration inForce() {
        return longest("payloads", setup.settings().lifetimes().payloads());
    }

    /** Nothing if purged runs are never forgotten. */
    public Optional<Duration> ofIds() {
        return Optional.of(longest(
                        "ids", requireNonNullElse(setup.settings().lifetimes().ids(), FOR_EVER)))
                .filter(longest -> !longest.equals(FOR_EVER));
    }

    public Duration ofAudit() {
        return longest("audit", setup.settings().lifetimes().audit());
    }

    private Duration longest(String kind, Duration own) {
        Instant now = clock.instant();
        return Duration.ofMillis(jdbc.sql("""
                WITH own AS (
                    INSERT INTO retentions AS earlier (kind, millis, seen_at) VALUES (:kind, :own, :now)
                    ON CONFLICT (kind, millis) DO UPDATE SET seen_at = excluded.seen_at WHERE earlier.seen_at < excluded.seen_at - interval '1 minute')
                SELECT greatest(max(millis), :own) FROM retentions WHERE kind = :kind AND seen_at > :since
                """)
                .param("kind", kind)
                .param("own", own.toMillis())
                .param("now", now.atOffset(ZoneOffset.UTC))
                .param("since", now.minus(REMEMBERED).atOffset(ZoneOffset.UTC))
                .query(Long.class)
                .single());
    }
}
