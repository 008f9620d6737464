package dev.waybill.simulation;

import com.google.common.collect.Comparators;
import dev.waybill.core.decision.Gap;
import dev.waybill.core.decision.TaskAccount;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Spend;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.budget.Charge;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.limits.CounterChange;
import dev.waybill.ledger.log.Append;
import dev.waybill.ledger.log.Custody;
import dev.waybill.ledger.log.LockMove;
import dev.waybill.ledger.log.StoredRun;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** What PostgreSQL does for the runs: it keeps their entries at numbered places, who holds each, when to wake it, the queues of locks, and the counters of limits. */
final class Ledger {
    private static final UUID IDENTITY = new UUID(0, 0);
    private static final Duration CLAIM_DELAY = Duration.ofMillis(50);

    /** A wait for a signal with no limit is parked past this, and only the signal ends it. */
    private static final Instant HORIZON = Agenda.START.plus(Duration.ofDays(365));

    /**
     * @param holder null if no node has the run
     * @param wakeAt null if only an amendment wakes it
     */
    private record Row(StoredRun stored, String holder, Instant wakeAt) {}

    /** @param place as in the table lock_queue */
    private record Queued(String run, String lock, List<Integer> place) {
        boolean isUnder(Queued other) {
            return other.place.equals(place.subList(0, Math.min(place.size(), other.place.size())));
        }
    }

    private final Timeline time;
    private final List<Consumer<Append>> listeners = new ArrayList<>();
    private final BiConsumer<String, String> claimant;
    private Map<String, Row> rows = new LinkedHashMap<>();
    private List<Queued> queue = new ArrayList<>();
    private Counters counters = Counters.EMPTY;
    private Budget taskLimits = Budget.NONE;
    private List<Gap> gaps = List.of();
    private Instant lastEntry = Agenda.START;
    private int claims;
    private int lockNumbers;
    private boolean doomed;

    /** @param claimant is given each run that is claimed, and the name of its node */
    Ledger(Timeline time, BiConsumer<String, String> claimant) {
        this.time = time;
        this.claimant = claimant;
    }

    /** Nothing before the run is accepted, or if a restore has lost it. */
    Optional<StoredRun> load(String id) {
        return Optional.ofNullable(rows.get(id)).map(Row::stored);
    }

    Optional<Run> find(String id) {
        return load(id).map(StoredRun::run);
    }

    /** In the order of their acceptance. */
    List<Run> runs() {
        return rows.values().stream().map(row -> row.stored().run()).toList();
    }

    void listen(Consumer<Append> listener) {
        listeners.add(listener);
    }

    /** @param opening what follows the acceptance in its commit */
    void accept(String writer, Workflow workflow, Entry.Accepted accepted, List<Entry> opening) {
        append(
                writer,
                Append.of(
                        new StoredRun(Run.start(workflow, accepted), 0, null, 0, 0),
                        Stream.concat(Stream.of(accepted), opening.stream()).toList(),
                        new Custody.Release(time.now(), null)));
    }

    /** Only its place fences an append, so a node that has lost the run still commits if nobody else has. */
    boolean append(String writer, Append append) {
        String id = append.run();
        Row row = rows.getOrDefault(id, new Row(append.before(), null, null));
        Charge charge = Charge.of(append);
        CounterChange counted = CounterChange.of(append, IDENTITY, Digests.PLAIN);
        if (append.seq() != (rows.containsKey(id) ? row.stored().next() : 0)
                || (charge != null && !affords(charge, append.after()))
                || (counted != null && !counters.haveRoomFor(counted))) {
            return false;
        }
        lastEntry = time.now();
        append.entries().forEach(entry -> time.note(writer, () -> id + ": " + Wording.of(entry)));
        if (charge != null && charge.extension() != null) {
            taskLimits = taskLimits.replacing(charge.extension());
        }
        if (counted != null) {
            counters = counters.after(counted);
        }
        Custody custody = append.custody();
        rows.put(
                id,
                custody instanceof Custody.Release
                        ? new Row(append.committed(), null, null)
                        : new Row(append.committed(), row.holder(), row.wakeAt()));
        if (custody.wakeAt() != null) {
            wake(id, custody.wakeAt());
        }
        if (custody.heldBy() != null) {
            time.sooner(() -> wakeIfAtRest(id));
        }
        Optional.ofNullable(LockMove.of(append, IDENTITY)).ifPresent(this::move);
        try {
            listeners.forEach(listener -> listener.accept(append));
        } catch (Violation e) {
            time.agenda().fail(e);
        }
        return true;
    }

    /** Appends from outside, whoever holds the run, and wakes it. */
    void amend(String writer, String id, Function<Run, List<Entry>> change) {
        for (Row row = rows.get(id); row != null; row = rows.get(id)) {
            List<Entry> entries = change.apply(row.stored().run());
            Run after = row.stored().run().after(entries);
            if (entries.isEmpty()
                    || append(
                            writer,
                            new Append(
                                    row.stored(), entries, after, Custody.ofAmendment(entries, after, time.now())))) {
                return;
            }
        }
    }

