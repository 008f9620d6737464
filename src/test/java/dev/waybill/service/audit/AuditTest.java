package dev.waybill.service.audit;

import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.waybill.cli.Terminal;
import dev.waybill.core.audit.AuditAction;
import dev.waybill.core.audit.AuditRecord;
import dev.waybill.entry.console.view.Visitor;
import dev.waybill.ledger.search.AuditTrail;
import dev.waybill.service.admin.Retention;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.testing.Api;
import dev.waybill.testing.DeadMail;
import dev.waybill.testing.Purging;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class AuditTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final TestNode node = TestNode.shared();
    private final Instant began = node.clock().instant();
    private final Api admin = s.as("admin");

    @Test
    void ofManyClicksAtOnceOneIsRecordedWithoutPayloadOrNoteAndItOutlastsThePurge() {
        s.workflow("mask: [iban]", write("a", "approval: 'true'", "body: '${input}'"));
        JsonNode found = s.finish("{\"iban\": \"GB00TEST\"}").openCase("approval");
        s.as("reviewer").get("/v1/runs/" + s.name + "?reveal=true");

        List<CompletableFuture<Api.Answer>> clicks = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> s.act(found, "approve")))
                .limit(6)
                .toList();
        assertThat(clicks).map(click -> click.join().status()).containsOnlyOnce(200);
        s.atRest();
        Purging.purge(s, s.name);

        String run = "run " + s.name + " of " + s.name;
        assertThat(records("&run=" + s.name))
                .containsExactly(
                        "reviewer reveal " + run,
                        "reviewer approve case " + found.path("id").asString() + " at a, " + run);
    }

    @Test
    void aCancellationIsRecordedOnceForItsTaskAndOnceForEachRun() {
        s.steps(undoable("a"), write("b", "approval: 'true'")).finish();
        s.finish(s.name + "-alone", "{}");

        for (int twice = 0; twice < 2; twice++) {
            s.as("agent").post("/v1/correlations/" + s.name + "/cancel", "");
            admin.post("/v1/runs/" + s.name + "-alone/cancel", "");
        }
        s.until(run -> run.state().equals("compensated"));

        assertThat(records("&action=cancel"))
                .containsExactly(
                        "agent cancel task " + s.name + " of agent",
                        "agent cancel run " + s.name + " of " + s.name,
                        "admin cancel run " + s.name + "-alone of " + s.name);
    }

    @Test
    void whatAnAdminDoesIsRecordedAndWhatIsRefusedIsNot() {
        s.steps(write("a"));
        String destination = "plain-" + s.name;
        String replayed = DeadMail.send("one " + s.name);
        String discarded = DeadMail.send("two " + s.name);

        Visitor.signedIn("admin");
        s.as("reviewer").post("/v1/destinations/" + destination + "/pause", "");
        admin.post("/v1/destinations/" + destination + "/pause", "");
        admin.post("/v1/destinations/" + destination + "/resume", "");
        admin.post("/v1/dead-letters/" + replayed + "/replay", "");
        admin.post("/v1/dead-letters/" + replayed + "/replay", s.request(s.name, "{}"));
        admin.post("/v1/dead-letters/" + discarded + "/discard", "");
        admin.post("/v1/dead-letters/" + discarded + "/discard", "");

        assertThat(records(""))
                .containsExactly(
                        "admin reload home",
                        "admin sign-in console, by token",
                        "admin pause destination " + destination,
                        "admin resume destination " + destination,
                        "admin replay dead letter " + replayed + ", run " + s.name + " of " + s.name,
                        "admin discard dead letter " + discarded);
    }

    @Test
    void itIsForAdminsAndSaysWhatIsWrongWithAFilter() {
        assertThat(List.of("agent", "reviewer")).allSatisfy(client -> {
            assertThat(s.as(client).get("/v1/audit").status()).isEqualTo(403);
            assertThat(s.as(client).get("/v1/audit", "text/csv").status()).isEqualTo(403);
        });
        assertThat(Visitor.signedIn("reviewer").open("/audit").status()).isEqualTo(403);
        assertThat(admin.get("/v1/audit?action=aprove").detail()).contains("approve");
        assertThat(admin.get("/v1/audit?cursor=x").status()).isEqualTo(400);
        assertThat(Visitor.signedIn("admin").open("/audit?since=May").text("main"))
                .containsIgnoringCase("since cannot be read");
    }

    @Test
    void everyDoorListsRecordsOfOneInstantWholeAndKeepsANameAsText() {
        String actor = "=1+1<b>" + s.name;
        for (int i = 0; i < 3; i++) {
            node.bean(AuditTrail.class).add(AuditRecord.of(began, actor, AuditAction.SIGN_IN, "console " + i));
        }
        String filter = "?actor=" + UrlEncoding.escape(actor);

        JsonNode first = admin.get("/v1/audit" + filter + "&limit=2").json();
        JsonNode second = admin.get(
                        "/v1/audit" + filter + "&cursor=" + first.get("next").asString())
                .json();
        assertThat(first.findValuesAsString("target")).containsExactly("console 2", "console 1");
        assertThat(second.findValuesAsString("target")).containsExactly("console 0");
        assertThat(second.at("/items/0").propertyNames()).containsExactly("at", "actor", "action", "target");

        String csv =
                Terminal.of("admin").succeed("audit", "--actor", actor, "--csv").out();
        assertThat(csv.lines())
                .hasSize(4)
                .startsWith("at,actor,action,target", began + ",'" + actor + ",sign-in,console 2");
        assertThat(Terminal.of("admin").succeed("audit", "--actor", actor).out())
                .containsSubsequence("ACTOR", actor, "sign-in", "console 0");
        var visitor = Visitor.signedIn("admin");
        var page = visitor.open("/audit" + filter);
        assertThat(page.html().select(".rows strong").eachText()).containsExactly(actor, actor, actor);
        assertThat(visitor.open(page.html().expectFirst("#export").attr("href"))
                        .response()
                        .body())
                .isEqualTo("\uFEFF" + csv);
    }

    @Test
    void aRecordGoesAfterSevenYears() {
        for (int days : List.of(2558, 2556)) {
            node.bean(AuditTrail.class)
                    .add(AuditRecord.of(began.minus(Duration.ofDays(days)), s.name, AuditAction.RELOAD, "day " + days));
        }

        Scenario.patiently().untilAsserted(() -> {
            node.bean(Retention.class).runOnce();
            assertThat(admin.get("/v1/audit?actor=" + s.name).json().findValuesAsString("target"))
                    .containsExactly("day 2556");
        });
    }

    /** Those of this test, the oldest first. */
    private List<String> records(String filter) {
        return Lists.reverse(admin.get("/v1/audit?since=" + began + filter)
                .json()
                .get("items")
                .valueStream()
                .map(record -> Stream.of("actor", "action", "target")
                        .map(field -> record.get(field).asString())
                        .collect(joining(" ")))
                .toList());
    }
}
