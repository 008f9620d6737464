package dev.waybill.definition.config.properties;

import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.HomeFiles;
import dev.waybill.definition.config.ServerAddress;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.config.Team;
import dev.waybill.definition.config.Vars;
import dev.waybill.definition.config.auth.OidcReader;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import dev.waybill.definition.parser.Scalars;
import dev.waybill.definition.recipe.RecipeBook;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Durations;
import dev.waybill.support.text.Spelling;
import dev.waybill.support.text.Worded;
import io.netty.util.NetUtil;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the {@code waybill.*} properties. What is wrong is noted, and left out of the settings. */
public final class SettingsReader {
    static final int HIGHEST_PORT = 65_535;

    private static final int SHORTEST_TOKEN = 16;
    private static final int MOST_WORKERS = 10_000;

    private final Configuration configuration;
    private final HomeFiles files;
    private final Map<Secret, String> tokenHolders = new HashMap<>();

    public SettingsReader(Configuration configuration, HomeFiles files) {
        this.configuration = configuration;
        this.files = files;
    }

    public Settings read(RecipeBook recipes) {
        checkSpringProperties();
        Section waybill = configuration.section("waybill");
        var policies = new PolicyReader(waybill.section("policies"));
        Transport.Proxy proxy = ProxyReader.usual(waybill.section("proxy"));
        var bundles = new SslBundles(configuration, files);
        var destinations = new DestinationReader(files, policies, bundles, proxy, recipes);
        return new Settings(
                waybill.get("public-url", Secrets::baseUrl),
                broker(waybill.section("broker")),
                waybill.get("lease", Durations::parsePositive, Settings.DEFAULT_LEASE),
                lifetimes(waybill),
                waybill.get("catch-up", Durations::parsePositive, Settings.DEFAULT_CATCH_UP),
                waybill.get("encryption.keys", Secrets::encryptionKeys, List.of()),
                pools(waybill.section("pools")),
                waybill.section("clients").each(this::client),
                waybill.section("teams").each(SettingsReader::team),
                waybill.section("destinations").each(destinations::read),
                policies.policies(),
                policies.canaries(),
                new Vars(waybill.section("vars").each(SettingsReader::variable)),
                proxy,
                OidcReader.read(waybill, bundles::named, proxy));
    }

    /** Spring reads these, but would report a mistake in them only while starting, and without its line. */
    private void checkSpringProperties() {
        configuration.section("server").get("port", SettingsReader::port);
        configuration.section("server").get("address", text -> text);
        List.of("url", "username", "password")
                .forEach(key -> configuration.section("spring.datasource").get(key, text -> text));
    }

    private static Settings.Lifetimes lifetimes(Section waybill) {
        Settings.Lifetimes usual = Settings.Lifetimes.DEFAULT;
        return new Settings.Lifetimes(
                waybill.get("retention", Durations::parsePositive, usual.payloads()),
                waybill.get("forget-after", SettingsReader::unlessNever, Optional.<Duration>empty())
                        .orElse(null),
                waybill.section("audit").get("retention", Durations::parsePositive, usual.audit()));
    }

    private static Optional<Duration> unlessNever(String text) {
        return text.strip().equals("never") ? Optional.empty() : Optional.of(Durations.parsePositive(text));
    }

    private Settings.Broker broker(Section broker) {
        String address = broker.get("address", SettingsReader::host);
        int port = broker.get("port", SettingsReader::port, Settings.Broker.Embedded.DEFAULT_PORT);
        if (broker.has("username") || broker.has("password")) {
            broker.require("url", "a login is for an external broker, and the embedded one admits the clients");
        }
        String url = broker.get("url", text -> text);
        return url == null
                ? embedded(address, port)
                : new Settings.Broker.External(
                        url,
                        broker.get("username", name -> name),
                        broker.get("password", Secret::new),
                        broker.get(
                                "id-cache-size",
                                text -> Scalars.whole(text, 0, Integer.MAX_VALUE),
                                Settings.Broker.External.DEFAULT_ID_CACHE_SIZE));
    }

    /** The broker's logins are the API's tokens, so it follows the API onto a network only under TLS. */
    private Settings.Broker embedded(@Nullable String named, int port) {
        if (named != null) {
            return new Settings.Broker.Embedded(named, port, false);
        }
        Section server = configuration.section("server");
        String address = server.get("address", text -> text, ServerAddress.LOOPBACK);
        boolean exposed =
                !ServerAddress.isLoopback(address) && !ServerAddress.hasTls(key -> server.get(key, text -> text));
        return new Settings.Broker.Embedded(exposed ? ServerAddress.LOOPBACK : address, port, exposed);
    }

    /** As in a workflow's YAML, only what JSON spells as a number or a truth value is one. */
    private static JsonNode variable(Section variable) {
        String text = variable.configuration().section("waybill.vars").get(variable.name(), given -> given, "");
        return Json.parse(text)
                .filter(value -> value.isNumber() || value.isBoolean())
                .orElseGet(() -> Json.string(text));
    }

