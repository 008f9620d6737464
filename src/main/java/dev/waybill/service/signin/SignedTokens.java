package dev.waybill.service.signin;

import static dev.waybill.service.Refusal.Kind.UNAUTHENTICATED;

import com.google.common.base.Throwables;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.waybill.definition.config.Oidc;
import dev.waybill.service.Refusal;
import java.util.Set;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;

/** What access tokens and ID tokens have in common: the issuer has signed them, for a subject, and they are in date. */
final class SignedTokens {
    /** None with a shared secret, for which a public key could be mistaken. */
    private static final Set<JWSAlgorithm> ALGORITHMS = Set.of(
            JWSAlgorithm.RS256,
            JWSAlgorithm.RS384,
            JWSAlgorithm.RS512,
            JWSAlgorithm.PS256,
            JWSAlgorithm.PS384,
            JWSAlgorithm.PS512,
            JWSAlgorithm.ES256,
            JWSAlgorithm.ES384,
            JWSAlgorithm.ES512);

    private static final String ENTRA_V1 = "https://sts.windows.net/";

    private final NimbusJwtDecoder decoder;
    private final JwtTimestampValidator times = new JwtTimestampValidator();

    SignedTokens(Issuer issuer, Oidc oidc) {
        var keys = new JWSVerificationKeySelector<SecurityContext>(
                ALGORITHMS, (selector, context) -> issuer.keys(selector, oidc));
        var processor = new DefaultJWTProcessor<SecurityContext>();
        // Before the keys, so that another issuer's token is refused without a word to this one.
        processor.setJWTClaimsSetAwareJWSKeySelector((header, claims, context) -> {
            requireIssuer(claims, oidc.issuer());
            return keys.selectJWSKeys(header, context);
        });
        // The type and the claims are judged later, with a reason for each.
        processor.setJWSTypeVerifier((type, context) -> {});
        processor.setJWTClaimsSetVerifier((claims, context) -> {});
        decoder = new NimbusJwtDecoder(processor);
        decoder.setJwtValidator(jwt -> OAuth2TokenValidatorResult.success());
    }

    /** @throws Refusal whose reason quotes nothing of the token */
    Jwt read(String token) {
        Jwt jwt;
        try {
            jwt = decoder.decode(token);
        } catch (JwtException bad) {
            throw Throwables.getRootCause(bad) instanceof Refusal refusal
                    ? refusal
                    : UNAUTHENTICATED.because("the token is malformed, or is not signed with a key of the issuer");
        }
        String subject = jwt.getSubject();
        if (subject == null || subject.isBlank() || jwt.getExpiresAt() == null) {
            throw UNAUTHENTICATED.because("the token lacks a \"sub\" or an \"exp\"");
        }
        if (times.validate(jwt).hasErrors()) {
            throw UNAUTHENTICATED.because("the token has expired, or is not valid yet");
        }
        return jwt;
    }

    private static void requireIssuer(JWTClaimsSet claims, String issuer) {
        String named = String.valueOf(claims.getIssuer());
        if (!named.equals(issuer)) {
            throw UNAUTHENTICATED.because("the token is not from " + issuer
                    + (named.startsWith(ENTRA_V1) && issuer.endsWith("/v2.0")
                            ? "; it is of Entra ID's version 1.0, so set requestedAccessTokenVersion to 2 in the"
                                    + " manifest of Waybill's app registration"
                            : ""));
        }
    }
}
