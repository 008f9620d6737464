package dev.waybill.core.answer;

import dev.waybill.core.request.Freezing;
import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.support.json.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A lookup is built from the run, and a request that a person has changed no longer is. What a lookup derives from the run cannot be traced to
 * the request's fields, so only the operation's id is trusted to find such a write.
 */
final class RevisedWrites {
    private RevisedWrites() {}

    static boolean escapesItsLookup(Run run, Operation write, Lookup lookup, Scope scope) {
        Request sent = write.frozen().request();
        if (write.frozen().revision() == 0 || sent == null) {
            return false;
        }
        Request unrevised = Freezing.unrevised(run, write).orElse(null);
        if (unrevised == null) {
            return true;
        }
        String id = write.id().toString();
        Map<String, String> had = fieldsOf(unrevised);
        Map<String, String> has = fieldsOf(sent);
        // Only the request that is sent has the idempotency key.
        has.entrySet().removeIf(field -> field.getValue().equals(id) && !had.containsKey(field.getKey()));
        if (had.equals(has)) {
            return false;
        }
        if (!lookup.searchesOperationId()) {
            return true;
        }
        Set<String> sought = soughtBy(lookup, scope);
        return had.entrySet().stream().anyMatch(field -> {
            String old = field.getValue();
            String now = has.getOrDefault(field.getKey(), "");
            return old.contains(id) ? !now.contains(id) : !now.equals(old) && sought.contains(old);
        });
    }

    /** The values that it reads of the run, and those that it sends. */
    private static Set<String> soughtBy(Lookup lookup, Scope scope) {
        var sought = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        lookup.mentions()
                .filter(mention -> mention.variable() != Variable.RESPONSE && mention.variable() != Variable.REQUEST)
                .flatMap(mention -> scope.find(mention.variable()).stream().flatMap(mention.access()::in))
                .forEach(value -> walk("", value, (place, text) -> sought.add(text)));
        try {
            sought.addAll(fieldsOf(Requests.build(lookup.call(), null, scope)).values());
        } catch (EvaluationException unbuildable) {
            // Then it has not been sent either.
        }
        return sought;
    }

    /** Of the parts that a person can change, by their places. */
    private static Map<String, String> fieldsOf(Request request) {
        JsonNode parts = Requests.asVariable(request);
        var fields = new HashMap<String, String>();
        Stream.of("body", "query", "params").forEach(part -> walk(part, parts.path(part), fields::put));
        return fields;
    }

    private static void walk(String place, JsonNode value, BiConsumer<String, String> leaves) {
        if (value.isObject()) {
            value.forEachEntry((name, inner) -> walk(place + "/" + name, inner, leaves));
        } else if (value.isArray()) {
            IntStream.range(0, value.size()).forEach(i -> walk(place + "/" + i, value.get(i), leaves));
        } else if (!value.isMissingNode()) {
            leaves.accept(place, Json.asText(value));
        }
    }
}
