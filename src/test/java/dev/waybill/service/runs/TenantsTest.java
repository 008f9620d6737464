package dev.waybill.service.runs;

import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Terminal;
import dev.waybill.testing.Holds;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Behaviour;
import dev.waybill.tools.sandbox.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class TenantsTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final String plain = "plain-" + s.name;

    @BeforeEach
    void twoShops() {
        s.destination("headers.Api-Version", "7")
                .destination("auth.bearer", "the-platforms")
                .destination("tenants.north.auth.bearer", "key-of-north")
                .destination("tenants.south.auth.bearer", "key-of-south");
    }

    @Test
    void eachHasItsOwnCredentialsKeysAndLimitsAndAStrangerHasNone() {
        s.workflow("tenant: '${input.shop}'\nkey: '${input.invoice}'\nlimits: [{max: 1, per: 1h}]", write("a"));

        assertThat(finish("north").json().path("tenant").asString()).isEqualTo("north");
        assertThat(finish("south").state()).isEqualTo("completed");

        assertThat(finish("west").summary()).contains("has no tenant \"west\"", "Nothing was written");
        assertThat(s.submit(s.request("none", "{\"invoice\": 1}")).text()).contains("the input gives no tenant");
        assertThat(s.world.visits())
                .extracting(visit -> visit.header("Authorization") + " " + visit.header("Api-Version"))
                .containsExactly("Bearer key-of-north 7", "Bearer key-of-south 7");
    }

    @Test
    void aRunWithNoTenantGetsNobodysCredentials() {
        s.steps(write("a"));

        assertThat(s.finish().summary()).contains("only in a tenant's name");
        assertThat(s.world.visits()).isEmpty();
    }

    @Test
    void onesRetryAfterOrPauseHoldsNoOtherAndTheDestinationsPauseHoldsAll() {
        s.workflow("tenant: '${input.shop}'", write("a"));
        s.world.script("POST a", Behaviour.reply(Reply.of(429, "{}").with("Retry-After", "30")), Behaviour.honest());
        s.start(s.name, input("north"));
        s.until(run -> run.attempts("a").contains("call throttled"));
        s.start(s.name + "-behind", input("north"));

        assertThat(finish("south").state()).isEqualTo("completed");

        Scenario.patiently()
                .untilAsserted(() -> assertThat(status().at("/tenants/0").toString())
                        .contains(plain + "@north", "throttled", "\"backlog\":1"));
        s.as("admin").post("/v1/destinations/" + plain + "/pause", "");
        s.start(s.name + "-paused", input("south"));
        TestNode.shared().clock().advance(Duration.ofSeconds(31));
        Scenario.patiently().until(() -> status().path("backlog").asInt() == 3);
        assertThat(s.as("admin")
                        .post("/v1/destinations/" + plain + "@south/pause", "")
                        .status())
                .isEqualTo(200);
        s.as("admin").post("/v1/destinations/" + plain + "/resume", "");
        Scenario.patiently()
                .until(() -> s.story().size() == 3 && status().path("backlog").asInt() == 1);
        s.as("admin").post("/v1/destinations/" + plain + "@south/resume", "");
        assertThat(s.until(s.name + "-paused", RunView::atRest).state()).isEqualTo("completed");
    }

    @Test
    void oneWhoseCallsHangLeavesHalfOfThePoolToTheOthers() {
        var release = new CountDownLatch(1);
        s.property("waybill.pools." + s.name + ".workers", "8")
                .workflow("tenant: '${input.shop}'\npool: " + s.name, write("a"));
        s.world.always("POST a", Holds.heldBy(release, Behaviour.honest()));
        try {
            IntStream.range(0, 12).forEach(i -> s.start(s.name + "-" + i, input("north")));
            s.reached("POST a", 4);

            s.start(s.name, input("south"));

            s.reached("POST a", 5);
            assertThat(s.world.visits())
                    .extracting(visit -> visit.header("Authorization"))
                    .hasSize(5)
                    .endsWith("Bearer key-of-south");
        } finally {
            release.countDown();
        }
        Scenario.patiently().until(() -> s.story().size() == 13);
    }

    @Test
    void aClientActsOnlyForItsTenantsAlsoThroughAChild() {
        s.property("waybill.clients.agent.tenants", "north");
        s.file(
                "routes/" + s.name + "-a.yaml",
                "workflow: %s-a\nowner: ops\nsteps: [{id: a, to: %s, http: POST /a}]".formatted(s.name, plain));
        s.file(
                "routes/" + s.name + "-b.yaml",
                "workflow: %s-b\nowner: ops\ntenant: south\nsteps: [{id: b, to: %s, http: POST /b}]"
                        .formatted(s.name, plain));
        s.workflow(
                "tenant: '${input.shop}'\non-rejected: review",
                step("same", "workflow: " + s.name + "-a"),
                step("other", "workflow: " + s.name + "-b"));

        assertThat(s.submit(s.request(s.name, input("south"))).status()).isEqualTo(403);
        assertThat(finish("north").openCase("rejected").path("reason").asString())
                .contains("may not act for \"south\"");
        assertThat(s.world.visits())
                .extracting(visit -> visit.header("Authorization"))
                .containsExactly("Bearer key-of-north");
    }

    @Test
    void checkNamesATenantThatWouldFallBackOnTheDestinationsCredential() {
        s.steps(write("a"));

        assertThat(Terminal.BARE
                        .run(
                                "check",
                                "--home",
                                TestNode.shared().home().root().toString(),
                                "--waybill.destinations." + plain + ".tenants.west.rate-limit=1/s",
                                "--waybill.destinations." + plain + ".tenants.north.auth.baerer=x")
                        .toString())
                .contains("tenants.west.auth.bearer: other tenants have their own", "tenants.north.auth.bearer\"?");
    }

    @Test
    void childrenWithAnEqualInputAreCopiesOnlyWithinTheirParentsTenant() {
        s.file(
                "routes/" + s.name + "-a.yaml",
                "workflow: %s-a\nowner: ops\nkey: '${input.n}'\nsteps: [{id: a, to: %s, http: POST /a}]"
                        .formatted(s.name, plain));
        s.workflow(
                "tenant: '${input.shop}'",
                step("child", "workflow: " + s.name + "-a", "input: {n: '${input.invoice}'}"));

        assertThat(List.of(finish("north"), finish("south"), s.finish(input("north"))))
                .extracting(RunView::state)
                .containsOnly("completed");
        assertThat(s.world.visits())
                .extracting(visit -> visit.header("Authorization"))
                .containsExactly("Bearer key-of-north", "Bearer key-of-south");
    }

    private RunView finish(String shop) {
        return s.finish(s.name + "-" + shop, input(shop));
    }

    private static String input(String shop) {
        return "{\"shop\": \"%s\", \"invoice\": 1}".formatted(shop);
    }

    private JsonNode status() {
        return s.as("admin").get("/v1/destinations").json().findParents("name").stream()
                .filter(one -> one.path("name").asString().equals(plain))
                .findFirst()
                .orElseThrow();
    }
}
