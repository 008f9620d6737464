package dev.waybill.tools.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.support.json.Json;
import dev.waybill.tools.drill.checks.Check;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrillPlanTest {
    private static final String PROPERTIES = """
            waybill.destinations.crm.url=https://crm.test/v1
            waybill.destinations.crm.webhook.secret=c2VjcmV0
            waybill.destinations.crm.webhook.correlation=event.id
            waybill.destinations.books.url=jdbc:postgresql://db.test/books?password=hunter2
            waybill.destinations.own.url=embedded
            """;

    @TempDir
    Path folder;

    @Test
    void itListsEveryPlaceThatGetsARealWriteAndNoPassword() throws Exception {
        DrillPlan plan = plan("""
                steps:
                  - {id: read, to: crm, http: GET /contacts}
                  - {id: contact, to: crm, http: POST /contacts, undo: {http: DELETE /contacts/1}}
                  - {id: entry, to: books, sql: DELETE FROM drafts}
                  - {id: note, to: own, sql: DELETE FROM drafts}
                  - {id: tell, jms: "queue:news"}
                """, "{}");

        assertThat(plan.realWrites())
                .isEqualTo(Map.of(
                        "crm (https://crm.test/v1)", List.of("contact", "the undo of contact"),
                        "books (jdbc:postgresql://db.test/books)", List.of("entry")));
    }

    @Test
    void theWritesOfChildrenAreListedAndCountedUnderTheStepsThatStartThem() throws Exception {
        Files.writeString(Files.createDirectories(folder.resolve("routes")).resolve("ship.yaml"), """
                workflow: ship
                owner: ops
                steps: [{id: label, to: crm, http: POST /labels, undo: {http: DELETE /labels/1}}]
                """);

        DrillPlan plan = plan("steps: [{id: out, workflow: ship}, {id: back, workflow: ship, undo: none}]", "{}");

        assertThat(plan.realWrites().get("crm (https://crm.test/v1)")).contains("out/label", "back/label");
        assertThat(plan.allSteps())
                .map(step -> plan.checksOf(step).contains(Check.UNDO))
                .containsExactly(true, false);
    }

    @Test
    void aDrillActsForOneTenantAtThatTenantsAddress() throws Exception {
        var home = new DrillHome(
                folder,
                "workflow: order\nowner: ops\ntenant: ${input.shop}\nsteps: [{id: a, to: crm, http: POST /a}]",
                PROPERTIES + "waybill.destinations.crm.tenants.north.url=https://north.test");

        assertThat(home.plan("{\"shop\": \"north\"}", DrillHome.EVERYTHING).realWrites())
                .containsOnlyKeys("crm (https://north.test)");
        assertThatThrownBy(() -> home.plan("{\"shop\": \"west\"}", DrillHome.EVERYTHING))
                .hasMessageContaining("acts for one tenant of crm");
    }

    @Test
    void anInputThatGivesEveryTrialTheSameKeyIsRefused() {
        assertThatThrownBy(() -> plan("""
                key: ${input.order}
                steps: [{id: contact, to: crm, http: POST /contacts}]
                """, "{\"order\": \"A-1\", \"note\": \"{{trial}}\"}"))
                .hasMessageContaining("Put {{trial}} in a field that the key reads");
    }

    @Test
    void aStepThatOnlyAWebhookSettlesNeedsAPortForIt() {
        assertThatThrownBy(() ->
                        plan("steps: [{id: job, to: crm, http: POST /jobs, done: result.ok, callback: {}}]", "{}"))
                .hasMessageContaining("--webhook-port")
                .hasMessageContaining("/v1/webhooks/crm");
    }

    @Test
    void aWorkflowWithNoWriteHasNothingToDrill() {
        assertThatThrownBy(() -> plan("steps: [{id: read, to: crm, http: GET /contacts}]", "{}"))
                .hasMessageStartingWith("There is nothing to drill");
    }

    @Test
    void placeholdersAreFilledAtAnyDepthAndDifferBetweenTrials() {
        var inputs = new Inputs(
                Json.MAPPER.readTree(
                        "{\"to\": [{\"mail\": \"{{trial}}@example.com\"}], \"n\": \"{{number}}\", \"sum\": 1.50}"),
                new Random(1));

        assertThat(inputs.of(7).at("/to/0/mail").asString()).isEqualTo(inputs.mark() + "-7@example.com");
        assertThat(inputs.of(7).path("n").intValue())
                .isEqualTo(inputs.of(6).path("n").intValue() + 1);
        assertThat(Json.write(inputs.of(7).path("sum"))).isEqualTo("1.50");
    }

    @Test
    void onlyWaitStepsAreCutShort() {
        String workflow = """
                steps:
                  - {id: a, body: {wait: 2h, face: 😀}}
                  - {id: b, wait: %s} # 2h
                  - parallel:
                      - wait: %s
                      - wait: 50ms
                """;

        assertThat(ShortWaits.in(workflow.formatted("2h", ">\n          ${input.until}"), Duration.ofSeconds(1)))
                .isEqualTo(workflow.formatted("\"1s\"", "\"1s\""));
    }

    @Test
    void onlyTheDirectRoutesThatItReachesAreTakenWithWhatTheyName() throws Exception {
        Files.writeString(
                Files.createDirectories(folder.resolve("routes/camel")).resolve("own.yaml"), """
- route: {from: {uri: "file:inbox", steps: [{to: "direct:store"}]}}
- route: {from: {uri: "direct:shelve", steps: [{to: "file:{{shelf}}"}]}}
- route: {from: {uri: "direct:store", steps: [{to: "direct:shelve"}]}}
- route: {from: {uri: "direct:store-other", steps: [{to: "file:{{elsewhere}}"}]}}
""");
        var routes = new ReachedRoutes(plan("steps: [{id: a, route: 'direct:store'}]", "{}"));

        assertThat(Json.MAPPER.readTree(routes.files().get("routes/camel/own.yaml")))
                .map(entry -> entry.at("/route/from/uri").asString())
                .containsExactly("direct:shelve", "direct:store");
        assertThat(Stream.of("shelf", "elsewhere", "camel.component.file.x", "camel.component.kafka.x")
                        .filter(routes::read))
                .containsExactly("shelf", "camel.component.file.x");
    }

    private DrillPlan plan(String rest, String input) throws Exception {
        return new DrillHome(folder, "workflow: order\nowner: ops\n" + rest, PROPERTIES)
                .plan(input, DrillHome.EVERYTHING);
    }
}
