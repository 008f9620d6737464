package dev.waybill.ledger.encryption;

import static dev.waybill.testing.Scenario.patiently;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.entry.console.view.Visitor;
import dev.waybill.testing.DeadMail;
import dev.waybill.testing.Purging;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.SignedEvents;
import dev.waybill.testing.TestNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** A row is damaged here by a prefix that makes it a ciphertext under no key that the ledger knows. */
class DamagedRowsTest {
    private static final String DAMAGE = "'\\x0100000000'::bytea || ";

    @RegisterExtension
    final Scenario s = new Scenario();

    @Test
    void aRunStopsAloneAndGoesOnOnceItsRowIsRestored() {
        s.workflow("labels: {who: '${input.who}'}", write("a"), write("b", "approval: has(input.who)"));
        JsonNode approval = s.finish("{\"who\": \"ann\"}").openCase("approval");
        damage(s.name, 0);

        assertThat(s.finish(s.name + "-other", "{}").state()).isEqualTo("completed");
        assertThat(s.as("admin").get("/v1/runs?workflow=" + s.name).json().path("items"))
                .hasSize(2);
        RunView stuck = stuck(s.name);
        assertThat(stuck.standing()).containsExactly("a", "b");
        assertThat(stuck.summary()).contains("damaged", "Do not repeat");
        assertThat(s.as("admin")
                        .get("/v1/cases?workflow=" + s.name)
                        .json()
                        .path("items")
                        .findValuesAsString("kind"))
                .containsExactly("stuck");
        assertThat(s.as("admin").get("/v1/writes?workflow=" + s.name).json().path("items"))
                .hasSize(4);
        assertThat(s.act(approval, "approve").status()).isEqualTo(404);
        var admin = Visitor.signedIn("admin");
        assertThat(List.of(
                        "/runs/" + s.name,
                        "/cases/" + stuck.openCase("stuck").path("id").asString()))
                .allSatisfy(page -> assertThat(admin.open(page).text("main")).contains("damaged"));

        JsonNode again = s.resolve(stuck.openCase("stuck"), "resend").openCase("stuck");
        restore(s.name, 0);
        assertThat(s.resolve(again, "resend").openCase("approval").path("id")).isEqualTo(approval.path("id"));
        assertThat(s.resolve(approval, "approve").state()).isEqualTo("completed");
        assertThat(s.story()).containsExactly("+a", "+a", "+b", "+b");
    }

    @Test
    void aRunThatIsClosedKeepsItsKeyFreesItsLockAndIsPurged() {
        s.workflow(
                "key: '${input.key}'\nlock: " + s.name,
                write("a", "reference: '${result.id}'"),
                write("b", "approval: input.key == 1"));
        s.finish("{\"key\": 1}");
        s.start(s.name + "-next", "{\"key\": 2}");
        damage(s.name, 1);

        assertThat(s.resolve(stuck(s.name).openCase("stuck"), "close").state()).isEqualTo("closed");

        assertThat(s.until(s.name + "-next", RunView::atRest).state()).isEqualTo("completed");
        assertThat(s.start(s.name + "-copy", "{\"key\": 1}").id()).isEqualTo(s.name);
        assertThat(count("cases WHERE state = 'open' AND run = ?", s.name)).isZero();
        assertThat(Purging.purge(s, s.name).standing()).containsExactly("a", "b");
        assertThat(count("run_references WHERE run = ?", s.name)).isZero();
        assertThat(s.story()).containsExactly("+a", "+a", "+b");
    }

    @Test
    void aCancellationWaitsForTheRowAndAnEndedRunRefusesOne() {
        s.steps(undoable("a"), undoable("b", "approval: has(input.ask)"));
        s.finish(s.name + "-ended", "{}");
        s.finish("{\"ask\": true}");
        damage(s.name + "-ended", 0);
        damage(s.name, 0);
        JsonNode found = stuck(s.name).openCase("stuck");

        assertThat(s.as("admin")
                        .post("/v1/runs/" + s.name + "-ended/cancel", "")
                        .status())
                .isEqualTo(409);
        assertThat(s.until(s.name + "-ended", RunView::atRest).state()).isEqualTo("completed");
        assertThat(s.as("admin").post("/v1/runs/" + s.name + "/cancel", "").status())
                .isIn(200, 202);
        assertThat(s.atRest().openCase("stuck").path("id")).isEqualTo(found.path("id"));

        restore(s.name, 0);
        RunView restored = s.resolve(found, "resend");
        assertThat(s.resolve(restored.openCase("approval"), "decline").state()).isEqualTo("compensated");
        assertThat(s.story()).containsExactly("+a", "+b", "+a", "-a");
    }

    @Test
    void aWebhookWaitsForItsRunAndHoldsUpNoOther() {
        var events = new SignedEvents(s);
        s.steps(write("a", "callback: {for: '${input.order}'}", "done: has(result.paid)"));
        for (String order : new String[] {"one", "two"}) {
            s.start(s.name + order, "{\"order\": \"" + order + "\"}");
            s.until(s.name + order, run -> run.states().contains("pending"));
        }
        damage(s.name + "one", 0);

        events.send("{\"about\": \"one\", \"paid\": true}");
        events.send("{\"about\": \"two\", \"paid\": true}");

        assertThat(s.until(s.name + "two", RunView::atRest).state()).isEqualTo("completed");
        JsonNode found = stuck(s.name + "one").openCase("stuck");
        restore(s.name + "one", 0);
        s.act(found, "resend");
        s.until(s.name + "one", run -> run.state().equals("completed"));
    }

    @Test
    void aDamagedMessageIsDroppedAndADamagedLetterCanBeDiscarded() {
        jdbc().sql("INSERT INTO outbox (team, run, body) VALUES (NULL, ?, '\\x0100000000')")
                .param(s.name)
                .update();
        String letter = DeadMail.send("not a request " + s.name);
        jdbc().sql("UPDATE dead_letters SET envelope = " + DAMAGE + "envelope WHERE id = ?::uuid")
                .param(letter)
                .update();
        s.steps(step("a", "set: 1")).finish();

        patiently().until(() -> count("outbox WHERE team IS NULL AND run = ?", s.name) == 0);
        assertThat(s.as("admin").get("/v1/dead-letters").text()).contains("cannot be decrypted");
        assertThat(s.as("admin")
                        .post("/v1/dead-letters/" + letter + "/discard", "")
                        .status())
                .isIn(200, 204);
    }

    private RunView stuck(String id) {
        return s.until(
                id, run -> run.json().path("cases").findValuesAsString("kind").contains("stuck"));
    }

    private static void damage(String run, int seq) {
        change(run, seq, DAMAGE + "body");
    }

    private static void restore(String run, int seq) {
        change(run, seq, "substring(body FROM 6)");
    }

    private static void change(String run, int seq, String body) {
        assertThat(jdbc().sql("UPDATE entries SET body = " + body + " WHERE run = ? AND seq = ?")
                        .params(run, seq)
                        .update())
                .isOne();
    }

    private static long count(String rows, String run) {
        return jdbc().sql("SELECT count(*) FROM " + rows)
                .param(run)
                .query(Long.class)
                .single();
    }

    private static JdbcClient jdbc() {
        return TestNode.shared().bean(JdbcClient.class);
    }
}
