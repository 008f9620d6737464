package dev.waybill.definition.config;

import com.google.common.collect.Maps;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Policy;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Call;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code waybill.*} properties say.
 *
 * @param publicUrl where people reach this Waybill, for links, without a trailing slash
 * @param lease how long a silent node keeps its runs
 * @param catchUp how long a ledger that may have gone back in time checks before it writes
 * @param encryptionKeys in Base64, the one that is to encrypt first
 * @param pools workers by name; always has {@code default}
 * @param policies with inherited values filled in; always has {@code default}
 * @param canaries by the name of the policy that they stand in for
 * @param proxy the way out for announcements, and for destinations that name none
 * @param oidc null without single sign-on
 */
public record Settings(
        @Nullable String publicUrl,
        Broker broker,
        Duration lease,
        Lifetimes lifetimes,
        Duration catchUp,
        List<Secret> encryptionKeys,
        Map<String, Integer> pools,
        Map<String, Client> clients,
        Map<String, Team> teams,
        Map<String, Destination> destinations,
        Map<String, Policy> policies,
        Map<String, Canary> canaries,
        Vars vars,
        Transport.@Nullable Proxy proxy,
        @Nullable Oidc oidc) {
    public static final Duration DEFAULT_LEASE = Duration.ofSeconds(15);
    public static final Duration DEFAULT_CATCH_UP = Duration.ofHours(24);
    public static final int DEFAULT_WORKERS = 128;

    /**
     * How long the ledger keeps things.
     *
     * @param payloads of a run, from its end
     * @param ids of a run, with its key and all else that a purge leaves, from its end; null for ever
     * @param audit a record of the audit trail
     */
    public record Lifetimes(Duration payloads, @Nullable Duration ids, Duration audit) {
        /** Seven years have up to two leap days. */
        public static final Lifetimes DEFAULT = new Lifetimes(Duration.ofDays(30), null, Duration.ofDays(7 * 365 + 2));
    }

    public sealed interface Broker {
        /** How many messages of each queue it remembers, to drop a second copy. */
        int idCacheSize();

        /** @param keptOnLoopback whether it does not listen on {@code server.address}, only for lack of TLS */
        record Embedded(String address, int port, boolean keptOnLoopback) implements Broker {
            public static final int DEFAULT_PORT = 61616;
            public static final int ID_CACHE_SIZE = 100_000;

            public static final String WHY_ON_LOOPBACK =
                    "the broker listens on loopback only, because its logins are the clients' tokens and there is no TLS; to open it, set server.ssl.bundle, or else waybill.broker.address";

            @Override
            public int idCacheSize() {
                return ID_CACHE_SIZE;
            }
        }

        record External(
                String url,
                @Nullable String username,
                @Nullable Secret password,
                int idCacheSize) implements Broker {
            /** Artemis's own. */
            public static final int DEFAULT_ID_CACHE_SIZE = 20_000;
        }
    }

    /** That share of runs, from 0 to 1, uses the other policy. */
    public record Canary(String policy, double share) {
        /** Fibonacci hashing spreads any kind of UUID evenly from 0 up to 1, and alike on every node. */
        boolean takes(UUID run) {
            long hash = (run.getMostSignificantBits() ^ run.getLeastSignificantBits()) * 0x9E3779B97F4A7C15L;
            return Math.scalb((double) (hash >>> 11), -53) < share;
        }
    }

    public List<String> clientsWithWebhooks() {
        return clients.values().stream()
                .filter(client -> client.webhook() != null)
                .map(Client::name)
                .toList();
    }

    /** A team needs no entry. */
    public Team team(String name) {
        return teams.getOrDefault(name, new Team(name, Team.DEFAULT_DUE, null, null));
    }

    /** The declared destinations, and the built-in ones whose names those have left free. */
    public Map<String, Destination> withBuiltIn() {
        var all = new TreeMap<>(Destination.BUILT_IN);
        all.putAll(destinations);
        return all;
    }

    /** By its own name, such as {@code crm} or {@code crm@north}. */
    public Optional<Destination> find(String name) {
        String base = Destination.baseOf(name);
        return Optional.ofNullable(destinations.getOrDefault(base, Destination.BUILT_IN.get(base)))
                .map(found -> name.equals(base) ? found : found.forTenant(Destination.tenantOf(name)));
    }

    /** Null for a call that has no destination, or whose destination is gone. */
    public @Nullable Destination destinationOf(Call call) {
        return call.destinationIn(destinations);
    }

    /**
     * The action's own policy, else its destination's, else the one named after its risk, else {@code default}; or that
     * policy's canary, if this run falls within its share.
     */
    public String policyName(Action action, UUID run) {
        String name = policyName(action);
        Canary canary = canaries.get(name);
        return canary != null && canary.takes(run) ? canary.policy() : name;
    }

    /** The policy of the runs that no canary takes. */
    public String policyName(Action action) {
        Destination destination = destinationOf(action.call());
        String named = action.policy() != null || destination == null ? action.policy() : destination.policy();
        if (named != null) {
            return named;
        }
        String risk = action.riskAt(destination).word();
        return policies.containsKey(risk) ? risk : Policy.DEFAULT_NAME;
    }

    /** With each destination as that tenant has it, under its plain name. One that has other tenants only is absent. */
    public Settings onlyFor(String tenant) {
        Map<String, Destination> own =
                Maps.transformValues(Destination.allFor(tenant, destinations), Destination::underItsPlainName);
        return new Settings(
                publicUrl,
                broker,
                lease,
                lifetimes,
                catchUp,
                encryptionKeys,
                pools,
                clients,
                teams,
                Map.copyOf(own),
                policies,
                canaries,
                vars,
                proxy,
                oidc);
    }

    /** An external broker has its own users. One that it lets send requests, and that is no client, counts as an agent. */
    public Client senderNamed(String name) {
        String tenant = Client.tenantOfTrigger(name);
        return clients.getOrDefault(
                name, Client.withoutToken(name, tenant == null ? Set.of() : Set.of(tenant), Budget.NONE));
    }
}
