package dev.waybill.entry.jms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.connector.jms.BrokerLink;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.QueueNames;
import dev.waybill.ledger.outbox.DeadLetterStore;
import dev.waybill.ledger.retention.Retentions;
import dev.waybill.service.Document;
import dev.waybill.service.Refusal;
import dev.waybill.service.deadletters.DeadLetterQueue;
import dev.waybill.service.deadletters.JmsMessages;
import dev.waybill.service.deadletters.RefusedRequests;
import dev.waybill.service.runs.Intake;
import dev.waybill.service.runs.Signal;
import dev.waybill.service.runs.Signalling;
import dev.waybill.service.runs.Submission;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.JsonCost;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.Share;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.camel.Exchange;
import org.apache.camel.component.jms.JmsMessage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Reads a message as a request or a signal, and submits it. Its methods throw only while the ledger or the broker is unreachable, or the memory has no room. */
@Component
record RequestMessages(
        Intake intake,
        Signalling signalling,
        RefusedRequests refused,
        Retentions retentions,
        LiveSetup setup,
        BrokerLink broker,
        InstantSource clock,
        Memory memory) {
    private static final Logger log = LoggerFactory.getLogger(RequestMessages.class);

    /** The client of a message from an external broker that does not say who sent it, if the home declares one. */
    private static final String UNNAMED = "broker";

    private static final String TOKEN = "WaybillToken";
    private static final String REFUSED = "WaybillRefused";

    /** A signal may overtake its run's request, which another consumer has. So it is tried again this often, a second apart. */
    private static final int WAITS_FOR_ITS_RUN = 2;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Refused(
            Refusal why, String sender, @Nullable ReplyAddress replyTo, byte @Nullable [] body) {}

    void submit(Exchange exchange) throws JMSException {
        try (Share share = memory.open(Memory.Claimant.CHORE)) {
            submit(exchange, share);
        }
    }

    private void submit(Exchange exchange, Share share) throws JMSException {
        Message message = messageOf(exchange);
        Optional<Client> sender = senderOf(message);
        byte[] body = JmsMessages.bodyOf(message);
        share.admit(message, body == null ? 0 : JsonCost.of(body));
        ReplyAddress replyTo = null;
        boolean signals = false;
        Refusal refusal;
        try {
            replyTo = JmsMessages.replyAddressOf(message, broker, setup);
            if (body == null) {
                throw Refusal.Kind.UNREADABLE.because("the request is not JSON in a text or bytes message");
            }
            Client client = sender.orElseThrow(() -> Refusal.Kind.FORBIDDEN.because(
                    "the broker does not say who sent this request; give a client's token in the property " + TOKEN));
            Document request = Document.read(body);
            signals = Signal.isIn(request);
            if (signals) {
                signalling.signal(Signal.of(request), replyTo, client);
            } else {
                intake.submit(
                        Submission.of(request)
                                .inTrace(textOf(message, "traceparent"))
                                .replyingTo(replyTo),
                        client);
            }
            return;
        } catch (Refusal given) {
            boolean early = signals
                    && given.kind() == Refusal.Kind.NOT_FOUND
                    && requireNonNullElse(exchange.getIn().getHeader(Exchange.REDELIVERY_COUNTER, Integer.class), 0)
                            < WAITS_FOR_ITS_RUN;
            if (given.kind() == Refusal.Kind.UNAVAILABLE || early) {
                throw given;
            }
            refusal = given;
        } catch (DataAccessException unreachable) {
            throw unreachable;
        } catch (RuntimeException defect) {
            log.error("a request met a defect in Waybill, and goes to {}", QueueNames.DEAD_LETTERS, defect);
            refusal = Refusal.Kind.INVALID.because("Waybill could not take the request; its log has the details");
        }
        exchange.setProperty(
                REFUSED, new Refused(refusal, sender.map(Client::name).orElse(UNNAMED), replyTo, body));
    }

    boolean isRefused(Exchange exchange) {
        return exchange.getProperty(REFUSED) != null;
    }

    /** Keeps the letter in the ledger, and makes the message itself its copy. */
    void keepLetter(Exchange exchange) throws JMSException {
        var request = (Refused) requireNonNull(exchange.getProperty(REFUSED));
        Message message = messageOf(exchange);
        // STOMP gives no JMSMessageID, but the broker numbers every message.
        UUID id = UUID.nameUUIDFromBytes((broker.identity() + " "
                        + ((ActiveMQMessage) message).getCoreMessage().getMessageID() + " " + message.getJMSTimestamp()
                        + " " + Arrays.hashCode(request.body()))
                .getBytes(UTF_8));
        var letter = new DeadLetterStore.Letter(
                refused.idFrom(id),
                Instant.ofEpochMilli(clock.millis()),
                new DeadLetterStore.Envelope(
                        request.why().problem().detail(), request.sender(), null, request.replyTo()),
                request.body());
        refused.keep(
                letter,
                request.why(),
                request.replyTo() == null ? null : correlated(request.replyTo(), request.body()));
        DeadLetterQueue.mark(message, letter);
        message.setJMSDeliveryMode(DeliveryMode.PERSISTENT);
        message.setJMSExpiration(
                System.currentTimeMillis() + retentions.inForce().toMillis());
    }

    /** Artemis stamps no AMQP message with its sender's login, and passes on whatever name the message claims. */
    private Optional<Client> senderOf(Message message) throws JMSException {
        String stamp = textOf(message, "JMSXUserID");
        if (stamp != null && (broker.identity() != null || !cameOverAmqp(message))) {
            return Optional.of(setup.settings().senderNamed(stamp));
        }
        String token = textOf(message, TOKEN);
        return token == null ? Optional.ofNullable(setup.settings().clients().get(UNNAMED)) : setup.authenticate(token);
    }

    /** JMS refuses to read bytes as text, which some senders' properties are. */
    private static @Nullable String textOf(Message message, String property) throws JMSException {
        Object value = message.getObjectProperty(property);
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : Objects.toString(value, null);
    }

    private static boolean cameOverAmqp(Message message) {
        return ((ActiveMQMessage) message)
                .getCoreMessage().getPropertyNames().stream()
                        .anyMatch(name -> name.toString().startsWith("JMS_AMQP_"));
    }

    /** With no correlation id, a reply goes under the id of the run that was asked for. */
    private static ReplyAddress correlated(ReplyAddress address, byte @Nullable [] body) {
        if (address.correlationId() != null || body == null) {
            return address;
        }
        String id = Json.parse(new String(body, UTF_8))
                .map(request -> request.get("id"))
                .filter(JsonNode::isValueNode)
                .map(Json::asText)
                .filter(text -> text.length() <= JmsMessages.MAX_HEADER_LENGTH)
                .orElse(null);
        return new ReplyAddress(address.broker(), address.kind(), address.name(), id);
    }

    private static Message messageOf(Exchange exchange) {
        return ((JmsMessage) exchange.getIn()).getJmsMessage();
    }
}
