package dev.waybill.service.signin;

import static dev.waybill.service.Refusal.Kind.BAD_GATEWAY;
import static dev.waybill.service.Refusal.Kind.UNAUTHENTICATED;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.waybill.definition.config.Oidc;
import dev.waybill.definition.destination.Secret;
import dev.waybill.service.Refusal;
import dev.waybill.support.text.Excerpts;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.converter.FormHttpMessageConverter;
import org.springframework.security.oauth2.client.authentication.OAuth2LoginAuthenticationToken;
import org.springframework.security.oauth2.client.endpoint.OAuth2AuthorizationCodeGrantRequest;
import org.springframework.security.oauth2.client.endpoint.RestClientAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.http.OAuth2ErrorResponseErrorHandler;
import org.springframework.security.oauth2.client.oidc.authentication.OidcAuthorizationCodeAuthenticationProvider;
import org.springframework.security.oauth2.client.oidc.authentication.OidcIdTokenValidator;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.endpoint.OAuth2AccessTokenResponse;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationExchange;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationResponse;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.security.oauth2.core.oidc.user.DefaultOidcUser;
import org.springframework.security.oauth2.jwt.Jwt;

/**
 * The console's sign-in: OpenID Connect's authorization code flow, with PKCE. It uses Spring Security's provider without its filters,
 * which would give every stranger a session, and could not follow a reload.
 *
 * @param redirectUri where the issuer sends the browser back to
 */
record CodeFlow(Issuer issuer, Oidc oidc, SignedTokens signed, String redirectUri) {
    private static final Logger log = LoggerFactory.getLogger(CodeFlow.class);

    /** Where the browser goes. */
    String addressFor(Authorization secrets) {
        return request(registration(issuer.published(oidc)), secrets).getAuthorizationRequestUri();
    }

    /** @throws Refusal unless the issuer gives a valid ID token for the code */
    Person redeem(Authorization secrets, String code) {
        Publication published = issuer.published(oidc);
        ClientRegistration registration = registration(published);
        var provider = new OidcAuthorizationCodeAuthenticationProvider(
                grant -> issuer.consult(() -> tokensFor(grant)),
                tokens -> new DefaultOidcUser(List.of(), tokens.getIdToken()));
        provider.setJwtDecoderFactory(any -> token -> idToken(token, registration));
        var answer = OAuth2AuthorizationResponse.success(code)
                .redirectUri(redirectUri)
                .state(secrets.state())
                .build();
        try {
            var login = (OAuth2LoginAuthenticationToken) requireNonNull(
                    provider.authenticate(new OAuth2LoginAuthenticationToken(
                            registration, new OAuth2AuthorizationExchange(request(registration, secrets), answer))));
            return personOf(login, published);
        } catch (OAuth2AuthenticationException failure) {
            throw refusalFor(failure);
        }
    }

    private ClientRegistration registration(Publication published) {
        try {
            ClientRegistration.Builder builder = ClientRegistrations.fromOidcConfiguration(published.metadata())
                    .authorizationUri(published.endpoint("authorization_endpoint"))
                    .tokenUri(published.endpoint("token_endpoint"))
                    .clientId(requireNonNull(oidc.clientId()))
                    .redirectUri(redirectUri)
                    .scope(scopes(published));
            Secret secret = oidc.clientSecret();
            return (secret == null
                            ? builder.clientAuthenticationMethod(ClientAuthenticationMethod.NONE)
                            : builder.clientSecret(secret.reveal()))
                    .build();
        } catch (IllegalArgumentException | IllegalStateException unfit) {
            throw BAD_GATEWAY.because("the issuer does not offer a sign-in: "
                    + NestedExceptionUtils.getMostSpecificCause(unfit).getMessage());
        }
    }

