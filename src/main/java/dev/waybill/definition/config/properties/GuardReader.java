package dev.waybill.definition.config.properties;

import dev.waybill.definition.config.ServerAddress;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Endpoints;
import dev.waybill.definition.guard.GuardSettings;
import dev.waybill.definition.parser.Scalars;
import dev.waybill.support.text.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads {@code waybill.destinations.<name>.guard.*}. */
public final class GuardReader {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private final Configuration configuration;
    private final Map<Integer, String> portHolders = new HashMap<>();

    public GuardReader(Configuration configuration, Settings.Broker broker) {
        this.configuration = configuration;
        portHolders.put(
                configuration
                        .section("server")
                        .get("port", SettingsReader::port, Integer.parseInt(ServerAddress.DEFAULT_PORT)),
                "server.port");
        if (broker instanceof Settings.Broker.Embedded embedded) {
            portHolders.put(embedded.port(), "waybill.broker.port");
        }
    }

    /** Null unless the destination is behind the guard. */
    public @Nullable GuardSettings read(Destination destination) {
        Section own = configuration.section("waybill.destinations." + destination.name());
        Section guard = own.section("guard");
        if (!(destination.address() instanceof Address.Http || destination.address() instanceof Address.Mcp)) {
            own.forbid("guard", "the guard serves APIs and MCP servers; call this destination from a workflow");
            return null;
        }
        if (guard.keys().stream().anyMatch(guard::written)) {
            guard.require("owner", "name the team that gets its cases, which turns the guard on");
        }
        String owner = guard.get("owner", Scalars::name);
        boolean mcp = destination.address() instanceof Address.Mcp;
        return owner == null
                ? null
                : new GuardSettings(
                        owner,
                        guard.get("port", text -> port(text, guard.path() + ".port")),
                        guard.get("window", Durations::parse, GuardSettings.DEFAULT_WINDOW),
                        guard.get("wait", GuardReader::patience, GuardSettings.DEFAULT_PATIENCE),
                        mcp
                                ? Endpoints.NONE
                                : new ConventionsReader(
                                                own, destination.address().url())
                                        .endpoints(guard, "allow", Endpoints.ALL),
                        mcp ? Set.copyOf(guard.list("allow", Scalars::toolName)) : Set.of(),
                        guard.list("mask", Scalars::maskedName),
                        guard.list("address-fields", Function.identity()),
                        guard.get("hide-secrets", ConventionsReader::truth, true));
    }

    private int port(String text, String property) {
        int port = Scalars.whole(text, 1, SettingsReader.HIGHEST_PORT);
        String holder = portHolders.putIfAbsent(port, property);
        if (holder != null) {
            throw new IllegalArgumentException(port + " is already " + holder + "; choose another");
        }
        return port;
    }

    private static Duration patience(String text) {
        Duration patience = Durations.parsePositive(text);
        if (patience.compareTo(LONGEST_WAIT) > 0) {
            throw new IllegalArgumentException(text + " is too long; the most is " + Durations.format(LONGEST_WAIT));
        }
        return patience;
    }
}
