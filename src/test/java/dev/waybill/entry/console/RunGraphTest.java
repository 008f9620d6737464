package dev.waybill.entry.console;

import static dev.waybill.testing.Steps.holding;
import static dev.waybill.testing.Steps.parallel;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.entry.console.view.Links;
import dev.waybill.entry.console.view.Visitor;
import dev.waybill.testing.Purging;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Behaviour;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** What a run's page draws, waits for and promises. */
class RunGraphTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final Visitor admin = Visitor.signedIn("admin");

    @Test
    void aRunIsDrawnWithItsBranchesBlocksFallbacksAndWaits() {
        s.world.script("POST text", Behaviour.status(422));
        s.steps(
                        parallel("both", write("a"), step("block", holding("steps", write("b"), write("c")))),
                        write("text", holding("fallback", write("letter"))),
                        step("pause", "wait: 2h"),
                        write("last"))
                .start();
        s.until(run -> run.step("pause").path("until").isString());

        Visitor.Sheet page = page();

        assertThat(page.html().select("#step-both > .abreast > li > section").eachAttr("id"))
                .containsExactly("step-a", "step-block");
        assertThat(page.html().select("#step-block > .sequence > li > section").eachAttr("id"))
                .containsExactly("step-b", "step-c");
        assertThat(Stream.of("both", "text", "letter", "pause", "last").map(step -> badge(page, step)))
                .containsExactly("Confirmed", "Replaced", "Confirmed", "Waiting", "Not begun");
        assertThat(page.text("#awaited")).contains("The timer “pause”, until");
        assertThat(page.html().select(".timeline li:has(a[href=#step-pause]) .wait"))
                .isNotEmpty();
        assertThat(page.text("main")).doesNotContain("Nothing was sent");
        page.html().select("time").remove();
        assertThat(page.text("main"))
                .as("times that the script cannot put in the reader's zone")
                .doesNotContainPattern("\\dZ");
    }

    @Test
    void aParentAndItsChildLinkToEachOther() {
        s.file(
                "routes/" + s.name + "-inner.yaml",
                "workflow: %s-inner\nowner: ops\nsteps:\n%s".formatted(s.name, step("reply", "signal: signed")));
        s.steps(step("child", "workflow: " + s.name + "-inner")).start();
        s.until(
                s.until(run -> run.step("child").path("reference").isString())
                        .step("child")
                        .path("reference")
                        .asString(),
                run -> run.step("reply").path("state").asString().equals("pending"));

        Visitor.Sheet child = admin.open(page().html()
                .expectFirst("#awaited a:contains(that “child” has started)")
                .attr("href"));

        assertThat(page().text("#step-child")).doesNotContain("Webhook");
        assertThat(child.text("#awaited")).contains("The signal “signed”");
        assertThat(child.html().select(".facts a").eachAttr("href")).contains(Links.run(s.name));
    }

    @Test
    void aLongListShowsWhatStandsOutAndTheRestAPageAtATime() {
        s.steps(step("lines", "each: ${input}", holding("steps", write("a", "approval: item == 27"))));
        s.finish(IntStream.range(0, 30).boxed().toList().toString());

        Visitor.Sheet folded = page();
        Visitor.Sheet first = follow(folded, "#step-lines [rel=next]");
        Visitor.Sheet second = follow(first, "#step-lines [rel=next]");

        assertThat(folded.text("#step-lines > header"))
                .contains("30 items: 1 needs a person, 27 confirmed, 2 not begun");
        assertThat(folded.html().select(".step").eachAttr("id")).containsExactly("step-a[27]");
        assertThat(folded.text("main")).contains("27 items of “a”").doesNotContain("a[10]");
        assertThat(first.html().select(".step")).hasSize(20);
        assertThat(second.html().select(".step").eachAttr("id")).hasSize(10).endsWith("step-a[29]");
        assertThat(admin.open(Links.run(s.name) + "?item=%5Bx").status()).isEqualTo(200);
    }

    @Test
    void aRunSaysThatItWaitsForAPausedDestination() {
        String name = "plain-" + s.name;
        s.steps(write("a"));
        s.as("admin").post("/v1/destinations/" + name + "/pause", "{}");
        s.start();

        Scenario.patiently()
                .untilAsserted(() -> assertThat(page().text("#awaited")).contains(name + ", which admin has paused"));
        s.as("admin").post("/v1/destinations/" + name + "/resume", "{}");
    }

    @Test
    void aRunSaysThatItWaitsForALimit() {
        s.destination("rate-limit", "1/m").steps(write("a"), write("b")).start();

        Scenario.patiently()
                .untilAsserted(() -> assertThat(page().text("#awaited")).contains("which is at its limit of calls"));
        s.as("admin").post("/v1/runs/" + s.name + "/cancel", "{}");
    }

    @Test
    void anUndoThatWasGivenUpIsNotShownAsConfirmed() {
        s.world.script("DELETE a", Behaviour.status(422));
        s.steps(undoable("a")).finish();
        admin.submit(page(), "#cancel");
        JsonNode refused = s.until(run -> run.state().equals("needs-review")).openCase("compensation-failed");
        assertThat(page().offers()).as("once it is cancelled").isEmpty();

        s.resolve(refused, "skip");

        assertThat(badge(page(), "a")).isEqualTo("Not undone");
        assertThat(page().text("#not-undone:not([hidden])")).contains("may stand: “a”");
    }

    @Test
    void cancellingPromisesOnlyTheUndosThatWillHappen() {
        s.steps(undoable("a"), write("b", "undo: none"), write("c")).finish();
        assertThat(page().text("#cancel summary"))
                .isEqualTo(
                        "Cancel this run Asks a person first, since there is no undo for “c”. If they agree, undoes “a”. Cannot undo “b”.");
        String task = page().html().expectFirst("a[href^=/tasks/]").attr("href");

        Purging.purge(s, s.name);

        assertThat(page().offers()).isEmpty();
        assertThat(admin.open(task).text("#cancel summary"))
                .startsWith("Cancel this task")
                .contains("Undoes nothing", "Cannot undo “c” in " + s.name);
    }

    @Test
    void aRunOfAnEarlierVersionSaysSoBeforeItLinksToThePresentOne() {
        s.steps(write("a")).finish();
        s.steps(write("b"));

        assertThat(page().text("#workflow")).contains("version 1, as drawn here. New runs get version 2");
        assertThat(page().html().select(".step").eachAttr("id")).containsExactly("step-a");

        TestNode.shared().home().delete(s.file());
        s.reload();
        assertThat(page().text("#workflow")).contains("has since been removed");
        assertThat(page().html().select("#workflow a")).isEmpty();
    }

    @Test
    void aRevealedPageGoesOnUpdatingOnOneRecordedReveal() {
        s.workflow("mask: [iban]", step("pause", "wait: 2h")).start(s.name, "{\"iban\": \"GB00TEST\"}");
        String target = Links.run(s.name) + "?revealed=true";
        assertThat(admin.open(target).text("main")).as("by a link alone").doesNotContain("GB00TEST");

        Visitor.Sheet revealed = admin.submit(page(), "#masking");
        Visitor.Sheet updated = admin.open(target);

        assertThat(revealed.response().uri().toString()).endsWith(target);
        assertThat(updated.text("main[data-live]")).contains("GB00TEST");
        assertThat(updated.html().select("#reveals p")).hasSize(1);
        assertThat(Visitor.signedIn("reviewer").open(target).text("main") + page().text("main"))
                .doesNotContain("GB00TEST");
    }

    @Test
    void aGuardedWriteIsKnownByItsRequestAndItsEndpointIsListedAsWithoutARecipe() {
        String name = "plain-" + s.name;
        s.property("waybill.clients.agent.destinations", name)
                .property("waybill.destinations." + name + ".guard.owner", "ops")
                .reload();
        s.as("agent").post("/guard/" + name + "/notes", "{}");

        assertThat(follow(admin.open("/runs?destination=" + name), ".row-link:contains(POST /notes)")
                        .text("h1"))
                .isEqualTo("POST /notes");
        Scenario.patiently()
                .untilAsserted(() -> assertThat(admin.open("/destinations").text("#destination-" + name))
                        .contains("with no recipes", "POST /notes 1 write"));
    }

    private Visitor.Sheet page() {
        return admin.open(Links.run(s.name));
    }

    private Visitor.Sheet follow(Visitor.Sheet page, String link) {
        return admin.open(page.html().expectFirst(link).attr("href"));
    }

    private static String badge(Visitor.Sheet page, String step) {
        return page.text("#step-" + step + " > header .badge");
    }
}
