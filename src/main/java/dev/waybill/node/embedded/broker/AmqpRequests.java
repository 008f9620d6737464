package dev.waybill.node.embedded.broker;

import java.util.Date;
import java.util.List;
import java.util.UUID;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQIllegalStateException;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.protocol.amqp.broker.AMQPMessage;

/**
 * Artemis takes any AMQP message, and converts it only as it delivers it to Waybill's consumer. One that it cannot convert would close that consumer
 * each time, and so hold up the queue for good.
 */
final class AmqpRequests {
    private AmqpRequests() {}

    /** @throws ActiveMQException for its sender, if it cannot be delivered */
    static void makeDeliverable(AMQPMessage request) throws ActiveMQException {
        // Waybill reads no property of these types, which Core lacks.
        List<SimpleString> foreign = request.getPropertyNames().stream()
                .filter(name -> request.getObjectProperty(name) instanceof Date
                        || request.getObjectProperty(name) instanceof UUID)
                .toList();
        if (!foreign.isEmpty() && !request.isLargeMessage()) {
            foreign.forEach(request::removeProperty);
            request.reencode();
        }
        try {
            request.toCore();
        } catch (RuntimeException unconvertible) {
            throw new ActiveMQIllegalStateException(
                    "Send the request as JSON in text or bytes, not as an AMQP map or list, and with no map or list among its properties");
        }
    }
}
