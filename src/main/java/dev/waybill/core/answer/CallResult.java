package dev.waybill.core.answer;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What came back from one call, before any rule has judged it. */
public sealed interface CallResult {
    /** The same result, of which no record is to hold these secrets. */
    CallResult hiding(Redactor secrets);

    /**
     * A complete answer.
     *
     * @param headers by lower-case name
     * @param text the body as it was written
     * @param brokenJson whether its type promised JSON that it is not; {@code body} is then the text
     * @param stated the outcome that a Camel route gave itself
     * @param bytes as they came, for the guard's caller; of a tool, its JSON-RPC result or error
     * @param redirectedTo the URL that gave it, if that is not its request's
     */
    @SuppressWarnings("ArrayRecordComponent") // handed on as they are, and never compared
    record Response(
            int status,
            Map<String, String> headers,
            JsonNode body,
            String text,
            boolean brokenJson,
            @Nullable Outcome stated,
            Redactor secrets,
            byte @Nullable [] bytes,
            @Nullable String redirectedTo)
            implements CallResult {
        public Response(
                int status,
                Map<String, String> headers,
                JsonNode body,
                String text,
                boolean brokenJson,
                @Nullable Outcome stated) {
            this(status, headers, body, text, brokenJson, stated, Redactor.NONE, null, null);
        }

        public Response from(byte[] received) {
            return new Response(status, headers, body, text, brokenJson, stated, secrets, received, redirectedTo);
        }

        public Response at(@Nullable String url) {
            return new Response(status, headers, body, text, brokenJson, stated, secrets, bytes, url);
        }

        @Override
        public Response hiding(Redactor hidden) {
            return new Response(
                    status,
                    headers,
                    body,
                    text,
                    brokenJson,
                    stated,
                    bytes != null && body.isString() ? hidden.alsoInBase64() : hidden,
                    bytes,
                    redirectedTo);
        }

        /** As it may be recorded or shown. */
        public Response redacted() {
            if (secrets.hidesNothing()) {
                return this;
            }
            var cleaned = new LinkedHashMap<>(headers);
            cleaned.replaceAll((name, value) -> secrets.clean(value));
            return new Response(status, cleaned, secrets.clean(body), secrets.clean(text, body), brokenJson, stated);
        }

        public static Response ok(JsonNode body) {
            return new Response(200, Map.of(), body, Json.write(body), false, null);
        }

        /** When Retry-After asks for the next call, if it can be read. */
        public Optional<Instant> retryAt(Instant now) {
            return RetryAfter.parse(headers.get("retry-after"), now);
        }

        public boolean successful() {
            return status / 100 == 2;
        }

        /** As expressions see it. */
        JsonNode json() {
            ObjectNode response = Json.object().put("status", status);
            headers.forEach(response.putObject("headers")::put);
            return response.set("body", body);
        }
    }

    /**
     * No answer that rules could judge.
     *
     * @param reason fit for a log: it holds no payload
     * @param detail what the other side said, which may
     * @param cutShort how much of its timeout a call spent before it left, so that the destination never had it
     */
    record Fault(
            Outcome outcome,
            String reason,
            @Nullable Integer status,
            @Nullable String detail,
            Duration cutShort,
            boolean timedOut,
            @Nullable Instant retryAt)
            implements CallResult {
        public Fault(Outcome outcome, String reason, @Nullable Integer status, @Nullable String detail) {
            this(outcome, reason, status, detail, Duration.ZERO, false, null);
        }

        /** The exception's name is for whoever digs deeper, so it follows the message, on a line of its own. */
        public static Fault of(Throwable failure, Outcome outcome, String reason) {
            return new Fault(
                    outcome,
                    reason,
                    null,
                    requireNonNullElse(failure.getMessage(), "") + "\n("
                            + failure.getClass().getSimpleName() + ")");
        }

        public static Fault timedOut(Duration timeout, Duration cutShort) {
            return new Fault(
                    Outcome.UNKNOWN, "timed out after " + Durations.format(timeout), null, null, cutShort, true, null);
        }

        public static Fault neverLeft(String reason) {
            return new Fault(Outcome.TRANSIENT, "was not sent: " + reason, null, null);
        }

        @Override
        public Fault hiding(Redactor secrets) {
            return detail == null
                    ? this
                    : new Fault(
                            outcome,
                            reason,
                            status,
                            secrets.clean(detail, Json.parse(detail).orElse(Json.NULL)),
                            cutShort,
                            timedOut,
                            retryAt);
        }

        public static Fault unknown(String reason) {
            return new Fault(Outcome.UNKNOWN, reason, null, null);
        }
    }
}
