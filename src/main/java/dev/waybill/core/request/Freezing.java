package dev.waybill.core.request;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.decision.DecisionContext;
import dev.waybill.core.decision.Signals;
import dev.waybill.core.guard.Forwarding;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.recipe.AppliedRecipe;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Each;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Step;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Durations;
import dev.waybill.support.text.Excerpts;
import dev.waybill.support.text.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Begins operations: evaluates {@code when}, builds the request, and fixes it together with its id. */
public final class Freezing {
    private static final int LONGEST_REASON = 500;

    private Freezing() {}

    /** The first entry of the operation at {@code key}: it is frozen or skipped. */
    public static Entry begin(Run run, OperationKey key, Map<String, Destination> destinations, Instant now) {
        return begin(run, key, destinations, now, false);
    }

    /** @param onlyReads whether its destination has said so of this call */
    public static Entry begin(
            Run run, OperationKey key, Map<String, Destination> destinations, Instant now, boolean onlyReads) {
        return freeze(key.undoes() ? run.asOf(key) : run, key, 0, destinations, now, onlyReads, false);
    }

    /**
     * The first entry of the operation that takes the place of {@code old} in an amended run.
     *
     * @param corrected whether the input has changed, rather than the workflow. Any approval is then asked for, whatever its condition.
     */
    public static Entry again(
            Run run, Operation old, Map<String, Destination> destinations, Instant now, boolean corrected) {
        boolean sameReadingTool = corrected
                && old.frozen().request() instanceof Request.Mcp
                && !old.risk().writes();
        return freeze(run, old.key(), old.frozen().revision() + 1, destinations, now, sameReadingTool, corrected);
    }

    private static Entry freeze(
            Run run,
            OperationKey key,
            int revision,
            Map<String, Destination> destinations,
            Instant now,
            boolean onlyReads,
            boolean asksAnyway) {
        Action action = key.actionIn(run.workflow());
        Destination common = action.call().destinationIn(destinations);
        Destination destination =
                common == null ? null : common.forTenant(run.accepted().tenant());
        UUID id = idOf(run, key, revision);
        Scope scope = Scopes.of(run, key, id, now);
        Request request = null;
        String flaw = null;
        Instant notBefore = key.undoes() ? stragglersEnd(run.operation(key.call())) : null;
        try {
            if ((action.when() != null && !Unredacted.evaluate(run, key, scope, action.when()::evaluate))
                    || (key.undoes() && run.operation(key.call()).isMarked(Answer.Mark.SHARED))) {
                return new Entry.Skipped(now, key);
            }
            if (common != null && destination == null) {
                flaw = "was not sent: " + common.refusalOf(run.accepted().tenant());
            } else if (action.call() instanceof Call.Local work) {
                JsonNode value = Unredacted.evaluate(run, key, scope, work.value()::evaluate);
                switch (work.type()) {
                    case WAIT -> notBefore = endOf(work.source(), value, now);
                    case SIGNAL -> notBefore = value.isNull() ? null : endOf("within", value, now);
                    case FAIL -> flaw = "failed: " + Excerpts.of(Json.asText(value), LONGEST_REASON);
                    case CHOICE, SET -> {
                        if (work.type() == Call.Local.Type.CHOICE && value.isNull()) {
                            return new Entry.Skipped(now, key);
                        }
                    }
                }
            } else {
                request = Requests.withKey(
                        Unredacted.evaluate(run, key, scope, given -> request(run, key, destination, given)),
                        action,
                        destination,
                        id);
                scope = Scopes.recipeAt(run, key) == null || key.undoes()
                        ? scope
                        : scope.with(Variable.REQUEST, Requests.asVariable(request));
            }
        } catch (EvaluationException e) {
            flaw = "could not be built: " + e.reason();
        }
        return new Entry.Frozen(
                now,
                key,
                id,
                revision,
                request,
                flaw,
                onlyReads && Requests.limitsOn(request, destination).isEmpty()
                        ? Risk.READ
                        : Requests.riskOf(request, action, destination),
                DecisionContext.keyRetentionOf(action, destination) != null,
                needsApproval(run, key, action, scope)
                        || (action.approval() != null
                                && !key.undoes()
                                && (asksAnyway || run.accepted().declined() != null)),
                notBefore);
    }

    /** Whether its author has left it to the destination to say that the call only reads. */
    public static boolean mayBeARead(Run run, OperationKey key) {
        return !key.undoes()
                && run.workflow().plan().stage(key.step()) instanceof Step step
                && step.action().risk() == null
                && step.action().lookup() == null
                && step.recipe() == null
                && !(step.undo() instanceof Undo.By);
    }