    /** Some issuers send groups only for a scope of that name, and others refuse a scope that they do not know. */
    private Set<String> scopes(Publication published) {
        var scopes = new LinkedHashSet<>(List.of("openid"));
        scopes.addAll(oidc.scopes());
        if (oidc.scopes().isEmpty()) {
            scopes.add("profile");
            if (published.metadata().get("scopes_supported") instanceof Collection<?> offered) {
                Stream.of("email", oidc.teamsClaim()).filter(offered::contains).forEach(scopes::add);
            }
        }
        return scopes;
    }

    private OAuth2AuthorizationRequest request(ClientRegistration registration, Authorization secrets) {
        return OAuth2AuthorizationRequest.authorizationCode()
                .authorizationUri(
                        requireNonNull(registration.getProviderDetails().getAuthorizationUri()))
                .clientId(registration.getClientId())
                .redirectUri(redirectUri)
                .scopes(registration.getScopes())
                .state(secrets.state())
                .attributes(Map.<String, Object>of("nonce", secrets.nonce(), "code_verifier", secrets.verifier()))
                .additionalParameters(Map.<String, Object>of(
                        "nonce",
                        hash(secrets.nonce()),
                        "code_challenge",
                        hash(secrets.verifier()),
                        "code_challenge_method",
                        "S256"))
                .build();
    }

    private OAuth2AccessTokenResponse tokensFor(OAuth2AuthorizationCodeGrantRequest grant) {
        String url = grant.getClientRegistration().getProviderDetails().getTokenUri();
        return IssuerHttp.call(oidc.transport(), requireNonNull(url), rest -> {
            var client = new RestClientAuthorizationCodeTokenResponseClient();
            client.setRestClient(rest.configureMessageConverters(converters -> converters
                            .addCustomConverter(new FormHttpMessageConverter())
                            .addCustomConverter(new OAuth2AccessTokenResponseHttpMessageConverter()))
                    .defaultStatusHandler(new OAuth2ErrorResponseErrorHandler())
                    .build());
            return client.getTokenResponse(grant);
        });
    }

    private Jwt idToken(String token, ClientRegistration registration) {
        Jwt jwt = signed.read(token);
        if (new OidcIdTokenValidator(registration).validate(jwt).hasErrors()) {
            throw UNAUTHENTICATED.because("the issuer's ID token is for another client, or its clock is ahead");
        }
        return jwt;
    }

    /** An issuer may keep its ID tokens short, and tell the rest at its UserInfo endpoint. */
    private Person personOf(OAuth2LoginAuthenticationToken login, Publication published) {
        Map<String, Object> claims = requireNonNull(login.getPrincipal()).getAttributes();
        Person person = Person.of(claims, oidc);
        if (!person.groups().isEmpty()
                || person.groupsLeftOut()
                || !published.metadata().containsKey("userinfo_endpoint")) {
            return person;
        }
        String token = requireNonNull(login.getAccessToken()).getTokenValue();
        try {
            var more = new HashMap<>(
                    issuer.consult(() -> Publication.get(oidc, published.endpoint("userinfo_endpoint"), token)));
            if (person.subject().equals(more.get("sub"))) {
                more.putAll(claims);
                return Person.of(more, oidc);
            }
        } catch (IllegalArgumentException | IllegalStateException unusable) {
            log.warn(
                    "an ID token has no {}, and the issuer told no more: {}", oidc.teamsClaim(), unusable.getMessage());
        }
        return person;
    }

    private static Refusal refusalFor(OAuth2AuthenticationException failure) {
        String error = Excerpts.of(failure.getError().getErrorCode(), 60);
        log.warn("a sign-in failed at the issuer: {}", Excerpts.of(String.valueOf(failure.getMessage()), 500));
        return switch (error) {
            case "invalid_client", "unauthorized_client" ->
                BAD_GATEWAY.because("the issuer refuses Waybill's waybill.oidc.client-id or client-secret");
            case "invalid_token_response" ->
                BAD_GATEWAY.because("the issuer gave no token, and Waybill's log says why; try again");
            default -> UNAUTHENTICATED.because("the issuer did not confirm the sign-in (" + error + "); try again");
        };
    }

    private static String hash(String secret) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Hashing.sha256().hashString(secret, US_ASCII).asBytes());
    }
}
