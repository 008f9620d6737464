package dev.waybill.recovery;

import dev.waybill.workflow.Outcome;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A signal, judged.
 *
 * @param reason completes a sentence about the call: "timed out after 10s". It holds no payload.
 * @param response the start of the body
 * @param retryAt what Retry-After asked for
 * @param finding what it shows about the operation, if anything
 */
public record Answer(
        Outcome outcome,
        String reason,
        @Nullable Integer status,
        @Nullable String response,
        @Nullable String requestId,
        @Nullable Instant retryAt,
        @Nullable Finding finding) {

    public static Answer of(Outcome outcome, String reason) {
        return new Answer(outcome, reason, null, null, null, null, null);
    }

    Answer showing(Finding shown, String why) {
        return new Answer(outcome, why, status, response, requestId, retryAt, shown);
    }

    Answer as(Outcome judged, String why) {
        return new Answer(judged, why, status, response, requestId, retryAt, finding);
    }

    Answer retryingAt(Instant time) {
        return new Answer(outcome, reason, status, response, requestId, time, finding);
    }

    /** Whether Waybill stopped waiting for it. */
    public boolean timedOut() {
        return reason.startsWith(Signal.Fault.TIMED_OUT);
    }

    public boolean hasStatus(int code) {
        return status != null && status == code;
    }
}
