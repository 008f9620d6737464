package dev.waybill.core.decision;

import static dev.waybill.core.run.Attempt.last;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Finding;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Callback;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Waybill's promise, as a function. A write is repeated only when the destination absorbs the repeat, or when there is
 * evidence that the first one did not happen; everything else that cannot go on goes to a person.
 */
public final class Decision {
    /** A search may be cut short once, so a person is asked only when it has been so this often. */
    private static final int LOOKS_PAST_HOPE = 3;

    /** Each poll is kept, so after this many the wait grows with the time that the work has been pending. */
    private static final int POLLS_AT_FULL_PACE = 1000;

    private static final int SLOW_POLL_SHARE = 100;

    /** A Camel route may outlive its timeout. Its end wakes the run. */
    private static final Duration WHILE_OVERRUNNING = Duration.ofMinutes(1);

    public static final Duration FOR_EVER = Duration.ofDays(36_500);

    private final Operation operation;
    private final Action action;
    private final DecisionContext context;
    private final Instant now;
    private final Timing timing;
    private final RepeatRules repeats;
    private final Precautions precautions;

    private Decision(Operation operation, DecisionContext context, Instant now) {
        this.operation = operation;
        this.action = operation.action();
        this.context = context;
        this.now = now;
        this.timing = new Timing(operation, context, now);
        this.repeats = new RepeatRules(operation, context, timing);
        this.precautions = new Precautions(operation, context, timing, repeats, now);
    }

    public static Next next(Operation operation, DecisionContext context, Instant now) {
        return new Decision(operation, context, now).next();
    }

    /** What puts a write in doubt that the ledger may have forgotten, unless it has been doubted for that gap. */
    public static Optional<Entry> doubt(Operation operation, DecisionContext context, Instant now) {
        return new Decision(operation, context, now).precautions.catchUp().map(next -> ((Next.Doubt) next).entry());
    }

    /** For an operation that calls nothing: no policy, budget or deadline bears on it. */
    public static Next ofWait(Run run, Operation wait, Instant now) {
        if (wait.confirmed() || run.holdsBack(wait.key())) {
            return new Next.Done();
        }
        if (wait.knowledge() instanceof Knowledge.Failed failed) {
            return rejection(wait, failed.reason());
        }
        Instant end = requireNonNullElse(wait.frozen().notBefore(), now);
        if (((Call.Local) wait.action().call()).type() == Call.Local.Type.SIGNAL) {
            end = Signals.inTimeFor(run, wait).isPresent()
                    ? now
                    : requireNonNullElse(wait.frozen().notBefore(), now.plus(FOR_EVER));
        }
        return end.isAfter(now) ? new Next.WaitUntil(end) : new Next.TimeIsUp();
    }

    static Next.Reject rejection(Operation operation, String reason) {
        return new Next.Reject(operation.key().describe() + " was rejected: it " + reason);
    }

    private Next next() {
        Knowledge knowledge = operation.knowledge();
        if (operation.inFlight()) {
            Instant end = operation.latestCall().endedAt();
            return new Next.WaitUntil(end.isAfter(now) ? end : now.plus(WHILE_OVERRUNNING));
        }
        if (operation.contradiction() != null) {
            return Next.Ask.ofContradiction(operation);
        }
        if (knowledge instanceof Knowledge.Confirmed confirmed) {
            return confirmed.unvalidated() && !context.halted()
                    ? ask(
                            CaseKind.VALIDATION,
                            "is done, but its result does not pass "
                                    + requireNonNull(action.judgement().validate())
                                            .source())
                    : new Next.Done();
        }
        if (knowledge instanceof Knowledge.InDoubt doubt) {
            return doubt.site().equals(context.site()) ? precautions.catchUp().orElseGet(this::inDoubt) : moved();
        }
        if (knowledge instanceof Knowledge.Pending pending) {
            return pending.site().equals(context.site()) ? pending(pending) : moved();
        }
        if (!(knowledge instanceof Knowledge.Failed) && action.lookup() != null && awaitsRecheck()) {
            return recheck(new Next.LookUp());
        }
        if (context.halted()) {
            return new Next.Done();
        }
        return knowledge instanceof Knowledge.Failed failed ? reject(failed.reason()) : unapplied();
    }

    // Nothing stands: it was never sent, was turned away, or is proven absent.

