package dev.waybill.drill;

import static java.util.Objects.requireNonNull;

import dev.waybill.recovery.Entry;
import dev.waybill.recovery.Operation;
import dev.waybill.recovery.Run;
import dev.waybill.sandbox.Reply;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A write that Waybill has sent, waiting at the proxy.
 *
 * @param first whether no earlier attempt of the operation came this far
 * @param node the node that sent it
 * @param delivery passes it to the destination, each time that it is asked
 * @param relay gives Waybill the destination's own answer
 */
record Arrival(
        Run run,
        Operation operation,
        boolean first,
        String node,
        Supplier<Delivery> delivery,
        Function<Delivery, Optional<Reply>> relay) {

    Delivery deliver() {
        return delivery.get();
    }

    Optional<Reply> pass() {
        return relay.apply(deliver());
    }

    /** When Waybill stops waiting for the answer. */
    Instant deadline() {
        return intent().at().plus(intent().timeout());
    }

    /** Until when the answer can be held back, and still be heard. */
    Instant lastMoment() {
        return deadline().minus(intent().timeout().dividedBy(4));
    }

    private Entry.Sent intent() {
        return requireNonNull(operation.lastCall().orElseThrow().sent());
    }
}