    private static String host(String text) {
        if (!NetUtil.isValidIpV6Address(text) && !text.matches("[\\w.-]+")) {
            throw new IllegalArgumentException("give an IP address or a host's name, with no scheme and no port");
        }
        return text;
    }

    static int port(String text) {
        return Scalars.whole(text, 0, HIGHEST_PORT);
    }

    private static Map<String, Integer> pools(Section all) {
        var pools = new TreeMap<String, Integer>(all.each(
                pool -> pool.get("workers", text -> Scalars.whole(text, 1, MOST_WORKERS), Settings.DEFAULT_WORKERS)));
        pools.putIfAbsent(Workflow.DEFAULT_POOL, Settings.DEFAULT_WORKERS);
        return Collections.unmodifiableMap(pools);
    }

    private @Nullable Client client(Section client) {
        if (!client.has("subject")) {
            client.require("token", "give at least " + SHORTEST_TOKEN + " random characters");
        }
        client.require("role", "use one of: " + String.join(", ", Worded.words(Client.Role.class)));
        List<Secret> tokens = client.has("subject") && !client.has("token")
                ? List.of()
                : client.get("token", text -> tokens(text, client.name()));
        Client.Role role = client.get("role", word -> Scalars.choice(Client.Role.class, word));
        Set<String> teams = Set.copyOf(client.list("teams", Scalars::name));
        Set<String> workflows = Set.copyOf(client.list("workflows", name -> name));
        if (role == Client.Role.ADMIN) {
            client.forbid("workflows", "an admin may submit any workflow; make this client an agent to limit it");
        }
        if (role == Client.Role.REVIEWER) {
            client.forbid("budget", "a reviewer submits no runs; give the budget to the agent that does");
        }
        List<String> known = configuration.section("waybill.destinations").keys();
        Set<String> destinations = Set.copyOf(client.list("destinations", name -> {
            if (!known.contains(name)) {
                throw new IllegalArgumentException(Spelling.unknown("destination", name, known));
            }
            return name;
        }));
        if (role == Client.Role.ADMIN || role == Client.Role.REVIEWER) {
            client.forbid("destinations", "only an agent names these; an admin may use all, and a reviewer none");
        }
        if (role == Client.Role.ADMIN || role == Client.Role.REVIEWER) {
            client.forbid("tenants", "only an agent is limited to tenants; remove it");
        }
        Budget budget = budget(client.section("budget"));
        if (role == Client.Role.REVIEWER) {
            client.forbid("webhook", "a reviewer submits no runs; to announce cases, give its team a webhook");
        }
        Client.Hook webhook = webhook(client.section("webhook"));
        return tokens == null || role == null
                ? null
                : new Client(
                        client.name(),
                        tokens,
                        role,
                        teams,
                        workflows,
                        destinations,
                        Set.copyOf(client.list("tenants", name -> name)),
                        budget,
                        webhook);
    }

    private static Budget budget(Section budget) {
        return new Budget(
                budget.get("calls", text -> (long) Scalars.whole(text, 0, Integer.MAX_VALUE)),
                budget.get("cost", Scalars::amount),
                budget.get("tokens", Scalars::amount),
                budget.get("time", Durations::parsePositive));
    }

    private static Client.@Nullable Hook webhook(Section webhook) {
        if (!webhook.has("url") && !webhook.has("secret")) {
            return null;
        }
        webhook.require("url", "give the address at which this client hears of its runs");
        webhook.require("secret", "give whsec_ and 32 random bytes in base64");
        Secret url = webhook.get("url", text -> {
            URI given = Secrets.webUrl(text);
            if (given.getRawUserInfo() != null) {
                throw new IllegalArgumentException(
                        "the address has a user in it; leave that out, and have the receiver check the signature");
            }
            return new Secret(given.toASCIIString());
        });
        List<Secret> secrets = webhook.get(
                "secret",
                text -> Secrets.several(text).stream().map(Secrets::signingKey).toList());
        return url == null || secrets == null ? null : new Client.Hook(url, secrets);
    }

    private List<Secret> tokens(String text, String client) {
        List<String> tokens = Secrets.several(text);
        if (tokens.size() > 1 && tokens.stream().anyMatch(token -> token.length() < SHORTEST_TOKEN)) {
            throw new IllegalArgumentException(
                    "a comma separates tokens; give at least " + SHORTEST_TOKEN + " random characters for each");
        }
        return tokens.stream().map(token -> token(token, client)).toList();
    }

    private Secret token(String text, String client) {
        Secret token = Secrets.token(text);
        if (text.length() < SHORTEST_TOKEN) {
            throw new IllegalArgumentException(
                    "this is easy to guess; give at least " + SHORTEST_TOKEN + " random characters");
        }
        String holder = tokenHolders.putIfAbsent(token, client);
        if (holder != null) {
            throw new IllegalArgumentException("the client " + holder + " has the same token; give each its own");
        }
        return token;
    }

    private static Team team(Section team) {
        return new Team(
                team.name(),
                team.get("due", Durations::parsePositive, Team.DEFAULT_DUE),
                team.get("escalate-to", Scalars::name),
                team.get("webhook", text -> new Secret(Secrets.webUrl(text).toASCIIString())));
    }
}
