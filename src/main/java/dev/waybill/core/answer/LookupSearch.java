package dev.waybill.core.answer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.decision.Absence;
import dev.waybill.core.decision.DecisionContext;
import dev.waybill.core.decision.Next;
import dev.waybill.core.request.Evaluation;
import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.core.request.Scopes;
import dev.waybill.core.request.Unredacted;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.destination.OutcomeRules;
import dev.waybill.definition.expression.Access;
import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One run of a lookup: gathers the matches of every page, and says what they show. */
public final class LookupSearch implements Conversation {
    private static final int MAX_CHARACTERS = 8 << 20;

    private final Run run;
    private final Operation operation;
    private final Lookup lookup;
    private final @Nullable Destination destination;
    private final Next.LookUp asked;
    private final DecisionContext context;
    private final Instant began;
    private final Scope scope;
    private final Evidence evidence;
    private final Paging paging;
    private final List<JsonNode> matches = new ArrayList<>();
    /** A list that grows while it is read shows some records twice. */
    private final Set<JsonNode> onEarlierPages = new HashSet<>();

    private Redactor secrets = Redactor.NONE;
    private long characters;
    private @Nullable String caveat;

    /**
     * @param destination the lookup's
     * @throws EvaluationException if its request cannot be built
     */
    public LookupSearch(
            Run run,
            Operation operation,
            Next.LookUp asked,
            DecisionContext context,
            @Nullable Destination destination,
            Instant began)
            throws EvaluationException {
        this.run = run;
        this.operation = operation;
        this.lookup = requireNonNull(operation.action().lookup());
        this.destination = destination;
        this.asked = asked;
        this.context = context;
        this.began = began;
        UUID id = asked.idIn(operation);
        this.scope = Scopes.of(run, operation.key(), id, operation.startedAt(id));
        this.evidence = new Evidence(operation, destination, scope);
        Request first = Unredacted.evaluate(
                operation.key().undoes() ? run.asOf(operation.key()) : run.asOf(id),
                operation.key(),
                scope,
                given -> Requests.build(lookup.call(), destination, given));
        this.paging = new Paging(lookup.pages(), lookup.partial(), destination, pastCaches(first));
    }

    @Override
    public Request request() {
        return paging.request();
    }

    @Override
    public Optional<Entry.Observation> take(CallResult callResult, Instant now) {
        if (!(callResult instanceof CallResult.Response response)) {
            return Optional.of(
                    asked.answered(operation, began, OutcomeReader.fault((CallResult.Fault) callResult), now));
        }
        secrets = secrets.and(response.secrets());
        var reading = new OutcomeReader(destination, now);
        Scope seen = scope.with(Variable.RESPONSE, response.json());
        OutcomeReader.Judged judged = reading.judged(response, seen, OutcomeRules.NONE, Risk.READ);
        Optional<Answer> answer;
        try {
            answer = page(judged, response, seen);
        } catch (EvaluationException e) {
            answer = Optional.of(judged.answer().but(e.reason()));
        }
        return answer.map(last -> asked.answered(
                operation,
                began,
                reading.recorded(last, response.hiding(secrets), run.workflow().mask()),
                now));
    }

    private Optional<Answer> page(OutcomeReader.Judged judged, CallResult.Response response, Scope seen)
            throws EvaluationException {
        Answer answer = judged.answer();
        if (answer.outcome() != Outcome.CONFIRMED) {
            // An answer that says "try again" or "who are you?" says nothing about absence, whatever its body holds.
            boolean mayMeanAbsent =
                    answer.outcome() == Outcome.REJECTED && !response.successful() && paging.pagesRead() == 0;
            return Optional.of(mayMeanAbsent && saysAbsent(seen) ? conclusion(answer) : answer);
        }
        gather(seen);
        if (!judged.byRule() && !saysAbsent(seen)) {
            Signs.USUAL.doubtful().in(response).ifPresent(this::doubt);
        }
        if (isFromBeforeTheWriteSettled(response)) {
            doubt("its answer came from a cache, and is older than the write");
        }
        Paging.Sequel sequel = paging.turn(response, seen, recordsIn(response));
        if (sequel == Paging.Sequel.NEXT_PAGE) {
            return Optional.empty();
        }
        if (sequel == Paging.Sequel.DEAD_END) {
            doubt("it saw only part of a list");
        }
        if (matches.isEmpty() && lookup.absent() != null && !saysAbsent(seen)) {
            return Optional.of(answer.as(Outcome.UNKNOWN, "found no match, but absent does not hold"));
        }
        return Optional.of(conclusion(answer));
    }

