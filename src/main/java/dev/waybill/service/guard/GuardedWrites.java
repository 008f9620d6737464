package dev.waybill.service.guard;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.waybill.core.guard.EarlierWrite;
import dev.waybill.core.guard.Forwarding;
import dev.waybill.core.guard.GuardAnswer;
import dev.waybill.core.guard.GuardedWrite;
import dev.waybill.core.guard.WriteDigests;
import dev.waybill.core.request.Request;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.guard.Guard;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.guard.GuardIndex;
import dev.waybill.ledger.log.Detail;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.service.Failures;
import dev.waybill.service.Refusal;
import dev.waybill.service.metrics.Recorder;
import dev.waybill.service.runs.Intake;
import dev.waybill.service.runs.Receipt;
import dev.waybill.service.runs.RunWaiters;
import dev.waybill.service.runs.Submission;
import dev.waybill.support.text.Actors;
import dev.waybill.support.threads.Chores;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns a write into a run, unless it is a copy or a repeat of one. Copies that race meet at the ledger's constraints, and then decide again. */
@Component
public class GuardedWrites {
    /** Each try that fails means that another request has got on. */
    private static final int MAX_TRIES = 200;

    private static final Duration TIDYING = Duration.ofMinutes(1);

    /** A write that has been taken, and whose answer may be still to come. */
    public record Ticket(Guard guard, WriteReport.Kind kind, String run, CompletableFuture<Supplier<Receipt>> rest) {}

    private record Taken(WriteReport.Kind kind, Run run) {}

    private final Intake intake;
    private final RunWaiters waiters;
    private final Ledger ledger;
    private final DuplicateIndex duplicates;
    private final GuardIndex index;
    private final Recipes recipes;
    private final Recorder recorder;
    private final InstantSource clock;

