package dev.waybill.service.signin;

import static dev.waybill.service.Refusal.Kind.UNAUTHENTICATED;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.definition.config.Oidc;
import dev.waybill.service.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.security.oauth2.jwt.Jwt;

/** Judges the JWTs that callers bring. */
record AccessTokens(SignedTokens signed, Oidc oidc) {
    /**
     * @param resource the URLs of what is being called
     * @throws Refusal unless it is an access token for that
     */
    Person holderOf(String token, List<String> resource) {
        Jwt jwt = signed.read(token);
        List<String> audiences = requireNonNullElse(jwt.getAudience(), List.of());
        // A client that parses a URL with no path gives it a slash.
        if (audiences.stream()
                .noneMatch(audience -> oidc.audiences().contains(audience)
                        || resource.stream().anyMatch(url -> url.equals(audience) || (url + "/").equals(audience)))) {
            throw UNAUTHENTICATED.because("the token is for another audience; its \"aud\" must have one of: "
                    + String.join(
                            ", ",
                            Stream.concat(oidc.audiences().stream().sorted(), resource.stream())
                                    .toList()));
        }
        if (!grantsAccess(jwt)) {
            throw UNAUTHENTICATED.because("this is an ID token, or another that grants nothing; send an access token");
        }
        return Person.of(jwt.getClaims(), oidc);
    }

    /** An ID token has the client id for its audience too, and few issuers mark their access tokens as RFC 9068 says. */
    private static boolean grantsAccess(Jwt jwt) {
        String type = String.valueOf(jwt.getHeaders().getOrDefault("typ", "jwt"))
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^application/", "");
        if (!type.equals("jwt")) {
            return type.equals("at+jwt");
        }
        // Keycloak and Cognito say which it is.
        Object use = jwt.getClaims().getOrDefault("token_use", jwt.getClaims().get("typ"));
        if (use instanceof String word && !word.equalsIgnoreCase("jwt")) {
            return word.equalsIgnoreCase("access") || word.equalsIgnoreCase("Bearer");
        }
        if (hasAny(jwt, "nonce", "at_hash", "c_hash", "s_hash", "events")) {
            return false;
        }
        // Entra ID names the calling application in each access token, and in no ID token.
        if (jwt.hasClaim("tid") && jwt.hasClaim("ver")) {
            return hasAny(jwt, "azp", "appid", "scp");
        }
        // It tells of a sign-in, and of nothing that was granted.
        return !hasAny(jwt, "auth_time", "sid", "amr", "acr") || hasAny(jwt, "scope", "scp", "client_id");
    }

    private static boolean hasAny(Jwt jwt, String... claims) {
        return Stream.of(claims).anyMatch(jwt::hasClaim);
    }
}
