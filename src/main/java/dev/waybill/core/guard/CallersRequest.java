package dev.waybill.core.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Utf8;
import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.Secret;
import dev.waybill.support.json.TypedJson;
import dev.waybill.support.json.UrlEncoding;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An HTTP request to the guard, as it came.
 *
 * @param headers by lower-case name
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record CallersRequest(Method method, RequestTarget target, Map<String, String> headers, byte[] content) {
    private static final Pattern OVERRIDE = Pattern.compile("x[-_](http[-_])?method([-_]override)?");
    private static final String FORM = "application/x-www-form-urlencoded";

    /**
     * The request that the destination gets, in which the caller's token is nowhere.
     *
     * @throws IllegalArgumentException with advice for the caller
     */
    public Request.Http toward(Destination destination, List<Secret> callersTokens) {
        List<String> tokens = callersTokens.stream().map(Secret::reveal).toList();
        Map<String, String> sent = ProxiedHeaders.sent(headers, destination);
        sent.values().removeIf(value -> tokens.stream().anyMatch(value::contains));
        String query = withoutToken(target.query(), tokens);
        Request.Http request = spelt(query, sent, fields -> withoutToken(fields, tokens));
        String form = request.form();
        if (Stream.of(
                        UrlEncoding.unescape(target.path() + query),
                        form != null
                                ? UrlEncoding.unescape(form)
                                : new String(Compression.undone(content, headers), ISO_8859_1))
                .anyMatch(part -> tokens.stream().anyMatch(part::contains))) {
            throw new IllegalArgumentException(
                    "the request holds your Waybill token, which must not reach the destination; send it only as Authorization");
        }
        if (headers.keySet().stream().anyMatch(OVERRIDE.asMatchPredicate())
                || UrlEncoding.decode(query + "&" + requireNonNullElse(form, ""))
                        .has("_method")) {
            throw new IllegalArgumentException(
                    "the request names another method than its own, which would get round the guard; use that method itself");
        }
        return request;
    }

    /** The same without its gzip. */
    public CallersRequest inflated() {
        if (!Compression.isDeclaredIn(headers)) {
            return this;
        }
        var plain = new HashMap<>(headers);
        plain.keySet().removeIf(ProxiedHeaders.OF_THE_BYTES::contains);
        return new CallersRequest(method, target, plain, Compression.undone(content, headers));
    }

    /** What a request in gzip says. */
    static Request.Http inflated(Request.Http sent) {
        CallersRequest plain = new CallersRequest(
                        sent.method(),
                        new RequestTarget(sent.path(), sent.query()),
                        sent.headers(),
                        requireNonNull(sent.content()))
                .inflated();
        return plain.spelt(sent.query(), plain.headers(), UnaryOperator.identity());
    }

    /** The key by which its caller knows it, wherever the destination's SDKs put that. */
    public Optional<String> key(Request.Http sent, Destination destination) {
        return Stream.of("idempotency-key", ProxiedHeaders.keyHeader(destination))
                .filter(Objects::nonNull)
                .map(headers::get)
                .filter(Objects::nonNull)
                .findFirst()
                .or(() -> WriteDigests.keyField(destination)
                        .flatMap(field -> Requests.asVariable(sent)
                                .path("body")
                                .path(field)
                                .stringValueOpt()))
                .map(key -> key.strip().replaceFirst("^\"(.*)\"$", "$1"))
                .filter(key -> !key.isEmpty());
    }

    /** Its content is JSON, a form, or else bytes. */
    private Request.Http spelt(String query, Map<String, String> sent, UnaryOperator<String> formSent) {
        String text = Utf8.isWellFormed(content) && !headers.containsKey("content-encoding")
                ? new String(content, UTF_8)
                : "";
        String body = isJson(text) ? text : null;
        String form = body == null && isForm(text) ? formSent.apply(text) : null;
        String opaque = body != null || form != null || content.length == 0
                ? null
                : Base64.getEncoder().encodeToString(content);
        return new Request.Http(method, target.path(), query, sent, body, form, opaque, null);
    }

    /** Whatever its type says, since APIs take it so from curl. What is ambiguous, such as a name given twice, stays bytes. */
    private static boolean isJson(String text) {
        try {
            return !text.isEmpty() && TypedJson.VALUE.read(text).isContainer();
        } catch (TypedJson.UnreadableException other) {
            return false;
        }
    }

    private boolean isForm(String text) {
        if ((text.isEmpty() && (content.length > 0 || method != Method.POST))
                || !headers.getOrDefault("content-type", "")
                        .toLowerCase(Locale.ROOT)
                        .startsWith(FORM)) {
            return false;
        }
        try {
            return UrlEncoding.decode(text).isObject();
        } catch (IllegalArgumentException broken) {
            return false;
        }
    }

    /** Some SDKs repeat their token as a field. */
    private static String withoutToken(String fields, List<String> tokens) {
        return UrlEncoding.without(fields, (name, value) -> tokens.contains(value));
    }
}
