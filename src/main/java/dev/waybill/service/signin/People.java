package dev.waybill.service.signin;

import static dev.waybill.service.Refusal.Kind.FORBIDDEN;
import static java.util.Collections.disjoint;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.Oidc;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.service.Refusal;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Actors;
import java.util.List;
import java.util.Set;

/**
 * What people may do under one setup. Nearly everyone in a company is in some group, so only the teams that the home names count.
 *
 * @param teams all that the home names
 */
record People(Setup setup, Oidc oidc, Set<String> teams) {
    People(Setup setup, Oidc oidc) {
        this(setup, oidc, setup.teams());
    }

    /** @throws Refusal if they may do nothing */
    Client clientOf(Person person) {
        String declared = oidc.clients().get(person.subject());
        Client client = declared == null ? null : setup.settings().clients().get(declared);
        if (client != null) {
            return client;
        }
        Set<String> theirs = teams.stream()
                .filter(team -> !disjoint(person.groups(), oidc.groupsOf(team)))
                .collect(toUnmodifiableSet());
        boolean admin = !disjoint(person.groups(), oidc.admins());
        String name = Actors.person(person.name(), person.subject());
        if (!admin && theirs.isEmpty()) {
            throw FORBIDDEN.because("Waybill has no team for " + Actors.shortNameOf(name) + ": " + whyNoTeam(person));
        }
        return new Client(
                name,
                List.of(),
                admin ? Client.Role.ADMIN : Client.Role.REVIEWER,
                theirs,
                Set.of(),
                Set.of(),
                Set.of(),
                Budget.NONE,
                null);
    }

    private String whyNoTeam(Person person) {
        if (person.groupsLeftOut()) {
            return "the issuer left their groups out of the token, as it does when there are too many. Have it send only"
                    + " the groups that are assigned to Waybill, or use roles and waybill.oidc.teams-claim=roles";
        }
        return (person.groups().isEmpty()
                        ? "the issuer names no %s for them".formatted(oidc.teamsClaim())
                        : "none of their %s is a team here, or among waybill.oidc.admins".formatted(oidc.teamsClaim()))
                + ", and no client has the subject " + Json.write(person.subject());
    }
}
