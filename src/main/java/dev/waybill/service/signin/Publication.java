package dev.waybill.service.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.JSONObjectUtils;
import dev.waybill.definition.config.Oidc;
import dev.waybill.definition.config.ServerAddress;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Excerpts;
import java.net.URI;
import java.text.ParseException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.MediaType;
import org.springframework.web.client.ResourceAccessException;

/** What an issuer publishes: its metadata, as OpenID Connect Discovery has it, and its keys. */
record Publication(Map<String, Object> metadata, JWKSet keys) {
    /** @throws IllegalStateException with the reason, for the operator */
    static Publication fetch(Oidc oidc) {
        String url = oidc.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration";
        Map<String, Object> metadata = get(oidc, url, null);
        if (!oidc.issuer().equals(metadata.get("issuer"))) {
            throw new IllegalStateException("it calls itself %s, and waybill.oidc.issuer must be exactly that"
                    .formatted(Json.write(Excerpts.of(String.valueOf(metadata.get("issuer")), 200))));
        }
        String keys = endpoint(metadata, "jwks_uri");
        try {
            return new Publication(metadata, JWKSet.parse(get(oidc, keys, null)));
        } catch (ParseException e) {
            throw new IllegalStateException(keys + " is not a set of keys", e);
        }
    }

    String endpoint(String name) {
        return endpoint(metadata, name);
    }

    private static String endpoint(Map<String, Object> metadata, String name) {
        if (!(metadata.get(name) instanceof String url) || !ServerAddress.isConfidential(URI.create(url))) {
            throw new IllegalStateException("its metadata has no " + name + " that uses https");
        }
        return url;
    }

    static Map<String, Object> get(Oidc oidc, String url, @Nullable String bearer) {
        try {
            return JSONObjectUtils.parse(IssuerHttp.<String>call(
                    oidc.transport(),
                    url,
                    rest -> rest.build()
                            .get()
                            .uri(URI.create(url))
                            .accept(MediaType.APPLICATION_JSON, MediaType.ALL)
                            .headers(headers -> {
                                if (bearer != null) {
                                    headers.setBearerAuth(bearer);
                                }
                            })
                            .exchangeForRequiredValue((request, response) -> {
                                if (!response.getStatusCode().is2xxSuccessful()) {
                                    throw new IllegalStateException(url + " answered "
                                            + response.getStatusCode().value());
                                }
                                return new String(response.getBody().readAllBytes(), UTF_8);
                            })));
        } catch (ResourceAccessException e) {
            throw new IllegalStateException(
                    url + " gave no answer: " + NestedExceptionUtils.getMostSpecificCause(e), e);
        } catch (ParseException e) {
            throw new IllegalStateException(url + " did not answer with a JSON object", e);
        }
    }
}
