package dev.waybill.node.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.definition.config.Home;
import dev.waybill.node.embedded.broker.StompConnection;
import dev.waybill.testing.Identity;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestHome;
import dev.waybill.tools.sandbox.Behaviour;
import dev.waybill.tools.sandbox.Reply;
import dev.waybill.tools.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class BrokerTlsIT {
    private static final String TOKEN = TestHome.token("agent");

    @AutoClose
    private final TestHome home = new TestHome();

    @AutoClose
    private final Sandbox world = new Sandbox(0, Behaviour.honest());

    private final int guardPort = TestHome.freePort();

    @Test
    void theBrokerAndAGuardsPortSpeakOnlyTlsWithTheCertificateOfTheApiAndTakeUpARenewedOne(@TempDir Path keys)
            throws Exception {
        Identity first = Identity.generate(keys, "first");
        Identity renewed = Identity.generate(keys, "renewed");
        install(first);
        home.configure(Map.of(
                "server.ssl.bundle", "web",
                "spring.ssl.bundle.pem.web.keystore.certificate", "config/server.pem",
                "spring.ssl.bundle.pem.web.keystore.private-key", "config/server.pem",
                "spring.ssl.bundle.pem.web.reload-on-update", "true",
                "spring.ssl.bundle.watch.file.quiet-period", "100ms"));
        home.configure(Map.of(
                "waybill.destinations.api.url",
                world.url(),
                "waybill.destinations.api.guard.owner",
                "ops",
                "waybill.destinations.api.guard.port",
                Integer.toString(guardPort),
                "waybill.clients.agent.destinations",
                "api"));
        world.script("POST notes", Behaviour.reply(Reply.of(201, "{}").with("Location", world.url() + "/notes/1")));

        try (Server server = Server.start(Home.at(home.root()), List.of());
                StompConnection agent = trusting(first)) {
            assertThat(server.url()).startsWith("https:");
            assertThatThrownBy(() -> new StompConnection(home.brokerPort(), "agent", TOKEN))
                    .isInstanceOf(IOException.class);
            assertThat(guarded("http", first, "1").statusCode()).isEqualTo(400);
            assertThat(guarded("https", first, "1").headers().firstValue("Location"))
                    .contains("https://127.0.0.1:" + guardPort + "/notes/1");

            install(renewed);
            Scenario.patiently()
                    .ignoreExceptions()
                    .untilAsserted(() -> trusting(renewed).close());
            Scenario.patiently()
                    .ignoreExceptions()
                    .until(() -> guarded("https", renewed, "2").statusCode() == 201);
            assertThat(world.visits()).hasSize(2);

            agent.subscribe("replies.tls");
            agent.send("waybill.runs", "not JSON", "reply-to:replies.tls");
            assertThat(agent.message()).contains("\"status\":400");
        }
    }

    private HttpResponse<String> guarded(String scheme, Identity identity, String note)
            throws GeneralSecurityException, IOException, InterruptedException {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(identity.trusting(identity))
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create(scheme + "://127.0.0.1:" + guardPort + "/notes"))
                                .header("Authorization", "Bearer " + TOKEN)
                                .POST(HttpRequest.BodyPublishers.ofString("{\"note\": " + note + "}"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    private void install(Identity identity) throws GeneralSecurityException {
        home.write("config/server.pem", identity.certificate() + identity.privateKey());
    }

    private StompConnection trusting(Identity identity) throws IOException, GeneralSecurityException {
        return new StompConnection(
                identity.trusting(identity).getSocketFactory().createSocket("127.0.0.1", home.brokerPort()),
                "agent",
                TOKEN);
    }
}
