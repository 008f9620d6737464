package dev.waybill.node.embedded.broker;

import dev.waybill.definition.config.QueueNames;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQIllegalStateException;
import org.apache.activemq.artemis.api.core.ActiveMQSecurityException;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.server.ServerSession;
import org.apache.activemq.artemis.core.server.plugin.ActiveMQServerMessagePlugin;
import org.apache.activemq.artemis.core.server.plugin.ActiveMQServerQueuePlugin;
import org.apache.activemq.artemis.core.transaction.Transaction;
import org.apache.activemq.artemis.protocol.amqp.broker.AMQPMessage;
import org.apache.activemq.artemis.utils.CompositeAddress;

/** The rules that neither Artemis's settings nor its security checks can express. */
record BrokerSafeguards(BrokerAccess access) implements ActiveMQServerMessagePlugin, ActiveMQServerQueuePlugin {
    /** Waybill reads a text message whole, if only to refuse it. One that fills the heap would do so at every start. */
    static final int MAX_MESSAGE_BYTES = 8 << 20;

    static final String TOO_LARGE = "The request is larger than the limit of 1 MiB";

    /** STOMP has no frame that creates a temporary queue. Brokers commonly take this prefix to mean one. */
    private static final String TEMPORARY = "/temp-queue/";

    @Override
    public void beforeSend(
            ServerSession session, Transaction transaction, Message message, boolean direct, boolean noAutoCreate)
            throws ActiveMQException {
        boolean request = QueueNames.REQUESTS.equals(CompositeAddress.extractAddressName(message.getAddress()));
        if (request && sizeOf(message) > MAX_MESSAGE_BYTES) {
            throw new ActiveMQIllegalStateException(TOO_LARGE);
        }
        if (request && message instanceof AMQPMessage amqp) {
            AmqpRequests.makeDeliverable(amqp);
        }
        // Artemis's own populate-validated-user skips AMQP, whose sender could then claim any JMSXUserID.
        message.setBrokerProperty(Message.HDR_VALIDATED_USER, SimpleString.of(session.getValidatedUser()));

        // STOMP and AMQP messages are not durable unless they say so, and a request that was taken must survive a
        // crash.
        // For a large one it is too late: its body is in a file that a restart discards.
        if (request && !message.isDurable() && !message.isLargeMessage()) {
            message.setDurable(true);
            // The journal takes an AMQP message's bytes as they came.
            message.reencode();
        }
    }

    /** Rights are checked on the address alone, so an agent could otherwise bind a step's queue to its own address. */
    @Override
    public void beforeCreateQueue(QueueConfiguration queue) throws ActiveMQException {
        String name = CompositeAddress.extractQueueName(queue.getName().toString());
        String address = CompositeAddress.extractAddressName(queue.getAddress().toString());
        if (access.isForReplies(address) && !access.isForReplies(name)) {
            throw new ActiveMQSecurityException("The queue name " + name + " is reserved; choose another");
        }
        // One that Waybill creates for a late reply would last as long as its pooled connection, and not be swept.
        if (name.startsWith(TEMPORARY) && !BrokerSecurity.INTERNAL_USER.equals(String.valueOf(queue.getUser()))) {
            queue.setTemporary(true).setDurable(false);
        }
    }

    /** A Core client that compresses a message states the size that it had. */
    private static long sizeOf(Message message) {
        long stated =
                message.getObjectProperty(Message.HDR_LARGE_BODY_SIZE) instanceof Number size ? size.longValue() : 0;
        return Math.max(stated, message.getWholeMessageSize());
    }
}
