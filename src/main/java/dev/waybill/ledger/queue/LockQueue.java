package dev.waybill.ledger.queue;

import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The runs that have a lock, in the order in which they get it. They join and leave with their appends. */
@Component
public record LockQueue(JdbcClient jdbc) {
    /** Nothing if the run holds the lock, alone or with runs above it. Nobody can get ahead of it after that. */
    public Optional<String> aheadOf(String run) {
        return jdbc.sql("SELECT ahead FROM run_ahead_of(?) AS ahead WHERE ahead IS NOT NULL")
                .param(run)
                .query((row, n) -> row.getString("ahead"))
                .optional();
    }
}
