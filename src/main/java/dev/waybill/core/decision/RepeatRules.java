package dev.waybill.core.decision;

import static dev.waybill.core.run.Attempt.last;

import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Operation;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.text.Durations;
import dev.waybill.support.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What stands in the way of sending an operation again. Each obstacle is worded for the case that it may open. */
record RepeatRules(Operation operation, DecisionContext context, Timing timing) {
    static final String OTHER_ACCOUNT = "its credentials, its Camel route or its broker have changed since it was sent";

    private static final String IRREVERSIBLE = "Waybill never repeats an irreversible write";

    /** Why a write that may have been applied cannot be sent again, unless it is proven absent. */
    Optional<String> unsafeToRepeat() {
        if (!operation.round().approved() || context.unapproved()) {
            return Optional.of("it is not sent without approval");
        }
        Outcome last = operation.latestCall().outcome();
        if (last == Outcome.REJECTED || (last == Outcome.DENIED && !mayRefresh())) {
            return Optional.of(
                    "a later attempt " + operation.latestCall().known().reason() + ", which says nothing about it");
        }
        if (operation.risk() == Risk.IRREVERSIBLE) {
            return Optional.of(IRREVERSIBLE);
        }
        if (neverRepeated().isPresent()) {
            return neverRepeated();
        }
        if (operation.risk() == Risk.HIGH_IMPACT && operation.action().lookup() == null) {
            return Optional.of("a high-impact write is not repeated without a lookup");
        }
        if (absorbed()) {
            return Optional.empty();
        }
        if (!operation.sentUnder(context.account())) {
            return Optional.of(OTHER_ACCOUNT);
        }
        return Optional.of(
                context.keyRetention() == null
                        ? "the destination would not absorb a repeat"
                        : "the destination would have forgotten its key");
    }

    /** Why not even proof of absence lets Waybill send it again. */
    Optional<String> neverRepeated() {
        if (operation.risk() == Risk.IRREVERSIBLE
                && operation.calls().stream().anyMatch(call -> call.outcome().mayHaveApplied())) {
            return Optional.of(IRREVERSIBLE);
        }
        boolean conflict = operation.calls().stream()
                .anyMatch(call ->
                        call.outcome() == Outcome.UNKNOWN && call.known().hasStatus(409));
        return conflict && context.keyRetention() == null
                ? Optional.of("a conflict is sent again only under a key")
                : Optional.empty();
    }

    /** Why the policy allows no further send. */
    Optional<String> spent() {
        long sends = operation.calls().stream()
                .filter(call -> call.outcome() != Outcome.THROTTLED && call.outcome() != Outcome.DENIED)
                .count();
        if (sends >= context.policy().attempts()) {
            return Optional.of(sends == 1 ? "its one attempt is spent" : "its " + sends + " attempts are spent");
        }
        return timing.nextSend().isAfter(timing.deadline())
                ? Optional.of("the next attempt would pass its deadline of "
                        + Durations.format(context.policy().deadline()))
                : Optional.empty();
    }

    /** A 401 gets one new token. */
    boolean mayRefresh() {
        List<Attempt> calls = operation.calls();
        return context.refreshable()
                && last(calls).known().hasStatus(401)
                && (calls.size() == 1 || !calls.get(calls.size() - 2).known().hasStatus(401));
    }

    /** Whether the destination would take the next send for the earlier ones, if any of those was applied. */
    boolean absorbed() {
        return operation.action().harmless() || (withinRetention() && operation.sentUnder(context.account()));
    }

    /** After a gap in the ledger, the key may have been used at any time since the last entry. */
    private boolean withinRetention() {
        Duration retention = context.keyRetention();
        Instant firstUse = operation.sends().stream().map(Attempt::at).reduce(timing.nextSend(), Times::earlier);
        Instant earliestUse = context.gap() == null
                ? firstUse
                : Times.earlier(firstUse, context.gap().lastEntry());
        return retention != null && !timing.nextSend().plus(context.timeout()).isAfter(earliestUse.plus(retention));
    }
}
