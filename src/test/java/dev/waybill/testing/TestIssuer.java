package dev.waybill.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.sun.net.httpserver.HttpExchange;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/** An OpenID provider that signs whatever a test wants, and signs a browser in at once. */
public final class TestIssuer implements AfterEachCallback {
    public enum State {
        UP,
        DOWN,
        SILENT
    }

    public final AtomicInteger requests = new AtomicInteger();

    public volatile State state = State.UP;
    public volatile ECKey key = newKey();

    /** Of the next ID tokens. */
    public volatile Map<String, Object> signedIn = Map.of();

    public volatile Map<String, Object> userInfo = Map.of();
    public volatile JsonNode lastAuthorization = Json.object();

    private final String path = "/" + UUID.randomUUID();
    private final Semaphore silence = new Semaphore(0);
    private final Served server;

    public TestIssuer() {
        try {
            server = new Served(this::answer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String url() {
        return server.url() + path;
    }

    /** It comes into force with the scenario's next reload. */
    public Scenario trustedBy(Scenario scenario) {
        return scenario.property("waybill.oidc.issuer", url())
                .property("waybill.oidc.client-id", "waybill")
                .property("waybill.oidc.client-secret", "the-secret")
                .property("waybill.oidc.admins", "platform");
    }

    public static Map<String, Object> person(String name, String... groups) {
        return claims(Map.of(), "sub", "id-" + name, "preferred_username", name, "groups", List.of(groups));
    }

    /** @param changes names and values in turn */
    public static Map<String, Object> claims(Map<String, Object> first, Object... changes) {
        var all = new HashMap<>(first);
        for (int i = 0; i < changes.length; i += 2) {
            all.put((String) changes[i], changes[i + 1]);
        }
        return all;
    }

    public String token(Map<String, Object> claims) {
        return token(claims, "JWT", key);
    }

    /** A claim that is null is left out. */
    public String token(Map<String, Object> claims, String type, ECKey signer) {
        long now = Instant.now().getEpochSecond();
        var all = claims(Map.of(), "iss", url(), "aud", "waybill", "iat", now - 900, "exp", now + 600);
        all.putAll(claims);
        all.values().removeIf(Objects::isNull);
        var token = new JWSObject(
                new JWSHeader.Builder(JWSAlgorithm.ES256)
                        .keyID(signer.getKeyID())
                        .type(new JOSEObjectType(type))
                        .build(),
                new Payload(all));
        try {
            token.sign(new ECDSASigner(signer));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }

    public static ECKey newKey() {
        try {
            return new ECKeyGenerator(Curve.P_256).keyIDFromThumbprint(true).generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The requests that have met its silence are hung up on. */
    public void endSilence() {
        state = State.UP;
        silence.release(100);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        endSilence();
        server.close();
    }

    private void answer(HttpExchange exchange) throws IOException {
        requests.incrementAndGet();
        if (state == State.SILENT) {
            silence.acquireUninterruptibly();
            return;
        }
        if (state == State.DOWN) {
            exchange.sendResponseHeaders(503, -1);
            return;
        }
        switch (exchange.getRequestURI().getPath().substring(path.length())) {
            case "/.well-known/openid-configuration" -> send(exchange, metadata());
            case "/keys" -> send(exchange, new JWKSet(key).toJSONObject());
            case "/authorize" -> authorize(exchange);
            case "/userinfo" -> send(exchange, userInfo);
            case "/token" -> {
                var claims = claims(
                        Map.of(), "nonce", lastAuthorization.path("nonce").asString());
                claims.putAll(signedIn);
                send(exchange, Map.of("token_type", "Bearer", "access_token", "opaque", "id_token", token(claims)));
            }
            default -> exchange.sendResponseHeaders(404, -1);
        }
    }

    private Map<String, Object> metadata() {
        return Map.of(
                "issuer", url(),
                "jwks_uri", url() + "/keys",
                "authorization_endpoint", url() + "/authorize",
                "token_endpoint", url() + "/token",
                "userinfo_endpoint", url() + "/userinfo",
                "scopes_supported", List.of("openid", "profile", "groups", "offline_access"),
                "subject_types_supported", List.of("public"));
    }

    private void authorize(HttpExchange exchange) throws IOException {
        JsonNode asked = UrlEncoding.decode(exchange.getRequestURI().getRawQuery());
        lastAuthorization = asked;
        String outcome = signedIn.isEmpty() ? "error=access_denied&error_description=%3Cb%3ENo" : "code=the-code";
        exchange.getResponseHeaders()
                .set(
                        "Location",
                        asked.path("redirect_uri").asString() + "?" + outcome + "&state="
                                + asked.path("state").asString());
        exchange.sendResponseHeaders(302, -1);
    }

    private static void send(HttpExchange exchange, Map<String, Object> body) throws IOException {
        byte[] bytes = Json.MAPPER.writeValueAsString(body).getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(200, bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}
