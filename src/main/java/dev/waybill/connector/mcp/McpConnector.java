package dev.waybill.connector.mcp;

import static java.util.Objects.requireNonNull;

import dev.waybill.connector.AnswerRoom;
import dev.waybill.connector.Connector;
import dev.waybill.connector.Delivery;
import dev.waybill.connector.Fingerprints;
import dev.waybill.connector.OutboundCall;
import dev.waybill.connector.Trace;
import dev.waybill.connector.http.HttpConnector;
import dev.waybill.core.request.Request;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.workflow.Call;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.threads.Chores;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls to the tools of MCP servers. Each node has its own session with a server, and its own process of one that is a program. */
@Component
public class McpConnector implements Connector, AutoCloseable {
    private static final Duration KEPT_WHILE_IDLE = Duration.ofMinutes(30);
    private static final Duration TIDYING = Duration.ofSeconds(5);

    private final HttpConnector http;
    private final LiveSetup setup;
    private final Memory memory;
    private final InstantSource clock;
    private final Map<String, McpServer> servers = new HashMap<>();

    /** Those whose destination has changed or gone. Their calls in flight finish. */
    private final List<McpServer> outdated = new ArrayList<>();

    McpConnector(HttpConnector http, LiveSetup setup, Memory memory, InstantSource clock, Chores chores) {
        this.http = http;
        this.setup = setup;
        this.memory = memory;
        this.clock = clock;
        chores.add("stopping idle MCP servers", this::tidy);
    }

    public static boolean hintsAtARead(JsonNode tool) {
        return tool.at("/annotations/readOnlyHint").equals(BooleanNode.TRUE);
    }

    @Override
    public String kind() {
        return "mcp";
    }

    @Override
    public Delivery send(OutboundCall call) {
        var request = (Request.Mcp) call.request();
        Delivery.Finished answered = ask(
                "tools/call",
                Json.object().put("name", request.tool()).set("arguments", Json.MAPPER.readTree(request.body())),
                call);
        return new Delivery.Finished(Replies.of(answered.result()), answered.token());
    }

    /** Any request. The body of the response is the JSON-RPC reply. */
    public Delivery.Finished ask(String method, ObjectNode params, OutboundCall call) {
        return serverOf(requireNonNull(call.destination())).ask(method, params, call);
    }

    /** As a reply whose result is what the server says of itself. */
    public Delivery.Finished greeting(OutboundCall call) {
        return serverOf(requireNonNull(call.destination())).greeting(call);
    }

    /** For when a caller lists them, as it does once it hears that they have changed. */
    public void forgetTools(Destination destination) {
        serverOf(destination).forgetTools();
    }

    /** Someone still uses the server, which may keep state between calls. */
    public void keep(Destination destination) {
        serverOf(destination);
    }

    @Override
    public boolean onlyReads(Call call, Destination destination, Runnable beforeAsking) {
        if (!((Address.Mcp) destination.address()).trustsHints()) {
            return false;
        }
        McpServer server = serverOf(destination);
        if (!server.knowsItsTools()) {
            beforeAsking.run();
        }
        return memory.briefly(() -> server.tools(OutboundCall.outsideARun(
                        new Request.Mcp("", "{}"),
                        destination,
                        destination.timeout(),
                        clock.instant(),
                        Trace.of(destination.name(), UUID.randomUUID()),
                        new AnswerRoom(memory.current()))))
                .of(((Call.Mcp) call).tool())
                .onlyReads();
    }

    @Override
    public String account(Call call, @Nullable Destination destination, Fingerprints fingerprints) {
        return requireNonNull(destination).address() instanceof Address.McpOverStdio program
                ? fingerprints.of(
                        destination,
                        () -> Map.of(
                                "environment",
                                program.environment(),
                                "directory",
                                program.directory().toString()))
                : http.account(call, destination, fingerprints);
    }

    @Override
    public void close() {
        take(server -> true).forEach(McpServer::close);
    }

    private synchronized McpServer serverOf(Destination destination) {
        McpServer server = servers.get(destination.name());
        if (server == null || !server.address().equals(destination.address())) {
            Optional.ofNullable(server).ifPresent(outdated::add);
            server = new McpServer(
                    destination,
                    () -> destination.address() instanceof Address.McpOverStdio program
                            ? new StdioChannel(program, memory, clock)
                            : new HttpChannel(
                                    http,
                                    requireNonNull(destination.address().overHttp())
                                            .url(),
                                    clock),
                    memory,
                    clock);
            servers.put(destination.name(), server);
        }
        server.touch();
        return server;
    }

    private Duration tidy() {
        Instant now = clock.instant();
        Set<Address> inForce = namesInUse().stream()
                .flatMap(name -> setup.settings().find(name).stream())
                .map(Destination::address)
                .collect(Collectors.toSet());
        take(server -> server.idleSince(
                        now.minus(inForce.contains(server.address()) ? KEPT_WHILE_IDLE : Duration.ofSeconds(1))))
                .forEach(McpServer::close);
        return TIDYING;
    }

    private synchronized List<String> namesInUse() {
        return List.copyOf(servers.keySet());
    }

    private synchronized List<McpServer> take(Predicate<McpServer> wanted) {
        List<McpServer> taken = Stream.concat(servers.values().stream(), outdated.stream())
                .filter(wanted)
                .toList();
        servers.values().removeAll(taken);
        outdated.removeAll(taken);
        return taken;
    }
}
