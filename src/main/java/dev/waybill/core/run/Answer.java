package dev.waybill.core.run;

import dev.waybill.core.guard.Verbatim;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.text.Worded;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A result, judged.
 *
 * @param reason completes a sentence about the call: "timed out after 10s". It holds no payload.
 * @param response the start of the body
 * @param retryAt what Retry-After asked for
 * @param finding what it shows about the operation, if anything
 * @param masked the values of masked fields that {@code response} may lack, which reports have to hide all the same
 * @param verbatim kept for the caller of a guarded write, or for a {@code LastAnswer}, and shown in no report
 */
public record Answer(
        Outcome outcome,
        String reason,
        @Nullable Integer status,
        @Nullable String response,
        @Nullable String requestId,
        @Nullable Instant retryAt,
        @Nullable Finding finding,
        @Nullable List<JsonNode> masked,
        @Nullable List<Mark> marks,
        @Nullable Verbatim verbatim) {
    /** What later decisions need to know of an answer, and cannot read from what is kept of it. */
    public enum Mark implements Worded {
        /** The destination may still carry the write out at any later time. */
        NEVER_SETTLES,
        /** Its result has {@code ***} in place of a secret. */
        REDACTED,
        TIMED_OUT,
        COST_UNKNOWN,
        TOKENS_UNKNOWN,
        /** A child has ended with writes that nobody is going to undo. */
        LEFT_STANDING,
        /** A child that was to be undone was closed after some of its undos. */
        PARTLY_UNDONE,
        /** A child could not start, because a run with other input has its key. That run may have done the work. */
        KEY_TAKEN,
        /** Another run had a child's key, and stands in for it. That run is not the parent's to undo. */
        SHARED,
        /** A guarded tool has answered its caller with an error, and may have done any part of its work. */
        TOOLS_ERROR
    }

    public Answer(
            Outcome outcome,
            String reason,
            @Nullable Integer status,
            @Nullable String response,
            @Nullable String requestId,
            @Nullable Instant retryAt,
            @Nullable Finding finding) {
        this(outcome, reason, status, response, requestId, retryAt, finding, null, null, null);
    }

    public static Answer of(Outcome outcome, String reason) {
        return new Answer(outcome, reason, null, null, null, null, null);
    }

    public Answer showing(@Nullable Finding shown, String why) {
        return new Answer(outcome, why, status, response, requestId, retryAt, shown, masked, marks, verbatim);
    }

    public Answer as(Outcome judged, String why) {
        return new Answer(judged, why, status, response, requestId, retryAt, finding, masked, marks, verbatim);
    }

    /** Unknown, for this reason. */
    public Answer but(String objection) {
        return as(Outcome.UNKNOWN, reason + ", but " + objection);
    }

    public Answer retryingAt(Instant time) {
        return new Answer(outcome, reason, status, response, requestId, time, finding, masked, marks, verbatim);
    }

    public Answer quoting(@Nullable String excerpt, @Nullable String id, List<JsonNode> values) {
        return new Answer(
                outcome,
                reason,
                status,
                excerpt,
                id,
                retryAt,
                finding,
                values.isEmpty() ? null : values,
                marks,
                verbatim);
    }

    public Answer marked(Mark mark) {
        List<Mark> more =
                Stream.concat(allMarks().stream(), Stream.of(mark)).distinct().toList();
        return new Answer(outcome, reason, status, response, requestId, retryAt, finding, masked, more, verbatim);
    }

    public Answer keeping(Verbatim whole) {
        return new Answer(outcome, reason, status, response, requestId, retryAt, finding, masked, marks, whole);
    }

    public List<Mark> allMarks() {
        return marks == null ? List.of() : marks;
    }

    /** Whether Waybill stopped waiting for it. */
    public boolean timedOut() {
        return allMarks().contains(Mark.TIMED_OUT);
    }

    public boolean hasStatus(int code) {
        return status != null && status == code;
    }

    /** Whether the call may have been applied, whatever the rules say: a gateway can answer 5xx after the work was done. */
    public boolean suspect() {
        return outcome == Outcome.UNKNOWN || (status != null && status >= 500);
    }
}
