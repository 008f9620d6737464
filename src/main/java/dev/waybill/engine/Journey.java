package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.ledger.Append;
import dev.waybill.ledger.Custody;
import dev.waybill.ledger.Stored;
import dev.waybill.recovery.Case;
import dev.waybill.recovery.Course;
import dev.waybill.recovery.Entry;
import dev.waybill.recovery.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One pass of one run through its routes, on one thread. Entries are staged as they happen and committed only when
 * something depends on it, so that the outcome of one step shares its commit with the intent of the next.
 */
final class Journey {
    private static final String PROPERTY = "WaybillJourney";
    private static final Logger log = LoggerFactory.getLogger("dev.waybill.runs");

    /** Someone else has appended to the run, so what this journey decided no longer counts. */
    static final class Overtaken extends RuntimeException {
        private static final long serialVersionUID = 1;

        Overtaken() {
            super("the run has changed in the ledger", null, false, false);
        }
    }

    private final Journal journal;
    private final BooleanSupplier workerWanted;
    private final List<Entry> staged = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private final CompletableFuture<Optional<Run>> firstCommit = new CompletableFuture<>();
    private Stored stored;
    private Run run;
    private @Nullable Instant parkedUntil;
    private @Nullable String heldBy;
    private @Nullable RuntimeException failure;

    /** @param workerWanted whether other runs are waiting for this journey's worker */
    Journey(Journal journal, Stored stored, BooleanSupplier workerWanted) {
        this.journal = journal;
        this.stored = stored;
        this.run = stored.run();
        this.workerWanted = workerWanted;
    }

    static Journey of(Exchange exchange) {
        return (Journey) requireNonNull(exchange.getProperty(PROPERTY));
    }

    void board(Exchange exchange) {
        exchange.setProperty(PROPERTY, this);
    }

    /** The run with all that is staged. */
    Run run() {
        return run;
    }

    boolean workerWanted() {
        return workerWanted.getAsBoolean();
    }

    void record(Entry entry) {
        run = run.after(List.of(entry));
        staged.add(entry);
    }

    /** Logs the sentence once what it speaks of is committed. It must hold no payload. */
    void remark(String sentence) {
        remarks.add(sentence);
    }

    /** Makes what is staged durable. */
    void commit() {
        if (!staged.isEmpty()) {
            commit(new Custody.Unchanged());
        }
    }

    /** @param destination if it waits for room at one, whose gate may summon it sooner */
    void parkUntil(Instant time, @Nullable String destination) {
        parkedUntil = time;
        heldBy = destination;
    }

    /** Commits, and leaves the run to the ledger: ended, parked, or with a case, which wakes it when it falls due. */
    void release() {
        if (failure != null) {
            throw failure;
        }
        if (parkedUntil == null && !run.state().atRest() && !Course.awaitsItsTurn(run)) {
            throw new IllegalStateException("the routes left the run neither ended, parked nor with a case");
        }
        Stream<Instant> dueTimes =
                run.openCases().stream().filter(open -> !open.overdue()).map(Case::dueAt);
        commit(new Custody.Release(
                Stream.concat(dueTimes, Stream.ofNullable(parkedUntil))
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                heldBy));
    }

    /** Ends the journey's work. Camel swallows what goes wrong in a completion, so the journey has to remember it. */
    void fail(Throwable cause) {
        if (failure == null) {
            failure = cause instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(cause);
            firstCommit.completeExceptionally(failure);
        }
    }

    boolean failed() {
        return failure != null;
    }

    /** What it has seen and the ledger may not have. That is never dropped, whoever has the run now. */
    List<Entry.Observation> uncommittedObservations() {
        return staged.stream()
                .filter(Entry.Observation.class::isInstance)
                .map(Entry.Observation.class::cast)
                .toList();
    }

    /** The run as of its first commit, or nothing if that collided. */
    CompletableFuture<Optional<Run>> firstCommit() {
        return firstCommit;
    }

    /** Whether the ledger is known to have the run. */
    boolean accepted() {
        return stored.next() > 0;
    }

    private void commit(Custody custody) {
        if (!journal.append(new Append(stored, List.copyOf(staged), run, custody))) {
            firstCommit.complete(Optional.empty());
            throw new Overtaken();
        }
        stored = new Stored(run, stored.next() + 1, stored.node());
        staged.clear();
        firstCommit.complete(Optional.of(run));
        remarks.forEach(
                sentence -> log.info("run {} [{}]: {}", run.id(), run.accepted().correlationId(), sentence));
        remarks.clear();
    }
}
