package dev.waybill.service.outbox;

import static dev.waybill.connector.camel.OwnRoutes.own;
import static dev.waybill.engine.routes.Labels.asking;
import static dev.waybill.engine.routes.Labels.doing;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.definition.config.QueueNames;
import dev.waybill.ledger.outbox.DeadLetterStore;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.ledger.retention.Retentions;
import dev.waybill.service.Document;
import dev.waybill.service.deadletters.DeadLetterQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.springframework.jms.JmsException;
import org.springframework.stereotype.Component;

/** Sends one message of the outbox to the broker: an event, the report of an exhausted run, or a reply. */
@Component
class OutboxRoute extends RouteBuilder {
    static final String URI = "direct:waybill/outbox";

    private static final String ADDRESS = "WaybillAddress";

    /** A reply to a queue that has gone creates that queue again, and must not stay there for ever. */
    private static final Duration REPLY_LIFE = Duration.ofDays(7);

    private final DeadLetterStore deadLetters;
    private final Retentions retentions;
    private final InstantSource clock;

    OutboxRoute(DeadLetterStore deadLetters, Retentions retentions, InstantSource clock) {
        this.deadLetters = deadLetters;
        this.retentions = retentions;
        this.clock = clock;
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());

        // spotless:off
        own(from(URI), "waybill/outbox")
            .choice()
                .when(asking("it is an event", exchange -> isFor(QueueNames.EVENTS, exchange)))
                    .process(doing("address it", OutboxRoute::address))
                    .to("jms:topic:" + QueueNames.EVENTS)
                .when(asking("it reports an exhausted run", exchange -> isFor(QueueNames.DEAD_LETTERS, exchange)))
                    .process(doing("keep a dead letter", this::keepLetter))
                    .process(doing("address it", OutboxRoute::address))
                    .to("jms:queue:" + QueueNames.DEAD_LETTERS + "?preserveMessageQos=true")
                .otherwise()
                    .to("direct:waybill/replies")
            .end();

        // The header CamelJmsDestination has the request's own JMSReplyTo.
        own(from("direct:waybill/replies"), "waybill/replies")
            .process(doing("address it", OutboxRoute::address))
            .doTry()
                .to("jms:queue:reply-to?explicitQosEnabled=true&timeToLive=" + REPLY_LIFE.toMillis())
            .doCatch(JmsException.class)
                .process(doing("drop it, so that it holds back no other", this::drop))
            .end();
        // spotless:on
    }

    private static boolean isFor(String queue, Exchange exchange) {
        return messageOf(exchange).to().name().equals(queue);
    }

    private static void address(Exchange exchange) {
        Outgoing.Message message = messageOf(exchange);
        exchange.getMessage().setBody(message.body());
        Optional.ofNullable(message.to().correlationId())
                .ifPresent(id -> exchange.getMessage().setHeader("JMSCorrelationID", id));
        Optional.ofNullable(message.client())
                .ifPresent(client -> exchange.getMessage().setHeader(Outgoing.CLIENT_HEADER, client));
        exchange.setProperty(ADDRESS, message.to().name());
    }

    /** The report holds the run's payloads, so it must not outlast their purge. */
    private void keepLetter(Exchange exchange) {
        Outgoing.Message report = messageOf(exchange);
        byte[] body = report.body().getBytes(UTF_8);
        var letter = new DeadLetterStore.Letter(
                deadLetters.idFrom(UUID.nameUUIDFromBytes(body)),
                Instant.ofEpochMilli(clock.millis()),
                new DeadLetterStore.Envelope(
                        requireNonNull(report.error()), null, report.to().correlationId(), null),
                Arrays.copyOf(body, Math.min(body.length, Document.MAX_BYTES + 1)));
        deadLetters.add(letter, letter.at());
        exchange.getMessage().getHeaders().putAll(DeadLetterQueue.headersOf(letter));
        exchange.getMessage()
                .setHeader(
                        "JMSExpiration",
                        System.currentTimeMillis() + retentions.inForce().toMillis());
    }

    /** If it is the session that has failed, so does its commit, and the reply is sent again after all. */
    private void drop(Exchange exchange) {
        log.warn(
                "a reply to {} was dropped, and its run can still be read: {}",
                exchange.getProperty(ADDRESS),
                requireNonNull(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class))
                        .getMessage());
    }

    private static Outgoing.Message messageOf(Exchange exchange) {
        return (Outgoing.Message) requireNonNull(exchange.getMessage().getBody());
    }
}
