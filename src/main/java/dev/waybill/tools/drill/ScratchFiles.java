package dev.waybill.tools.drill;

import static java.util.Objects.requireNonNull;

import dev.waybill.definition.config.Home;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Policy;
import dev.waybill.definition.destination.Transport;
import dev.waybill.definition.library.Library;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.database.LedgerAddress;
import dev.waybill.node.embedded.RandomTokens;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Durations;
import dev.waybill.tools.drill.proxy.CallRelay;
import dev.waybill.tools.drill.proxy.FaultProxy;
import dev.waybill.tools.scratch.ScratchHome;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the scratch homes hold. Only the workflow, its children and the settings of their calls come from the user's home, and never its
 * ledger, broker, clients or teams. HTTP credentials stay with the proxy.
 */
final class ScratchFiles {
    /** Long enough for a busy node to keep it, and short enough to wait for. */
    private static final Duration LEASE = Duration.ofSeconds(3);

    private static final Duration DELAY = Duration.ofMillis(250);
    private static final Duration MAX_DELAY = Duration.ofSeconds(2);
    private static final String BUNDLES = "spring.ssl.bundle.";
    private static final String PRESETS = "config/providers";
    private static final Pattern RUNTIME = Pattern.compile("(?i)(waybill|spring|server|management|otel|logging)\\..*");
    private static final Pattern PACING = Pattern.compile("waybill\\.(pools\\..+|policies\\.[^.]+\\.[^.]+)");
    private static final Pattern WAY_IN = Pattern.compile("url|ssl-bundle|(auth|headers|query|proxy)\\..+");

    private final DrillPlan plan;
    private final ReachedRoutes routes;
    private final Map<String, String> files = new HashMap<>();
    private final Map<String, String> properties = new HashMap<>();

    ScratchFiles(DrillPlan plan, FaultProxy proxy, String maker, LedgerAddress ledger) throws InvalidHomeException {
        this.plan = plan;
        this.routes = new ReachedRoutes(plan);
        DrillPlan.Source source = plan.source();
        take(source.home().values(source.arguments(), source.environment(), this::takenOver));
        if (plan.tenant() != null) {
            // The tenant's own replace its destinations', so no run may act for another.
            properties.put("waybill.clients." + ScratchHome.AGENT + ".tenants", plan.tenant());
            String own = ".tenants." + plan.tenant() + ".";
            source.home()
                    .values(
                            source.arguments(),
                            source.environment(),
                            name -> name.contains(own) && takenOver(name.replace(own, ".")))
                    .forEach((name, value) -> take(Map.of(name.replace(own, "."), value)));
        }
        properties.put("spring.datasource.url", ledger.url());
        properties.put("spring.datasource.username", requireNonNull(ledger.username()));
        properties.put(
                "spring.datasource.password", requireNonNull(ledger.password()).reveal());
        properties.put("spring.main.sources", CallRelay.class.getName());
        properties.put(CallRelay.PROXY, proxy.urlOfOtherKinds());
        properties.put(CallRelay.MAKER, maker);
        properties.put("waybill.lease", Durations.format(LEASE));
        plan.settings().policies().forEach(this::hasten);
        plan.destinations().forEach(destination -> divert(destination, proxy));

        Map<String, Workflow> workflows = plan.workflows();
        ObjectNode recipes = Json.object();
        for (Workflow workflow : workflows.values()) {
            files.put(
                    "routes/drilled/" + workflow.name() + ".yaml",
                    ShortWaits.in(workflow.source(), plan.options().longestWait()));
            workflow.recipes()
                    .forEachEntry((destination, taken) ->
                            recipes.withObjectProperty(destination).setAll((ObjectNode) taken));
            // A trigger's workflow has to exist, though no drill runs it.
            workflow.followed().stream()
                    .filter(name -> !workflows.containsKey(name))
                    .forEach(name -> files.put(
                            "routes/followed/" + name + ".yaml",
                            "workflow: %s\nowner: ops\nsteps: [{id: none, wait: 1s}]".formatted(Json.write(name))));
        }
        recipes.forEachEntry((destination, taken) ->
                files.put("config/recipes/" + destination + ".yaml", Json.write(taken.values())));
        files.putAll(routes.files());
    }

    /** @param node what the home's node calls itself at the proxy */
    void moveInto(ScratchHome home, String node) throws IOException {
        Path presets = plan.source().home().root().resolve(PRESETS);
        if (Files.isDirectory(presets)) {
            FileSystemUtils.copyRecursively(presets, home.root().resolve(PRESETS));
        }
        shareLibrary(plan.source().home(), home.root());
        var own = new HashMap<>(properties);
        own.put(CallRelay.NODE, node);
        plan.destinations().stream()
                .filter(destination -> destination.address() instanceof Address.Http)
                .forEach(destination -> {
                    own.put(prefixOf(destination) + "headers." + FaultProxy.NODE_HEADER, node);
                    // That header differs between the nodes, which would otherwise pass for two accounts.
                    own.put(prefixOf(destination) + "account", "drill");
                });
        home.furnish(files, own);
    }

