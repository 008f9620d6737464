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
    private static final Pattern BOUNDARY = Pattern.compile("(?i)^multipart/.*boundary=\"?([^\";]+)");

    public GuardedWrite of(Request request, Guard.Match match, @Nullable String repeat, @Nullable String task) {
        Request.Http http = request instanceof Request.Http sent ? sent : null;
        String target = http != null ? http.path() : ((Request.Mcp) request).tool();
        String place = http == null ? target : UrlEncoding.unescape(target).replaceFirst("/$", "");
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

    private static JsonNode headOf(Request.Http http) {
        ObjectNode head = Json.object().put("method", http.method().name()).set("query", fieldsOf(http.query()));
        http.headers().forEach((name, value) -> {
            if (ProxiedHeaders.tellsWritesApart(name)) {
                head.put("header " + name, value);
            }
        });
        return head;
    }

    private JsonNode contentOf(Request request) {
        if (request instanceof Request.Http http && http.opaque() != null) {
            return partsOf(http);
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
        return UrlEncoding.decode(encoded, ISO_8859_1);
    }

    /** A client draws a new boundary for each try. */
    private static JsonNode partsOf(Request.Http http) {
        Matcher boundary = BOUNDARY.matcher(http.headers().getOrDefault("content-type", ""));
        String bytes = new String(requireNonNull(http.content()), ISO_8859_1);
        Stream<String> parts = boundary.find()
                ? Stream.of(bytes.split(Pattern.quote("--" + boundary.group(1).strip()), -1))
                : Stream.of(bytes);
        return Json.string("bytes " + Ids.digest(parts.map(Ids::digest).sorted().collect(Collectors.joining())));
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