    private Next unapplied() {
        if (!operation.round().approved()) {
            // The ledger may have forgotten the approval and the send alike, and a decline says that nothing stands.
            return precautions.catchUp().orElseGet(() -> ask(CaseKind.APPROVAL, "needs approval before it is sent"));
        }
        Answer last = operation.lastCall().map(Attempt::known).orElse(null);
        if (last != null && last.outcome() == Outcome.REJECTED) {
            return reject(last.reason());
        }
        if (last != null && last.outcome() == Outcome.DENIED && !repeats.mayRefresh()) {
            return ask(CaseKind.DENIED, "was denied: it " + last.reason());
        }
        if (last != null && operation.knowledge() instanceof Knowledge.Absent) {
            return repeats.neverRepeated()
                    .or(repeats::spent)
                    .or(() -> Optional.ofNullable(context.overBudget()))
                    .map(obstacle ->
                            ask(CaseKind.UNKNOWN_OUTCOME, last.reason() + " and is proven absent, but " + obstacle))
                    .orElseGet(this::send);
        }
        Optional<String> spent = repeats.spent();
        // Its time or its budget may have run out only since the ledger forgot a send, and a case of either kind says
        // that nothing stands.
        Optional<Next> doubt =
                spent.isPresent() || context.overBudget() != null ? precautions.catchUp() : Optional.empty();
        if (doubt.isPresent()) {
            return doubt.get();
        }
        if (spent.isPresent()) {
            CaseKind kind = operation.key().undoes() ? CaseKind.COMPENSATION_FAILED : CaseKind.EXHAUSTED;
            return ask(kind, (last == null ? "was never sent" : last.reason()) + ", and " + spent.get());
        }
        return context.overBudget() == null ? send() : ask(CaseKind.BUDGET, "is held back: " + context.overBudget());
    }

    private Next reject(String reason) {
        return refusal(operation, reason);
    }

    static Next refusal(Operation operation, String reason) {
        return operation.key().undoes()
                ? Next.Ask.about(operation, CaseKind.COMPENSATION_FAILED, "was rejected: it " + reason)
                : rejection(operation, reason);
    }

    // A write in doubt: look first, repeat only when that is safe, and otherwise ask.

    private Next inDoubt() {
        Lookup lookup = action.lookup();
        List<Attempt> looks = operation.looks();
        if (operation.round().recheckFrom() != null) {
            return recheck(new Next.LookUp());
        }
        Gap gap = context.gap();
        if (gap != null
                && gap.termEnd() != null
                && operation.suspects().stream().anyMatch(Attempt::lost)) {
            return giveUp("it may have had another operation id then, which no key or lookup can find");
        }
        Optional<Attempt> part = operation.partOfABatch();
        if (part.isPresent()) {
            return lookOn(
                    looks, "its lookup " + part.get().known().reason() + ", and a part of a batch is never sent again");
        }
        Optional<String> obstacle =
                repeats.unsafeToRepeat().or(repeats::spent).or(() -> Optional.ofNullable(context.overBudget()));
        if (lookup == null) {
            return obstacle.map(this::giveUp).orElseGet(this::send);
        }
        // Nearly every write that is in doubt only for a gap in the ledger is new, so a safe one is not looked up.
        if (obstacle.isEmpty() && operation.calls().isEmpty() && operation.risk() == Risk.WRITE && !context.halted()) {
            return send();
        }
        if (looks.isEmpty() || !(last(looks).known().finding() instanceof Finding.Nothing)) {
            return lookUpAt(
                    timing.nextLookup(looks),
                    looks.isEmpty()
                            ? "there is no time to look it up"
                            : "its lookup " + last(looks).known().reason());
        }
        if (!last(looks).foundNothing()) {
            return obstacle.isEmpty() && operation.risk() == Risk.WRITE
                    ? send()
                    : lookOn(looks, "its lookup " + last(looks).known().reason());
        }
        Duration settle = lookup.settle();
        // A halted run would rather prove the write absent than make it happen.
        if (obstacle.isEmpty() && !(context.halted() && settle != null)) {
            return send();
        }
        if (settle == null) {
            return lookOn(
                    looks,
                    "its lookup found nothing, which proves nothing without settle, and " + obstacle.orElseThrow());
        }
        Instant settled = Times.later(timing.lastEnd().plus(settle), last(looks).endedAt());
        return lookUpAt(Times.earlier(timing.nextLookup(looks), settled), "its deadline came before it had settled");
    }

    /** No look can prove it absent, but a search that lags may still show all of it. */
    private Next lookOn(List<Attempt> looks, String obstacle) {
        Duration settle = requireNonNull(action.lookup()).settle();
        boolean settled = !looks.isEmpty()
                && (settle == null
                        || !last(looks).at().isBefore(timing.lastEnd().plus(settle)));
        return settled
                        && looks.size()
                                >= (settle == null
                                        ? context.policy().attempts()
                                        : Math.min(context.policy().attempts(), LOOKS_PAST_HOPE))
                ? giveUp(obstacle)
                : lookUpAt(timing.nextLookup(looks), obstacle);
    }

