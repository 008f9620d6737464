package dev.waybill.service.webhooks;

import static dev.waybill.testing.Steps.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.waybill.cli.Terminal;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TenantsEventsTest {
    private static final String PAID = "{\"about\": 7, \"paid\": true}";

    @RegisterExtension
    final Scenario s = new Scenario();

    @BeforeEach
    void twoShops() {
        s.destination("webhook.scheme", "github")
                .destination("webhook.correlation", "event.about")
                .destination("tenants.north.account", "acct_1")
                .destination("tenants.south.account", "acct_2");
    }

    @Test
    void anEventSettlesOnlyTheOperationsOfTheTenantThatSignedIt() {
        ownSecrets();
        bothAwait("for: '${input.order}'");

        assertThat(send("@south", "of-north", PAID)).isEqualTo(401);
        assertThat(send("", "of-north", PAID)).isEqualTo(404);
        assertThat(send("@north", "of-north", PAID)).isEqualTo(200);

        onlyNorthIsSettled();
        send("@south", "of-south", PAID);
        assertThat(s.until(id("south"), RunView::atRest).state()).isEqualTo("completed");
    }

    @Test
    void underASharedSecretTheEventSaysWhoseItIs() {
        s.destination("webhook.secret", "shared").destination("webhook.tenant", "event.account");
        bothAwait("for: '${input.order}'");

        assertThat(send("@south", "shared", PAID)).isEqualTo(404);
        for (String account : List.of("", ", \"account\": \"acct_9\"", ", \"account\": \"acct_1\"")) {
            assertThat(send("", "shared", PAID.replace("}", account + "}"))).isEqualTo(200);
        }

        onlyNorthIsSettled();
    }

    @Test
    void anOperationsIdNeedsNoTenantAndCheckRefusesAnyOtherCorrelation() {
        s.destination("webhook.secret", "shared");
        bothAwait("");

        send(
                "",
                "shared",
                PAID.replace(
                        "7",
                        s.until(id("north"), any -> true)
                                .step("a")
                                .get("operationId")
                                .toString()));

        onlyNorthIsSettled();
        s.file(
                s.file(),
                "workflow: %s\nowner: ops\nsteps:\n%s"
                        .formatted(
                                s.name,
                                write(
                                        "a",
                                        "to: plain-" + s.name,
                                        "done: result.paid",
                                        "callback: {for: '${input.n}'}")));
        assertThat(Terminal.BARE
                        .run("check", "--home", TestNode.shared().home().root().toString())
                        .toString())
                .contains("cannot tell which webhooks are those of plain-" + s.name + "@north");
    }

    @Test
    void aTenantsEventStartsRunsOnlyInThatTenantsName() {
        ownSecrets();
        String trigger = "triggers: [{webhook: plain-" + s.name + "}]\n";
        s.workflow(trigger + "tenant: '${input.shop}'", write("a"));
        send("@north", "of-north", "{\"shop\": \"south\"}");
        s.workflow(trigger, write("a"));

        send("@north", "of-north", "{}");
        send("@south", "of-south", "{}");

        assertThat(s.as("admin").get("/v1/runs?workflow=" + s.name).json().path("items"))
                .map(run -> run.path("tenant").asString())
                .containsExactlyInAnyOrder("north", "south");
        assertThat(s.as("admin").get("/v1/dead-letters?limit=100").text())
                .contains("plain-" + s.name + "@north may not act for");
        s.reached("POST a", 2);
    }

    private void ownSecrets() {
        s.destination("tenants.north.webhook.secret", "of-north")
                .destination("tenants.south.webhook.secret", "of-south");
    }

    /** South's is the newer, and so would get an event that counted for both. */
    private void bothAwait(String callback) {
        s.workflow("tenant: '${input.shop}'", write("a", "done: has(result.paid)", "callback: {" + callback + "}"));
        for (String shop : List.of("north", "south")) {
            s.start(id(shop), "{\"shop\": \"%s\", \"order\": 7}".formatted(shop));
            s.until(id(shop), run -> run.step("a").path("state").asString().equals("pending"));
        }
    }

    private void onlyNorthIsSettled() {
        assertThat(s.until(id("north"), RunView::atRest).state()).isEqualTo("completed");
        assertThat(s.until(id("south"), any -> true).state()).isEqualTo("running");
    }

    private int send(String tenant, String secret, String event) {
        return s.as(null)
                .post(
                        "/v1/webhooks/plain-" + s.name + tenant,
                        event,
                        "X-Hub-Signature-256",
                        "sha256=" + Hashing.hmacSha256(secret.getBytes(UTF_8)).hashString(event, UTF_8))
                .status();
    }

    private String id(String shop) {
        return s.name + "-" + shop;
    }
}
