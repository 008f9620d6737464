package dev.waybill.core.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.WireFormat;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Value;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.support.text.MediaType;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Encodes a body as its request's Content-Type says. */
public final class HttpBodies {
    /** A parser would turn a bare carriage return into a line feed. */
    private static final Escaper XML = Escapers.builder()
            .addEscape('&', "&amp;")
            .addEscape('<', "&lt;")
            .addEscape('>', "&gt;")
            .addEscape('"', "&quot;")
            .addEscape('\'', "&apos;")
            .addEscape('\r', "&#13;")
            .build();

    private static final Pattern BEYOND_ASCII = Pattern.compile("\\P{ASCII}");
    private static final Pattern BEYOND_ASCII_IN_A_FORM = Pattern.compile("(?:%[89A-F]\\p{XDigit})++");

    private HttpBodies() {}

    /** The Content-Type among a destination's fixed headers. */
    public static Optional<String> typeAt(@Nullable Destination destination) {
        return destination != null && destination.address() instanceof Address.Http http
                ? typeIn(http.headers()).map(type -> type.reveal())
                : Optional.empty();
    }

    static Request.Http evaluate(Request.Http request, Value body, @Nullable Destination destination, Scope scope)
            throws EvaluationException {
        // The destination's type is frozen with the body, since a reload may change it.
        Request.Http typed = typeAt(destination)
                .filter(type -> typeIn(request.headers()).isEmpty()
                        && MediaType.of(type).takesText())
                .map(type -> request.withHeader(MediaType.HEADER, type))
                .orElse(request);
        Optional<JsonNode> value = escapedFor(typed, body).find(scope);
        return value.isEmpty() ? request : put(typed, value.get(), WireFormat.of(destination));
    }

    /** The request with this body in place of any that it has. */
    static Request.Http put(Request.Http request, JsonNode body, WireFormat wire) throws EvaluationException {
        MediaType type = typeOf(request);
        if (!type.takesText()) {
            return with(request, Json.write(body), null, null);
        }
        // An author who names a boundary has laid the parts out too.
        if (type.name().equals(MediaType.MULTIPART)
                && (!type.hasBoundary()
                        || (request.typed() != null && request.typed().boundary() != null))) {
            Content parts = Content.multipart(body);
            return with(request, null, null, parts)
                    .withHeader(MediaType.HEADER, MediaType.MULTIPART + "; boundary=" + parts.boundary());
        }
        if (body.isString()) {
            return with(request, null, null, Content.text(body, type));
        }
        if (Content.isBinary(body)) {
            return with(request, null, null, Content.binary(body));
        }
        if (type.name().equals(MediaType.FORM) && body.isObject()) {
            return with(request, null, wire.form(body), null);
        }
        if (type.name().matches(".*/(x-)?(ndjson|jsonl)") && body.isArray()) {
            return put(
                    request,
                    Json.string(body.valueStream()
                            .map(line -> Json.write(line) + "\n")
                            .collect(joining())),
                    wire);
        }
        if (type.isXml()) {
            throw new EvaluationException("a body of XML must be text, or {base64: ...}");
        }
        return with(request, Json.write(body), null, null);
    }

    /** A form or JSON in the charset that its request or its destination declares. */
    static Request.Http inCharset(Request.Http request, @Nullable Destination destination) throws EvaluationException {
        String type = typeIn(request.headers()).or(() -> typeAt(destination)).orElse(null);
        Charset charset = MediaType.of(type).charset();
        if (type == null || charset == null || charset.equals(UTF_8)) {
            return request;
        }
        if (request.form() == null) {
            return request.body() == null ? request : with(request, asciiOf(request.body()), null, null);
        }
        var form = new StringBuilder();
        Matcher escapes = BEYOND_ASCII_IN_A_FORM.matcher(request.form());
        while (escapes.find()) {
            byte[] bytes = Content.encoded(UrlEncoding.unescape(escapes.group()), charset);
            escapes.appendReplacement(
                    form, HexFormat.of().withUpperCase().withPrefix("%").formatHex(bytes));
        }
        return with(request, null, escapes.appendTail(form).toString(), null).withHeader(MediaType.HEADER, type);
    }

    /** That in which a form's escapes are. */
    static Charset charsetOf(Request.Http request) {
        return requireNonNullElse(typeOf(request).charset(), UTF_8);
    }

    private static String asciiOf(String json) {
        return BEYOND_ASCII
                .matcher(json)
                .replaceAll(found ->
                        found.group().chars().mapToObj("\\\\u%04x"::formatted).collect(joining()));
    }

    private static Value escapedFor(Request.Http request, Value body) {
        MediaType type = typeOf(request);
        if (type.isXml()) {
            return body.escaping(XML::escape);
        }
        Charset charset = charsetOf(request);
        // What the charset cannot spell stays as it is, and is refused with the rest of the text.
        return type.name().equals(MediaType.FORM)
                ? body.escaping(
                        text -> charset.canEncode() && charset.newEncoder().canEncode(text)
                                ? UrlEncoding.escape(text, charset)
                                : text)
                : body;
    }

    private static Request.Http with(
            Request.Http request, @Nullable String json, @Nullable String form, @Nullable Content typed) {
        return new Request.Http(
                request.method(), request.path(), request.query(), request.headers(), json, form, null, typed);
    }

    private static MediaType typeOf(Request.Http request) {
        return MediaType.of(typeIn(request.headers()).orElse(null));
    }

    private static <T> Optional<T> typeIn(Map<String, T> headers) {
        return headers.entrySet().stream()
                .filter(header -> header.getKey().equalsIgnoreCase(MediaType.HEADER))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
