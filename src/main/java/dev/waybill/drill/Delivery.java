package dev.waybill.drill;

import dev.waybill.json.Json;
import dev.waybill.recovery.Answer;
import dev.waybill.recovery.Finding;
import dev.waybill.recovery.OperationKey;
import dev.waybill.recovery.Signal;
import dev.waybill.workflow.Outcome;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A write that the proxy passed to its real destination.
 *
 * @param answer what came back, judged by the workflow's own rules
 */
record Delivery(OperationKey key, Signal signal, Answer answer, Instant ended) {
    /** Whether the destination said that it took the write. That a record was gone already is no second deletion. */
    boolean applied() {
        return (answer.outcome() == Outcome.CONFIRMED || answer.outcome() == Outcome.ACCEPTED) && !foundNothing();
    }

    /** Whether not even the proxy knows what became of it. */
    boolean unclear() {
        return answer.outcome() == Outcome.UNKNOWN && !answer.hasStatus(409);
    }

    boolean foundNothing() {
        return answer.hasStatus(404) || answer.hasStatus(410);
    }

    /** Stripe's mark on an answer that it has stored, which others have adopted. */
    boolean replayed() {
        return signal instanceof Signal.Response response
                && "true".equalsIgnoreCase(response.headers().get("idempotent-replayed"));
    }

    Optional<JsonNode> result() {
        return answer.finding() instanceof Finding.Done done ? Optional.of(done.result()) : Optional.empty();
    }

    /** What the step's {@code reference} makes of the answer. */
    Optional<String> reference() {
        if (answer.finding() instanceof Finding.Underway underway) {
            return Optional.ofNullable(underway.reference());
        }
        return answer.finding() instanceof Finding.Done done ? Optional.ofNullable(done.reference()) : Optional.empty();
    }

    /** Its reference, or else the {@code id} in the answer. */
    Optional<String> identity() {
        JsonNode body = signal instanceof Signal.Response response ? response.body() : Json.NULL;
        return reference()
                .or(() -> Optional.of(result().orElse(body).path("id"))
                        .filter(id -> id.isString() || id.isNumber())
                        .map(Json::asText));
    }
}
