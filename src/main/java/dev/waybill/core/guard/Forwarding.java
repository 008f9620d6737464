package dev.waybill.core.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Utf8;
import dev.waybill.core.request.Request;
import dev.waybill.definition.destination.AccountHeaders;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.expression.UrlTemplate;
import dev.waybill.definition.guard.GuardWorkflows;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Step;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A guarded run's input is its caller's request, and its one step sends that. */
public final class Forwarding {
    private Forwarding() {}

    /** Its content is there as JSON for people to read, and also as {@code text} if that would be spelt otherwise. */
    public static JsonNode inputOf(Request request, ObjectNode parameters) {
        Map<String, JsonNode> parts = request.parts();
        if (!(request instanceof Request.Http http)) {
            return Json.object().put("tool", ((Request.Mcp) request).tool()).set("body", parts.get("body"));
        }
        ObjectNode input = Json.object()
                .put("method", http.method().name())
                .put("path", http.path())
                .put("query", http.query());
        http.headers().forEach(input.putObject("headers")::put);
        if (http.opaque() != null) {
            byte[] bytes = requireNonNull(http.content());
            boolean readable = Utf8.isWellFormed(bytes);
            input.put(readable ? "text" : "base64", readable ? new String(bytes, UTF_8) : http.opaque());
        } else if (http.form() != null || http.body() != null) {
            String name = http.form() != null ? "form" : "body";
            String text = requireNonNullElse(http.form(), http.body());
            input.set(name, parts.get(name));
            if (!text.equals(spelling(input, name))) {
                input.put("text", text);
            }
        }
        return parameters.isEmpty() ? input : input.set("parameters", parameters);
    }

    /** What people need of a run's input to know what it is about. For a guarded one, that leaves out how it was carried. */
    public static JsonNode gistOf(String workflow, JsonNode input) {
        if (!workflow.startsWith(GuardWorkflows.PREFIX) || !(input instanceof ObjectNode request)) {
            return input;
        }
        ObjectNode gist = Json.object().setAll(request).remove(List.of("headers", "parameters"));
        if (gist.path("query").asString("").isEmpty()) {
            gist.remove("query");
        }
        return gist.has("body") || gist.has("form") ? gist.without("text") : gist;
    }

    public static Request requestIn(JsonNode input) {
        if (input.has("tool")) {
            return new Request.Mcp(input.path("tool").asString(), Json.write(input.path("body")));
        }
        var headers = new LinkedHashMap<String, String>();
        input.path("headers").forEachEntry((name, value) -> headers.put(name, value.asString()));
        String body = spelling(input, "body");
        String form = spelling(input, "form");
        String opaque = body == null && form == null && input.has("text")
                ? Base64.getEncoder()
                        .encodeToString(input.path("text").asString().getBytes(UTF_8))
                : input.path("base64").stringValue(null);
        return new Request.Http(
                Method.valueOf(input.path("method").asString()),
                input.path("path").asString(),
                input.path("query").asString(),
                headers,
                body,
                form,
                opaque,
                null);
    }

    /**
     * The guard's workflow as one run has it. Its step calls that run's own endpoint or tool, so the rules for keys and harmless repeats apply
     * as to any step. Its lookup and its undo act in the account, and at the API's version, that the caller's headers chose.
     */
    public static Workflow workflowOf(Workflow general, GuardedWrite write, JsonNode input) {
        Step step = general.steps().get(0);
        Call template = step.action().call();
        Call own = write.method() == null
                ? new Call.Mcp(template.target(), write.target(), null, template.mark())
                : new Call.Http(
                        template.target(),
                        write.method(),
                        UrlTemplate.fixed(write.target()),
                        null,
                        null,
                        null,
                        null,
                        template.mark());
        ObjectNode account = Json.object();
        input.path("headers").forEachEntry((name, value) -> {
            if (AccountHeaders.include(name) || name.endsWith("-version")) {
                account.set(name, value);
            }
        });
        UnaryOperator<Call> inAccount = call ->
                call instanceof Call.Http http && http.to().equals(own.target()) ? http.withHeaders(account) : call;
        Undo undo = step.undo() instanceof Undo.By by
                ? new Undo.By(by.action().calling(inAccount.apply(by.action().call()), inAccount))
                : step.undo();
        return general.withOnly(new Step(
                step.id(),
                step.action().calling(own, inAccount),
                undo,
                step.onRejected(),
                null,
                step.recipe(),
                List.of()));
    }

    private static @Nullable String spelling(JsonNode input, String name) {
        if (!input.has(name)) {
            return null;
        }
        return input.path("text")
                .stringValueOpt()
                .orElseGet(
                        () -> name.equals("form") ? UrlEncoding.query(input.get(name)) : Json.write(input.get(name)));
    }
}
