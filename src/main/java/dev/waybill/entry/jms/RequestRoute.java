package dev.waybill.entry.jms;

import static dev.waybill.connector.camel.OwnRoutes.own;
import static dev.waybill.engine.routes.Labels.asking;
import static dev.waybill.engine.routes.Labels.doing;

import dev.waybill.connector.jms.BrokerLink;
import dev.waybill.definition.config.QueueNames;
import jakarta.jms.JMSException;
import java.util.List;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.ConsumerType;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.model.RouteDefinition;
import org.springframework.stereotype.Component;

/**
 * Consumes {@code waybill.runs}. A message is acknowledged only once its run is durable, or in the same transaction as
 * its dead letter; so none is lost, and none blocks the queue.
 */
@Component
public class RequestRoute extends RouteBuilder {
    public static final List<String> IDS = List.of("waybill/requests", "waybill/large-requests");

    /** A consumer has a message in memory before it can be charged for it. So large ones have a single consumer, and wait in the broker. */
    private static final String SMALL = "AMQSize BETWEEN 1 AND 65536 AND _AMQ_LARGE_SIZE IS NULL";

    /**
     * Each waits for a commit of the ledger and one of the broker, so many are needed to fill those commits. Each also
     * polls the broker, so an idle node keeps only one.
     */
    private static final int MAX_CONSUMERS = 32;

    private final RequestMessages messages;
    private final BrokerLink broker;

    RequestRoute(RequestMessages messages, BrokerLink broker) {
        this.broker = broker;
        this.messages = messages;
    }

    @Override
    public void configure() {
        // While the ledger is away the message stays here, so that the broker does not count it as undeliverable.
        errorHandler(defaultErrorHandler()
                .maximumRedeliveries(-1)
                .redeliveryDelay(1000)
                .allowRedeliveryWhileStopping(false)
                .logRetryAttempted(false)
                .logExhausted(false));

        // A session that has failed cannot be tried again; the broker hands the message out anew.
        onException(JMSException.class).maximumRedeliveries(0);

        submit(own(from(requests(SMALL, MAX_CONSUMERS)), IDS.get(0)));
        submit(own(from(requests("NOT (" + SMALL + ")", 1)), IDS.get(1)));
    }

    private void submit(RouteDefinition route) {
        // spotless:off
        route.autoStartup(false)
            .process(doing("start its run, find the one that it repeats, or signal it", messages::submit))
            .filter(asking("it is refused", messages::isRefused))
                .process(doing("keep a dead letter, and answer with the problem", messages::keepLetter))
                .removeHeaders("*")
                .to(deadLetters())
            .end();
        // spotless:on
    }

    private JmsEndpoint requests(String selector, int consumers) {
        JmsEndpoint queue = endpoint(
                "jms:queue:" + QueueNames.REQUESTS
                        + "?transacted=true&lazyCreateTransactionManager=false&cacheLevelName=CACHE_CONSUMER"
                        + "&disableReplyTo=true&mapJmsMessage=false&receiveTimeout=1000&maxConcurrentConsumers="
                        + consumers,
                JmsEndpoint.class);
        queue.setSelector(selector);
        queue.setConnectionFactory(broker.requests());
        queue.getConfiguration().setConsumerType(ConsumerType.Custom);
        queue.setMessageListenerContainerFactory(RequestConsumers::new);
        queue.getConfiguration().setErrorHandlerLoggingLevel(LoggingLevel.DEBUG);
        return queue;
    }

    /** With the consumer's own connections, so that the copy is sent in the transaction that takes the request. */
    private JmsEndpoint deadLetters() {
        JmsEndpoint queue = endpoint(
                "jms:queue:" + QueueNames.DEAD_LETTERS + "?forceSendOriginalMessage=true&preserveMessageQos=true",
                JmsEndpoint.class);
        queue.setConnectionFactory(broker.requests());
        return queue;
    }
}
