package dev.waybill.core.answer;

import dev.waybill.core.request.Freezing;
import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.definition.expression.Mention;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.support.json.Json;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A lookup is built from the run, and a request that a person has changed no longer is. */
final class RevisedWrites {
    private RevisedWrites() {}

    /** Whether a person has changed, or taken out of the write's request, a value that its lookup searches by. */
    static boolean escapesItsLookup(Run run, Operation write, Lookup lookup, Scope scope) {
        Request sent = write.frozen().request();
        if (write.frozen().revision() == 0 || sent == null) {
            return false;
        }
        JsonNode has = Requests.asVariable(sent);
        Optional<JsonNode> hadNobodyChangedIt = Freezing.unrevised(run, write).map(Requests::asVariable);
        return lookup.mentions()
                .filter(RevisedWrites::picksTheWrite)
                .flatMap(mention -> scope.find(mention.variable()).stream().flatMap(mention.access()::in))
                .flatMap(RevisedWrites::scalarsOf)
                .filter(value -> !value.isEmpty())
                .map(value -> new Sought(value, value.equals(write.id().toString())))
                .anyMatch(sought -> hadNobodyChangedIt
                        .map(had -> !sought.staysWhereItWas(had, has))
                        .orElseGet(() -> !sought.isAmongTheFieldsOf(has)));
    }

    /** @param unmistakable whether it still picks the write when the text around it has changed */
    private record Sought(String value, boolean unmistakable) {
        boolean staysWhereItWas(JsonNode had, JsonNode has) {
            if (had.isObject()) {
                return had.propertyStream()
                        .allMatch(field -> staysWhereItWas(field.getValue(), has.path(field.getKey())));
            }
            if (had.isArray()) {
                return IntStream.range(0, had.size()).allMatch(i -> staysWhereItWas(had.get(i), has.path(i)));
            }
            return scalarsOf(had)
                    .filter(text -> text.contains(value))
                    .allMatch(text -> has.isValueNode() && takesThePlaceOf(text, Json.asText(has)));
        }

        /** Not its headers, where an operation's id stands as the key. */
        boolean isAmongTheFieldsOf(JsonNode request) {
            return Stream.of("body", "query", "params")
                    .map(request::path)
                    .flatMap(RevisedWrites::scalarsOf)
                    .anyMatch(text -> takesThePlaceOf(value, text));
        }

        private boolean takesThePlaceOf(String old, String text) {
            return unmistakable ? text.contains(value) : text.equals(old);
        }
    }

    private static boolean picksTheWrite(Mention mention) {
        return switch (mention.variable()) {
            case RESPONSE, REQUEST -> false;
            case OP -> mention.isOperationId();
            default -> true;
        };
    }

    private static Stream<String> scalarsOf(JsonNode value) {
        return value.isContainer()
                ? value.valueStream().flatMap(RevisedWrites::scalarsOf)
                : Stream.of(value)
                        .filter(scalar -> scalar.isString() || scalar.isNumber())
                        .map(Json::asText);
    }
}
