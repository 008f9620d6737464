package dev.waybill.core.review;

import dev.waybill.core.mask.Mask;
import dev.waybill.core.report.RunLabels;
import dev.waybill.core.report.RunSubjects;
import dev.waybill.core.request.Freezing;
import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.core.request.Scopes;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.InputKey;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.WireFormat;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.schema.InputSchema;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The parts of a request that a person replaces, or else the run's input. They are data: nothing in them is evaluated. */
public record Revision(
        @Nullable JsonNode body,
        @Nullable JsonNode form,
        @Nullable JsonNode query,
        @Nullable JsonNode params,
        @Nullable JsonNode input) {
    public static final Revision NONE = new Revision(null, null, null, null, null);

    private static final int MOST_VIOLATIONS_TOLD = 10;

    /** All that follows from it for the operation {@code old}. */
    List<Entry> entries(Run run, Operation old, String by, Map<String, Destination> destinations, Instant now)
            throws EvaluationException {
        if (input == null) {
            if (!takesParts(run, old.key())) {
                throw new EvaluationException(
                        old.key().name() + " has no request of its own, and takes only a corrected \"input\"");
            }
            return List.of(of(run, old, destinations, now));
        }
        if (!parts().isEmpty()) {
            throw new EvaluationException(
                    "the request is built anew from a corrected \"input\", so give either that or its parts");
        }
        if (!takesInput(run, old.key())) {
            throw new EvaluationException("it takes no \"input\" for "
                    + (old.key().undoes()
                            ? "an undo, which sees the input that its write was made with"
                            : "a write that came through the guard")
                    + "; change the request");
        }
        JsonNode fitted = fitted(input, run.workflow());
        return Rebuild.of(run, new Entry.Corrected(now, old.key(), by, fitted, keyOf(fitted, run)), destinations);
    }

    public static boolean takesInput(Run run, OperationKey key) {
        return !key.undoes() && !run.workflow().guarded();
    }

    /** A wait has no request, and neither has a list that could not be built. What the guard took as mere bytes has no parts. */
    public static boolean takesParts(Run run, OperationKey key) {
        Operation operation = run.operation(key);
        return !operation.isLocal()
                && !key.isAListIn(run.workflow().plan())
                && !(operation.frozen().request() instanceof Request.Http http && http.opaque() != null);
    }

    /** By their names. */
    Map<String, JsonNode> given() {
        return input == null ? parts() : Map.of("input", input);
    }

    private static JsonNode fitted(JsonNode input, Workflow workflow) throws EvaluationException {
        if (!input.isObject()) {
            throw new EvaluationException("\"input\" must be an object: the run's whole input, as corrected");
        }
        InputSchema schema = workflow.input();
        List<String> violations = schema == null ? List.of() : schema.violations(input);
        if (!violations.isEmpty()) {
            throw new EvaluationException("the input does not fit " + workflow.name() + ": "
                    + Mask.of(workflow.mask(), input)
                            .sentence(violations.stream()
                                    .limit(MOST_VIOLATIONS_TOLD)
                                    .collect(Collectors.joining("; "))));
        }
        JsonNode fitted = schema == null ? input : schema.normalized(schema.withDefaults(input));
        Optional<String> flaw = RunLabels.flawIn(workflow, fitted).or(() -> RunSubjects.flawIn(workflow, fitted));
        if (flaw.isPresent()) {
            throw new EvaluationException(flaw.get());
        }
        return fitted;
    }

    private static @Nullable String keyOf(JsonNode input, Run run) throws EvaluationException {
        Workflow workflow = run.workflow();
        String key = workflow.key() == null ? null : InputKey.of(workflow.key(), input);
        if (key != null && !InputKey.usable(key)) {
            throw new EvaluationException("the input gives no usable key");
        }
        return key == null ? null : InputKey.within(run.accepted().tenant(), key);
    }

    /** The start of the new operation that takes the place of {@code old}. */
    public Entry.Frozen of(Run run, Operation old, Map<String, Destination> destinations, Instant now)
            throws EvaluationException {
        Entry.Frozen frozen = old.frozen();
        Action action = old.action();
        check(action.call());
        Destination destination = action.call().destinationIn(run.reaching(destinations));
        Request revised = frozen.request() != null
                ? frozen.request().with(parts(), WireFormat.of(destination))
                : Requests.build(action.call().with(literals()), destination, Scopes.of(run, old));
        // A new body has displaced its recipe's mark, and a key that travels in the body.
        if (frozen.request() != null && (body != null || form != null)) {
            revised = Requests.marked(revised, action.call(), destination, Scopes.of(run, old));
        }
        Request request = Requests.withKey(revised, action, destination, old.id());
        int revision = frozen.revision() + 1;
        UUID id = Freezing.idOf(run, old.key(), revision);
        // A UUID reads the same in JSON, a URL and a header, so one replacement reaches all of them.
        Request renewed =
                Json.MAPPER.readValue(Json.write(request).replace(old.id().toString(), id.toString()), Request.class);
        return new Entry.Frozen(
                now,
                old.key(),
                id,
                revision,
                renewed,
                null,
                // A new body can make a write of a read.
                frozen.risk().writes() ? frozen.risk() : Requests.riskOf(renewed, action, destination),
                frozen.keyed(),
                action.approval() != null,
                frozen.notBefore());
    }

    private void check(Call call) throws EvaluationException {
        List<String> revisable = call.revisable();
        if (!revisable.containsAll(parts().keySet())) {
            throw new EvaluationException("this request takes only a new "
                    + String.join(", ", revisable).replaceFirst(", (\\w+)$", " or $1"));
        }
        if (body != null && form != null) {
            throw new EvaluationException("a request has a body or a form, not both");
        }
        if (Stream.of(form, query, params).anyMatch(part -> part != null && !part.isObject())) {
            throw new EvaluationException("form, query and params must each be an object");
        }
    }

    private Map<String, JsonNode> parts() {
        var parts = new LinkedHashMap<String, JsonNode>();
        Optional.ofNullable(body).ifPresent(part -> parts.put("body", part));
        Optional.ofNullable(form).ifPresent(part -> parts.put("form", part));
        Optional.ofNullable(query).ifPresent(part -> parts.put("query", part));
        Optional.ofNullable(params).ifPresent(part -> parts.put("params", part));
        return parts;
    }

    /** For a request that could never be built: the person's parts stand in for the templates that failed. */
    private Map<String, Value> literals() {
        return parts().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, part -> Value.literal(part.getValue())));
    }
}
