package dev.waybill.entry.guard;

import dev.waybill.core.guard.GuardAnswer;
import dev.waybill.core.run.RepeatMarker;
import dev.waybill.service.guard.WriteReport;
import dev.waybill.support.json.Json;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What a model reads of guarded tools and their results. Each method gives a reply's {@code result} or {@code error}, under that name. */
final class ToolResults {

    private static final String ON_PURPOSE =
            "Leave this out, also when you retry. Only to do the same thing once more on purpose, give a value that you have not given before, such as the reason.";

    /** A client refuses a result that does not fit its tool's {@code outputSchema}, as that of an unsettled write would not. */
    static JsonNode listed(JsonNode reply, Predicate<String> allowed, Predicate<JsonNode> onlyReads) {
        if (reply.at("/result/tools") instanceof ArrayNode tools) {
            tools.removeIf(tool -> !allowed.test(tool.path("name").asString("")));
            for (JsonNode tool : tools) {
                if (!onlyReads.test(tool) && tool instanceof ObjectNode writing) {
                    writing.remove("outputSchema");
                    writing.withObjectProperty("inputSchema")
                            .withObjectProperty("properties")
                            .putObject(RepeatMarker.ARGUMENT)
                            .put("type", "string")
                            .put("description", ON_PURPOSE);
                }
            }
        }
        return reply;
    }

    static JsonNode of(WriteReport report) {
        ObjectNode result = Json.object();
        if (report.answer() instanceof GuardAnswer.Own own) {
            JsonNode reply = Json.parse(own.verbatim().body()).orElse(Json.NULL);
            if (reply.path("error").has("code")) {
                return reply;
            }
            result = reply.path("result") instanceof ObjectNode given
                    ? given
                    : say(
                            result.put("isError", true),
                            "The server refused the call with the status "
                                    + own.verbatim().status() + ".");
        } else if (report.answer() instanceof GuardAnswer.Found found) {
            say(
                    found.body().isObject() ? result.set("structuredContent", found.body()) : result,
                    Json.asText(found.body()));
        } else {
            var withheld = (GuardAnswer.Withheld) report.answer();
            String last = withheld.lastAnswer();
            if (last != null) {
                say(result, "The server's last answer: " + last);
            }
            // Only what is known not to stand is an error, since a model takes an error as leave to try again.
            if (report.kind() != WriteReport.Kind.HELD && withheld.didNotHappen()) {
                result.put("isError", true);
            }
        }
        if (report.kind() != WriteReport.Kind.WRITE || !report.answers()) {
            say(result, report.words("the argument " + RepeatMarker.ARGUMENT));
        }
        ObjectNode meta = result.withObjectProperty("_meta").put("waybill/run", report.run());
        if (report.kind() != WriteReport.Kind.WRITE && report.kind() != WriteReport.Kind.HELD) {
            meta.put("waybill/duplicate", true);
        }
        if (report.answer() instanceof GuardAnswer.Withheld) {
            meta.put("waybill/state", report.state().word());
        }
        return Json.object().set("result", result);
    }

    static JsonNode refused(String detail) {
        return Json.object().set("result", say(Json.object().put("isError", true), "Waybill says: " + detail + "."));
    }

    private static ObjectNode say(ObjectNode result, String text) {
        result.withArrayProperty("content").addObject().put("type", "text").put("text", text);
        return result;
    }
}
