package dev.waybill.connector.mcp;

import dev.waybill.core.answer.CallResult;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.workflow.Call;
import dev.waybill.support.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Restates a server's reply as a response that outcome rules can judge. Its bytes are the reply's {@code result} or {@code error}. */
final class Replies {
    static final int NO_SUCH_METHOD = -32601;

    /** An unknown tool, invalid arguments, and what the current revision refuses before it calls a tool. */
    private static final Set<Integer> REFUSALS = Set.of(NO_SUCH_METHOD, -32602, -32020, -32021, -32022);

    /** The official SDK for TypeScript gives the code of invalid arguments also for the invalid result of a tool that has run. */
    private static final Pattern ABOUT_THE_RESULT = Pattern.compile(
            "(?i)invalid (tools/call|task creation) result|structured content|output (schema|validation)");

    private static final int REFUSED = 400;

    static CallResult of(CallResult exchanged) {
        if (!(exchanged instanceof CallResult.Response response)) {
            return exchanged;
        }
        JsonNode error = response.body().path("error");
        JsonNode result = response.body().path("result");
        boolean hasRun =
                ABOUT_THE_RESULT.matcher(error.path("message").stringValue("")).find();
        if (!hasRun
                && error.path("code").isInt()
                && REFUSALS.contains(error.path("code").intValue())) {
            return restated(REFUSED, response, error, "error");
        }
        if (!hasRun && !response.successful()) {
            return response;
        }
        if (error.isObject()) {
            return new CallResult.Fault(
                    Outcome.UNKNOWN,
                    "answered with the JSON-RPC error " + error.path("code").asInt(0),
                    response.status(),
                    Json.write(error));
        }
        if (!result.isObject()) {
            return new CallResult.Fault(
                    Outcome.UNKNOWN,
                    "answered " + response.status() + ", but not with a JSON-RPC reply",
                    response.status(),
                    response.text());
        }
        if (!result.path("resultType").asString("complete").equals("complete")) {
            return new CallResult.Fault(
                    Outcome.UNKNOWN,
                    "asked for more input, which Waybill cannot give",
                    response.status(),
                    Json.write(result));
        }
        return restated(
                result.path("isError").asBoolean(false) ? Call.Mcp.TOOLS_ERROR : 200,
                response,
                contentOf(result),
                "result");
    }

    /** Its structured content; else its text, parsed if that is JSON; else its items. */
    private static JsonNode contentOf(JsonNode result) {
        if (result.hasNonNull("structuredContent")) {
            return result.get("structuredContent");
        }
        List<String> texts = result.path("content")
                .valueStream()
                .flatMap(item -> item.path("text").stringValueOpt().stream())
                .toList();
        if (texts.isEmpty()) {
            return result.path("content").isEmpty() ? Json.NULL : result.get("content");
        }
        String text = String.join("\n", texts);
        return Json.parse(text).orElseGet(() -> Json.string(text));
    }

    private static CallResult restated(int status, CallResult.Response response, JsonNode body, String part) {
        var headers = new HashMap<>(response.headers());
        headers.remove(McpSession.SESSION);
        return new CallResult.Response(status, headers, body, Json.asText(body), false, null)
                .from(Json.MAPPER.writeValueAsBytes(
                        Json.object().set(part, response.body().get(part))));
    }
}
