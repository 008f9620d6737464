package dev.waybill.service.outbox;

import static dev.waybill.testing.Scenario.patiently;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.waybill.definition.config.HomeFolder;
import dev.waybill.testing.Api;
import dev.waybill.testing.Purging;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestHome;
import dev.waybill.tools.sandbox.Visit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ClientWebhooksTest {
    private static final byte[] KEY = "a secret of thirty-two bytes....".getBytes(UTF_8);

    @RegisterExtension
    final Scenario s = new Scenario();

    @Test
    void aClientGetsItsRunAtEachRestSignedInOrderAndAsAnAgentSeesIt() {
        Api shop = client("shop");
        s.workflow("mask: [iban]", write("a", "approval: 'true'")).world.always("POST shop", status(500));
        shop.post("/v1/runs", s.request(s.name, "{\"iban\": \"GB00TEST6016\"}"));
        s.reached("POST shop", 1);
        s.resolve(s.atRest().openCase("approval"), "approve");
        s.world.always("POST shop", status(200));
        patiently()
                .until(() -> s.world.visits("POST shop").stream()
                        .anyMatch(post -> post.text().contains("\"completed\"")));

        List<Visit> posts = s.world.visits("POST shop");
        Visit last = posts.get(posts.size() - 1);
        assertThat(posts.subList(0, posts.size() - 1)).hasSizeGreaterThan(1).allSatisfy(post -> {
            assertThat(post.body().path("state").asString()).isEqualTo("needs-review");
            assertThat(post.header("webhook-id"))
                    .isEqualTo(posts.get(0).header("webhook-id"))
                    .isNotEqualTo(last.header("webhook-id"));
        });
        assertThat(last.body()).isEqualTo(shop.run(s.name).json());
        assertThat(last.text()).doesNotContain("GB00TEST6016", "checked", "reviewer");
        String signed = last.header("webhook-id") + "." + last.header("webhook-timestamp") + "." + last.text();
        assertThat(last.header("webhook-signature"))
                .isEqualTo("v1,"
                        + Base64.getEncoder()
                                .encodeToString(Hashing.hmacSha256(KEY)
                                        .hashString(signed, UTF_8)
                                        .asBytes()));
    }

    @Test
    void aWebhookThatHangsHoldsUpNoOtherShowsInTheMetricsAndLosesItsMessagesToThePurge() {
        Api dead = client("dead");
        Api alive = client("alive");
        var release = new CountDownLatch(1);
        s.steps(write("a")).world.always("POST dead", (visit, work) -> {
            release.await();
            return status(500).handle(visit, work);
        });
        IntStream.range(0, 10)
                .forEach(i -> dead.post("/v1/runs", s.request(s.name + "-" + i, "{}"), "Prefer", "wait=20"));
        s.reached("POST dead", 1);
        alive.post("/v1/runs", s.request(s.name, "{}"));
        s.reached("POST alive", 1);

        assertThat(s.world.visits("POST alive").get(0).body().path("id").asString())
                .isEqualTo(s.name);
        assertThat(metrics())
                .contains(
                        "waybill_webhook_messages{client=\"dead-" + s.name + "\"} 10",
                        "waybill_webhook_oldest_seconds{client=\"dead-" + s.name);
        release.countDown();
        Purging.purge(s, s.name);
        assertThat(metrics()).doesNotContain("waybill_webhook_messages{client=\"dead-" + s.name);
    }

    @Test
    void aClientStillHearsOfARunThatWasErasedWhileItsWebhookWasDown() {
        String who = "leaving." + s.name + "@example.com";
        Api shop = client("shop");
        s.workflow("subject: ${input.who}\noutput: '${input}'", write("a"));
        s.world.always("POST shop", status(500));
        shop.post("/v1/runs", s.request(s.name, "{\"who\": \"" + who + "\"}"));
        s.reached("POST shop", 1);

        s.as("admin").post("/v1/erasures", "{\"subject\": \"" + who + "\"}");

        assertThat(Purging.tablesHolding(who)).isEmpty();
        s.world.always("POST shop", status(200));
        patiently()
                .untilAsserted(() -> assertThat(s.world.visits("POST shop"))
                        .last()
                        .matches(post -> post.body().has("purgedAt")));
        assertThat(s.world.visits("POST shop")).allSatisfy(post -> {
            assertThat(post.body().path("state").asString()).isEqualTo("completed");
            assertThat(post.header("webhook-id"))
                    .isEqualTo(s.world.visits("POST shop").get(0).header("webhook-id"));
        });
    }

    @Test
    void aWebhookNeedsASoundSecretAndAClientThatSubmits(@TempDir Path root) throws IOException {
        assertThat(new HomeFolder(root)
                        .properties(
                                "waybill.clients.a.role=agent",
                                "waybill.clients.a.token=" + TestHome.token("a"),
                                "waybill.clients.a.webhook.url=http://127.0.0.1/a",
                                "waybill.clients.b.role=reviewer",
                                "waybill.clients.b.token=" + TestHome.token("b"),
                                "waybill.clients.b.webhook.url=http://127.0.0.1/b",
                                "waybill.clients.b.webhook.secret=whsec_c2hvcnQ=")
                        .mistakes())
                .anyMatch(line -> line.contains("a.webhook.secret is missing"))
                .anyMatch(line -> line.contains("submits no runs"))
                .anyMatch(line -> line.contains("at least 16 random bytes"))
                .noneMatch(line -> line.contains("c2hvcnQ"));
    }

    /** Its webhook is the sandbox's service of that name. */
    private Api client(String service) {
        String name = service + "-" + s.name;
        Map.of(
                        "role",
                        "agent",
                        "token",
                        TestHome.token(name),
                        "webhook.url",
                        s.world.url() + "/" + service,
                        "webhook.secret",
                        "whsec_" + Base64.getEncoder().encodeToString(KEY))
                .forEach((key, value) -> s.property("waybill.clients." + name + "." + key, value));
        return s.as(name);
    }

    private String metrics() {
        return s.as("admin").get("/actuator/prometheus").text();
    }
}
