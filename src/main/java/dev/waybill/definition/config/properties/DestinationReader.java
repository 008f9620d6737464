package dev.waybill.definition.config.properties;

import dev.waybill.definition.config.HomeFiles;
import dev.waybill.definition.config.auth.CredentialsReader;
import dev.waybill.definition.config.auth.WebhookReader;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Conventions;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Endpoints;
import dev.waybill.definition.destination.Idempotency;
import dev.waybill.definition.destination.Limits;
import dev.waybill.definition.destination.OutcomeRules;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import dev.waybill.definition.destination.Webhook;
import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.definition.guardrail.Admittance;
import dev.waybill.definition.parser.Scalars;
import dev.waybill.definition.recipe.RecipeBook;
import dev.waybill.definition.recipe.RecipeLimits;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.text.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code waybill.destinations.<name>.*}. */
record DestinationReader(
        HomeFiles files,
        PolicyReader policies,
        SslBundles bundles,
        Transport.@Nullable Proxy usualProxy,
        RecipeBook recipes) {
    static final Vocabulary ANSWER = Vocabulary.of(Variable.INPUT, Variable.RUN, Variable.OP, Variable.RESPONSE);

    private static final List<String> OF_AN_API = List.of(
            "provider",
            "read-paths",
            "read-if",
            "results",
            "form-lists",
            "empty-body-type",
            "tokens",
            "request-id-header",
            "throttling",
            "never-settles",
            "partial");

    @Nullable
    Destination read(Section section) {
        if (section.has("provider") && !applyPreset(section)) {
            return null;
        }
        boolean builtIn = Destination.BUILT_IN.containsKey(section.name()) && !section.has("url");
        if (!builtIn) {
            section.require(
                    "url", "give an http(s) address, a jdbc:, smtp: or mcp: address, or the word embedded or camel");
        }
        String url = builtIn ? Address.Camel.URL : section.get("url", DestinationReader::url);
        Duration timeout = section.get("timeout", Durations::parsePositive, Destination.DEFAULT_TIMEOUT);
        OutcomeRules outcomes =
                OutcomeRules.of(outcome -> section.get("outcomes." + outcome.word(), ANSWER::condition));
        Risk risk = section.get("risk", word -> Scalars.choice(Risk.class, word));
        String policy = section.get("policy", policies::existing);
        Limits limits = limits(section);
        Map<String, Map<String, Property>> tenants = TenantReader.byTenant(section);
        WebhookReader.Template webhooks = new WebhookReader(section.section("webhook"))
                .read(tenants.values().stream().anyMatch(own -> own.containsKey(TenantReader.WEBHOOK_SECRET)));
        Webhook webhook = webhooks.signedBy(section.section("webhook"), false);
        if (url == null) {
            return null;
        }
        if (webhook != null && webhook.scheme() == Webhook.Scheme.PAYPAL && !url.startsWith("http")) {
            section.mistake("webhook.scheme", "PayPal's webhooks are verified at its API; give that as the url");
        }
        Address address = address(section, url);
        var api = address instanceof Address.Http ? new ConventionsReader(section, url) : null;
        var common = new Destination(
                section.name(),
                address,
                timeout,
                api != null ? api.idempotency() : retentionOnly(section),
                outcomes,
                risk,
                policy,
                limits,
                webhook,
                api == null ? Conventions.NONE : api.conventions(),
                section.get("account", name -> name),
                section.list("transient-on", name -> name),
                admittance(section),
                Map.of());
        Destination destination = common.withTenants(new TenantReader(this, section, common, webhooks).read(tenants));
        // A destination that is left out causes no further mistakes in the workflows that call it.
        return webhook == null && section.has("webhook.secret") ? null : destination;
    }

    private Admittance admittance(Section section) {
        if (section.has("approval")) {
            section.require("approvers", "name the team that approves");
        } else {
            section.forbid("approvers", "say in approval which writes they approve, or true for all");
        }
        Condition when = section.get("approval", Vocabulary.of(Variable.REQUEST)::condition);
        String approvers = section.get("approvers", Scalars::name);
        return new Admittance(
                Set.copyOf(section.list("teams", Scalars::name)),
                when == null || approvers == null ? null : new Admittance.Approval(when, approvers),
                RecipeLimits.of(recipes.of(section.name()).values()));
    }

    private boolean applyPreset(Section section) {
        List<List<Property>> layers = section.get("provider", new Presets(files)::of, List.of());
        layers.forEach(section::supply);
        return !layers.isEmpty();
    }

    static String url(String text) {
        if (text.equalsIgnoreCase(Address.Database.EMBEDDED)) {
            return Address.Database.EMBEDDED;
        }
        if (text.equalsIgnoreCase(Address.Camel.URL)) {
            return Address.Camel.URL;
        }
        if (text.regionMatches(true, 0, "smtp", 0, "smtp".length())) {
            return MailReader.url(text);
        }
        if (text.regionMatches(true, 0, "postgres", 0, "postgres".length())) {
            throw new IllegalArgumentException(
                    "a database has a JDBC address; write it like jdbc:postgresql://host/name");
        }
        if (text.regionMatches(true, 0, Address.Mcp.PREFIX, 0, Address.Mcp.PREFIX.length())) {
            return McpReader.url(text);
        }
        return text.startsWith("jdbc:") ? text : Secrets.baseUrl(text);
    }

    Address address(Section section, String url) {
        if (!url.startsWith("smtp")) {
            section.forbid("tls", "this is for a mail server; remove it");
        }
        if (!url.equals(Address.McpOverStdio.URL)) {
            McpReader.OF_A_PROGRAM.forEach(
                    key -> section.forbid(key, "this is for an MCP server whose url is mcp:stdio; remove it"));
        }
        if (url.startsWith(Address.Mcp.PREFIX)) {
            return mcp(section, url);
        }
        section.forbid("trust-hints", "this is for an MCP server; remove it");
        if (url.startsWith("smtp")) {
            forbidWhatOnlyAnApiHas(section, "a mail server");
            return MailReader.server(section, url, bundles);
        }
        if (url.equals(Address.Camel.URL)) {
            forbidWhatOnlyAnApiHas(section, "a route or a queue");
            List.of("headers", "auth", "ssl-bundle", "proxy", "username", "password", "init")
                    .forEach(key -> section.forbid(key, "a route makes its own connections; set this in the route"));
            return new Address.Camel();
        }
        return url.startsWith("http") ? http(section, url) : database(section, url);
    }

    private static void forbidWhatOnlyAnApiHas(Section section, String kind) {
        Stream.concat(
                        OF_AN_API.stream(),
                        Stream.of("idempotency.header", "idempotency.field", "idempotency.quoted", "idempotency.paths"))
                .forEach(key -> section.forbid(key, "this is for an HTTP API, and not for " + kind + "; remove it"));
    }

    private Address mcp(Section section, String url) {
        forbidWhatOnlyAnApiHas(section, "an MCP server");
        if (!url.equals(Address.McpOverStdio.URL)) {
            return new Address.McpOverHttp(
                    http(section, url.substring(Address.Mcp.PREFIX.length())), McpReader.trustsHints(section));
        }
        List.of("headers", "query", "auth", "ssl-bundle", "proxy", "username", "password", "init")
                .forEach(key ->
                        section.forbid(key, "a program gets its settings and credentials in env.<NAME>; remove it"));
        return McpReader.program(section, files.root());
    }

    /** A step that gives {@code op.id} to a tool or a route can say that this deduplicates on it. */
    private static @Nullable Idempotency retentionOnly(Section section) {
        return section.get(
                "idempotency.retention", text -> new Idempotency(null, Durations.parsePositive(text), Endpoints.NONE));
    }

    private Address.Http http(Section section, String url) {
        List.of("username", "password").forEach(key -> section.forbid(key, "this is for a database; use auth." + key));
        section.forbid("init", "this is for a database; remove it");
        var transport = new Transport(
                section.get("ssl-bundle", bundles::named), ProxyReader.own(section.section("proxy"), usualProxy));
        return new Address.Http(
                url,
                headers(section.section("headers")),
                new CredentialsReader(section.section("auth"), files).read(url),
                transport,
                query(section.section("query")));
    }

    private static Map<String, Secret> headers(Section section) {
        var headers = new TreeMap<String, Secret>(String.CASE_INSENSITIVE_ORDER);
        for (String name : section.keys()) {
            Secret value = section.get(name, text -> {
                Scalars.headerName(name);
                return Secrets.headerValue(text);
            });
            if (value != null && headers.put(name, value) != null) {
                section.mistake(name, "this header is given twice; keep one of them");
            }
        }
        return Collections.unmodifiableMap(headers);
    }

    private static Map<String, Secret> query(Section section) {
        var query = new TreeMap<String, Secret>();
        section.keys()
                .forEach(name ->
                        Optional.ofNullable(section.get(name, Secret::new)).ifPresent(value -> query.put(name, value)));
        return Collections.unmodifiableMap(query);
    }

    private Address database(Section section, String url) {
        section.forbid("headers", "a database takes no headers; remove it");
        section.forbid("auth", "this is for an HTTP destination; a database takes username and password");
        section.forbid("idempotency", "a statement applies exactly once without a key; remove it");
        Stream.concat(OF_AN_API.stream(), Stream.of("query", "ssl-bundle", "proxy"))
                .forEach(key -> section.forbid(key, "this is for an HTTP destination; remove it"));
        if (url.equals(Address.Database.EMBEDDED)) {
            List.of("username", "password")
                    .forEach(key -> section.forbid(key, "an embedded database needs no login; remove it"));
        }
        return new Address.Database(
                url,
                section.get("username", name -> name),
                section.get("password", Secret::new),
                section.get("init", this::script));
    }

    private String script(String name) {
        if (!files.exists(name)) {
            throw new IllegalArgumentException(
                    "there is no file " + name + "; give a path from the home folder, with / between its parts");
        }
        return files.text(name).orElse("");
    }

    static Limits limits(Section section) {
        return new Limits(
                section.get("rate-limit", Limits.Rate::parse),
                section.get("concurrency", text -> Scalars.whole(text, 1, Integer.MAX_VALUE)),
                section.get(
                        "breaker.failures",
                        text -> Scalars.whole(text, 0, Integer.MAX_VALUE),
                        Limits.DEFAULT.breakerFailures()),
                section.get("breaker.cool-down", Durations::parsePositive, Limits.DEFAULT.breakerCoolDown()));
    }
}
