package dev.waybill.core.answer;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.guard.Verbatim;
import dev.waybill.core.request.Scopes;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Finding;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Spend;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.destination.OutcomeRules;
import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns what came back from a call or a poll, or in a webhook, into an outcome, and into evidence. */
public final class Judge {
    private final Operation operation;
    private final Action action;
    private final Scope scope;
    private final @Nullable Destination destination;
    private final OutcomeReader reading;
    private final List<String> mask;

    /** Whether the answer goes to a caller of the guard. */
    private final boolean forwarded;

    private final Instant now;

    /** @param destination the one that answered */
    public Judge(Run run, Operation operation, @Nullable Destination destination, Instant now) {
        this.operation = operation;
        this.action = operation.action();
        this.scope = Scopes.of(run, operation);
        this.destination = destination;
        this.reading = new OutcomeReader(destination, now);
        this.mask = run.workflow().mask();
        this.forwarded = run.workflow().guarded() && !operation.key().undoes();
        this.now = now;
    }

    /** The end of the attempt {@code sent}. */
    public Entry.Answered call(Entry.Sent sent, CallResult callResult) {
        if (!(callResult instanceof CallResult.Response response)) {
            CallResult.Fault fault = (CallResult.Fault) callResult;
            Answer answer = OutcomeReader.fault(fault);
            // Its author chose settle to follow a whole timeout, and Waybill's own slowness must not eat into that.
            Instant end = operation.risk().writes() ? now.plus(fault.cutShort()) : now;
            Spend spend =
                    Set.of(Outcome.TRANSIENT, Outcome.THROTTLED, Outcome.DENIED).contains(answer.outcome())
                            ? Spend.NOTHING
                            : sent.spend();
            return new Entry.Answered(end, operation.key(), sent.attempt(), answer, spend);
        }
        Scope seen = scope.with(Variable.RESPONSE, response.json());
        Answer answer = reading.recorded(call(sent, response, seen), response, mask);
        if (forwarded && (answer.outcome() == Outcome.CONFIRMED || answer.outcome() == Outcome.REJECTED)) {
            answer = answer.keeping(Verbatim.of(response));
        }
        if (answer.outcome() == Outcome.CONFIRMED) {
            answer = LastAnswer.keeping(answer, action, response);
            for (Answer.Mark mark : Spend.unknownIn(action, destination, seen)) {
                answer = answer.marked(mark);
            }
        }
        if (answer.outcome() == Outcome.UNKNOWN && neverSettles(seen)) {
            answer = answer.marked(Answer.Mark.NEVER_SETTLES);
        }
        return new Entry.Answered(now, operation.key(), sent.attempt(), answer, Spend.of(action, destination, seen));
    }

    public Entry.Looked poll(Instant began, CallResult callResult) {
        Answer answer = callResult instanceof CallResult.Response response
                ? reading.recorded(poll(response), response, mask)
                : OutcomeReader.fault((CallResult.Fault) callResult);
        return new Entry.Looked(now, operation.key(), operation.id(), Attempt.Kind.POLL, began, answer);
    }

    /** A webhook about the revision {@code about}. Its id is kept as the request id, by which a repeat is known. */
    public Entry.Looked event(UUID about, String id, String text) {
        JsonNode event = Json.parse(text).orElse(Json.NULL);
        var answer = new Answer(Outcome.CONFIRMED, "had an event", null, null, null, null, null);
        try {
            var evidence = new Evidence(operation, destination, scope.with(Variable.EVENT, event));
            answer = Evidence.shown(
                    answer,
                    evidence.weigh(
                            evidence.pick(requireNonNull(action.callback()).result(), event)));
        } catch (EvaluationException e) {
            answer = answer.but(e.reason());
        }
        return new Entry.Looked(
                now,
                operation.key(),
                about,
                Attempt.Kind.EVENT,
                now,
                answer.quoting(
                        OutcomeReader.excerpt(text),
                        id,
                        OutcomeReader.maskedBeyondExcerpt(mask, text, event, Map.of())));
    }