    /** The request that the workflow makes for the operation, whatever a person has made of that. Nothing if it cannot be built. */
    public static Optional<Request> unrevised(Run run, Operation operation) {
        try {
            return Optional.of(request(run, operation.key(), null, Scopes.of(run, operation)));
        } catch (EvaluationException unbuildable) {
            return Optional.empty();
        }
    }

    private static Request request(Run run, OperationKey key, @Nullable Destination destination, Scope scope)
            throws EvaluationException {
        Call call = key.actionIn(run.workflow()).call();
        AppliedRecipe recipe = Scopes.recipeAt(run, key);
        Scope checked =
                recipe == null ? scope : scope.with(Variable.PATH, recipe.path().evaluate(scope));
        return run.workflow().guarded() && !key.undoes()
                ? Requests.marked(Forwarding.requestIn(run.accepted().input()), call, destination, checked)
                : Requests.build(call, destination, checked);
    }

    /** The last entry of an operation that calls nothing, once its time has come. */
    public static Entry end(Run run, Operation operation, Instant now) {
        var work = (Call.Local) operation.action().call();
        OperationKey key = operation.key();
        try {
            return switch (work.type()) {
                case SIGNAL ->
                    Signals.inTimeFor(run, operation)
                            .<Entry>map(signal -> new Entry.Waited(now, key, signal.body(), null))
                            .orElse(new Entry.Lapsed(now, key));
                case SET ->
                    new Entry.Waited(
                            now,
                            key,
                            work.value().evaluate(Scopes.of(run, operation)).deepCopy(),
                            null);
                case CHOICE ->
                    new Entry.Waited(
                            now,
                            key,
                            null,
                            work.value().evaluate(Scopes.of(run, operation)).intValue());
                case WAIT, FAIL -> new Entry.Waited(now, key);
            };
        } catch (EvaluationException since) {
            // A person has corrected a result that it reads.
            return begin(run, key, Map.of(), now);
        }
    }

    /** The first entry of a stage with {@code each}, if it needs one: its list is fixed, or it is skipped or rejected whole. */
    public static List<Entry> list(Run run, OperationKey key, Instant now) {

        if (run.lists().containsKey(key.name())
                || run.find(key).isPresent()
                || run.skipped().contains(key)
                || run.holdsBack(key)) {
            return List.of();
        }
        return List.of(listAnew(run, key, now));
    }

    /** The same, whatever has become of the list before. */
    public static Entry listAnew(Run run, OperationKey key, Instant now) {
        Stage.Single step = run.workflow().plan().single(key.step());
        Scope scope = Scopes.at(run, key);
        Each each = requireNonNull(step.each());
        try {
            return each.when() == null || Unredacted.evaluate(run, key, scope, each.when()::evaluate)
                    ? new Entry.Listed(now, key.name(), itemsOf(each, scope))
                    : new Entry.Skipped(now, key);
        } catch (EvaluationException e) {
            String flaw = "could not be built: " + e.reason();
            return new Entry.Frozen(
                    now, key, idOf(run, key, 0), 0, null, flaw, step.action().riskAt(null), false, false, null);
        }
    }

    public static JsonNode itemsOf(Each each, Scope scope) throws EvaluationException {
        JsonNode items = each.items().evaluate(scope);
        if (!items.isArray()) {
            throw new EvaluationException("the value of each is not a list");
        }
        if (items.size() > Each.MAX_ITEMS) {
            throw new EvaluationException(String.format(
                    Locale.ROOT, "each has %,d items, and the limit is %,d", items.size(), Each.MAX_ITEMS));
        }
        return items.deepCopy();
    }

    private static Instant endOf(String source, JsonNode length, Instant now) throws EvaluationException {
        return Durations.end(Json.asText(length), now)
                .orElseThrow(
                        () -> new EvaluationException(
                                source
                                        + " is neither a duration, such as 2h, nor a time with its offset, such as 2030-01-31T09:00:00Z"));
    }

    public static UUID idOf(Run run, OperationKey key, int revision) {
        return Ids.derive(run.accepted().seed(), key + "#" + revision);
    }

    /** A condition that cannot be evaluated asks a person. */
    private static boolean needsApproval(Run run, OperationKey key, Action action, Scope scope) {
        try {
            return action.approval() != null && Unredacted.evaluate(run, key, scope, action.approval()::evaluate);
        } catch (EvaluationException unevaluable) {
            return true;
        }
    }

    /** An attempt that got no clear answer may still be on its way, and would redo the write after its undo. */
    public static @Nullable Instant stragglersEnd(Operation write) {
        Lookup lookup = write.action().lookup();
        Duration settle = lookup == null ? null : lookup.settle();
        return write.attempts().stream()
                .filter(attempt -> attempt.sends() && attempt.outcome() == Outcome.UNKNOWN)
                .map(call -> call.endedAt()
                        .plus(
                                settle != null
                                        ? settle
                                        : requireNonNull(call.sent()).timeout()))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}
