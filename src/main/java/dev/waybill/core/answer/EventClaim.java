package dev.waybill.core.answer;

import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.definition.destination.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** An operation's claim to an event that carries its correlation, the best first. Of equal claims, the newest operation's counts. */
public enum EventClaim {
    /** It has had this event before. */
    HEARD,
    AWAITING,
    /** Its call is in flight, and the answer will show whether it awaits the event. */
    CALLING,
    /** The destination may have had it, so the event is late evidence. */
    SETTLED,
    /** The destination refused it. The event must not confirm it, nor be left for a later operation. */
    REFUSED,
    /** It was first sent after the event came, and awaits one. */
    LATER,
    /** It was first sent after the event came, and is in flight. Its wait is known already, so nothing would offer the event again. */
    LATER_CALLING,
    NONE;

    /** @param id the revision that waits, or waited, for the event's correlation */
    public static EventClaim of(Operation operation, UUID id, String eventId, Instant receivedAt) {
        List<Attempt> attempts = operation.attempts().stream()
                .filter(attempt -> attempt.operation().equals(id))
                .toList();
        if (attempts.stream()
                .anyMatch(attempt -> attempt.kind() == Attempt.Kind.EVENT
                        && eventId.equals(attempt.known().requestId()))) {
            return HEARD;
        }
        List<Attempt> calls = attempts.stream().filter(Attempt::sends).toList();
        boolean current = operation.id().equals(id);
        Knowledge knowledge = operation.knowledge();
        boolean awaits = current && (knowledge instanceof Knowledge.InDoubt || knowledge instanceof Knowledge.Pending);
        if (!calls.isEmpty() && calls.get(0).at().isAfter(receivedAt)) {
            return awaits ? LATER : current && operation.inFlight() ? LATER_CALLING : NONE;
        }
        if (awaits) {
            return AWAITING;
        }
        if (current && operation.inFlight()) {
            return CALLING;
        }
        if (calls.isEmpty()
                || calls.stream()
                        .anyMatch(call ->
                                call.outcome().mayHaveApplied() || call.known().finding() != null)) {
            return SETTLED;
        }
        return calls.stream().anyMatch(call -> call.outcome() == Outcome.REJECTED) ? REFUSED : NONE;
    }

    /** The lowest wins. A call in flight is about to await, so it ranks with those that do. */
    @SuppressWarnings("EnumOrdinal")
    public int rank() {
        return (this == CALLING ? AWAITING : this).ordinal();
    }
}
