package dev.waybill.core.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Idempotency;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.guard.Guard;
import dev.waybill.definition.recipe.AppliedRecipe;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.support.text.Ids;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tells which writes are equal.
 *
 * @param salt the ledger's, so that no masked value can be guessed from a run's key
 */
public record WriteDigests(UUID salt, String client, Destination destination) {
    /** SOAP 1.2 names its operation in the content's type. */
    private static final Pattern SOAP_ACTION = Pattern.compile("(?i);\\s*action=\"?([^\";]*)");

    public GuardedWrite of(Request request, Guard.Match match, @Nullable String repeat, @Nullable String task) {
        Request.Http http = request instanceof Request.Http sent ? sent : null;
        String target = http != null ? http.path() : ((Request.Mcp) request).tool();
        String place = http == null ? target : placeOf(target);
        String head = Json.canonical(Json.array().add(client).add(place).add(http == null ? Json.NULL : headOf(http)));
        String content = digest(head + Json.canonical(contentOf(request)));
        return new GuardedWrite(
                http == null ? null : http.method(),
                target,
                recipeKey(request, match)
                        .map(key -> digest(head + " key " + key))
                        .orElse(content),
                content,
                digest(place),
                repeat == null ? "" : digest(repeat),
                task == null ? "" : digest(client + " " + task));
    }

    /** The id of the run that a caller's own key names. */
    public String idOf(String callersKey, GuardedWrite write, UnaryOperator<String> keying) {
        return idOf("key " + client + " " + write.repeat() + " " + write.task() + " " + callersKey, keying);
    }

    /** The id of a write without such a key. It follows from the run that last had its own key, or else from its workflow. */
    public String idAfter(String predecessor, GuardedWrite write, UnaryOperator<String> keying) {
        return idOf("after " + predecessor + " " + write.key(), keying);
    }

    /** @param keying what an encrypted ledger makes of a digest */
    private String idOf(String lineage, UnaryOperator<String> keying) {
        return Destination.baseOf(destination.name()) + "-"
                + keying.apply(digest(lineage)).substring(0, 20);
    }

    /** The field of a body in which the destination takes a key, and so in which its SDKs put theirs. */
    public static Optional<String> keyField(Destination destination) {
        Idempotency promise = destination.idempotency();
        return promise != null && promise.place() instanceof Idempotency.Field field
                ? Optional.of(field.name())
                : Optional.empty();
    }

    /** An escaped slash is no slash, but any other character is the same in both spellings. */
    private static String placeOf(String path) {
        return Stream.of(path.split("/", 0))
                .map(segment -> UrlEncoding.escape(UrlEncoding.unescape(segment)))
                .collect(Collectors.joining("/"));
    }

    private static JsonNode headOf(Request.Http http) {
        ObjectNode head = Json.object().put("method", http.method().name()).set("query", fieldsOf(http.query()));
        http.headers().forEach((name, value) -> {
            if (ProxiedHeaders.tellsWritesApart(name)) {
                head.put("header " + name, value);
            }
        });
        Matcher action = SOAP_ACTION.matcher(http.headers().getOrDefault("content-type", ""));
        return action.find() ? head.put("action", action.group(1)) : head;
    }

    private JsonNode contentOf(Request request) {
        if (request instanceof Request.Http http && http.opaque() != null) {
            return Compression.isDeclaredIn(http.headers()) ? contentOf(CallersRequest.inflated(http)) : bytesOf(http);
        }
        JsonNode content = request instanceof Request.Http http && http.form() != null
                ? fieldsOf(http.form())
                : request.parts().getOrDefault("body", Json.NULL);
        if (content instanceof ObjectNode fields) {
            keyField(destination).ifPresent(fields::remove);
        }
        return content;
    }

    /** As bytes, since an older API may take another encoding than UTF-8. */
    private static JsonNode fieldsOf(String encoded) {
        ObjectNode fields = UrlEncoding.decode(encoded, ISO_8859_1);
        // In a list such as items[][name], only their order says which fields belong to one item.
        List<String> ofItems = Stream.of(encoded.split("&", -1))
                .map(pair -> URLDecoder.decode(pair.split("=", 2)[0], ISO_8859_1))
                .filter(name -> name.contains("[]["))
                .toList();
        return ofItems.isEmpty() ? fields : fields.put("the order of [][]", String.join("&", ofItems));
    }

    private static JsonNode bytesOf(Request.Http http) {
        String bytes = new String(requireNonNull(http.content()), ISO_8859_1);
        return Json.string("bytes "
                + Multipart.digestOf(http.headers().getOrDefault("content-type", ""), bytes)
                        .orElseGet(() -> Ids.digest(bytes)));
    }

    /** A key that cannot be evaluated stands for nothing. */
    private static Optional<String> recipeKey(Request request, Guard.Match match) {
        AppliedRecipe recipe = match.step().recipe();
        if (recipe == null || recipe.key() == null) {
            return Optional.empty();
        }
        try {
            JsonNode key = recipe.key()
                    .evaluate(Scope.EMPTY
                            .with(Variable.PATH, match.parameters())
                            .with(Variable.REQUEST, Requests.asVariable(request)));
            return key.isNull() || Json.asText(key).isBlank()
                    ? Optional.empty()
                    : Optional.of(key.isString() ? key.stringValue() : Json.canonical(key));
        } catch (EvaluationException missing) {
            return Optional.empty();
        }
    }

    private String digest(String text) {
        return Ids.digest(salt + destination.name() + " " + text).substring(0, 32);
    }
}
