package dev.waybill.tools.drill;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.request.Request;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.log.LedgerReader;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The trials' runs and their children, as the scratch ledger has them. One query serves all who are waiting, so that a call at the proxy,
 * whose timeout is running, never queues behind the polls of every trial.
 */
public final class TrialRuns {
    private record Place(String run, OperationKey key) {}

    private final LedgerReader ledger;
    private final Map<String, Workflow> workflows;
    private final Map<String, Integer> appends = new ConcurrentHashMap<>();
    private final Map<String, Run> runs = new ConcurrentHashMap<>();
    private final Set<Place> takenOver = ConcurrentHashMap.newKeySet();
    private volatile long readAt = System.nanoTime();

    TrialRuns(LedgerReader ledger, Map<String, Workflow> workflows) {
        this.ledger = ledger;
        this.workflows = workflows;
    }

    /** A run that the ledger has accepted, as it is now. */
    public Run read(String id) {
        return read(id, System.nanoTime());
    }

    /** The run as it was at {@code since}, by {@link System#nanoTime}, or later. */
    public Run read(String id, long since) {
        if (readAt - since <= 0) {
            catchUp(since);
        }
        return requireNonNull(runs.get(id));
    }

    /** Before it is submitted. */
    void follow(String id) {
        appends.put(id, 0);
    }

    /** A trial's run and all below it, as they were last read, the oldest first. */
    List<Run> family(String id) {
        return runs.values().stream()
                .filter(run -> run.accepted().correlationId().equals(id))
                .sorted(Comparator.comparing(run -> run.accepted().at()))
                .toList();
    }

    /** Whether a node has been seen to find the operation in flight, and its sender gone. */
    public boolean tookOver(String id, OperationKey key) {
        return takenOver.contains(new Place(id, key));
    }

    private synchronized void catchUp(long since) {
        if (readAt - since > 0) {
            return;
        }
        long began = System.nanoTime();
        int followed;
        do {
            followed = appends.size();
            ledger.after(Map.copyOf(appends)).forEach(this::add);
        } while (appends.size() > followed);
        readAt = began;
    }

    private void add(LedgerReader.Appended appended) {
        String id = appended.run();
        List<Entry> entries = appended.entries();
        Run before = runs.get(id);
        if (before == null) {
            var accepted = (Entry.Accepted) entries.get(0);
            before = Run.start(requireNonNull(workflows.get(accepted.workflow().name())), accepted);
        }
        Run after = before.after(entries);
        for (Entry entry : entries) {
            if (entry instanceof Entry.TakenOver over) {
                takenOver.add(new Place(id, over.key()));
            } else if (entry instanceof Entry.Frozen frozen
                    && !frozen.key().undoes()
                    && frozen.request() instanceof Request.ChildRun) {
                appends.putIfAbsent(frozen.id().toString(), 0);
            }
        }
        runs.put(id, after);
        appends.merge(id, 1, Integer::sum);
    }
}