    private Answer call(Entry.Sent sent, CallResult.Response response, Scope seen) {
        OutcomeReader.Judged judged =
                reading.judged(response, seen, action.judgement().outcomes(), operation.risk());
        Answer answer = judged.answer();
        if (!judged.byRule() && deletedEarlier(sent, response)) {
            return answer.as(Outcome.CONFIRMED, answer.reason())
                    .showing(new Finding.Done(Json.NULL, null, false), answer.reason() + ", so it is gone");
        }
        if (!judged.byRule()
                && action.call() instanceof Call.Route
                && operation.risk().writes()
                && response.stated() == null
                && !response.successful()) {
            return answer.as(
                    Outcome.UNKNOWN, answer.reason() + " in the last call of its route, which may have done more");
        }
        if (!judged.byRule()
                && forwarded
                && action.call() instanceof Call.Mcp
                && response.status() == Call.Mcp.TOOLS_ERROR) {
            // The model reads the error and acts on it, as it would without the guard.
            return answer.as(Outcome.CONFIRMED, answer.reason())
                    .showing(
                            new Finding.Done(response.body(), null, false),
                            "answered with an error for its caller, and may have done a part of its work")
                    .marked(Answer.Mark.TOOLS_ERROR);
        }
        var evidence = new Evidence(operation, destination, seen);
        if (answer.outcome() == Outcome.ACCEPTED) {
            return answer.showing(evidence.accepted(response), answer.reason());
        }
        if (answer.outcome() != Outcome.CONFIRMED) {
            return answer;
        }
        try {
            Finding finding = evidence.weigh(evidence.pick(action.judgement().result(), response.body()));
            Optional<String> doubt =
                    finding instanceof Finding.Done && !judged.byRule() ? doubt(response) : Optional.empty();
            return doubt.map(answer::but)
                    .orElseGet(() -> Evidence.shown(
                            answer, finding instanceof Finding.Underway ? evidence.accepted(response) : finding));
        } catch (EvaluationException e) {
            return answer.but(e.reason());
        }
    }

    /** Why a 2xx that nobody has said how to judge does not confirm a write. */
    private Optional<String> doubt(CallResult.Response response) {
        return operation.risk().writes() && action.judgement().done() == null && response.stated() == null
                ? Signs.USUAL.doubtful().in(response)
                : Optional.empty();
    }

    private boolean neverSettles(Scope seen) {
        Condition rule = destination == null ? null : destination.conventions().neverSettles();
        return rule != null && rule.holds(seen);
    }

    /** The step's own rules are about its call, so only the destination's judge a poll. */
    private Answer poll(CallResult.Response response) {
        Scope seen = scope.with(Variable.RESPONSE, response.json());
        Answer answer =
                reading.judged(response, seen, OutcomeRules.NONE, Risk.READ).answer();
        if (!response.successful()
                || response.brokenJson()
                || (answer.outcome() != Outcome.CONFIRMED && answer.outcome() != Outcome.ACCEPTED)) {
            return answer;
        }
        try {
            var evidence = new Evidence(operation, destination, seen);
            Finding finding =
                    evidence.weigh(evidence.pick(requireNonNull(action.poll()).result(), response.body()));
            return Evidence.shown(
                    answer,
                    finding instanceof Finding.Failed failed
                            ? new Finding.Failed(failed.result(), operation.pollUrl())
                            : finding);
        } catch (EvaluationException e) {
            return answer.but(e.reason());
        }
    }

    /** A first 404 may be a wrong path. After a lost reply, in the same account, it is the earlier attempt's doing. */
    private boolean deletedEarlier(Entry.Sent sent, CallResult.Response response) {
        return (response.status() == 404 || response.status() == 410)
                && operation.knowledge() instanceof Knowledge.InDoubt
                && action.call() instanceof Call.Http http
                && http.method() == Method.DELETE
                && operation.sentUnder(sent.account());
    }
}
