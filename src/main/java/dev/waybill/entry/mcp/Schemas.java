package dev.waybill.entry.mcp;

import dev.waybill.core.run.RepeatMarker;
import dev.waybill.core.run.RunState;
import dev.waybill.service.runs.Catalog;
import dev.waybill.service.runs.Submission;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Worded;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON Schemas of the tools' arguments and results. A model reads them for every tool, so they are kept short. */
final class Schemas {

    static final JsonNode GET_ARGUMENTS = Json.MAPPER.readTree("""
            {"type": "object", "required": ["id"], "additionalProperties": false, "properties": {
              "id": {"type": "string", "description": "The id of the run, as you gave it or as a result names it."},
               "path": {"type": "string", "description": "Only to read what a result has left out for its size: a field, such as /output or /steps/3/result."},
               "offset": {"type": "integer", "description": "With path: the nextOffset of the last result."}}}""");

    static final JsonNode CANCEL_ARGUMENTS = Json.MAPPER.readTree("""
            {"type": "object", "additionalProperties": false, "properties": {
              "id": {"type": "string", "description": "The one run to cancel. Leave out correlationId."},
              "correlationId": {"type": "string", "description": "The task whose runs are all cancelled. Leave out id."}}}""");

    static final JsonNode SIGNAL_ARGUMENTS = Json.MAPPER.readTree("""
            {"type": "object", "required": ["id", "signal"], "additionalProperties": false, "properties": {
              "id": {"type": "string", "description": "The id of the run."},
              "signal": {"type": "string", "description": "The name of the signal."},
              "body": {"type": "object", "description": "What the run is to know. It becomes the result of the step that waits."}}}""");

    static final JsonNode RUN = Json.MAPPER.readTree("""
            {"type": "object", "required": ["advice", "id", "state", "summary", "standing"], "properties": {
              "advice": {"type": "string", "description": "What to do next, and what you may tell the customer."},
              "id": {"type": "string", "description": "For get_run and cancel_run."},
              "state": {"type": "string", "enum": %s},
              "summary": {"type": "string", "description": "What is done, what may be, and why the run stopped."},
              "duplicate": {"type": "boolean", "description": "True if this call was a repeat, and started nothing."},
              "output": {"description": "The workflow's answer, once it is completed."},
              "standing": {"type": "array", "items": {"type": "string"},
                "description": "The steps whose writes stand, or may stand."},
              "steps": {"type": "array", "items": {"type": "object"}},
              "cases": {"type": "array", "items": {"type": "object"},
                "description": "Questions for people, each with an owner and a due time. No tool answers one."}}}""".formatted(Json.write(Worded.words(RunState.class))));

    static final JsonNode CANCELLATION = Json.MAPPER.readTree("""
            {"type": "object", "required": ["advice"],
             "description": "The run, as get_run gives it; or the task, with its runs.", "properties": {
              "advice": {"type": "string", "description": "What to do next, and what you may tell the customer."}}}""");

    private static final String ID = """
            Your name for this piece of work, unique among all runs: best made of the action and a business reference, \
            such as refund-order-1042. Use the same id whenever you mean the same work, even in a later conversation. \
            A new id may do the work again.""";

    private static final String OPTIONAL_ID =
            "Your own name for this piece of work. You may leave it out, as the input identifies the work.";

    private static final String CORRELATION_ID = """
            Give all calls of one task the same value, and no other task that value. They then share a budget, and \
            cancel_run can undo them together.""";

    private static final String ON_PURPOSE = """
            Leave this out, also when you retry. Only to do the same work with the same input once more on purpose, \
            give a new id, and here a value that you have not given before, such as the reason.""";

    static JsonNode argumentsOf(Catalog.Listing workflow, boolean writes) {
        ObjectNode schema = Json.object().put("type", "object").put("additionalProperties", false);
        ObjectNode properties = schema.putObject("properties");
        properties.set("id", identifier(workflow.keyed() ? OPTIONAL_ID : ID));
        if (!workflow.keyed()) {
            schema.withArrayProperty("required").add("id");
        }
        if (workflow.input() == null) {
            properties.putObject("input").put("type", "object");
        } else {
            NestedSchema.put(workflow.input(), "input", schema);
            schema.withArrayProperty("required").add("input");
        }
        properties.set("correlationId", identifier(CORRELATION_ID));
        if (writes && !workflow.keyed()) {
            properties.putObject(RepeatMarker.ARGUMENT).put("type", "string").put("description", ON_PURPOSE);
        }
        return schema;
    }

    private static JsonNode identifier(String description) {
        return Json.object()
                .put("type", "string")
                .put("maxLength", Submission.MAX_ID_LENGTH)
                .put("description", description);
    }
}
