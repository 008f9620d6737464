package dev.waybill.definition.destination;

import com.google.common.collect.Maps;
import dev.waybill.definition.guardrail.Admittance;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A system that steps call, as {@code waybill.destinations.<name>.*} describes it.
 *
 * @param timeout for a whole call, however slowly the answer trickles in
 * @param account names what its credentials lead to, so that they may change while this stays
 * @param risk the default of its steps that are not GET or HEAD
 * @param tenants the destination as each customer has it, named like {@code crm@north}. With any, it takes no other calls.
 * @param transientOn the classes of the exceptions that mean that nothing left
 */
public record Destination(
        String name,
        Address address,
        Duration timeout,
        @Nullable Idempotency idempotency,
        OutcomeRules outcomes,
        @Nullable Risk risk,
        @Nullable String policy,
        Limits limits,
        @Nullable Webhook webhook,
        Conventions conventions,
        @Nullable String account,
        List<String> transientOn,
        Admittance admittance,
        Map<String, Destination> tenants) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

    private static final String AT = "@";
    public static final String CAMEL = "camel";
    public static final String BROKER = "broker";

    /** Those of the routes and the messages that name none, as they are until the properties say more of them. */
    public static final Map<String, Destination> BUILT_IN = Map.of(CAMEL, builtIn(CAMEL), BROKER, builtIn(BROKER));

    /** Null if it has tenants, and this is none of them. */
    public @Nullable Destination forTenant(@Nullable String tenant) {
        return tenants.isEmpty() ? this : tenant == null ? null : tenants.get(tenant);
    }

    /** Why {@link #forTenant} gives nothing. */
    public String refusalOf(@Nullable String tenant) {
        return name
                + (tenant == null
                        ? " is called only in a tenant's name, and none is given"
                        : " has no tenant " + Json.write(tenant));
    }

    public Destination withTenants(Map<String, Destination> all) {
        return named(name, all);
    }

    public Destination underItsPlainName() {
        return named(baseOf(name), tenants);
    }

    private Destination named(String other, Map<String, Destination> all) {
        return new Destination(
                other,
                address,
                timeout,
                idempotency,
                outcomes,
                risk,
                policy,
                limits,
                webhook,
                conventions,
                account,
                transientOn,
                admittance,
                all);
    }

    /** The same rules at a tenant's own address. */
    public Destination ofTenant(
            String tenant, Address own, Limits ownLimits, @Nullable String ownAccount, @Nullable Webhook ownWebhook) {
        return new Destination(
                nameOf(name, tenant),
                own,
                timeout,
                idempotency,
                outcomes,
                risk,
                policy,
                ownLimits,
                ownWebhook,
                conventions,
                ownAccount,
                transientOn,
                admittance,
                Map.of());
    }

    /** Its own, or else a tenant's, which differs only in its secret and its URL. */
    public @Nullable Webhook anyWebhook() {
        return webhook != null
                ? webhook
                : tenants.values().stream()
                        .flatMap(tenant -> Stream.ofNullable(tenant.webhook))
                        .findAny()
                        .orElse(null);
    }

    /** Whether a tenant has a secret of its own for webhooks, and with it an address. */
    public boolean signsAsATenant() {
        return webhook != null && webhook.ofATenant();
    }

    /** The one whose webhooks come in under this name, such as {@code crm} or {@code crm@north}. */
    public static Optional<Destination> sendingWebhooksAs(String name, Map<String, Destination> all) {
        String tenant = tenantOf(name);
        Optional<Destination> common = Optional.ofNullable(all.get(baseOf(name)));
        return tenant == null
                ? common.filter(found -> found.webhook != null)
                : common.map(found -> found.tenants.get(tenant)).filter(Destination::signsAsATenant);
    }

    public static String nameOf(String destination, @Nullable String tenant) {
        return tenant == null ? destination : destination + AT + tenant;
    }

    /** The name without a tenant's. */
    public static String baseOf(String name) {
        return StringUtils.substringBefore(name, AT);
    }

    public static @Nullable String tenantOf(String name) {
        return name.contains(AT) ? StringUtils.substringAfter(name, AT) : null;
    }

    /** Each name that workflows know stands for that tenant's destination. One that has other tenants only is absent. */
    @SuppressWarnings("NullAway") // the nulls are filtered out
    public static Map<String, Destination> allFor(@Nullable String tenant, Map<String, Destination> all) {
        return Maps.filterValues(
                Maps.transformValues(all, destination -> destination.forTenant(tenant)), Objects::nonNull);
    }

    /** Whether it, or one of its causes, is of a class in {@link #transientOn}. */
    public boolean callsTransient(Throwable failure) {
        return ExceptionUtils.getThrowableList(failure).stream()
                .flatMap(cause -> Stream.<Class<?>>iterate(cause.getClass(), Objects::nonNull, Class::getSuperclass))
                .anyMatch(type -> transientOn.contains(type.getName()));
    }

    private static Destination builtIn(String name) {
        return new Destination(
                name,
                new Address.Camel(),
                DEFAULT_TIMEOUT,
                null,
                OutcomeRules.NONE,
                null,
                null,
                Limits.DEFAULT,
                null,
                Conventions.NONE,
                null,
                List.of(),
                Admittance.ANYONE,
                Map.of());
    }
}