    boolean isHeldBy(String id, String node) {
        return rows.containsKey(id) && node.equals(rows.get(id).holder());
    }

    void expireLease(String id, String node) {
        if (isHeldBy(id, node)) {
            free(id);
        }
    }

    Optional<String> aheadOf(String id) {
        return queued(id)
                .flatMap(own -> queueOf(own)
                        .takeWhile(other -> !other.equals(own))
                        .filter(other -> !own.isUnder(other))
                        .reduce((earlier, later) -> later))
                .map(Queued::run);
    }

    BigDecimal usedByOthers(String counter, String run, Instant at) {
        return counters.usedByOthers(CounterChange.stored(counter, IDENTITY, Digests.PLAIN), run, at);
    }

    /** A seed has at most one task with a budget. */
    TaskAccount accountBesides(Run run) {
        List<Entry.Accepted> accepted = new ArrayList<>();
        Spend spent = Spend.NOTHING;
        for (Run other : runs()) {
            if (!other.id().equals(run.id()) && other.accepted().taskBudget() != null) {
                accepted.add(other.accepted());
                spent = spent.plus(other.spent());
            }
        }
        return new TaskAccount(
                spent, accepted.isEmpty() ? null : accepted.get(0).at(), taskLimits, Set.of());
    }

    /** Returns what restores the backup, which also ends every node. */
    Runnable backUp() {
        var keptRows = new LinkedHashMap<>(rows);
        var keptQueue = new ArrayList<>(queue);
        Counters keptCounters = counters;
        Budget keptLimits = taskLimits;
        Instant keptUntil = lastEntry;
        time.note("ledger", () -> "is backed up");
        doomed = true;
        return () -> {
            time.note("ledger", () -> "is restored");
            doomed = false;
            rows = keptRows;
            queue = keptQueue;
            counters = keptCounters;
            taskLimits = keptLimits;
            gaps = List.of(new Gap(keptUntil, time.now(), time.now().plus(Duration.ofDays(1)), null));
            List.copyOf(rows.keySet()).forEach(this::free);
        };
    }

    /** Whether what is appended now is going to be forgotten. */
    boolean doomed() {
        return doomed;
    }

    List<Gap> gaps() {
        return gaps;
    }

    private boolean affords(Charge charge, Run run) {
        if (charge.price() == null) {
            return true;
        }
        Spend total = accountBesides(run).spent().plus(charge.spent());
        Budget limits = charge.budget().replacing(taskLimits);
        return (limits.calls() == null || total.calls() <= limits.calls())
                && (limits.cost() == null || total.cost().compareTo(limits.cost()) <= 0);
    }

    private void move(LockMove move) {
        if (move.joining() != null) {
            var place = new ArrayList<Integer>();
            move.above().stream()
                    .flatMap(run -> queued(run).stream())
                    .findFirst()
                    .ifPresent(holder -> place.addAll(holder.place()));
            place.add(++lockNumbers);
            queue.add(new Queued(move.run(), move.joining(), place));
        } else if (move.behind() == null) {
            Queued gone = queued(move.run()).orElseThrow();
            List<Queued> behind = queueOf(gone)
                    .dropWhile(other -> !other.equals(gone))
                    .skip(1)
                    .toList();
            behind.stream().filter(other -> other.isUnder(behind.get(0))).forEach(next -> wakeIfAtRest(next.run()));
            queue.remove(gone);
        } else if (!aheadOf(move.run()).equals(Optional.of(move.behind()))) {
            wakeIfAtRest(move.run());
        }
    }

    private Optional<Queued> queued(String id) {
        return queue.stream().filter(own -> own.run().equals(id)).findFirst();
    }

    private Stream<Queued> queueOf(Queued own) {
        return queue.stream()
                .filter(other -> other.lock().equals(own.lock()))
                .sorted(Comparator.comparing(
                        Queued::place, Comparators.lexicographical(Comparator.<Integer>naturalOrder())));
    }

    private void free(String id) {
        rows.put(id, new Row(rows.get(id).stored(), null, null));
        wake(id, time.now());
    }

    private void wakeIfAtRest(String id) {
        if (rows.containsKey(id) && rows.get(id).holder() == null) {
            wake(id, time.now());
        }
    }

    private void wake(String id, Instant due) {
        rows.put(id, new Row(rows.get(id).stored(), rows.get(id).holder(), due));
        if (due.isAfter(HORIZON)) {
            return;
        }
        time.at(time.between(due, due.plus(CLAIM_DELAY)), () -> {
            Row row = rows.get(id);
            if (row != null
                    && row.holder() == null
                    && row.wakeAt() != null
                    && !row.wakeAt().isAfter(time.now())) {
                String node = "node " + ++claims;
                rows.put(id, new Row(row.stored(), node, null));
                claimant.accept(id, node);
            }
        });
    }
}
