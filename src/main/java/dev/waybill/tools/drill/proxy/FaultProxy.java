package dev.waybill.tools.drill.proxy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.answer.CallResult;
import dev.waybill.core.run.Finding;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.node.embedded.RandomTokens;
import dev.waybill.support.json.Json;
import dev.waybill.tools.drill.Trial;
import dev.waybill.tools.sandbox.LoopbackServer;
import dev.waybill.tools.sandbox.Reply;
import dev.waybill.tools.sandbox.Visit;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Stands in for each HTTP destination, on a port of its own, and takes the writes of other kinds on one more. Waybill records a request before it sends it, so the scratch
 * ledger tells which operation each one belongs to. A write that the ledger does not know goes nowhere.
 */
public final class FaultProxy implements AutoCloseable {
    public static final String NODE_HEADER = "Waybill-Drill-Node";
    public static final String TOKEN_PATH = "/waybill-drill/token";

    private static final Reply STRAY = Reply.of(400, "{\"drill\": \"this request belongs to no trial\"}");

    /** These describe one connection, or a body that has since been decoded. */
    private static final Pattern OF_THE_HOP =
            Pattern.compile("connection|keep-alive|transfer-encoding|trailer|upgrade|content-length|content-encoding");

    private final LoopbackServer forOtherKinds;
    private final Upstream upstream;
    private final Map<String, Trial> trials;
    private final Map<String, LoopbackServer> doors = new ConcurrentHashMap<>();

    /** @param trials by the id of their runs, as they begin */
    public FaultProxy(List<Destination> destinations, Upstream upstream, Map<String, Trial> trials) {
        this.upstream = upstream;
        this.trials = trials;
        this.forOtherKinds = new LoopbackServer(0, this::handleRelayed);
        for (Destination destination : destinations) {
            if (destination.address() instanceof Address.Http) {
                doors.put(destination.name(), new LoopbackServer(0, visit -> handle(destination, visit)));
            }
        }
    }

    /** Where a {@link CallRelay} hands its writes. */
    public String urlOfOtherKinds() {
        return forOtherKinds.url() + "/";
    }

    /** It has the path of the real one, which decides what a key covers and where a Location leads. */
    public String urlOf(Destination destination) {
        return doorOf(destination) + URI.create(destination.address().url()).getRawPath();
    }

    @Override
    public void close() {
        doors.values().forEach(LoopbackServer::close);
        forOtherKinds.close();
    }

    private Optional<Reply> handleRelayed(Visit visit) throws InterruptedException {
        RelayedCall call = RelayedCall.in(visit);
        Trial trial = trials.get(call.trace().correlationId());
        if (trial == null || trial.over()) {
            return Optional.of(STRAY);
        }
        for (Run run : trial.family()) {
            for (Operation write : run.operations().values()) {
                if (write.id().equals(call.operation())) {
                    return trial.meet(
                            run,
                            write,
                            requireNonNullElse(visit.header(NODE_HEADER), ""),
                            delivery -> Optional.of(RelayedCall.replyOf(delivery.signal())));
                }
            }
        }
        return Optional.of(STRAY);
    }

    private Optional<Reply> handle(Destination destination, Visit visit) throws InterruptedException {
        if (visit.path().equals(TOKEN_PATH)) {
            return Optional.of(newToken(destination));
        }
        Trial trial = trials.get(requireNonNullElse(visit.header("X-Correlation-Id"), ""));
        Optional<RequestPurpose> purpose = trial == null || trial.over()
                ? Optional.empty()
                : RequestPurpose.of(visit, destination, trial.family());
        if (trial == null || purpose.isEmpty()) {
            return Optional.of(STRAY);
        }
        Run run = purpose.get().run();
        Operation operation = purpose.get().operation();
        if (purpose.get().writes()) {
            return trial.meet(
                    run,
                    operation,
                    requireNonNullElse(visit.header(NODE_HEADER), ""),
                    delivery -> relay(destination, operation, delivery));
        }
        CallResult signal =
                upstream.read(run, operation, destination, purpose.get().request());
        trial.stalls().note(destination.name(), signal);
        UnaryOperator<String> toTheDoor =
                leadingToTheDoor(destination, destination.address().url());
        return replyOf(signal, toTheDoor, purpose.get().followsUrls() ? toTheDoor : UnaryOperator.identity());
    }

    /** The scratch nodes get a stand-in, and the next real call fetches a real one. */
    private Reply newToken(Destination destination) {
        upstream.http().forgetToken(destination);
        return Reply.of(
                200,
                Json.write(
                        Map.of("access_token", RandomTokens.random(), "token_type", "Bearer", "expires_in", 86_400)));
    }

    /** Waybill polls only on its destination's origin, so an answer that takes the work must name the proxy's. */
    private Optional<Reply> relay(Destination destination, Operation operation, ForwardedWrite delivery) {
        if (operation.action().poll() == null
                || !(delivery.answer().finding() instanceof Finding.Underway work)
                || work.pollUrl() == null) {
            return replyOf(delivery.signal(), UnaryOperator.identity(), UnaryOperator.identity());
        }
        UnaryOperator<String> toTheDoor = leadingToTheDoor(destination, work.pollUrl());
        return replyOf(delivery.signal(), toTheDoor, toTheDoor);
    }

    private UnaryOperator<String> leadingToTheDoor(Destination destination, String url) {
        String origin = RequestPurpose.originOf(url);
        String door = doorOf(destination);
        return text -> text.replace(origin, door).replace(origin.replace("/", "\\/"), door);
    }

    private static Optional<Reply> replyOf(
            CallResult signal, UnaryOperator<String> inHeaders, UnaryOperator<String> inBody) {
        if (!(signal instanceof CallResult.Response response)) {
            return Optional.empty();
        }
        var headers = new HashMap<>(response.headers());
        headers.keySet().removeIf(OF_THE_HOP.asMatchPredicate());
        headers.replaceAll((name, value) -> inHeaders.apply(value));
        String text = inBody.apply(response.text());
        if (response.bytes() != null && text.equals(response.text())) {
            headers.putIfAbsent("content-type", "text/plain");
            return Optional.of(Reply.ofBytes(response.status(), headers, response.bytes()));
        }
        headers.put(
                "content-type",
                headers.getOrDefault("content-type", "text/plain").replaceFirst("(?i)(?<=charset=)[^;]+", "utf-8"));
        return Optional.of(new Reply(response.status(), headers, text));
    }

    private String doorOf(Destination destination) {
        return requireNonNull(doors.get(destination.name())).url();
    }
}
