package dev.waybill.service.triggers;

import static dev.waybill.testing.Scenario.patiently;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.definition.config.HomeFolder;
import dev.waybill.testing.Defects;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Steps;
import dev.waybill.testing.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class EndedTriggersTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final String follower = "after-" + s.name;

    @Test
    void eachRunThatEndsStartsOneRunThoughItEndsAgain() {
        follow("when: ended.input.tell, input: {state: '${ended.state}', of: '${ended.id}'}")
                .steps(Steps.undoable("a"));
        s.finish(s.name + "-quiet", "{\"tell\": false}");
        s.finish("{\"tell\": true}");
        s.reached("POST told", 1);
        s.as("agent").post("/v1/runs/" + s.name + "/cancel", "");
        s.until(run -> run.state().equals("compensated"));
        awaitTheTriggers();

        assertThat(items("/v1/runs?workflow=" + follower)).singleElement().satisfies(run -> {
            assertThat(run.path("client").asString()).isEqualTo("trigger:ended:" + s.name);
            assertThat(run.at("/input/state").asString()).isEqualTo("completed");
            assertThat(run.at("/input/of").asString()).isEqualTo(s.name);
        });
        assertThat(letters()).isEmpty();
    }

    @Test
    void aDeclinedCustomerIsToldAtAMaskedAddressThatStaysHiddenAsDoesTheNote() {
        follow("input: {to: '${ended.input.email}', cases: '${ended.cases}'}")
                .workflow("mask: [email]", write("a", "approval: 'true'"));
        s.resolve(s.finish("{\"email\": \"ada@example.com\"}").openCase("approval"), "decline");
        s.reached("POST told", 1);

        assertThat(s.world.visits("POST told").get(0).text())
                .contains("ada@example.com", "decline")
                .doesNotContain("checked");
        assertThat(items("/v1/runs?workflow=" + follower))
                .singleElement()
                .asString()
                .doesNotContain("ada@example.com");
    }

    @Test
    void anEndWhoseRunKeepsFailingInsideWaybillIsADeadLetter() {
        Defects.plantInAllOf(follower, (point, run) -> true);
        try {
            follow("input: {}").steps(write("a")).finish();
            awaitTheTriggers();
        } finally {
            Defects.remove(follower);
        }

        assertThat(letters()).singleElement().asString().contains("failed inside Waybill 5 times");
        assertThat(s.world.visits("POST told")).isEmpty();
    }

    @Test
    void anEndThatCannotStartItsRunIsADeadLetterWhichReplaysThroughTheMendedTrigger() {
        follow("input: {n: '${ended.input.missing}'}").steps(write("a")).finish("{\"n\": 7}");
        awaitTheTriggers();
        follow("input: {n: '${ended.input.n}'}").reload();

        assertThat(letters()).hasSize(1);
        assertThat(s.as("admin")
                        .post("/v1/dead-letters/" + letters().get(0).path("id").asString() + "/replay", "")
                        .json()
                        .at("/input/n")
                        .asInt())
                .isEqualTo(7);
        s.reached("POST told", 1);
    }

    @Test
    void aCycleIsRefusedAlsoThroughAChildAndSoIsAnUnknownWorkflow(@TempDir Path root) throws IOException {
        String file = "workflow: %s\nowner: ops\ntriggers: [{ended: %s}]\nsteps: [{id: a, %s}]";
        HomeFolder home = new HomeFolder(root)
                .file("routes/a.yaml", file.formatted("a", "b", "workflow: b"))
                .file("routes/b.yaml", "workflow: b\nowner: ops\nsteps: [{id: a, wait: 1s}]")
                .file("routes/c.yaml", file.formatted("c", "c", "wait: 1s"))
                .file("routes/d.yaml", file.formatted("d", "nowhere", "wait: 1s"))
                .file("routes/e.yaml", file.formatted("e", "a", "workflow: f"))
                .file("routes/f.yaml", file.formatted("f", "a", "wait: 1s"));

        assertThat(home.mistakes())
                .satisfiesExactly(
                        line -> assertThat(line).contains("a.yaml:3", "a leads back to b", "cycle"),
                        line -> assertThat(line).contains("c.yaml:3", "c would start itself"),
                        line -> assertThat(line).contains("d.yaml:3", "unknown workflow"));
    }

    @Test
    void aFollowerActsForTheSameTenantAndHidesItAlike() {
        follow("input: {}").workflow("tenant: ${input.shop}\nmask: [shop]", write("a"));
        s.finish("{\"shop\": \"north\"}");
        s.reached("POST told", 1);

        JsonNode run = items("/v1/runs?workflow=" + follower + "&tenant=north").get(0);
        assertThat(run.path("tenant").asString()).isEqualTo("***");
    }

    @Test
    void noFollowerSendsStarsInPlaceOfAMaskedValue() {
        follow("input: {to: '${ended.key}'}").workflow("key: ${input.email}\nmask: [email]", write("a"));
        s.finish("{\"email\": \"ada@example.com\"}");
        awaitTheTriggers();

        assertThat(letters()).singleElement().asString().contains("take that from ended.input");
    }

    @Test
    void anErasureTakesTheLetterThatARunsEndHasBecome() {
        follow("input: {n: '${ended.input.missing}'}").workflow("subject: shop/${input.who}", write("a"));
        s.finish("{\"who\": \"" + s.name + "\"}");
        awaitTheTriggers();
        assertThat(letters()).hasSize(1);

        s.as("admin").post("/v1/erasures", "{\"subject\": \"shop/" + s.name + "\"}");

        assertThat(letters()).isEmpty();
    }

    private Scenario follow(String fields) {
        return s.file(
                "routes/" + follower + ".yaml",
                "workflow: %s\nowner: ops\ntriggers: [{ended: %s, %s}]\nsteps:\n%s"
                        .formatted(follower, s.name, fields, write("told", "to: plain-" + s.name, "body: '${input}'")));
    }

    private static void awaitTheTriggers() {
        JdbcClient jdbc = TestNode.shared().bean(JdbcClient.class);
        patiently()
                .until(() -> jdbc.sql("SELECT id FROM outbox WHERE broker = 'ended triggers'")
                        .query()
                        .listOfRows()
                        .isEmpty());
    }

    private List<JsonNode> letters() {
        return items("/v1/dead-letters").stream()
                .filter(letter -> letter.path("client").asString("").equals("trigger:ended:" + s.name))
                .toList();
    }

    private List<JsonNode> items(String target) {
        return s.as("admin").get(target).json().path("items").valueStream().toList();
    }
}
