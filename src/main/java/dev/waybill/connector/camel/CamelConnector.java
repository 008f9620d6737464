package dev.waybill.connector.camel;

import dev.waybill.connector.Connector;
import dev.waybill.connector.Deadlines;
import dev.waybill.connector.Delivery;
import dev.waybill.connector.Fingerprints;
import dev.waybill.connector.OutboundCall;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.request.Request;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.workflow.Call;
import dev.waybill.support.json.UrlEncoding;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.ExchangeTimedOutException;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Calls to users' own Camel routes. Each gets an exchange of its own, so it sees nothing of the run but its body. */
@Component
class CamelConnector implements Connector {

    private static final String OPERATION = "WaybillOperationId";

    /** Each holds a thread, also past its timeout. */
    private static final int MAX_CALLS_OF_A_ROUTE = 256;

    private static final CallResult FULL =
            CallResult.Fault.neverLeft(MAX_CALLS_OF_A_ROUTE + " calls of its route are still running");

    private final Map<String, Semaphore> threadsByRoute = new ConcurrentHashMap<>();
    private final ProducerTemplate producer;
    private final Deadlines deadlines;
    private final LiveSetup setup;
    private final RouteGate gate;

    CamelConnector(ProducerTemplate producer, Deadlines deadlines, LiveSetup setup, RouteGate gate) {
        this.gate = gate;
        this.setup = setup;
        this.producer = producer;
        this.deadlines = deadlines;
    }

    @Override
    public String kind() {
        return "route";
    }

    @Override
    public String account(Call call, @Nullable Destination destination, Fingerprints fingerprints) {
        return fileOf(((Call.Route) call).endpoint())
                .map(file -> fingerprints.of(file, () -> Map.of("file", file.text())))
                .orElse("");
    }

    @Override
    public Delivery send(OutboundCall outbound) {
        var leftRunning = new AtomicBoolean();
        Optional<Setup.CamelFile> file = fileOf(((Request.Route) outbound.request()).endpoint());
        Supplier<CallResult> call = () -> gate.pass(file, outbound.timeout(), () -> call(outbound, leftRunning));
        if (outbound.reads()) {
            return Delivery.of(deadlines.within(outbound, call));
        }
        // A route that gives up waiting for work, as seda: does after its own timeout, has not ended that work.
        Delivery.StillRunning started = deadlines.start(outbound, call);
        var write = new Delivery.StillRunning(
                started.end()
                        .thenCompose(callResult -> leftRunning.get()
                                ? new CompletableFuture<>()
                                : CompletableFuture.completedFuture(callResult)),
                started.interrupt());
        return deadlines.await(outbound, write).map(Delivery::of).orElse(write);
    }

    private Optional<Setup.CamelFile> fileOf(String endpoint) {
        return setup.get().camelRoutes().stream()
                .filter(file -> file.endpoints().contains(endpoint))
                .findFirst();
    }

    private CallResult call(OutboundCall outbound, AtomicBoolean leftRunning) {
        if (deadlines.remaining(outbound).isNegative()) {
            return outbound.tooLate();
        }
        String uri = ((Request.Route) outbound.request()).endpoint();
        CamelContext camel = producer.getCamelContext();
        Endpoint endpoint = camel.getEndpoint(uri);
        if (camel.getRoutes().stream()
                .noneMatch(route -> route.getEndpoint().getEndpointBaseUri().equals(endpoint.getEndpointBaseUri()))) {
            return CallResult.Fault.neverLeft("no Camel route consumes " + uri);
        }
        Semaphore room = threadsByRoute.computeIfAbsent(uri, route -> new Semaphore(MAX_CALLS_OF_A_ROUTE));
        if (!room.tryAcquire()) {
            return FULL;
        }
        try {
            Exchange done = producer.send(endpoint, ExchangePattern.InOnly, exchange -> fill(exchange, outbound));
            leftRunning.set(done.getException(ExchangeTimedOutException.class) != null);
            return RouteAnswers.read(done, outbound);
        } finally {
            room.release();
        }
    }

    private static void fill(Exchange exchange, OutboundCall outbound) {
        exchange.setProperty(RoutesHttp.TIMEOUT, outbound.timeout());
        Message message = exchange.getMessage();
        message.setBody(((Request.Route) outbound.request()).body());
        message.setHeader(OPERATION, outbound.operation().toString());
        message.setHeader(
                "X-Correlation-Id", UrlEncoding.escape(outbound.trace().correlationId()));
        message.setHeader("traceparent", outbound.trace().traceparent());
    }
}
