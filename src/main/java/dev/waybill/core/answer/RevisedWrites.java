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
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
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
        String has = textOf(sent);
        Optional<String> hadNobodyChangedIt = Freezing.unrevised(run, write).map(RevisedWrites::textOf);
        return lookup.mentions()
                .filter(RevisedWrites::picksTheWrite)
                .flatMap(mention -> scope.find(mention.variable()).stream().flatMap(mention.access()::in))
                .flatMap(RevisedWrites::scalarsOf)
                .map(value -> StringUtils.unwrap(Json.write(value), '"'))
                .filter(value -> !value.isEmpty())
                .anyMatch(value -> StringUtils.countMatches(has, value)
                        < hadNobodyChangedIt
                                .map(text -> StringUtils.countMatches(text, value))
                                .orElse(1));
    }

    private static boolean picksTheWrite(Mention mention) {
        return switch (mention.variable()) {
            case RESPONSE, REQUEST -> false;
            case OP -> mention.isOperationId();
            default -> true;
        };
    }

    private static Stream<JsonNode> scalarsOf(JsonNode value) {
        return value.isContainer()
                ? value.valueStream().flatMap(RevisedWrites::scalarsOf)
                : Stream.of(value).filter(scalar -> scalar.isString() || scalar.isNumber());
    }

    private static String textOf(Request request) {
        return Json.write(Requests.asVariable(request));
    }
}
