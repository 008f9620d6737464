package dev.waybill.engine.session;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.answer.LastAnswer;
import dev.waybill.core.decision.DecisionContext;
import dev.waybill.core.decision.LaterLooks;
import dev.waybill.core.decision.RunRules;
import dev.waybill.core.guardrail.LimitCount;
import dev.waybill.core.review.Case;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Destination;
import dev.waybill.engine.scheduler.WorkerPool;
import dev.waybill.ledger.log.Append;
import dev.waybill.ledger.log.Custody;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.log.Weights;
import dev.waybill.support.memory.Share;
import dev.waybill.support.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * One pass of one run through its routes. Entries are staged as they happen and committed only when something depends on
 * it, so that the outcome of one step shares its commit with the intent of the next. Branches share it, from several threads.
 */
public final class RunSession {
    private static final String PROPERTY = "WaybillJourney";

    /** Someone else has appended to the run, so what this session decided no longer counts. */
    public static final class Overtaken extends RuntimeException {
        Overtaken() {
            super("the run has changed in the ledger", null, false, false);
        }
    }

    private final Journal journal;
    private final WorkerPool pool;
    private final Share share;
    private final List<Entry> staged = new ArrayList<>();
    private final List<RunLog.Remark> remarks = new ArrayList<>();
    private final CompletableFuture<Optional<Run>> firstCommit = new CompletableFuture<>();
    private volatile StoredRun stored;
    private volatile long stagedWeight;

    /** It gives its memory back only after a call, so that a large run gets on however busy the node is. */
    private volatile boolean called;

    private volatile Run run;
    private final AtomicReference<@Nullable Parking> parking = new AtomicReference<>();
    private volatile @Nullable RuntimeException failure;
    private @Nullable Instant looksPostponed;

    public RunSession(Journal journal, StoredRun stored, WorkerPool pool, Share share) {
        this.share = share;
        this.journal = journal;
        this.stored = stored;
        this.run = stored.run();
        this.pool = pool;
    }

    public static RunSession of(Exchange exchange) {
        return (RunSession) requireNonNull(exchange.getProperty(PROPERTY));
    }

    public void attachTo(Exchange exchange) {
        exchange.setProperty(PROPERTY, this);
    }

    /** The run with all that is staged. */
    public Run run() {
        return run;
    }

    public WorkerPool pool() {
        return pool;
    }

    public Share share() {
        return share;
    }

    /** What the ledger is known to have of the run. */
    public StoredRun stored() {
        return stored;
    }

    /** Whether the run has become too large for this node to make another call for it. */
    public boolean outgrown() {
        return Weights.outgrows(stored.weight() + stagedWeight, run.workflow(), share.memory());
    }

    /** Whether it can hold no further answer. Only calls that were in flight together take it so far. */
    public boolean overfull() {
        return Weights.outgrows((stored.weight() + stagedWeight) * 7 / 8, run.workflow(), share.memory())
                && run.operations().values().stream().anyMatch(Operation::inFlight);
    }

    /** Whether it can do no more, has to give its memory back, or has a case due, which is tended only when the run resumes. */
    public boolean mustRest(Instant now) {
        return failure != null
                || (called && share.holdsOthersUp() && run.ended() == null)
                || dueTimes().anyMatch(due -> !due.isAfter(now));
    }

    /** Stages what follows from the run as it is, with no sibling's entry in between. Returns whether anything did. */
    public synchronized boolean record(Function<Run, List<Entry>> decision) {
        List<Entry> entries = decision.apply(run);
        entries.forEach(this::record);
        return !entries.isEmpty();
    }

    public synchronized void record(Entry entry) {
        run = run.after(List.of(entry));
        staged.add(entry);
        called |= entry instanceof Entry.Observation;
        stagedWeight += Weights.of(List.of(entry));
        charge();
    }

    /** Logs the sentence once what it speaks of is committed. It must hold no payload. */
    public synchronized void remark(@Nullable OperationKey about, String sentence) {
        remarks.add(new RunLog.Remark(about, sentence));
    }

    /** Makes what is staged durable. */
    public synchronized void commit() {
        requireUnfailed();
        if (!staged.isEmpty()) {
            commit(new Custody.Unchanged());
        }
    }

