package dev.waybill.definition.config;

import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Hmac;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.trigger.Trigger;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.support.text.Actors;
import dev.waybill.support.text.Worded;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Someone who may use Waybill: a client that the home declares, or a person who has signed in at its issuer.
 *
 * @param tokens several while one is being replaced
 * @param webhook where it hears of its runs
 * @param teams whose cases a reviewer resolves
 * @param workflows what an agent may submit; all if empty
 * @param destinations those that an agent may use through the guard; none if empty
 * @param tenants in whose names an agent may act; all if empty
 * @param budget what the runs of each of its tasks may spend together
 */
public record Client(
        String name,
        List<Secret> tokens,
        Role role,
        Set<String> teams,
        Set<String> workflows,
        Set<String> destinations,
        Set<String> tenants,
        Budget budget,
        @Nullable Hook webhook) {
    /** @param secrets each message is signed with all of them, so that two can overlap */
    public record Hook(Secret url, List<Secret> secrets) {
        public static byte[] keyOf(Secret secret) {
            return Hmac.Encoding.BASE64.decode(secret.reveal().replaceFirst("^whsec_", ""));
        }
    }

    public enum Role implements Worded {
        AGENT,
        REVIEWER,
        ADMIN
    }

    /** An agent that may submit any workflow, for runs that start at no door. */
    public static Client withoutToken(String name, Set<String> tenants, Budget budget) {
        return new Client(name, List.of(), Role.AGENT, Set.of(), Set.of(), Set.of(), tenants, budget, null);
    }

    /** With a further token, which it has just shown. */
    public Client with(Secret token) {
        List<Secret> all = Stream.concat(tokens.stream(), Stream.of(token)).toList();
        return new Client(name, all, role, teams, workflows, destinations, tenants, budget, webhook);
    }

    /** Whether a recorded name means this client. A person's name may have changed since. */
    public boolean is(String actor) {
        return Actors.same(name, actor);
    }

    /** The runs that a tenant's event starts are that tenant's, and may act for no other. */
    public static @Nullable String tenantOfTrigger(String client) {
        return client.startsWith(Trigger.CLIENT) ? Destination.tenantOf(client) : null;
    }

    public boolean maySubmit(String workflow) {
        return role == Role.ADMIN || (role == Role.AGENT && (workflows.isEmpty() || workflows.contains(workflow)));
    }

    public boolean mayUse(String destination) {
        return role == Role.ADMIN || (role == Role.AGENT && destinations.contains(destination));
    }

    /** Whether it may read the replies to {@code requester}, and read and cancel its runs. */
    public boolean actsFor(String requester) {
        return role == Role.ADMIN || (role == Role.AGENT && name.equals(requester));
    }

    public boolean mayResolve(String team) {
        return role == Role.ADMIN || (role == Role.REVIEWER && teams.contains(team));
    }
}
