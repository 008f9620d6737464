package dev.waybill.engine.routes;

import static java.util.Objects.requireNonNull;

import dev.waybill.connector.Delivery;
import dev.waybill.connector.limits.Limiter;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.answer.LastAnswer;
import dev.waybill.core.decision.Decision;
import dev.waybill.core.decision.DecisionContext;
import dev.waybill.core.decision.Fallbacks;
import dev.waybill.core.decision.LaterLooks;
import dev.waybill.core.decision.Next;
import dev.waybill.core.guardrail.Approvals;
import dev.waybill.core.guardrail.LimitCount;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Spend;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.workflow.Call;
import dev.waybill.engine.scheduler.Overruns;
import dev.waybill.engine.session.Remarks;
import dev.waybill.support.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * One attempt, from top to bottom: decide, take a permit, stage the intent, hand out the request, record the outcome, and give the
 * permit back. {@link JdbcIntentRepository} commits the intent in between, and the route makes the call.
 */
record Attempts(
        Supplier<Settings> settings,
        DecisionContexts contexts,
        Permits permits,
        Waits waits,
        RunTransitions transitions,
        Overruns overruns,
        CrashPoint.Observer crashPoints,
        InstantSource clock) {
    /** A decision that is older than this when its permit comes is made again. */
    private static final Duration FRESH = Duration.ofMillis(2);

    /** A look may be due past the deadline. If it finds no room then, this is how soon it is decided anew. */
    private static final Duration PAST_THE_DEADLINE = Duration.ofMinutes(1);

    /** A later look gives way to the runs that wait for its destination, until it is this late. */
    private static final Duration GIVING_WAY = Duration.ofMinutes(1);

    private static final Duration SHORTEST_POSTPONEMENT = Duration.ofSeconds(1);
    private static final Duration LONGEST_POSTPONEMENT = Duration.ofHours(1);

    /** Decides what the operation needs. Returns true if that is a call, which then has its permit and its staged intent. */
    boolean prepare(AttemptContext attempt) {
        Predicate<Call> onlyReads =
                call -> contexts.connectors().onlyReads(call, destinationsOf(attempt), attempt.session()::commit);
        if (!transitions.begin(attempt, onlyReads)) {
            return false;
        }
        Instant now = clock.instant();
        attempt.session().count(run -> LimitCount.dueOf(run, run.operation(attempt.key()), settings.get()), now);
        Call own = attempt.operation().action().call();
        Optional<Next.Ask> approval = Approvals.missing(
                attempt.run(),
                attempt.operation(),
                own.destinationIn(destinationsOf(attempt)),
                () -> onlyReads.test(own));
        Run basis = attempt.run();
        DecisionContext context = contextOf(basis, attempt.operation(), now);
        Next next = Decision.next(attempt.operation(), context, now);
        if (next instanceof Next.Doubt doubt) {
            attempt.session().record(doubt.entry());
            attempt.session()
                    .remark(
                            attempt.key(),
                            attempt.key().describe()
                                    + " may have been sent before the ledger went back in time, so it begins in doubt");
            context = contextOf(attempt.run(), attempt.operation(), now);
            next = Decision.next(attempt.operation(), context, now);
        } else if (approval.isPresent()) {
            attempt.decided(approval.get(), now);
            return false;
        }
        if (next.calls() && attempt.session().outgrown()) {
            next = Next.Ask.ofOutgrowing(attempt.key());
        }
        if (isExhausted(next)) {
            next = afterAStaleAnswer(attempt, context, now).orElse(next);
        }
        next = Fallbacks.insteadOf(next, attempt.run(), attempt.operation());
        attempt.decided(next.calls() && waits.mustRest(attempt.session(), now) ? new Next.WaitUntil(now) : next, now);
        if (!attempt.next().calls()) {
            return false;
        }

        // Back in the queue, a send would outlast the look that allows it, each time.
        boolean keepsItsPlace = next instanceof Next.Send && attempt.hasJustLooked();
        if (takePermit(attempt, context.timeout(), keepsItsPlace) instanceof Limiter.Admission.Held held) {
            holdBack(attempt, held, context, now);
            return false;
        }
        Instant admitted = clock.instant();
        boolean fresh = admitted.isBefore(now.plus(FRESH));
        return stageIntent(attempt, context, fresh ? now : admitted, fresh ? basis : null);
    }

    /** The same for one of the {@link LaterLooks}, which neither waits nor opens a case: it is put off if it has to be. */
    boolean prepareLaterLook(AttemptContext attempt) {
        Instant now = clock.instant();
        LaterLooks.Due due = LaterLooks.of(attempt.run(), attempt.operation())
                .filter(next -> !next.at().isAfter(now))
                .orElse(null);
        if (due == null || waits.draining() || attempt.session().failed()) {
            return false;
        }
        attempt.decided(
                new Next.LookUp(
                        new Next.Later(due.key(), due.id(), contexts.keyTaken(attempt.run(), attempt.operation()))),
                now);
        Duration late = Duration.between(due.at(), now);
        DecisionContext context = contextOf(attempt.run(), attempt.operation(), now);
        if (takePermit(attempt, context.timeout(), late.compareTo(GIVING_WAY) > 0)
                instanceof Limiter.Admission.Held held) {
            Instant asLongAgain = Times.later(
                    now.plus(SHORTEST_POSTPONEMENT), Times.earlier(now.plus(late), now.plus(LONGEST_POSTPONEMENT)));
            attempt.session().postponeLooks(Times.later(asLongAgain, held.until()));
            return false;
        }
        attempt.calling(new CallInFlight(clock.instant(), null, attempt.permit(), context));
        return true;
    }

    /** Puts the request in the body, unless it cannot be made. */
    void firstRequest(Exchange exchange) {
        AttemptContext attempt = AttemptContext.of(exchange);
        CallInFlight call = attempt.call();
        exchange.getMessage().setBody(null);
        try {
            attempt.converse(call.conversation(attempt));
        } catch (EvaluationException e) {
            CallResult.Fault fault = CallResult.Fault.neverLeft(e.reason());
            attempt.session()
                    .record(((Next.LookUp) attempt.next())
                            .answered(
                                    attempt.subject(),
                                    call.began(),
                                    Answer.of(fault.outcome(), fault.reason()),
                                    clock.instant()));
            return;
        }
        if (attempt.template().fits(call.destination())) {
            handOut(exchange, attempt, call.began());
        } else {
            giveUp(
                    attempt,
                    CallResult.Fault.neverLeft("the destination "
                            + attempt.template().destination().orElseThrow() + " is not configured for it"));
        }
    }

    /** Stages what came of the call. If a list has another page, the body is the request for that. */
    void recordOutcome(Exchange exchange) {
        AttemptContext attempt = AttemptContext.of(exchange);
        var delivery = (Delivery) requireNonNull(exchange.getMessage().getBody());
        exchange.getMessage().setBody(null);
        crashPoints.passing(CrashPoint.AFTER_CALL, attempt.run());
        if (delivery instanceof Delivery.StillRunning running) {
            Instant deadline = attempt.operation()
                    .round()
                    .since()
                    .plus(attempt.call().context().policy().deadline());
            overruns.follow(attempt.run(), requireNonNull(attempt.call().intent()), running, deadline);
            attempt.answered(Answer.of(Outcome.UNKNOWN, "is still running"));
            return;
        }
        CallResult result = attempt.session().overfull()
                ? CallResult.Fault.unknown(
                        "answered, but the branches of its run have answered with more than this node can hold of one run")
                : ((Delivery.Finished) delivery).result();
        Entry.Observation outcome =
                attempt.conversation().take(result, clock.instant()).orElse(null);
        if (outcome == null) {
            nextPage(exchange, attempt);
            return;
        }
        attempt.session().record(outcome);
        attempt.answered(outcome.answer());
        Remarks.onFinding(outcome).ifPresent(remark -> attempt.session().remark(outcome.key(), remark));
    }

    void end(AttemptContext attempt) {
        attempt.dropAnswers();
        attempt.returnPermit(permits);
    }

    private static boolean isExhausted(Next next) {
        return next instanceof Next.Ask ask && ask.kind() == CaseKind.EXHAUSTED;
    }

    /** What a read needs once an earlier answer has stood in for it, if one has. */
    private Optional<Next> afterAStaleAnswer(AttemptContext attempt, DecisionContext context, Instant now) {
        Operation read = attempt.operation();
        return LastAnswer.appliesTo(read)
                        && attempt.session()
                                .standIn(
                                        read, context, read.action().call().destinationIn(destinationsOf(attempt)), now)
                ? Optional.of(Decision.next(attempt.operation(), context, now))
                : Optional.empty();
    }

    private Limiter.Admission takePermit(AttemptContext attempt, Duration timeout, boolean first) {
        Destination destination = attempt.template().destinationIn(destinationsOf(attempt));
        Limiter.Admission admission = new Limiter.Admission.Admitted(Instant.EPOCH);
        if (destination != null) {
            if (destination.limits().rate() != null && !attempt.session().accepted()) {
                // Otherwise each copy of a request would use up a place in the rate limit before it is found out.
                attempt.session().commit();
            }
            admission = first
                    ? permits.enterFirst(attempt.run(), destination, timeout)
                    : permits.enter(attempt.run(), destination, timeout);
        }
        if (admission instanceof Limiter.Admission.Admitted) {
            attempt.tookPermit(destination);
            waits.expectCallUntil(clock.instant().plus(timeout));
        }
        return admission;
    }

    /** Queues the run for its destination, unless the wait is known to pass its deadline. */
    private void holdBack(AttemptContext attempt, Limiter.Admission.Held held, DecisionContext context, Instant now) {
        Next next = Decision.next(
                attempt.operation(), held.until() == null ? context : context.heldUntil(held.until()), now);
        Destination destination = attempt.template().destinationIn(destinationsOf(attempt));
        boolean breakerOpen =
                attempt.next() instanceof Next.Send && destination != null && permits.isBreakerOpen(destination);
        Optional<Next> answered =
                breakerOpen || isExhausted(next) ? afterAStaleAnswer(attempt, context, now) : Optional.empty();
        if (answered.isPresent()) {
            attempt.decided(answered.get(), now);
            return;
        }
        if (breakerOpen) {
            next = Fallbacks.atAnOpenBreaker(attempt.run(), attempt.operation()).orElse(next);
        }
        if (next instanceof Next.Ask || next instanceof Next.FallBack) {
            attempt.decided(Fallbacks.insteadOf(next, attempt.run(), attempt.operation()), now);
            return;
        }
        Instant deadline =
                attempt.operation().round().since().plus(context.policy().deadline());
        attempt.held(
                destination == null ? attempt.template().target() : destination.name(),
                deadline.isAfter(now) ? deadline.plusMillis(1) : now.plus(PAST_THE_DEADLINE));
    }

    /**
     * While the call waited for its permit, its key may have expired, or a sibling may have been rejected or spent the budget.
     *
     * @param basis the run as it was decided on; null if that was a while ago
     */
    @SuppressWarnings("ReferenceEquality") // each entry makes a new run
    private boolean stageIntent(AttemptContext attempt, DecisionContext context, Instant began, @Nullable Run basis) {
        Predicate<Run> stillHolds = run -> run == basis
                || Decision.next(attempt.operation(), contextOf(run, attempt.operation(), began), began)
                        .equals(attempt.next());
        Entry.Sent intent = attempt.next() instanceof Next.Send
                ? new Entry.Sent(
                        began,
                        attempt.key(),
                        ThreadLocalRandom.current().nextLong(),
                        context.timeout(),
                        context.site(),
                        context.account(),
                        Spend.priceOf(attempt.run(), attempt.operation()))
                : null;
        if (!(intent == null
                ? stillHolds.test(attempt.run())
                : attempt.session().record(run -> stillHolds.test(run) ? List.of(intent) : List.of()))) {
            attempt.decided(new Next.WaitUntil(began), began);
            return false;
        }
        boolean own = attempt.subject().key().equals(attempt.key());
        attempt.calling(new CallInFlight(
                began, intent, attempt.permit(), own ? context : contextOf(attempt.run(), attempt.subject(), began)));
        return true;
    }

    /** Each page takes a permit of its own. Being held back uses up no attempt. */
    private void nextPage(Exchange exchange, AttemptContext attempt) {
        attempt.session().share().insist(attempt, attempt.conversation().weight());
        attempt.room().close();
        attempt.answered(Answer.of(Outcome.CONFIRMED, "gave a page"));
        attempt.returnPermit(permits);
        if (waits.draining()
                || takePermit(attempt, attempt.call().timeout(attempt), true) instanceof Limiter.Admission.Held) {
            giveUp(attempt, new CallResult.Fault(Outcome.THROTTLED, "was held back before its last page", null, null));
        } else {
            handOut(exchange, attempt, clock.instant());
        }
    }

    private void handOut(Exchange exchange, AttemptContext attempt, Instant admitted) {
        Optional.ofNullable(attempt.call().destination()).ifPresent(permits::depart);
        exchange.getMessage()
                .setBody(attempt.call().outbound(attempt, attempt.conversation().request(), admitted));
    }

    /** For a request that is never made, and so tells its destination's limiter nothing. */
    private void giveUp(AttemptContext attempt, CallResult.Fault fault) {
        attempt.session()
                .record(attempt.conversation().take(fault, clock.instant()).orElseThrow());
    }

    private Map<String, Destination> destinationsOf(AttemptContext attempt) {
        return attempt.run().reaching(settings.get().destinations());
    }

    private DecisionContext contextOf(Run run, Operation operation, Instant now) {
        return contexts.of(run, operation, settings.get().destinations(), now);
    }
}
