package dev.waybill.definition.config;

import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Single sign-on: whose word Waybill takes for who someone is, and what that lets them do.
 *
 * @param issuer exactly as its tokens have it
 * @param clientId null if only access tokens are taken, and the console is not signed in to this way
 * @param admins the groups whose members are admins
 * @param groups by team, for the teams whose people are not simply the group of the same name
 * @param clients their names, by subject
 * @param scopes what the console asks for; if empty, what the issuer's metadata suggests
 * @param resourceScopes what callers are told to ask for
 * @param session how long a sign-in to the console lasts at most
 */
public record Oidc(
        String issuer,
        @Nullable String clientId,
        @Nullable Secret clientSecret,
        Set<String> audiences,
        String teamsClaim,
        Set<String> admins,
        Map<String, Set<String>> groups,
        Map<String, String> clients,
        List<String> scopes,
        List<String> resourceScopes,
        Duration session,
        Transport transport) {
    public static final String DEFAULT_TEAMS_CLAIM = "groups";
    public static final Duration DEFAULT_SESSION = Duration.ofHours(8);

    public Set<String> groupsOf(String team) {
        return groups.getOrDefault(team, Set.of(team));
    }

    public List<String> scopesOf(String resource) {
        return resourceScopes.stream()
                .map(scope -> scope.replace("{resource}", resource))
                .toList();
    }
}
