package dev.waybill.core.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.WireFormat;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.sql.SqlStatement;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.support.text.MediaType;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A request with all its expressions evaluated. Once it is frozen, every attempt sends these same bytes. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface Request {
    /** Where it goes, under the field that says so in a workflow file. */
    Map.Entry<String, String> line();

    /** Its data, under the fields of a workflow file: body, form, query or params. */
    Map<String, JsonNode> parts();

    /** The same with these of them replaced. */
    Request with(Map<String, JsonNode> parts, WireFormat wire) throws EvaluationException;

    /**
     * @param path percent-encoded, below the destination's url
     * @param query percent-encoded, or empty
     * @param body JSON text
     * @param form percent-encoded
     * @param opaque what a caller of the guard sent that is neither, in base64
     * @param typed what a workflow sends that is neither
     */
    @JsonTypeName("Http")
    record Http(
            Method method,
            String path,
            String query,
            Map<String, String> headers,
            @Nullable String body,
            @Nullable String form,
            @Nullable String opaque,
            @Nullable Content typed)
            implements Request {
        public Http(
                Method method,
                String path,
                String query,
                Map<String, String> headers,
                @Nullable String body,
                @Nullable String form) {
            this(method, path, query, headers, body, form, null, null);
        }

        public Http withQuery(String other) {
            return new Http(method, path, other, headers, body, form, opaque, typed);
        }

        /** @param value null to be without it */
        public Http withHeader(String name, @Nullable String value) {
            var all = new LinkedHashMap<>(headers);
            all.keySet().removeIf(name::equalsIgnoreCase);
            all.compute(name, (same, none) -> value);
            return new Http(method, path, query, all, body, form, opaque, typed);
        }

        /** Null if it has none. */
        public byte @Nullable [] content() {
            if (typed != null) {
                return typed.bytes();
            }
            String text = form != null ? form : body;
            return text != null
                    ? text.getBytes(UTF_8)
                    : opaque == null ? null : Base64.getDecoder().decode(opaque);
        }

        @Override
        public Map.Entry<String, String> line() {
            return Map.entry("method", method.name());
        }

        @Override
        public Map<String, JsonNode> parts() {
            var parts = new LinkedHashMap<String, JsonNode>(Map.of("query", UrlEncoding.decode(query)));
            if (opaque != null) {
                parts.put("body", Json.string(new String(requireNonNull(content()), UTF_8)));
            }
            if (typed != null) {
                parts.put("body", typed.value());
            }
            parts.putAll(
                    form == null
                            ? bodyPart(body)
                            : Map.of("form", UrlEncoding.decode(form, HttpBodies.charsetOf(this))));
            return parts;
        }

        @Override
        public Request with(Map<String, JsonNode> parts, WireFormat wire) throws EvaluationException {
            JsonNode newQuery = parts.get("query");
            JsonNode newForm = parts.get("form");
            JsonNode newBody = parts.get("body");
            Http request = newQuery == null
                    ? this
                    : withQuery(UrlEncoding.revised(query, UTF_8, newQuery, UrlEncoding::query));
            if (newForm != null) {
                String fields = UrlEncoding.revised(
                        requireNonNullElse(form, ""), HttpBodies.charsetOf(this), newForm, wire::form);
                var withForm = new Http(method, path, request.query, headers, null, fields);
                return typed == null
                        ? HttpBodies.inCharset(withForm, null)
                        : withForm.withHeader(MediaType.HEADER, MediaType.FORM);
            }
            if (newBody == null) {
                return request;
            }
            // A caller of the guard may send JSON under any type.
            return HttpBodies.inCharset(
                    body != null && newBody.isContainer()
                            ? new Http(method, path, request.query, headers, Json.write(newBody), null)
                            : HttpBodies.put(request, newBody, wire),
                    null);
        }
    }

    @JsonTypeName("Sql")
    record Sql(SqlStatement statement, JsonNode params) implements Request {
        @Override
        public Map.Entry<String, String> line() {
            return Map.entry("sql", statement.source());
        }

        @Override
        public Map<String, JsonNode> parts() {
            return Map.of("params", params);
        }

        @Override
        public Request with(Map<String, JsonNode> parts, WireFormat wire) throws EvaluationException {
            return Requests.sql(statement, parts.getOrDefault("params", params));
        }
    }

    /** @param body JSON text */
    @JsonTypeName("Jms")
    record Jms(String queue, String body) implements Request {
        @Override
        public Map.Entry<String, String> line() {
            return Map.entry("jms", "queue:" + queue);
        }

        @Override
        public Map<String, JsonNode> parts() {
            return bodyPart(body);
        }

        @Override
        public Request with(Map<String, JsonNode> parts, WireFormat wire) {
            return parts.containsKey("body") ? new Jms(queue, Json.write(parts.get("body"))) : this;
        }
    }

    /** @param body JSON text */
    @JsonTypeName("Route")
    record Route(String endpoint, @Nullable String body) implements Request {
        @Override
        public Map.Entry<String, String> line() {
            return Map.entry("route", endpoint);
        }

        @Override
        public Map<String, JsonNode> parts() {
            return bodyPart(body);
        }

        @Override
        public Request with(Map<String, JsonNode> parts, WireFormat wire) {
            return parts.containsKey("body") ? new Route(endpoint, Json.write(parts.get("body"))) : this;
        }
    }

    /** @param body the tool's arguments, as JSON text */
    @JsonTypeName("Mcp")
    record Mcp(String tool, String body) implements Request {
        @Override
        public Map.Entry<String, String> line() {
            return Map.entry("mcp", tool);
        }

        @Override
        public Map<String, JsonNode> parts() {
            return bodyPart(body);
        }

        @Override
        public Request with(Map<String, JsonNode> parts, WireFormat wire) throws EvaluationException {
            return parts.containsKey("body") ? Requests.mcp(tool, parts.get("body")) : this;
        }
    }

    /** @param message a valid {@link MailMessage} */
    @JsonTypeName("Mail")
    record Mail(JsonNode message) implements Request {
        static Mail of(JsonNode message) throws EvaluationException {
            MailMessage.of(message);
            return new Mail(message);
        }

        @Override
        public Map.Entry<String, String> line() {
            return Map.entry("mail", "message");
        }

        @Override
        public Map<String, JsonNode> parts() {
            return Map.of("body", message);
        }

        @Override
        public Request with(Map<String, JsonNode> parts, WireFormat wire) throws EvaluationException {
            return of(parts.getOrDefault("body", message));
        }
    }

    /** @param input null if it cancels the child */
    @JsonTypeName("ChildRun")
    record ChildRun(String workflow, @Nullable JsonNode input) implements Request {
        @Override
        public Map.Entry<String, String> line() {
            return Map.entry("workflow", workflow);
        }

        @Override
        public Map<String, JsonNode> parts() {
            return input == null ? Map.of() : Map.of("body", input);
        }

        @Override
        public Request with(Map<String, JsonNode> parts, WireFormat wire) {
            return new ChildRun(workflow, parts.getOrDefault("body", input));
        }
    }

    private static Map<String, JsonNode> bodyPart(@Nullable String json) {
        return json == null ? Map.of() : Map.of("body", Json.MAPPER.readTree(Json.withoutMark(json)));
    }
}
