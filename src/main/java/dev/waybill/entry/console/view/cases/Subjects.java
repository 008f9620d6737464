package dev.waybill.entry.console.view.cases;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.report.StepState;
import dev.waybill.core.review.ResultField;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.entry.console.view.Words;
import dev.waybill.entry.console.view.forms.Editor;
import dev.waybill.entry.console.view.forms.Schemas;
import dev.waybill.service.cases.Allowance;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Durations;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeType;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The values that a case's forms ask for, with the schemas that their fields are made from. */
final class Subjects {
    private Subjects() {}

    /** It asks for what the run goes on to read. */
    static Editor.Subject result(CaseFile file) {
        boolean known = file.step().state() == StepState.CONFIRMED;
        JsonNode request = requireNonNullElse(file.report().request(), Json.NULL);
        ObjectNode schema = Json.object();
        file.view().resultFields().forEach(field -> describe(schema, field, known ? Json.NULL : request));
        if (schema.isEmpty() && !known) {
            schema.putObject("properties")
                    .putObject("id")
                    .put("type", "string")
                    .put("description", "If it has one. It is only kept for the record.");
        }
        return new Editor.Subject(
                "result",
                known ? "The result" : "The record that you found at " + file.destination(),
                schema.put("additionalProperties", true),
                known ? file.step().result() : MissingNode.getInstance(),
                true);
    }

    /** @param allowance null for many cases at once */
    static Editor.Subject budget(@Nullable Allowance allowance) {
        ObjectNode schema = Json.object();
        ObjectNode limits = schema.putObject("properties");
        limits.putObject("calls").put("type", "integer");
        limits.putObject("cost").put("type", "number");
        limits.putObject("tokens").put("type", "number");
        limits.putObject("time").put("type", "string").put("format", Schemas.DURATION);
        if (allowance != null) {
            Map<String, String> used = usage(allowance);
            limits.retain(used.keySet());
            used.forEach((name, words) -> limits.withObjectProperty(name).put("description", words));
        }
        return new Editor.Subject(
                "budget",
                "The new totals" + (allowance != null && allowance.ofTask() ? " for the whole task" : "")
                        + ". An empty one stays as it is.",
                schema,
                MissingNode.getInstance(),
                true);
    }

    /** How much of each limit is used, by its name. */
    static Map<String, String> usage(Allowance allowance) {
        Budget limits = allowance.limits();
        var used = new LinkedHashMap<String, String>();
        if (limits.calls() != null) {
            used.put("calls", allowance.spent().calls() + " of " + limits.calls() + " used");
        }
        if (limits.cost() != null) {
            used.put(
                    "cost",
                    usage(
                            allowance.spent().cost(),
                            limits.cost(),
                            allowance.price().cost()));
        }
        if (limits.tokens() != null) {
            used.put(
                    "tokens",
                    usage(
                            allowance.spent().tokens(),
                            limits.tokens(),
                            allowance.price().tokens()));
        }
        if (limits.time() != null) {
            used.put(
                    "time",
                    Durations.format(allowance.elapsed().truncatedTo(ChronoUnit.SECONDS)) + " of "
                            + Durations.format(limits.time()) + " used");
        }
        return used;
    }

    private static String usage(BigDecimal spent, BigDecimal limit, BigDecimal price) {
        return spent.toPlainString() + " of " + limit.toPlainString() + " used"
                + (price.signum() > 0 ? ", and this step takes " + price.toPlainString() : "");
    }

    private static void describe(ObjectNode root, ResultField field, JsonNode request) {
        ObjectNode schema = Schemas.at(root, field.path(), field.certain());
        String name =
                requireNonNullElse(field.path().get(field.path().size() - 1).field(), "");
        schema.put(
                "description",
                "Used by "
                        + Words.list(
                                field.readers().stream().map(Subjects::reader).toList()));
        // A record usually repeats the request that made it.
        JsonNode sent = request.findPath(name);
        JsonNodeType type =
                field.type() == null && (sent.isNumber() || sent.isBoolean()) ? sent.getNodeType() : field.type();
        if (type != null) {
            schema.put("type", type.name().toLowerCase(Locale.ROOT));
        }
    }

    private static String reader(String reader) {
        // After another step's name, "its" would read as that one's.
        return reader.contains(" ") ? reader.replaceFirst("^its ", "this step's ") : "step “" + reader + "”";
    }
}
