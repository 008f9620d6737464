package dev.waybill.core.review;

import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.workflow.Child;
import dev.waybill.definition.workflow.Step;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.text.Ids;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stands in for a run with a damaged row. It has no operations, and takes only entries that also make sense after
 * the run's real ones, so the run can go on once that row has been restored.
 */
public final class Unreadable {
    public static final String REASON = "a row of the run in the ledger is damaged, and cannot be decrypted";

    private Unreadable() {}

    /** The run's other cases are numbered, and how many it has is not known. */
    public static UUID caseId(Entry.Accepted accepted, Instant opened) {
        return Ids.derive(accepted.seed(), "unreadable " + opened);
    }

    /**
     * @param accepted without payloads
     * @param readable the entries of its other rows
     */
    public static Run run(
            Workflow workflow, Entry.Accepted accepted, List<Entry> readable, Entry.@Nullable Ended ended) {
        var cases = new HashSet<UUID>();
        var kept = new ArrayList<Entry>();
        for (Entry entry : readable) {
            if (entry instanceof Entry.CaseOpened opened
                    && opened.id().equals(caseId(accepted, opened.at()))
                    && (ended == null || isResolved(opened, readable))) {
                cases.add(opened.id());
                kept.add(entry);
            } else if ((entry instanceof Entry.CaseResolved resolved && cases.contains(resolved.id()))
                    || (entry instanceof Entry.CaseOverdue overdue && cases.contains(overdue.id()))
                    || entry instanceof Entry.ChildOf
                    || entry instanceof Entry.ReplyRequested
                    || entry instanceof Entry.Cancelled
                    || entry instanceof Entry.Kept) {
                kept.add(entry);
            }
        }
        if (ended != null) {
            kept.add(ended);
        }
        return Run.start(workflow, accepted).asUnreadable().after(kept);
    }

    /** Any of its steps that can write may have. */
    public static List<String> standing(Run run) {
        if (run.state() == RunState.FAILED) {
            return List.of();
        }
        return Stream.concat(
                        run.workflow().steps().stream()
                                .filter(step -> step.action().riskAt(null).writes())
                                .map(Step::id),
                        run.workflow().children().stream().map(Child::id))
                .toList();
    }

    private static boolean isResolved(Entry.CaseOpened opened, List<Entry> entries) {
        return entries.stream()
                .anyMatch(entry -> entry instanceof Entry.CaseResolved resolved
                        && resolved.id().equals(opened.id()));
    }
}
