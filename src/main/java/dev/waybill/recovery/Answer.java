package dev.waybill.recovery;

import dev.waybill.workflow.Outcome;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A signal, judged.
 *
 * @param reason completes a sentence about the call: "timed out after 10s". It holds no payload.
 * @param response the start of the body
 * @param retryAt what Retry-After asked for
 * @param finding what it shows about the operation, if anything
 * @param masked the values of masked fields that {@code response} may lack, which reports have to hide all the same
 */
public record Answer(
        Outcome outcome,
        String reason,
        @Nullable Integer status,
        @Nullable String response,
        @Nullable String requestId,
        @Nullable Instant retryAt,
        @Nullable Finding finding,
        @Nullable List<JsonNode> masked) {

    public Answer(
            Outcome outcome,
            String reason,
            @Nullable Integer status,
            @Nullable String response,
            @Nullable String requestId,
            @Nullable Instant retryAt,
            @Nullable Finding finding) {
        this(outcome, reason, status, response, requestId, retryAt, finding, null);
    }

    public static Answer of(Outcome outcome, String reason) {
        return new Answer(outcome, reason, null, null, null, null, null);
    }

    Answer showing(Finding shown, String why) {
        return new Answer(outcome, why, status, response, requestId, retryAt, shown, masked);
    }

    Answer as(Outcome judged, String why) {
        return new Answer(judged, why, status, response, requestId, retryAt, finding, masked);
    }

    Answer retryingAt(Instant time) {
        return new Answer(outcome, reason, status, response, requestId, time, finding, masked);
    }

    Answer masking(List<JsonNode> values) {
        return values.isEmpty()
                ? this
                : new Answer(outcome, reason, status, response, requestId, retryAt, finding, values);
    }

    /** Whether Waybill stopped waiting for it. */
    public boolean timedOut() {
        return reason.startsWith(Signal.Fault.TIMED_OUT);
    }

    public boolean hasStatus(int code) {
        return status != null && status == code;
    }
}
