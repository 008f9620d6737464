package dev.waybill.entry.source;

import static dev.waybill.connector.camel.OwnRoutes.own;
import static dev.waybill.engine.routes.Labels.doing;

import dev.waybill.definition.source.ComponentRules;
import dev.waybill.definition.source.MoveFolder;
import dev.waybill.definition.source.Source;
import dev.waybill.ledger.outbox.Outbox;
import dev.waybill.service.runs.SourceMessage;
import dev.waybill.support.threads.Loop;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** The route of one source. It starts in the background, so that a broker that is away holds up neither the node nor a reload. */
final class RunningSource {
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);

    private final Endpoint messages;
    private final @Nullable Replies replies;
    private final SourceIntake intake;
    private final String routeId;
    private final Loop starting;
    private final SourceTrouble trouble;
    private final CountDownLatch stopped = new CountDownLatch(1);

    /** The messages in hand that the ledger could not take yet. */
    private final Set<Exchange> waiting = ConcurrentHashMap.newKeySet();

    private volatile Source source;

    RunningSource(Source source, SourceEndpoints endpoints, SourceIntake intake, Outbox outbox, InstantSource clock) {
        this.source = source;
        this.intake = intake;
        this.messages = endpoints.messages();
        this.routeId = "waybill/sources/" + source.name();
        this.trouble = new SourceTrouble(source, "cannot take all that waits, and tries again", intake.metrics());
        this.starting = new Loop("starting the source " + source.name(), this::startRoute);
        this.replies = endpoints.replies() == null
                ? null
                : new Replies(
                        source.name(),
                        endpoints.replies(),
                        outbox,
                        new SourceTrouble(
                                source, "cannot send some replies, which stay in the outbox", intake.metrics()));
        ComponentRules rules = ComponentRules.of(source.uri());
        if (rules == ComponentRules.FILE) {
            FolderLock.install(
                    (FileEndpoint) messages,
                    MoveFolder.of(source.uri()),
                    clock,
                    intake.memory(),
                    this::isHeldUp,
                    trouble::report);
        } else if (rules == ComponentRules.AMQP) {
            AmqpConsumers.install((JmsEndpoint) messages, this::isHeldUp, trouble::report);
        }
        if (messages instanceof DefaultEndpoint endpoint) {
            endpoint.setExceptionHandler(trouble);
        }
    }

    boolean hasAddressesOf(Source other) {
        return source.uri().equals(other.uri()) && Objects.equals(source.replyTo(), other.replyTo());
    }

    void follow(Source changed) {
        source = changed;
    }

    void start() {
        starting.start();
        Optional.ofNullable(replies).ifPresent(Replies::start);
    }

    /** A message that waits for the ledger fails, and so stays where it came from. */
    void stop() {
        stopped.countDown();
        starting.close();
        removeRoute();
        Optional.ofNullable(replies).ifPresent(Replies::stop);
    }

    private Duration startRoute() {
        CamelContext camel = messages.getCamelContext();
        SourceEndpoints.seeAddedClasses(camel);
        if (stopped.getCount() > 0 && camel.getRoute(routeId) == null) {
            try {
                RouteBuilder.addRoutes(
                        camel,
                        routes -> own(routes.from(messages), routeId)
                                .errorHandler(routes.noErrorHandler())
                                .process(doing(
                                        "start its run, find the one that it repeats, or keep a dead letter",
                                        this::take)));
            } catch (Exception failure) {
                trouble.report(failure);
                removeRoute();
                return BETWEEN_TRIES;
            }
        }
        return Duration.ofDays(1);
    }

    private void removeRoute() {
        var camel = (ModelCamelContext) messages.getCamelContext();
        try {
            RouteDefinition route = camel.getRouteDefinition(routeId);
            if (route != null) {
                camel.removeRouteDefinition(route);
            }
        } catch (Exception failure) {
            trouble.report(failure);
        }
    }

    private boolean isHeldUp() {
        return !waiting.isEmpty() || intake.failures().readiness().trouble().isPresent();
    }

    /** While the ledger is away the message stays here, so that its broker does not count it as undeliverable. */
    private void take(Exchange exchange) throws JMSException, IOException, InterruptedException {
        SourceMessage message = Messages.of(exchange);
        try {
            while (true) {
                try {
                    intake.take(source, message);
                    break;
                } catch (RuntimeException away) {
                    waiting.add(exchange);
                    trouble.report(away);
                    if (stopped.await(BETWEEN_TRIES.toMillis(), TimeUnit.MILLISECONDS)) {
                        throw away;
                    }
                }
            }
        } finally {
            waiting.remove(exchange);
        }
        FolderLock.requireUnchanged(exchange);
        FolderLock.spareIfTooLarge(exchange);
    }
}
