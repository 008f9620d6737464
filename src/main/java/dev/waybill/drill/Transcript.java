package dev.waybill.drill;

import static java.util.Objects.requireNonNull;

import dev.waybill.ledger.Transcripts;
import dev.waybill.recovery.Entry;
import dev.waybill.recovery.OperationKey;
import dev.waybill.recovery.Run;
import dev.waybill.workflow.Workflow;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run, as the scratch ledger has it. */
final class Transcript {
    private final Transcripts ledger;
    private final Workflow workflow;
    private final String id;
    private final Set<OperationKey> takenOver = new HashSet<>();
    private int appends;
    private volatile @Nullable Run run;

    Transcript(Transcripts ledger, Workflow workflow, String id) {
        this.ledger = ledger;
        this.workflow = workflow;
        this.id = id;
    }

    /** Catches up with the ledger, which must have accepted the run. */
    synchronized Run read() {
        for (List<Entry> entries : ledger.appendsTo(id, appends)) {
            Run before = run != null ? run : Run.start(workflow, (Entry.Accepted) entries.get(0));
            run = before.after(entries);
            appends++;
            for (Entry entry : entries) {
                if (entry instanceof Entry.TakenOver over) {
                    takenOver.add(over.key());
                }
            }
        }
        return requireNonNull(run);
    }

    /** As it was last read. */
    Optional<Run> known() {
        return Optional.ofNullable(run);
    }

    /** Whether a node has found the operation in flight, and its sender gone. */
    synchronized boolean tookOver(OperationKey key) {
        read();
        return takenOver.contains(key);
    }
}
