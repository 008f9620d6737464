package dev.waybill.service.signin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.waybill.definition.config.Home;
import dev.waybill.definition.config.HomeFolder;
import dev.waybill.testing.Identity;
import dev.waybill.testing.Served;
import dev.waybill.testing.TestIssuer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class IssuerHttpTest {
    @TempDir
    Path root;

    @Test
    void aPrivateAuthorityIsTrustedOnlyByItsBundle() throws Exception {
        Identity identity = Identity.generate(root, "issuer");
        var server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        String url = "https://127.0.0.1:" + server.getAddress().getPort();
        server.setHttpsConfigurator(new HttpsConfigurator(identity.trusting(identity)));
        server.createContext("/", exchange -> publish(exchange, url, url + "/keys"));
        server.start();
        try {
            new HomeFolder(root).file("ca.pem", identity.certificate());

            assertThat(troubleWith(url)).get().asString().contains("certification path");
            assertThat(troubleWith(
                            url,
                            "--waybill.oidc.ssl-bundle=corp",
                            "--spring.ssl.bundle.pem.corp.truststore.certificate=ca.pem"))
                    .isEmpty();
        } finally {
            server.stop(0);
        }
    }

    @Test
    void theHomesProxyIsUsedWithItsLogin() throws Exception {
        String login = "Basic " + Base64.getEncoder().encodeToString("me:mine".getBytes(UTF_8));
        try (var direct = new Served(exchange -> exchange.sendResponseHeaders(404, -1));
                var proxy = new Served(exchange -> {
                    if (login.equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"))) {
                        publish(exchange, direct.url(), direct.url() + "/keys");
                    } else {
                        exchange.getResponseHeaders().set("Proxy-Authenticate", "Basic realm=\"corp\"");
                        exchange.sendResponseHeaders(407, -1);
                    }
                })) {
            assertThat(troubleWith(direct.url())).get().asString().endsWith("answered 404");
            assertThat(troubleWith(
                            direct.url(),
                            "--waybill.proxy.url=" + proxy.url(),
                            "--waybill.proxy.except=example.com",
                            "--waybill.proxy.username=me",
                            "--waybill.proxy.password=mine"))
                    .isEmpty();
        }
    }

    @Test
    void metadataOfAnotherIssuerOrWithKeysOutsideHttpsIsRefused() throws Exception {
        try (var server = new Served(exchange -> {
            String own = "http://127.0.0.1:" + exchange.getLocalAddress().getPort();
            publish(exchange, own, own.replace("http://127.0.0.1", "http://keys.invalid"));
        })) {
            assertThat(troubleWith(server.url() + "/")).get().asString().contains("calls itself \"" + server.url());
            assertThat(troubleWith(server.url())).get().asString().contains("no jwks_uri that uses https");
        }
    }

    @Test
    @Tag("slow")
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void anAnswerThatDripsIsGivenUp() throws Exception {
        try (var server = new Served(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            for (int i = 0; i < 300; i++) {
                exchange.getResponseBody().write(' ');
                exchange.getResponseBody().flush();
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        })) {
            assertThat(troubleWith(server.url())).get().asString().contains("gave no answer");
        }
    }

    private Optional<String> troubleWith(String issuer, String... arguments) throws Exception {
        new HomeFolder(root).properties("waybill.oidc.issuer=" + issuer, "waybill.oidc.client-id=waybill");
        return SingleSignOn.tryToReach(
                Home.at(root).read(List.of(arguments), Map.of()).settings().oidc());
    }

    /** One document serves as both the metadata and the keys. */
    private static void publish(HttpExchange exchange, String issuer, String keys) throws IOException {
        byte[] body = "{\"issuer\": \"%s\", \"jwks_uri\": \"%s\", \"keys\": [%s]}"
                .formatted(issuer, keys, TestIssuer.newKey().toPublicJWK())
                .getBytes(UTF_8);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