    /** The end of the window of each write that this node has just answered. The ledger hears of it after the caller. */
    private final Cache<String, Instant> justAnswered =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(10)).build();

    GuardedWrites(
            Intake intake,
            RunWaiters waiters,
            Ledger ledger,
            DuplicateIndex duplicates,
            GuardIndex index,
            Recipes recipes,
            Recorder recorder,
            InstantSource clock,
            Chores chores) {
        this.intake = intake;
        this.waiters = waiters;
        this.ledger = ledger;
        this.duplicates = duplicates;
        this.index = index;
        this.recipes = recipes;
        this.recorder = recorder;
        this.clock = clock;
        chores.add("forgetting guarded writes", () -> index.forget(clock.instant()) ? Duration.ZERO : TIDYING);
    }

    /** Returns once the write's run is durable. */
    public Ticket submit(GuardCaller caller, Request request, Guard.Match match) {
        return ledger.encryption().steadily(() -> take(caller, request, match));
    }

    private Ticket take(GuardCaller caller, Request request, Guard.Match match) {
        Guard guard = caller.guard();
        var digests = new WriteDigests(
                ledger.identity(),
                Destination.nameOf(Actors.identityOf(caller.client().name()), guard.tenant()),
                guard.destination());
        GuardedWrite write = digests.of(request, match, caller.repeat(), caller.task());
        Digests keying = ledger.encryption().digests();
        String namedId = caller.key() == null ? null : namedId(digests, caller.key(), write, keying);
        String firstId =
                namedId != null ? namedId : digests.idAfter(match.workflow().name(), write, keying::stored);
        Taken taken = mayBeHeld(write) ? null : startUnlessKnown(firstId, caller, request, match, write);
        for (int tries = 0; taken == null; tries++) {
            if (tries == MAX_TRIES) {
                throw Failures.unavailable("too many equal writes are arriving at once");
            }
            taken = namedId == null ? null : byCallersKey(namedId, write);
            if (taken == null) {
                // Few keys have had a run, so the first try does not ask. Later ones ask before they search for
                // earlier writes, so that the search is sure to see the key's holder too.
                Optional<DuplicateIndex.Original> holder = tries == 0
                        ? Optional.empty()
                        : duplicates.byKey(match.workflow().name(), write.key(), write.essence());
                taken = earlier(write, guard);
                if (taken == null) {
                    taken = unsettledBeside(write, caller);
                }
                if (taken == null) {
                    holder.filter(DuplicateIndex.Original::holdsKey).ifPresent(old -> duplicates.freeKey(old.run()));
                    String id = namedId != null || holder.isEmpty()
                            ? firstId
                            : digests.idAfter(holder.get().run(), write, keying::stored);
                    taken = start(id, caller, request, match, write);
                } else if (taken.kind() == WriteReport.Kind.COPY
                        && namedId != null
                        && !duplicates.alias(namedId, taken.run().id(), write.essence())) {
                    taken = null;
                }
            }
        }
        return ticket(guard, taken);
    }

    /**
     * Reads the run if need be, so it takes a share of the memory.
     *
     * @param listening whether the caller is still there. Only then has anyone had the answer.
     */
    public WriteReport report(Ticket ticket, BooleanSupplier listening) {
        Run run = ticket.rest().join().get().run();
        if (run.ended() != null && ticket.kind().isTheRunsOwn() && listening.getAsBoolean()) {
            justAnswered
                    .asMap()
                    .putIfAbsent(
                            run.id(),
                            clock.instant().plus(ticket.guard().settings().window()));
        }
        return new WriteReport(ticket.kind(), run.id(), run.state(), GuardAnswer.of(run));
    }

    /** Once its report has left. If this is lost, an equal write gets the answer again, and is not sent. */
    public void reported(Ticket ticket) {
        Optional.ofNullable(justAnswered.getIfPresent(ticket.run()))
                .ifPresent(heldUntil -> index.answered(ticket.run(), heldUntil));
    }

    private Ticket ticket(Guard guard, Taken taken) {
        recorder.guarded(guard.name(), taken.kind().word());

        return new Ticket(
                guard,
                taken.kind(),
                taken.run().id(),
                waiters.await(
                        new Receipt(taken.run(), taken.kind() != WriteReport.Kind.WRITE),
                        taken.kind().isTheRunsOwn() ? guard.settings().patience() : Duration.ZERO));
    }

    /** A key that was used before the ledger was encrypted keeps the id that it had. */
    private String namedId(WriteDigests digests, String callersKey, GuardedWrite write, Digests keying) {
        if (keying.mixed()) {
            String former = digests.idOf(callersKey, write, keying::former);
            if (duplicates.byId(former, write.essence()).isPresent()) {
                return former;
            }
        }
        return digests.idOf(callersKey, write, keying::stored);
    }

    private @Nullable Taken byCallersKey(String id, GuardedWrite write) {
        DuplicateIndex.Original named = duplicates.byId(id, write.essence()).orElse(null);
        if (named != null && !named.sameInput()) {
            throw new Refusal(
                    Refusal.Kind.INVALID,
                    "this key was used for a write with other content, so this was not sent; new work needs a new key",
                    named.run());
        }
        return named == null ? null : new Taken(WriteReport.Kind.COPY, load(named.run()));
    }

    /** The earlier write that keeps this one from being sent, if there is one. */
    private @Nullable Taken earlier(GuardedWrite write, Guard guard) {
        for (Optional<GuardIndex.Row> row = index.like(write); row.isPresent(); row = index.like(write)) {
            Run run = load(row.get().run());
            Instant heldUntil =
                    row.get().heldUntil() != null ? row.get().heldUntil() : justAnswered.getIfPresent(run.id());
            boolean overwritten = row.get().overwrittenByItsClient()
                    || (heldUntil != null && row.get().overwritten());
            switch (new EarlierWrite(run, row.get().sameContent(), heldUntil, overwritten)
                    .relationOf(write, guard.settings().window(), clock.instant())) {
                case COPY -> {
                    return new Taken(WriteReport.Kind.COPY, run);
                }
                case REPEAT -> {
                    return new Taken(WriteReport.Kind.REPEAT, run);
                }
                case REWORDED -> {
                    return new Taken(WriteReport.Kind.REWORDED, run);
                }
                case NEW -> index.supersede(run.id(), clock.instant());
            }
        }
        return null;
    }

    /** The unlike write that keeps this one from being sent, if there is one. */
    private @Nullable Taken unsettledBeside(GuardedWrite write, GuardCaller caller) {
        if (!mayBeHeld(write) || !write.repeat().isEmpty()) {
            return null;
        }
        Duration patience = caller.guard().settings().patience();
        for (StoredRun open :
                ledger.loadAll(index.openBeside(write, caller.client().name()), Detail.SUMMARY)) {
            if (!write.task().isEmpty() && EarlierWrite.inDoubt(open.run(), patience, clock.instant())) {
                return new Taken(WriteReport.Kind.HELD, open.run());
            }
            if (write.overwrites() && EarlierWrite.mayLandLate(open.run(), patience, clock.instant())) {
                return new Taken(WriteReport.Kind.EARLY, open.run());
            }
        }
        return null;
    }

    private static boolean mayBeHeld(GuardedWrite write) {
        return !write.task().isEmpty() || write.overwrites();
    }

    /**
     * Most writes are new, and the commit refuses one that is like an earlier one, so it is tried without a look. That will not do for one
     * that unlike writes hold back too.
     */
    private @Nullable Taken startUnlessKnown(
            String id, GuardCaller caller, Request request, Guard.Match match, GuardedWrite write) {
        try {
            return start(id, caller, request, match, write);
        } catch (Refusal notForACopy) {
            return null;
        }
    }

    private @Nullable Taken start(
            String id, GuardCaller caller, Request request, Guard.Match match, GuardedWrite write) {
        var submission = new Submission(
                        match.workflow().name(),
                        id,
                        Forwarding.inputOf(request, match.parameters()),
                        caller.task(),
                        null,
                        null,
                        null)
                .inTrace(caller.traceparent());
        Optional<Run> started =
                intake.start(submission, caller.client(), caller.guard().tenant(), match.workflow(), write);
        if (started.isPresent() && match.step().recipe() == null) {
            recipes.noteWithout(caller.guard(), started.get());
        }
        return started.map(run -> new Taken(WriteReport.Kind.WRITE, run)).orElse(null);
    }

    private Run load(String id) {
        return ledger.load(id).orElseThrow().run();
    }
}