    private static Request pastCaches(Request request) {
        return request instanceof Request.Http http
                        && http.headers().keySet().stream().noneMatch("cache-control"::equalsIgnoreCase)
                ? http.withHeader("Cache-Control", "no-cache")
                : request;
    }

    /** Some caches do not heed a request to be passed, but say for how many seconds they have had their answer. */
    private boolean isFromBeforeTheWriteSettled(CallResult.Response response) {
        int age = NumberUtils.toInt(response.headers().get("age"));
        Duration settle = requireNonNullElse(lookup.settle(), Duration.ZERO);
        return age > 0
                && operation.sends().stream()
                        .anyMatch(call ->
                                began.minusSeconds(age).isBefore(call.endedAt().plus(settle)));
    }

    /** The length of the list that {@code matches} goes through. The answer may have longer ones beside it. */
    private OptionalInt recordsIn(CallResult.Response response) {
        JsonNode seen = response.json();
        return lookup.matches()
                .mentions()
                .filter(mention -> mention.variable() == Variable.RESPONSE
                        && !mention.access().path().contains(Access.Key.EVERY_ITEM))
                .flatMap(mention -> mention.access().in(seen))
                .filter(JsonNode::isArray)
                .mapToInt(JsonNode::size)
                .max();
    }

    private void gather(Scope seen) throws EvaluationException {
        JsonNode page = strictly(seen, lookup.matches()::evaluate);
        if (!page.isArray()) {
            throw new EvaluationException("matches is no list");
        }
        characters += Json.write(page).length();
        if (characters > MAX_CHARACTERS) {
            throw new EvaluationException("its matches are more than the limit of 8 MiB");
        }
        page.valueStream().filter(match -> !onEarlierPages.contains(match)).forEach(matches::add);
        page.valueStream().filter(match -> evidence.identity(match).isPresent()).forEach(onEarlierPages::add);
    }

    private boolean saysAbsent(Scope seen) {
        Condition absent = lookup.absent();
        try {
            return absent != null && strictly(seen, absent::evaluate);
        } catch (EvaluationException unevaluable) {
            return false;
        }
    }

    /** A number never equals text, so such a comparison may pass over the very record that is sought. What it finds still counts. */
    private <T> T strictly(Scope seen, Evaluation<T> evaluation) throws EvaluationException {
        try {
            return evaluation.in(seen.strict());
        } catch (EvaluationException e) {
            if (!e.mixedTypes()) {
                throw e;
            }
            doubt("Waybill " + e.reason());
            return evaluation.in(seen);
        }
    }

    private void doubt(String why) {
        caveat = caveat == null ? why : caveat;
    }

    private Answer conclusion(Answer last) throws EvaluationException {
        Answer answer = last.as(Outcome.CONFIRMED, last.reason());
        if (lookup.readsNothingOfTheRun()) {
            return Matches.nothing(answer, "it reads nothing of the run");
        }
        Absence.caveat(operation, context).ifPresent(this::doubt);
        if (asked.idIn(operation).equals(operation.id())
                && RevisedWrites.escapesItsLookup(run, operation, lookup, scope)) {
            doubt("a person has changed the request, and it may not be searching for that one");
        }
        var found = new Matches(matches, expected(), caveat, evidence, secrets);
        return asked.later() == null
                ? found.weigh(answer)
                : new DuplicateCheck(run, operation, asked.later(), context, began).of(found, answer);
    }

    private int expected() throws EvaluationException {
        if (lookup.expect() == null) {
            return 1;
        }
        JsonNode count = lookup.expect().evaluate(scope);
        if (!count.isNumber() || !count.canConvertToInt() || count.intValue() < 1) {
            throw new EvaluationException("expect is no whole number above zero");
        }
        return count.intValue();
    }
}
