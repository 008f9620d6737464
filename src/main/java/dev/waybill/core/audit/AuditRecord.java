package dev.waybill.core.audit;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.support.text.Worded;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One action in the audit trail.
 *
 * @param target a kind of thing and its name, such as {@code destination crm}
 * @param run the one that the target names, if it names any
 */
public record AuditRecord(
        Instant at,
        String actor,
        String action,
        String target,
        @JsonIgnore @Nullable String run) {

    public AuditRecord {
        // An issuer chooses people's names, and PostgreSQL's text cannot hold NUL.
        actor = actor.replace('\0', '\uFFFD');
    }

    public static AuditRecord of(Instant at, String actor, AuditAction action, String target) {
        return new AuditRecord(at, actor, action.word(), target, null);
    }

    /** @param part of the run, or what else leads to it; null for the run itself */
    public static AuditRecord onRun(Instant at, String actor, Worded action, @Nullable String part, Run run) {
        String named = "run " + run.id() + " of " + run.workflow().name();
        return new AuditRecord(at, actor, action.word(), part == null ? named : part + ", " + named, run.id());
    }

    /** The resolutions and the cancellation among the entries that lead from one state of a run to the next. */
    public static List<AuditRecord> in(Run before, List<Entry> entries, Run after) {
        var records = new ArrayList<AuditRecord>();
        for (Entry entry : entries) {
            if (entry instanceof Entry.CaseResolved resolved
                    && resolved.action().chosen()) {
                String place = after.findCase(resolved.id()).orElseThrow().key().describe();
                records.add(onRun(
                        resolved.at(),
                        resolved.by(),
                        resolved.action(),
                        "case " + resolved.id() + " at " + place,
                        after));
            } else if (entry instanceof Entry.Cancelled cancelled
                    // A cancelled task tells each of its runs twice: to halt, and that its turn has come.
                    && before.cancelled() == null
                    && !cancelled.by().equals(Entry.Cancelled.BY_PARENT)) {
                records.add(onRun(cancelled.at(), cancelled.by(), AuditAction.CANCEL, null, after));
            }
        }
        return records;
    }
}
