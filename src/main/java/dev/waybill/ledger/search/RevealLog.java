package dev.waybill.ledger.search;

import dev.waybill.core.audit.AuditAction;
import dev.waybill.core.audit.AuditRecord;
import dev.waybill.core.report.Reveal;
import dev.waybill.core.run.Run;
import java.time.ZoneOffset;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Who has seen which run unmasked. It is kept beside the entries, since an append would collide with the run's node. */
@Component
public record RevealLog(JdbcClient jdbc, AuditTrail audit) {
    private static final int LISTED = 100;

    /** Returns once it is durable. */
    public void record(Run run, Reveal reveal) {
        String part = reveal.about() == null ? null : "case " + reveal.about();
        audit.addWith(
                AuditRecord.onRun(reveal.at(), reveal.by(), AuditAction.REVEAL, part, run),
                () -> insert(run.id(), reveal) == 1);
    }

    private int insert(String run, Reveal reveal) {
        return jdbc.sql("INSERT INTO reveals (run, client, at, about) VALUES (?, ?, ?, ?::uuid)")
                .param(run)
                .param(reveal.by())
                .param(reveal.at().atOffset(ZoneOffset.UTC))
                .param(reveal.about())
                .update();
    }

    /** The latest, newest first. */
    public List<Reveal> of(String run) {
        return jdbc.sql("SELECT client AS by, at, about FROM reveals WHERE run = ? ORDER BY number DESC LIMIT "
                        + LISTED)
                .param(run)
                .query(Reveal.class)
                .list();
    }
}