    private void take(Map<String, String> values) {
        values.forEach(
                (name, value) -> properties.put(name, located(name, value).replace("${", "\\${")));
    }

    /** The jars, and the files that Camel routes read. */
    private static void shareLibrary(Home home, Path scratch) throws IOException {
        Path lib = home.root().resolve(Library.FOLDER);
        if (Files.isDirectory(lib)) {
            Files.createSymbolicLink(scratch.resolve(Library.FOLDER), lib);
        }
        for (Path file : Library.filesBeside(home.camelFolder())) {
            Path copy = scratch.resolve(home.root().relativize(file));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
    }

    private boolean takenOver(String name) {
        if (!RUNTIME.matcher(name).matches()) {
            return routes.read(name);
        }
        if (name.startsWith(BUNDLES)) {
            return plan.destinations().stream()
                    .map(Destination::address)
                    .anyMatch(address -> (address instanceof Address.Mail mail && mail.tls() != null)
                            || (address instanceof Address.McpOverHttp mcp
                                    && mcp.server().transport().tls() != null));
        }
        for (Destination destination : plan.destinations()) {
            String prefix = prefixOf(destination);
            if (name.startsWith(prefix)) {
                return !name.startsWith(prefix + "guard.")
                        && !name.startsWith(prefix + "tenants.")
                        && !name.equals(prefix + "webhook.tenant")
                        && !(destination.address() instanceof Address.Http
                                && WAY_IN.matcher(name.substring(prefix.length()))
                                        .matches());
            }
        }
        return PACING.matcher(name).matches() || name.startsWith("waybill.vars.");
    }

    /** A bundle's files stay in the user's home. */
    private String located(String name, String value) {
        return name.startsWith(BUNDLES)
                        && name.matches(".*\\.(location|certificate|private-key)")
                        && !value.contains("-----BEGIN")
                        && !value.matches("(base64|classpath):.*")
                ? plan.source()
                        .home()
                        .root()
                        .resolve(value.replaceFirst("^file:", ""))
                        .toAbsolutePath()
                        .toString()
                : value;
    }

    /** Back-off is Waybill's own affair, and no claim about a destination. */
    private void hasten(String name, Policy policy) {
        String prefix = "waybill.policies." + name + ".";
        properties.put(prefix + "delay", Durations.format(Collections.min(List.of(policy.delay(), DELAY))));
        properties.put(prefix + "max-delay", Durations.format(Collections.min(List.of(policy.maxDelay(), MAX_DELAY))));
    }

    private void divert(Destination destination, FaultProxy proxy) {
        String prefix = prefixOf(destination);
        // The faults of many trials at once would open it.
        properties.put(prefix + "breaker.failures", "0");
        if (destination.address() instanceof Address.Http http) {
            properties.put(prefix + "url", proxy.urlOf(destination));
            // A preset may name these.
            properties.put(prefix + "ssl-bundle", "");
            properties.put(prefix + "proxy.url", "none");

            if (http.credentials().refreshable()) {
                properties.put(prefix + "auth.token-url", FaultProxy.TOKEN_PATH);
                properties.put(prefix + "auth.client-id", "drill");
                properties.put(prefix + "auth.client-secret", RandomTokens.random());
            }
        } else if (destination.address() instanceof Address.McpOverHttp mcp
                && mcp.server().transport().proxy() != null) {
            Transport.Proxy way = requireNonNull(mcp.server().transport().proxy());
            if (way.serves(URI.create(mcp.server().url()).getHost()) && !properties.containsKey(prefix + "proxy.url")) {
                properties.put(prefix + "proxy.url", "http://" + way.host() + ":" + way.port());
                Optional.ofNullable(way.login()).ifPresent(login -> {
                    properties.put(prefix + "proxy.username", login.username());
                    properties.put(
                            prefix + "proxy.password", login.password().reveal().replace("${", "\\${"));
                });
            }
        } else if (destination.address() instanceof Address.McpOverStdio program) {
            properties.put(prefix + "directory", program.directory().toString());
        } else if (destination.address() instanceof Address.Database database && database.init() != null) {
            String script = "config/" + destination.name() + ".sql";
            files.put(script, database.init());
            properties.put(prefix + "init", script);
        }
    }

    private static String prefixOf(Destination destination) {
        return "waybill.destinations." + destination.name() + ".";
    }
}
