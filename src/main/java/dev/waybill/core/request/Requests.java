package dev.waybill.core.request;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Idempotency;
import dev.waybill.definition.destination.WireFormat;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.recipe.RecipeLimits;
import dev.waybill.definition.sql.SqlStatement;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds requests from their templates. Whatever an expression gives stays data. */
public final class Requests {
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\t\\x20-\\x7E\\xA0-\\xFF]*");

    private Requests() {}

    public static Request build(Call call, @Nullable Destination destination, Scope scope) throws EvaluationException {
        return marked(unmarked(call, destination, scope), call, destination, scope);
    }

    /** The request, with the fields of its recipe's {@code mark}. */
    public static Request marked(Request request, Call call, @Nullable Destination destination, Scope scope)
            throws EvaluationException {
        Value mark = call.mark();
        return mark == null
                ? request
                : withFields(
                        request,
                        mark.evaluate(scope.with(Variable.REQUEST, asVariable(request))),
                        destination,
                        "the recipe's mark");
    }

    /** As expressions see it. The fields of a form are its {@code body}. */
    public static JsonNode asVariable(Request request) {
        Map<String, JsonNode> parts = request.parts();
        ObjectNode variable = Json.object();
        variable.set("body", parts.getOrDefault("form", parts.getOrDefault("body", Json.object())));
        variable.set("query", parts.getOrDefault("query", Json.object()));
        Optional.ofNullable(parts.get("params")).ifPresent(params -> variable.set("params", params));
        ObjectNode headers = variable.putObject("headers");
        if (request instanceof Request.Http http) {
            http.headers().forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
            variable.put("method", http.method().name()).put("path", UrlEncoding.unescape(http.path()));
        } else if (request instanceof Request.Mcp mcp) {
            variable.put("path", mcp.tool());
        }
        return variable;
    }

    static Request mcp(String tool, JsonNode arguments) throws EvaluationException {
        if (!arguments.isObject()) {
            throw new EvaluationException("the arguments of a tool must be an object");
        }
        return new Request.Mcp(tool, Json.write(arguments));
    }

    private static Request unmarked(Call call, @Nullable Destination destination, Scope scope)
            throws EvaluationException {
        if (call instanceof Call.Mcp mcp) {
            return mcp(
                    mcp.tool(),
                    mcp.body() == null ? Json.object() : mcp.body().find(scope).orElseGet(Json::object));
        }
        if (call instanceof Call.Http http) {
            return http(http, destination, scope);
        }
        if (call instanceof Call.Sql sql) {
            // A parameter cannot be left out, so an absent optional is NULL.
            ObjectNode params = Json.object();
            if (sql.params() != null) {
                sql.params().outline().propertyNames().forEach(params::putNull);
            }
            return sql(sql.statement(), Json.merged(params, object(sql.params(), scope)));
        }
        if (call instanceof Call.ChildRun child) {
            return new Request.ChildRun(
                    child.workflow(),
                    child.input() == null ? null : child.input().evaluate(scope).deepCopy());
        }
        if (call instanceof Call.Mail mail) {
            return Request.Mail.of(mail.message().evaluate(scope));
        }
        if (call instanceof Call.Jms jms) {
            return new Request.Jms(jms.queue(), requireNonNullElse(json(jms.body(), scope), "{}"));
        }
        Call.Route route = (Call.Route) call;
        return new Request.Route(route.endpoint(), json(route.body(), scope));
    }

    /** The request, with the operation's id where the destination looks for a key. */
    public static Request withKey(Request request, Action action, @Nullable Destination destination, UUID id)
            throws EvaluationException {
        Optional<Idempotency.Place> place = action.keyPlaceAt(destination);
        if (place.isEmpty() || !(request instanceof Request.Http http)) {
            return request;
        }
        return place.get() instanceof Idempotency.Header header
                ? http.withHeader(header.name(), header.quoted() ? "\"" + id + "\"" : id.toString())
                : withFields(
                        http,
                        Json.object().put(((Idempotency.Field) place.get()).name(), id.toString()),
                        destination,
                        "the key in its field " + ((Idempotency.Field) place.get()).name());
    }

    /** The risk of an action that makes this very request. One that a recipe limits is a write, whatever its author calls it. */
    public static Risk riskOf(@Nullable Request request, Action action, @Nullable Destination destination) {
        Risk risk = request instanceof Request.Http http
                ? action.riskAt(destination, () -> bodyOf(http))
                : action.riskAt(destination);
        return !risk.writes() && limitsOn(request, destination).isPresent() ? Risk.WRITE : risk;
    }

    /** Those of the recipe for its endpoint or tool. */
    public static Optional<RecipeLimits.Match> limitsOn(@Nullable Request request, @Nullable Destination destination) {
        RecipeLimits limits = destination == null
                ? RecipeLimits.NONE
                : destination.admittance().limits();
        if (request instanceof Request.Http http) {
            return limits.match(http.method(), http.path());
        }
        return request instanceof Request.Mcp mcp ? limits.match(mcp.tool()) : Optional.empty();
    }

    private static JsonNode bodyOf(Request.Http http) {
        if (http.typed() != null) {
            return http.typed().value();
        }
        return http.body() != null
                ? Json.MAPPER.readTree(http.body())
                : UrlEncoding.decode(requireNonNullElse(http.form(), ""));
    }

    private static Request withFields(
            Request request, JsonNode fields, @Nullable Destination destination, String purpose)
            throws EvaluationException {
        if (request instanceof Request.Http http && http.form() != null) {
            return new Request.Http(
                    http.method(),
                    http.path(),
                    http.query(),
                    http.headers(),
                    null,
                    UrlEncoding.replacing(
                            http.form(), WireFormat.of(destination).form(fields)));
        }
        if (request instanceof Request.Http http && http.opaque() != null) {
            throw new EvaluationException("the body cannot carry " + purpose
                    + "; send a JSON object that has no name twice, or a URL-encoded form, and do not compress it");
        }
        JsonNode body = request.parts().getOrDefault("body", Json.object());
        if (!body.isObject()
                || (request instanceof Request.Http http
                        && http.typed() != null
                        && http.typed().boundary() == null)) {
            throw new EvaluationException("the body must be an object, to carry " + purpose);
        }
        return request.with(Map.of("body", Json.merged(body, fields)), WireFormat.of(destination));
    }

    public static Request sql(SqlStatement statement, JsonNode params) throws EvaluationException {
        for (String name : statement.names()) {
            if (!params.has(name)) {
                throw new EvaluationException("params has no value for :#" + name);
            }
        }
        return new Request.Sql(statement, params);
    }

    private static Request http(Call.Http call, @Nullable Destination destination, Scope scope)
            throws EvaluationException {
        String target = call.path().render(scope);
        int mark = target.indexOf('?');
        String inline = mark < 0 ? "" : target.substring(mark + 1);
        String declared = UrlEncoding.query(object(call.query(), scope));
        JsonNode form = call.form() == null ? null : call.form().find(scope).orElse(null);
        var request = new Request.Http(
                call.method(),
                mark < 0 ? target : target.substring(0, mark),
                inline.isEmpty() || declared.isEmpty() ? inline + declared : inline + "&" + declared,
                headers(object(call.headers(), scope)),
                null,
                form == null ? null : WireFormat.of(destination).form(object(form)));
        return HttpBodies.inCharset(
                call.body() == null ? request : HttpBodies.evaluate(request, call.body(), destination, scope),
                destination);
    }

    private static Map<String, String> headers(JsonNode values) throws EvaluationException {
        var headers = new LinkedHashMap<String, String>();
        for (Map.Entry<String, JsonNode> header : values.properties()) {
            if (header.getValue().isNull()) {
                continue;
            }
            String value = Json.asText(header.getValue());
            if (!HEADER_VALUE.matcher(value).matches()) {
                throw new EvaluationException("the header " + header.getKey()
                        + " holds a line break or another character that HTTP headers cannot carry");
            }
            headers.put(header.getKey(), value);
        }
        return headers;
    }

    private static JsonNode object(@Nullable Value value, Scope scope) throws EvaluationException {
        return value == null ? Json.object() : object(value.find(scope).orElseGet(Json::object));
    }

    private static JsonNode object(JsonNode evaluated) throws EvaluationException {
        if (!evaluated.isObject()) {
            throw new EvaluationException("query, headers, form and params must each be an object");
        }
        return evaluated;
    }

    private static @Nullable String json(@Nullable Value value, Scope scope) throws EvaluationException {
        return value == null ? null : value.find(scope).map(Json::write).orElse(null);
    }
}
