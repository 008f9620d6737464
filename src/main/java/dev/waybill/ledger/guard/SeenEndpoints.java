package dev.waybill.ledger.guard;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.guard.GuardedWrite;
import dev.waybill.core.guard.RequestTarget;
import dev.waybill.core.mask.Mask;
import dev.waybill.core.run.Run;
import dev.waybill.definition.recipe.Recipe;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.support.memory.Memory;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The endpoints and tools at which the guard has seen writes that no recipe matched. */
@Component
public record SeenEndpoints(JdbcClient jdbc, Ledger ledger, Memory memory) {
    /** For each destination. Those that were used longest ago give way. */
    public static final int MOST = 200;

    /** @param example the id of the last run there */
    public record Seen(String destination, String endpoint, String example, long writes, Instant lastAt) {}

    /** A method and a path without its ids and its masked values, or a tool. */
    public static String endpointOf(Run run) {
        GuardedWrite write = requireNonNull(run.accepted().guarded());
        return write.method() == null
                ? new Recipe.Tool(write.target()).toString()
                : write.method() + " " + new RequestTarget(Mask.of(run).sentence(write.target()), "").endpoint();
    }

    public void add(Seen seen) {
        jdbc.sql("""
                INSERT INTO endpoints_without_recipe AS earlier (destination, endpoint, example, writes, last_at) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (destination, endpoint)
                DO UPDATE SET writes = earlier.writes + excluded.writes, example = excluded.example, last_at = excluded.last_at
                """)
                .params(
                        seen.destination(),
                        ledger.encryption().digests().stored(seen.endpoint()),
                        seen.example(),
                        seen.writes(),
                        seen.lastAt().atOffset(ZoneOffset.UTC))
                .update();
    }

    /** The busiest first. */
    public List<Seen> at(String destination) {
        return jdbc
                .sql(
                        "SELECT * FROM endpoints_without_recipe WHERE destination = ? ORDER BY writes DESC, endpoint LIMIT ?")
                .params(destination, MOST)
                .query(Seen.class)
                .list()
                .stream()
                .flatMap(seen -> seen.endpoint().contains(" ") ? Stream.of(seen) : spelt(seen).stream())
                .toList();
    }

    public void forget(Instant usedBefore) {
        jdbc.sql("""
                DELETE FROM endpoints_without_recipe WHERE last_at < ? OR (destination, endpoint) IN (
                    SELECT destination, endpoint
                    FROM (SELECT *, row_number() OVER (PARTITION BY destination ORDER BY last_at DESC) AS rank FROM endpoints_without_recipe) AS ranked
                    WHERE rank > ?)
                """).params(usedBefore.atOffset(ZoneOffset.UTC), MOST).update();
    }

    /** A path may hold a payload, so an encrypted ledger has only its digest here. The example has the text until it is purged. */
    private Optional<Seen> spelt(Seen seen) {
        return memory.briefly(() -> ledger.load(seen.example()).stream()
                .map(StoredRun::run)
                .filter(run -> run.accepted().guarded() != null)
                .map(run -> new Seen(seen.destination(), endpointOf(run), seen.example(), seen.writes(), seen.lastAt()))
                .findFirst());
    }
}
