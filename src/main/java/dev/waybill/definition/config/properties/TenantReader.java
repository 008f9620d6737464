package dev.waybill.definition.config.properties;

import com.google.common.base.Utf8;
import dev.waybill.definition.config.auth.WebhookReader;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads {@code waybill.destinations.<name>.tenants.<tenant>.*}. A tenant has its destination's properties wherever it has none of its own. */
record TenantReader(
        DestinationReader reader, Section destination, Destination common, WebhookReader.Template webhooks) {
    static final String WEBHOOK_SECRET = "webhook.secret";

    /** The first words of the properties that a tenant may have. */
    static final List<String> OWN = List.of(
            "url",
            "username",
            "password",
            "account",
            "headers",
            "query",
            "auth",
            "env",
            "ssl-bundle",
            "rate-limit",
            "concurrency",
            "breaker");

    /** What says besides how its address is reached. */
    private static final List<String> SHARED = List.of("init", "proxy", "tls", "command", "directory", "trust-hints");

    private static final Pattern CREDENTIAL = Pattern.compile(
            "password|auth\\.(bearer|password|client-secret|refresh-token|private-key)|(headers|query|env)\\..*(?i:auth|key|token|secret|account).*");

    /** PostgreSQL would cut a longer name short, and two tenants could then share a database. */
    private static final int LONGEST_EMBEDDED = 55;

    Map<String, Destination> read(Map<String, Map<String, Property>> written) {
        if (written.isEmpty()) {
            return Map.of();
        }
        Map<String, Property> inherited = destination.properties();
        inherited.keySet().removeIf(key -> !OWN.contains(firstWord(key)) && !SHARED.contains(firstWord(key)));
        List<String> personal = inherited.keySet().stream()
                .filter(key -> CREDENTIAL.matcher(key).matches()
                        && destination.written(key)
                        && written.values().stream().anyMatch(own -> own.containsKey(key)))
                .toList();
        var tenants = new HashMap<String, Destination>();
        written.forEach((tenant, own) -> {
            Section section = destination.section("tenants").section(tenant).over(inherited, own);
            personal.stream()
                    .filter(key -> !own.containsKey(key))
                    .forEach(key -> section.mistake(
                            key,
                            "other tenants have their own, and this one would get the destination's; give it one"));
            tenants.put(tenant, tenant(section, tenant));
        });
        return Map.copyOf(tenants);
    }

    private Destination tenant(Section section, String tenant) {
        section.requireGoodName();
        String url = section.get("url", DestinationReader::url, common.address().url());
        if (section.has("webhook.url")) {
            section.require(WEBHOOK_SECRET, "only a tenant with a secret of its own has its own address for webhooks");
        }
        Destination own = common.ofTenant(
                tenant,
                reader.address(section, url),
                DestinationReader.limits(section),
                section.get("account", name -> name),
                section.has(WEBHOOK_SECRET) ? webhooks.signedBy(section.section("webhook"), true) : common.webhook());
        if (own.address().getClass() != common.address().getClass()) {
            section.mistake(
                    "url", "this is another kind of destination than " + common.name() + "; give one of the same kind");
        }
        if (url.equals(Address.Database.EMBEDDED) && Utf8.encodedLength(own.name()) > LONGEST_EMBEDDED) {
            section.mistake("url", "this name is too long for an embedded database; shorten it");
        }
        return own;
    }

    /** In one pass, since there may be thousands. */
    static Map<String, Map<String, Property>> byTenant(Section destination) {
        var tenants = new LinkedHashMap<String, Map<String, Property>>();
        destination
                .section("tenants")
                .properties()
                .forEach((key, property) -> tenants.computeIfAbsent(firstWord(key), tenant -> new LinkedHashMap<>())
                        .put(StringUtils.substringAfter(key, '.'), property));
        return tenants;
    }

    private static String firstWord(String key) {
        return StringUtils.substringBefore(key, '.');
    }
}
