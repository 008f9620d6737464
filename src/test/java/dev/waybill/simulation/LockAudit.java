package dev.waybill.simulation;

import dev.waybill.core.decision.ChildSteps;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.ledger.log.Append;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs with one lock go one at a time, in the order in which they were opened, and a turn lasts until the run's children have ended too. Children that
 * share the lock of a run above them go within its turn, one after the other. It keeps these orders itself, apart from the ledger's queue.
 */
final class LockAudit {
    /** @param holder the nearest run above that held or awaited the same lock when the run was opened; null if none did */
    private record Queue(String lock, String holder) {}

    private final Map<String, Run> runs = new HashMap<>();
    private final Map<String, Queue> queues = new LinkedHashMap<>();
    private final Set<String> everEnded = new HashSet<>();

    /** The open runs that have done something since they were opened. */
    private final Set<String> begun = new HashSet<>();

    void admit(Append append) {
        Run run = append.after();
        runs.put(run.id(), run);
        if (lockOf(run) != null && !queues.containsKey(run.id())) {
            queues.put(run.id(), queueOf(run));
        }
        if (append.entries().stream().anyMatch(entry -> entry instanceof Entry.Sent || entry instanceof Entry.Waited)) {
            begun.add(run.id());
            if (lockOf(run) != null) {
                requireFirst(run.id());
                requireAlone(run);
            }
        }
        if (run.ended() != null) {
            everEnded.add(run.id());
            begun.remove(run.id());
        }
        if (!ChildSteps.isAtWork(run)) {
            queues.remove(run.id());
        }
    }

    private void requireFirst(String run) {
        Queue queue = queues.get(run);
        String first = queues.keySet().stream()
                .filter(other -> queues.get(other).equals(queue))
                .findFirst()
                .orElseThrow();
        Violation.unless(first.equals(run), "%s goes on while %s has its lock", run, first);
    }

    /** A child that has yet to end works under the locks of all the runs above it, whatever has become of those. */
    private void requireAlone(Run run) {
        List<String> own = lineageOf(run).map(Run::id).toList();
        for (String other : begun) {
            lineageOf(runs.get(other))
                    .limit(everEnded.contains(other) ? 1 : Long.MAX_VALUE)
                    .filter(holder -> lockOf(run).equals(lockOf(holder)) && !own.contains(holder.id()))
                    .forEach(holder -> Violation.unless(
                            lineageOf(holder).anyMatch(above -> above.id().equals(run.id())),
                            "%s goes on while %s has its lock, for %s",
                            run.id(),
                            holder.id(),
                            other));
        }
    }

    private Queue queueOf(Run run) {
        return new Queue(
                lockOf(run),
                lineageOf(run)
                        .skip(1)
                        .filter(above -> lockOf(run).equals(lockOf(above)) && queues.containsKey(above.id()))
                        .map(Run::id)
                        .findFirst()
                        .orElse(null));
    }

    private Stream<Run> lineageOf(Run run) {
        return Stream.iterate(
                run, Objects::nonNull, below -> runs.get(below.family().parent()));
    }

    private static String lockOf(Run run) {
        return run.workflow().lock() == null
                ? null
                : run.accepted().input().get("lock").stringValue();
    }
}