    /** For a branch that ends or waits: what it has staged must not wait for a slow sibling's commit. */
    public void commitOrFail() {
        try {
            commit();
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** Stages a count against sliding limits, if one is due. */
    public synchronized void count(Function<Run, Optional<LimitCount>> due, Instant now) {
        due.apply(run)
                .ifPresent(count -> record(count.against(claim -> journal.usedByOthers(claim, run.id(), now), now)));
    }

    /** Takes the run's lock, or else notes whom it waits for. */
    public synchronized void askForLock(Instant now) {
        commit(); // which gives a new or a reopened run its place in the queue
        String ahead = journal.aheadOf(run.id()).orElse(null);
        if (ahead == null) {
            record(new Entry.LockTaken(now));
        } else if (!ahead.equals(run.waitsFor())) {
            record(new Entry.LockAwaited(now, ahead));
        }
    }

    /** Stages the last answer to an equal read as this one's, and returns whether there was one that will do. */
    public boolean standIn(Operation read, DecisionContext context, @Nullable Destination destination, Instant now) {
        try {
            Optional<Entry.Looked> stale = journal.lastAnswer(
                            read.key(), LastAnswer.question(run, read, context.site(), context.account()), share)
                    .flatMap(last -> last.standIn(run, read, destination, now));
            stale.ifPresent(entry -> {
                record(entry);
                remark(read.key(), read.key().describe() + " " + entry.answer().reason());
            });
            return stale.isPresent();
        } finally {
            share.release(read.key());
        }
    }

    public void park(Parking wait) {
        parking.updateAndGet(earlier -> earlier == null ? wait : earlier.and(wait));
    }

    public synchronized void postponeLooks(Instant until) {
        looksPostponed = Times.earlier(until, looksPostponed);
    }

    public boolean failed() {
        return failure != null;
    }

    /** Commits, and leaves the run to the ledger: ended, parked, or with a case. A case or a later look wakes it when that falls due. */
    public synchronized StoredRun release() {
        requireUnfailed();
        if (run.ended() == null && run.operations().values().stream().anyMatch(Operation::inFlight)) {
            // It stays with this node, whose Overruns has the call.
            commit();
            return stored;
        }
        Parking parked = run.ended() == null ? parking.get() : null;
        if (parked == null && !run.state().atRest() && !RunRules.awaitsItsTurn(run) && run.waitsFor() == null) {
            throw new IllegalStateException("the routes left the run neither ended, parked nor with a case");
        }
        Optional<Instant> nextLook = LaterLooks.first(run).map(due -> Times.later(due, looksPostponed));
        commit(new Custody.Release(
                Stream.of(dueTimes(), Stream.ofNullable(parked).map(Parking::until), nextLook.stream())
                        .flatMap(times -> times)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                parked == null ? null : parked.heldBy()));
        return stored;
    }

    /** Ends the session's work. Camel swallows what goes wrong in a completion, so the session has to remember it. */
    public synchronized void fail(Throwable cause) {
        if (failure == null) {
            RuntimeException first =
                    cause instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(cause);
            failure = first;
            firstCommit.completeExceptionally(first);
        }
    }

    /** When the open cases fall due that have not done so yet. */
    private Stream<Instant> dueTimes() {
        return run.openCases().stream().filter(open -> !open.overdue()).map(Case::dueAt);
    }

    private void requireUnfailed() {
        RuntimeException failed = failure;
        if (failed != null) {
            throw failed;
        }
    }

    /**
     * What it has seen and the ledger may not have. That is never dropped, whoever has the run now. Its word to a child is an intent instead:
     * only the commit starts or cancels the child, so without that it is decided anew.
     */
    public synchronized List<Entry.Observation> uncommittedObservations() {
        return staged.stream()
                .filter(Entry.Observation.class::isInstance)
                .map(Entry.Observation.class::cast)
                .filter(seen -> !run.operation(seen.key()).isOfChild())
                .toList();
    }

    /** The run as of its first commit, or nothing if that collided. */
    public CompletableFuture<Optional<Run>> firstCommit() {
        return firstCommit;
    }

    /** Whether the ledger is known to have the run. */
    public synchronized boolean accepted() {
        return stored.next() > 0;
    }

    private void charge() {
        share.insist(
                Weights.partOf(run.id()),
                Weights.held(stored.weight() + stagedWeight, run.workflow(), share.memory())
                        + Weights.inTransit(stagedWeight));
    }

    private void commit(Custody custody) {
        var append = new Append(stored, List.copyOf(staged), run, custody, stagedWeight);
        try {
            if (!journal.append(append)) {
                firstCommit.complete(Optional.empty());
                throw new Overtaken();
            }
        } catch (RuntimeException e) {
            // At once, so that no sibling takes its own intent to be durable, or commits these entries after all.
            fail(e);
            throw e;
        }
        stored = append.committed();
        staged.clear();
        stagedWeight = 0;
        charge();
        firstCommit.complete(Optional.of(run));
        remarks.forEach(remark -> RunLog.remark(run, remark));
        remarks.clear();
    }
}
