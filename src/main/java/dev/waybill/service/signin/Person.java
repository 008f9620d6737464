package dev.waybill.service.signin;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.waybill.definition.config.Oidc;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an issuer has said of someone, who may also be a program.
 *
 * @param groups the values of the teams claim
 * @param groupsLeftOut whether the issuer says that there are groups which the token does not list
 */
public record Person(String subject, String name, Set<String> groups, boolean groupsLeftOut) {
    static Person of(Map<String, Object> claims, Oidc oidc) {
        String subject = String.valueOf(claims.get("sub"));
        String name = texts(Stream.of("preferred_username", "upn", "unique_name", "email", "name")
                        .flatMap(claim -> Stream.ofNullable(claims.get(claim))))
                .findFirst()
                .orElse(subject);
        Object groups = at(claims, oidc.teamsClaim());
        // Entra ID's two ways to say "too many", of which the first is OpenID Connect's distributed claim.
        boolean leftOut =
                (claims.get("_claim_names") instanceof Map<?, ?> elsewhere && elsewhere.containsKey(oidc.teamsClaim()))
                        || (claims.containsKey("hasgroups") && oidc.teamsClaim().equals(Oidc.DEFAULT_TEAMS_CLAIM));
        return new Person(
                subject,
                name,
                texts(groups instanceof Collection<?> several ? several.stream() : Stream.ofNullable(groups))
                        .collect(toUnmodifiableSet()),
                leftOut);
    }

    /** A claim's own name may have dots, as a URL does. Otherwise they lead into objects, as in {@code realm_access.roles}. */
    private static @Nullable Object at(Map<?, ?> claims, String path) {
        int dot = path.indexOf('.');
        if (dot < 0 || claims.containsKey(path)) {
            return claims.get(path);
        }
        return claims.get(path.substring(0, dot)) instanceof Map<?, ?> inner
                ? at(inner, path.substring(dot + 1))
                : null;
    }

    private static Stream<String> texts(Stream<?> values) {
        return values.filter(String.class::isInstance).map(String.class::cast).filter(text -> !text.isBlank());
    }
}