    private Next lookUpAt(Instant time, String otherwise) {
        Instant due = Times.later(time, context.heldUntil());
        // A look that is overdue is still taken, once: after an outage it is what spares a person the case.
        boolean first =
                operation.looks().stream().noneMatch(look -> look.endedAt().isAfter(timing.deadline()));
        if (!due.isAfter(now)) {
            return first ? new Next.LookUp() : giveUp(otherwise);
        }
        return due.isAfter(timing.deadline()) ? giveUp(otherwise) : new Next.WaitUntil(due);
    }

    private Next giveUp(String obstacle) {
        // A node that has lost the run may still be making its call, and until that ends nobody can say what happened.
        if (timing.lastEnd().isAfter(now)) {
            return new Next.WaitUntil(timing.lastEnd());
        }
        Callback callback = action.callback();
        if (callback != null) {
            Instant limit = callback.within() == null
                    ? timing.deadline()
                    : timing.lastEnd().plus(callback.within());
            if (now.isBefore(limit)) {
                return new Next.WaitUntil(limit);
            }
        }
        return ask(CaseKind.UNKNOWN_OUTCOME, cause() + " and may have happened; it is not proven absent: " + obstacle);
    }

    // Accepted work: follow it, and never send it again.

    private Next pending(Knowledge.Pending pending) {
        String url = pending.work().pollUrl();
        Next look = url != null ? new Next.PollAt(url) : new Next.LookUp();
        if (operation.round().recheckFrom() != null) {
            return recheck(look);
        }
        Duration within = within();
        Instant limit = within == null ? timing.deadline() : pending.since().plus(within);
        List<Attempt> looks = operation.looks();
        boolean canLook = url != null || action.lookup() != null;
        if (canLook && (looks.isEmpty() || last(looks).at().isBefore(limit))) {
            Attempt previous = looks.isEmpty() ? operation.latestCall() : last(looks);
            Instant due = url == null
                    ? timing.nextLookup(looks)
                    : previous.endedAt().plus(requireNonNull(action.poll()).every());
            if (looks.size() >= POLLS_AT_FULL_PACE) {
                due = Times.later(
                        due,
                        previous.endedAt()
                                .plus(Duration.between(pending.since(), previous.endedAt())
                                        .dividedBy(SLOW_POLL_SHARE)));
            }
            due = within == null ? due : Times.earlier(due, limit);
            due = Times.later(Times.later(due, previous.known().retryAt()), context.heldUntil());
            if (!due.isAfter(limit)) {
                return due.isAfter(now) ? new Next.WaitUntil(due) : look;
            }
        }
        if (action.callback() != null && now.isBefore(limit)) {
            return new Next.WaitUntil(limit);
        }
        String obstacle = canLook || action.callback() != null
                ? "it was not settled in time"
                : action.poll() != null
                        ? "it gave no address on its own origin to poll"
                        : "it has no poll, callback or lookup to settle it";
        return ask(
                CaseKind.UNKNOWN_OUTCOME,
                "is pending at the destination: it "
                        + operation.latestCall().known().reason() + ", and " + obstacle);
    }

    private @Nullable Duration within() {
        Duration polled = action.poll() == null ? null : action.poll().within();
        Duration called = action.callback() == null ? null : action.callback().within();
        return polled == null || (called != null && called.compareTo(polled) > 0) ? called : polled;
    }

    /** A person asked for another look. If it had settled anything, the operation would not be here. */
    private Next recheck(Next look) {
        if (!awaitsRecheck()) {
            return ask(
                    CaseKind.UNKNOWN_OUTCOME,
                    "is still not settled, and not proven absent: another look "
                            + last(operation.attempts()).known().reason());
        }
        return context.heldUntil() == null ? look : new Next.WaitUntil(context.heldUntil());
    }

    private boolean awaitsRecheck() {
        Integer from = operation.round().recheckFrom();
        return from != null && operation.attempts().size() <= from;
    }

    private Next moved() {
        String change = action.call() instanceof Call.Jms
                ? "it was sent to another broker than the one that this node uses"
                : "the url of its destination, or of its lookup's, has changed since it was sent";
        return ask(CaseKind.UNKNOWN_OUTCOME, "may have happened, and is not proven absent: " + change);
    }

    private Next send() {
        Instant due = timing.nextSend();
        return precautions
                .catchUp()
                .or(() -> due.isAfter(now) ? Optional.of(new Next.WaitUntil(due)) : Optional.empty())
                .or(precautions::lookBeforeUndo)
                .or(precautions::lookLast)
                .orElseGet(Next.Send::new);
    }

    /** What put the write in doubt. */
    private String cause() {
        return operation.suspects().stream()
                .reduce((earlier, later) -> later)
                .orElseGet(operation::latestCall)
                .known()
                .reason();
    }

    private Next ask(CaseKind kind, String predicate) {
        return Next.Ask.about(operation, kind, predicate);
    }
}
