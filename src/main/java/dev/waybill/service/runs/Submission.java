package dev.waybill.service.runs;

import static dev.waybill.service.Refusal.Kind.UNREADABLE;

import dev.waybill.connector.Trace;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.InputKey;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.definition.schema.InputSchema;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.service.Document;
import dev.waybill.support.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A request for a run, which is the same at every door.
 *
 * @param replyTo where a message's sender wants the run
 * @param inputAsSent without its schema's defaults
 * @param inheritedTenant its parent's or its event's, if its workflow names none
 */
public record Submission(
        String workflow,
        @Nullable String id,
        JsonNode input,
        @Nullable String correlationId,
        @Nullable Integer priority,
        @Nullable String traceparent,
        @Nullable ReplyAddress replyTo,
        JsonNode inputAsSent,
        @Nullable String inheritedTenant) {
    public static final int MAX_ID_LENGTH = 200;

    private static final List<String> FIELDS = List.of("workflow", "id", "input", "correlationId", "priority");

    public Submission(
            String workflow,
            @Nullable String id,
            JsonNode input,
            @Nullable String correlationId,
            @Nullable Integer priority,
            @Nullable String traceparent,
            @Nullable ReplyAddress replyTo) {
        this(workflow, id, input, correlationId, priority, traceparent, replyTo, input, null);
    }

    public static Submission of(Document request) {
        return of(request, null);
    }

    /** For a request that expressions have made, which is held to the limits of any other. */
    public static Submission of(JsonNode request) {
        return of(Document.read(Json.MAPPER.writeValueAsBytes(request)));
    }

    /** @param fallbackId the id if the request has none */
    public static Submission of(Document request, @Nullable String fallbackId) {
        request.allowOnly(FIELDS);
        return new Submission(
                request.text("workflow").orElseThrow(() -> UNREADABLE.because("the request names no \"workflow\"")),
                request.given("id")
                        .or(() -> Optional.ofNullable(fallbackId).map(Json::string))
                        .map(id -> identifier("id", id))
                        .orElse(null),
                request.given("input").orElseGet(Json::object),
                request.given("correlationId")
                        .map(id -> identifier("correlationId", id))
                        .orElse(null),
                request.given("priority").map(Submission::priority).orElse(null),
                null,
                null);
    }

    /** A header that is no trace's is ignored. */
    public Submission inTrace(@Nullable String header) {
        return new Submission(
                workflow,
                id,
                input,
                correlationId,
                priority,
                Trace.valid(header),
                replyTo,
                inputAsSent,
                inheritedTenant);
    }

    public Submission replyingTo(@Nullable ReplyAddress address) {
        return new Submission(
                workflow, id, input, correlationId, priority, traceparent, address, inputAsSent, inheritedTenant);
    }

    Submission inheriting(@Nullable String tenant) {
        return new Submission(workflow, id, input, correlationId, priority, traceparent, replyTo, inputAsSent, tenant);
    }

    /** What its copies have in common with it. */
    JsonNode essence() {
        return InputKey.essence(inheritedTenant, input);
    }

    /** For a workflow whose schema the input fits. */
    Submission withDefaultsOf(Workflow accepting) {
        InputSchema schema = accepting.input();
        return schema == null
                ? this
                : new Submission(
                        workflow,
                        id,
                        schema.withDefaults(inputAsSent),
                        correlationId,
                        priority,
                        traceparent,
                        replyTo,
                        inputAsSent,
                        inheritedTenant);
    }

    /** A run's id or a correlation id, as the ledger spells it. */
    public static String identifier(String field, JsonNode value) {
        if (!value.isString() && !(value.isNumber() && value.canConvertToExactIntegral())) {
            throw UNREADABLE.because("\"" + field + "\" must be text or an integer");
        }
        String text = value.isString() ? value.stringValue() : Json.canonical(value);
        if (text.isBlank() || text.codePointCount(0, text.length()) > MAX_ID_LENGTH) {
            throw UNREADABLE.because("\"" + field + "\" must have 1 to " + MAX_ID_LENGTH + " characters");
        }
        if (text.indexOf(0) >= 0 || text.equals(".") || text.equals("..")) {
            throw UNREADABLE.because(
                    "\"" + field + "\" cannot hold NUL, or be \".\" or \"..\", since no URL could name it");
        }
        return text;
    }

    /** What records that this copy of the request wants replies, if it does. */
    List<Entry> replyEntries(Instant now, boolean duplicate) {
        return replyTo == null ? List.of() : List.of(new Entry.ReplyRequested(now, replyTo, duplicate));
    }

    private static int priority(JsonNode value) {
        if (!value.isNumber() || !Json.canonical(value).matches("[0-9]")) {
            throw UNREADABLE.because("\"priority\" must be an integer from 0 to 9");
        }
        return Integer.parseInt(Json.canonical(value));
    }
}
