package dev.waybill.core.answer;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.request.Request;
import dev.waybill.core.request.Scopes;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Spend;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.JsonSize;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** A read that follows a list to its last page. Its result is all the items, or there is none. */
final class PagedRead implements Conversation {
    private static final int MAX_CHARACTERS = 8 << 20;
    private static final long MAX_WEIGHT = MAX_CHARACTERS + JsonSize.OF_ALL_TOKENS;

    private final Run run;
    private final Operation operation;
    private final Entry.Sent intent;
    private final @Nullable Destination destination;
    private final Paging paging;
    private final ArrayNode items = Json.array();
    private final Set<Answer.Mark> uncounted = EnumSet.noneOf(Answer.Mark.class);
    private Redactor secrets = Redactor.NONE;
    private Spend spent = Spend.NOTHING;
    private long characters;
    private long weight;

    PagedRead(Run run, Operation operation, Entry.Sent intent, @Nullable Destination destination) {
        this.run = run;
        this.operation = operation;
        this.intent = intent;
        this.destination = destination;
        this.paging = new Paging(
                requireNonNull(operation.action().pages()),
                null,
                destination,
                requireNonNull(operation.frozen().request()));
    }

    @Override
    public Request request() {
        return paging.request();
    }

    @Override
    public long weight() {
        return weight;
    }

    @Override
    public Optional<Entry.Observation> take(CallResult callResult, Instant now) {
        var judge = new Judge(run, operation, destination, now);
        if (!(callResult instanceof CallResult.Response response)) {
            Entry.Answered failed = judge.call(intent, callResult);
            return Optional.of(ended(failed.answer(), spent.plus(failed.spend()), now));
        }
        Scope seen = Scopes.of(run, operation).with(Variable.RESPONSE, response.json());
        var reading = new OutcomeReader(destination, now);
        secrets = secrets.and(response.secrets());
        spent = spent.plus(Spend.of(operation.action(), destination, seen));
        Answer answer = reading.judged(
                        response, seen, operation.action().judgement().outcomes(), Risk.READ)
                .answer();
        if (answer.outcome() == Outcome.CONFIRMED) {
            uncounted.addAll(Spend.unknownIn(operation.action(), destination, seen));
            try {
                if (goesOn(response, seen)) {
                    return Optional.empty();
                }
                answer = Evidence.shown(answer, new Evidence(operation, destination, seen).weigh(items));
            } catch (EvaluationException e) {
                answer = answer.as(Outcome.REJECTED, answer.reason() + ", but " + e.reason());
            }
        } else if (answer.outcome() == Outcome.ACCEPTED) {
            answer = answer.but("a page has to come at once");
        }
        return Optional.of(ended(
                reading.recorded(
                        answer, response.hiding(secrets), run.workflow().mask()),
                spent,
                now));
    }

    private boolean goesOn(CallResult.Response response, Scope seen) throws EvaluationException {
        JsonNode page = paging.items(seen);
        characters += Json.write(page).length();
        weight += JsonSize.held(page);
        if (characters > MAX_CHARACTERS || weight > MAX_WEIGHT) {
            throw new EvaluationException(
                    "its items are more than the limit of 8 MiB, or have more values than one answer may");
        }
        page.forEach(items::add);
        Paging.Sequel sequel = paging.turn(response, seen, OptionalInt.of(page.size()));
        if (sequel == Paging.Sequel.DEAD_END) {
            throw new EvaluationException(
                    "that is only part of a list, and there is no next page on its origin to follow");
        }
        return sequel == Paging.Sequel.NEXT_PAGE;
    }

    private Entry.Answered ended(Answer answer, Spend spend, Instant now) {
        Answer marked = answer;
        for (Answer.Mark mark : uncounted) {
            marked = marked.marked(mark);
        }
        return new Entry.Answered(now, operation.key(), intent.attempt(), marked, spend);
    }
}
