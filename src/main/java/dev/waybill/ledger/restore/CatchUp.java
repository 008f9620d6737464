package dev.waybill.ledger.restore;

import dev.waybill.core.audit.AuditAction;
import dev.waybill.core.audit.AuditRecord;
import dev.waybill.core.decision.Gap;
import dev.waybill.ledger.search.AuditTrail;
import dev.waybill.support.threads.Chores;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The stretches of time that the ledger may have lost, and whether it is still catching up with them. */
@Component
public class CatchUp {
    private static final Logger log = LoggerFactory.getLogger(CatchUp.class);

    /** How soon a node hears that another has begun or ended catching up. */
    private static final Duration REFRESH = Duration.ofSeconds(1);

    /** The times are those of the latest catching up, and null if there has been none. */
    public record Status(
            boolean active,
            @Nullable Instant since,
            @Nullable Instant until) {}

    private final RestoreDetector restoreDetector;
    private final GapTable table;
    private final JdbcTemplate connections;
    private final AuditTrail audit;
    private final InstantSource clock;
    private int announcedEra;

    CatchUp(
            RestoreDetector restoreDetector,
            JdbcClient jdbc,
            DataSource connections,
            AuditTrail audit,
            InstantSource clock,
            Chores chores) {
        this.restoreDetector = restoreDetector;
        this.table = new GapTable(jdbc);
        this.connections = new JdbcTemplate(connections);
        this.audit = audit;
        this.clock = clock;
        chores.add("watching for a gap in the ledger", this::watch);
        refresh();
    }

    /** Oldest first. It costs no query: an append that was decided on without a gap's knowledge collides. */
    public List<Gap> gaps() {
        return restoreDetector.known().gaps();
    }

    /** Why the ledger had its latest gap, as a clause: "its data folder is a copy". */
    public String reason() {
        return restoreDetector.known().latestReason();
    }

    /** As this node last heard. */
    public Status status() {
        List<Gap> gaps = gaps();
        if (gaps.isEmpty()) {
            return new Status(false, null, null);
        }
        Instant now = clock.instant();
        List<Gap> open = gaps.stream().filter(gap -> gap.until().isAfter(now)).toList();
        if (open.isEmpty()) {
            Gap latest = gaps.get(gaps.size() - 1);
            return new Status(false, latest.since(), latest.until());
        }
        return new Status(
                true,
                open.get(0).since(),
                open.stream().map(Gap::until).max(Comparator.naturalOrder()).orElseThrow());
    }

    /** As the ledger has it. */
    public final Status refresh() {
        connections.execute((Connection connection) -> {
            restoreDetector.check(connection);
            return true;
        });
        Status status = status();
        announce(status);
        return status;
    }

    /** Runs that are accepted from here on send as usual. Those that are open go on catching up. */
    public Status end(String by) {
        Instant now = clock.instant();
        if (audit.addWith(AuditRecord.of(now, by, AuditAction.END_CATCH_UP, "ledger"), () -> table.end(now, by))) {
            log.info("{} ended catching up", by);
        }
        return refresh();
    }

    private Duration watch() {
        refresh();
        return REFRESH;
    }

    private synchronized void announce(Status status) {
        RestoreDetector.Known known = restoreDetector.known();
        if (status.active() && announcedEra != known.era()) {
            log.warn(
                    "The ledger may have gone back in time: {}. It is catching up until {}: a write that is not safe to"
                            + " repeat is looked up before it is sent, and without a lookup a person is asked",
                    known.latestReason(),
                    status.until());
            announcedEra = known.era();
        } else if (!status.active() && announcedEra != 0) {
            log.info("Catching up has ended. Runs that are open still check their writes first");
            announcedEra = 0;
        }
    }
}
