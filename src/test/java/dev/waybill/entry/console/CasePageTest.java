package dev.waybill.entry.console;

import static dev.waybill.testing.Steps.lookup;
import static dev.waybill.testing.Steps.parallel;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.run.OperationKey;
import dev.waybill.engine.routes.CrashPoint;
import dev.waybill.entry.console.view.Links;
import dev.waybill.entry.console.view.Visitor;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Defects;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.SignedEvents;
import dev.waybill.tools.sandbox.Behaviour;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class CasePageTest {
    @RegisterExtension
    final Scenario scenario = new Scenario();

    private final Visitor reviewer = Visitor.signedIn("reviewer");

    @Test
    void aCaseOfDoubtSaysWhatIsUncertainAndWhatEachActionDoes() {
        var page = doubt();
        assertThat(page.text("h1")).isEqualTo("Step “b” may have happened");
        assertThat(page.text("#briefing"))
                .contains("does not show whether it was carried out", "Check at plain-", "Done so far Step “a” (a-1)");
        assertThat(page.text(".attempts")).contains("504", "may have been applied");
        assertThat(page.offers())
                .containsExactly("confirm", "close", "resend", "correct", "revise", "skip", "compensate");
        assertThat(page.text("#resend summary")).contains("it happens twice");
        assertThat(page.text("#compensate summary")).contains("To be undone: “a”.");
        assertThat(page.html().select("[name=didNotHappen]:not([checked])")).hasSize(5);
    }

    @Test
    void aWriteInDoubtIsSentAgainOnlyOnAPersonsWord() {
        var refused = reviewer.submit(doubt(), "#resend", "note", "looked </textarea>");
        assertThat(refused.status()).isEqualTo(422);
        assertThat(refused.text("#resend[open] [name=note]")).isEqualTo("looked </textarea>");
        assertThat(scenario.world.visits("POST b")).hasSize(1);

        var resolved = reviewer.submit(refused, "#resend", "didNotHappen", "true");
        assertThat(resolved.text(".side")).contains("Tried again", "By reviewer", "looked </textarea>");
        assertThat(scenario.atRest().state()).isEqualTo("completed");
    }

    @Test
    void aFormNeedsANoteReadableJsonAndItsCsrfToken() {
        var page = doubt();
        assertThat(reviewer.submit(page, "#close").text("[role=alert]")).contains("note");
        assertThat(reviewer.post(page.path(), Map.of("action", "close", "note", "x"))
                        .status())
                .isEqualTo(403);
        var refused = reviewer.submit(page, "#confirm", "note", "x", "result", "{\"id\": 1,\r\n\"id\": 2}");
        assertThat(refused.text("[role=alert]")).contains("result is not valid JSON at line 2");
        assertThat(refused.text("[name=result]")).contains("\"id\": 2");
        scenario.atRest().openCase("unknown-outcome");
    }

    @Test
    void theSecondOfTwoPeopleLearnsWhoWasFirst() {
        var page = doubt();
        reviewer.submit(page, "#confirm", "note", "found it", "result/id", "b-9");
        var late = reviewer.submit(page, "#close", "note", "gave up");
        assertThat(late.status()).isEqualTo(409);
        assertThat(late.text("main")).contains("already resolved this case with confirm", "gave up");
        assertThat(scenario.atRest().step("b").at("/result/id").asString()).isEqualTo("b-9");
    }

    @Test
    void anApprovalShowsAllOfWhatIsThenSent() {
        scenario.steps(write("a", "approval: 'true'", "body: ${input}"));
        String input = "{\"to\": \"<b>\\u202e12\", \"amount\": 19.90, \"text\": \"" + "x".repeat(900_000) + "\"}";
        var page = open(scenario.finish(input).openCase("approval"));
        String shown = page.html().expectFirst("#request [aria-label=body]").wholeText();
        assertThat(shown).contains("<b>\\u202E12", "19.90");

        reviewer.submit(page, "#approve", "note", "fine");
        scenario.atRest();
        assertThat(scenario.world.visits("POST a").get(0).body()).isEqualTo(Json.MAPPER.readTree(shown));
    }

    @Test
    void anotherTeamSeesACaseButNeitherGetsItNorItsActions() {
        String path = doubt().path();
        var lawyer = Visitor.signedIn("lawyer");
        assertThat(lawyer.open(path).offers()).isEmpty();
        assertThat(lawyer.open("/?workflow=" + scenario.name).text("main")).contains("No open case");
        assertThat(reviewer.open("/?workflow=" + scenario.name)
                        .html()
                        .select(".row-link")
                        .eachAttr("href"))
                .containsExactly(path);
    }

    @Test
    void aDuplicateShowsTheRecordsToChooseFrom() {
        scenario.world.script("POST a", Behaviour.loseReply());
        scenario.world.script("GET a", Behaviour.json(200, "{\"results\": [{\"id\": \"c-81\"}, {\"id\": \"c-82\"}]}"));
        var page = open(scenario.steps(write("a", lookup("a", "1ms"))).finish().openCase("duplicate"));

        assertThat(page.text("h1")).isEqualTo("Step “a” may have happened more than once");
        assertThat(page.text("#records")).contains("c-81", "c-82");
        assertThat(page.offers()).containsExactly("choose-record", "confirm", "close");
        reviewer.submit(page, "#choose-record", "note", "removed the other", "record", "1");
        assertThat(scenario.atRest().step("a").at("/result/id").asString()).isEqualTo("c-82");
    }

    @Test
    void aWebhookThatContradictsTheLedgerIsShown() {
        scenario.world.script("POST a", Behaviour.loseReply());
        var events = new SignedEvents(scenario);
        RunView run = scenario.steps(write("a", "callback: {within: 1ms}", "done: has(result.paid)"))
                .finish();
        scenario.resolve(run.openCase("unknown-outcome"), "skip", "\"didNotHappen\": true");
        events.send(run.step("a"), "\"paid\": 19.90");

        var page =
                open(scenario.until(now -> now.state().equals("needs-review")).openCase("duplicate"));

        assertThat(page.text("h1")).isEqualTo("Late evidence about step “a” contradicts the ledger");
        assertThat(page.text("#evidence")).contains("Webhook", "19.90");
        assertThat(reviewer.open(Links.run(scenario.name)).text(".attempts strong"))
                .isEqualTo("Call Webhook");
    }

    @Test
    void whoeverStartedARunIsNotOfferedItsApproval() {
        scenario.steps(write("a", "approval: 'true'"))
                .as("admin")
                .post("/v1/runs", scenario.request(scenario.name, "{}"));
        var page = open(scenario.atRest().openCase("approval"));
        var own = Visitor.signedIn("admin").open(page.path());

        assertThat(page.offers()).containsExactly("approve", "decline");
        assertThat(own.offers()).containsExactly("decline");
        assertThat(own.text(".side .notice")).contains("someone else has to approve it");
    }

    @Test
    void changingOneRequestWarnsThatLaterStepsKeepTheOldValues() {
        var page = rejectedAddress();
        assertThat(page.text("#revise .caution")).contains("Later steps", "old values");

        var resolved = reviewer.submit(page, "#revise", "note", "x", "body/street", "New Road 1 ");
        scenario.atRest();
        assertThat(streetsSent()).containsExactly("Old Road", "New Road 1", "Old Road");
        assertThat(resolved.text("#changes")).isEqualTo("Body › Street Old Road to New Road 1");
        assertThat(resolved.text("#request")).contains("before it was changed", "Old Road");
    }

    @Test
    void correctingTheInputMendsTheLaterStepsToo() {
        reviewer.submit(rejectedAddress(), "#correct", "note", "x", "input/street", "New Road 1");
        scenario.atRest();
        assertThat(streetsSent()).containsExactly("Old Road", "New Road 1", "New Road 1");
    }

    @Test
    void aCaseOpensWithItsSubjectAndTheDestinationsOwnWords() {
        var page = rejectedAddress();
        assertThat(page.text("#about")).contains("Street Old Road", "Requested by agent");
        assertThat(page.text("#message")).endsWith("said No such <b>street</b>");
        assertThat(page.text("#happened")).contains("Waybill sent step “a” to", "which refused it (error 422)");
    }

    @Test
    void anApprovalForALimitSaysWhatWasCounted() {
        scenario.workflow("limits: [{sum: '${input.amount}', max: 200, per: 24h}]", write("a"));
        assertThat(open(scenario.finish("{\"amount\": 250}").openCase("approval"))
                        .text("#happened"))
                .contains("Step “a”", "200", "250");
    }

    @Test
    void aLostReplyIsToldWithoutTheNameOfAnException() {
        scenario.world.script("POST a", Behaviour.loseReply());
        RunView run = scenario.steps(write("a")).finish();

        assertThat(open(run.openCase("unknown-outcome")).text("#briefing"))
                .contains("no usable answer came back")
                .doesNotContain("Exception", "said");
        assertThat(run.summary()).startsWith("Step a may have happened").doesNotContain("Exception");
    }

    @Test
    void aConfirmationAsksForWhatLaterStepsRead() {
        scenario.world.script("POST a", Behaviour.status(504));
        scenario.steps(
                write("a", "body: {amount: 5}"),
                write("b", "body: {customer: '${steps.a.customer.id}', paid: '${steps.a.amount}'}"));
        var refused = reviewer.submit(
                open(scenario.finish().openCase("unknown-outcome")), "#confirm", "note", "x", "result/amount", "5,00");
        assertThat(refused.text("#confirm .field:has([aria-invalid])"))
                .isEqualTo("Id (required) Used by step “b”. Fill this in.");

        reviewer.submit(refused, "#confirm", "result/customer/id", "C-1042");
        scenario.atRest();
        assertThat(Json.write(scenario.world.visits("POST b").get(0).body()))
                .isEqualTo("{\"customer\":\"C-1042\",\"paid\":5.00}");
    }

    @Test
    void aCorrectedResultIsCheckedAgainAndOverriddenOnlyOnPurpose() {
        scenario.world.script("POST a", Behaviour.json(200, "{\"total\": 999}"));
        scenario.steps(write("a", "validate: result.total < 500"), write("b", "body: {total: '${steps.a.total}'}"));
        var page = open(scenario.finish().openCase("validation"));
        assertThat(page.text("#briefing")).contains("check of “Total”").doesNotContain("result.total");
        assertThat(page.text("#approve"))
                .startsWith("Correct or accept the result")
                .contains("Used by step “b” and this step's validation");

        assertThat(reviewer.submit(page, "#approve", "note", "x", "result/total", "")
                        .status())
                .isEqualTo(422);
        var refused = reviewer.submit(page, "#approve", "note", "x", "result/total", "1200");
        String tick = refused.html().expectFirst("[name=override]").val();
        assertThat(reviewer.submit(refused, "#approve", "override", tick, "result/total", "12000")
                        .text("[role=alert]"))
                .contains("do not pass");
        assertThat(scenario.world.visits("POST b")).isEmpty();

        assertThat(reviewer.submit(refused, "#approve", "override", tick).text(".side"))
                .contains("taken all the same", "999 to 1200");
        scenario.atRest();
        assertThat(scenario.world.visits("POST b").get(0).body().path("total").asInt())
                .isEqualTo(1200);
    }

    private Visitor.Sheet rejectedAddress() {
        scenario.world.script(
                "POST a",
                Behaviour.json(422, "{\"error\": {\"code\": \"x\", \"message\": \"No such <b>street</b>\"}}"));
        scenario.workflow(
                "on-rejected: review",
                write("a", "body: {street: '${input.street}'}"),
                write("b", "body: {street: '${input.street}'}"));
        return open(scenario.finish("{\"street\": \"Old Road\"}").openCase("rejected"));
    }

    private List<String> streetsSent() {
        return scenario.world.visits().stream()
                .map(visit -> visit.body().path("street").asString())
                .toList();
    }

    @Test
    void aBudgetTakesNumbersAsTheyAreTypedAndNoLimitThatCannotHelp() {
        scenario.workflow("budget: {cost: 3}", write("a", "cost: 2"), write("b", "cost: 2"));
        var page = open(scenario.finish().openCase("budget"));
        assertThat(page.text("#budget")).contains("Cost: 2 of 3 used, and this step takes 2");
        assertThat(reviewer.submit(page, "#extend", "note", "x", "budget/cost", ".5")
                        .text("[role=alert]"))
                .contains("would not let it go on");
        assertThat(reviewer.submit(
                                reviewer.open("/bulk?workflow=" + scenario.name),
                                "#extend",
                                "note",
                                "x",
                                "budget/cost",
                                "3,5")
                        .text("[role=alert]"))
                .contains("none of them");

        assertThat(reviewer.submit(page, "#extend", "note", "x", "budget/cost", "5,00")
                        .text("#changes"))
                .isEqualTo("Budget › Cost 3 to 5.00");
        assertThat(scenario.atRest().state()).isEqualTo("completed");
    }

    @Test
    void aCaseAboutAnUndoSpeaksOfTheUndo() {
        scenario.world.always("DELETE a", Behaviour.status(400));
        scenario.world.always("POST b", Behaviour.status(400));
        scenario.steps(undoable("a"), write("b"));
        var page = open(scenario.finish().openCase("compensation-failed"));
        assertThat(page.text("h1")).isEqualTo("The undo of step “a” failed");
        assertThat(page.text("#undoing"))
                .contains("What step “a” did. The run stopped at step “b”, which did not succeed.", "Id a-1");
        assertThat(page.text("#request")).contains("DELETE /a/a-1");
        assertThat(page.text(".attempts strong")).isEqualTo("Undo");

        reviewer.submit(page, "#confirm", "note", "removed by hand");
        assertThat(scenario.atRest().state()).isEqualTo("compensated");
    }

    @Test
    void aCaseAboutAnUndoSaysWhoStoppedOrCancelledTheRun() {
        scenario.world.always("DELETE a", Behaviour.status(400));
        scenario.steps(undoable("a"), write("b", "approval: 'true'"));
        RunView declined = scenario.resolve(
                scenario.finish(scenario.name + "-declined", "{}").openCase("approval"), "decline");
        scenario.finish();
        scenario.as("admin").post("/v1/runs/" + scenario.name + "/cancel", "{}");
        RunView cancelled = scenario.until(run -> run.json().path("cases").size() == 2);

        assertThat(open(declined.openCase("compensation-failed")).text("#undoing"))
                .contains("reviewer stopped the run at step “b”.");
        assertThat(open(cancelled.openCase("compensation-failed")).text("#undoing"))
                .contains("admin cancelled the run.");
    }

    @Test
    void stoppingPromisesNoUndoWhereThereIsNone() {
        scenario.world.script("POST c", Behaviour.status(403));
        scenario.steps(write("a"), write("b", "approval: 'true'"), write("c"));
        JsonNode approval = scenario.finish().openCase("approval");
        assertThat(open(approval).text("#decline summary"))
                .isEqualTo("Decline Never send step “b”, and stop the run. Nothing is undone. Left standing: “a”.");

        assertThat(open(scenario.resolve(approval, "approve").openCase("denied"))
                        .text("#compensate summary"))
                .isEqualTo("Stop the run Stop the run at step “c”. Nothing is undone. Left standing: “b” and “a”.");
    }

    @Test
    void stoppingNamesAWriteOfAnotherBranchThatMayYetBeUndone() {
        scenario.world.script("POST a", Behaviour.status(504));
        scenario.steps(parallel("both", undoable("a"), write("b", "approval: 'true'")))
                .start();
        JsonNode approval = scenario.until(run -> run.json().path("cases").size() == 2)
                .json()
                .path("cases")
                .valueStream()
                .filter(found -> found.path("kind").asString().equals("approval"))
                .findFirst()
                .orElseThrow();

        assertThat(open(approval).text("#decline summary"))
                .endsWith("undo what it has done, newest first. Not settled yet: “a”.");
    }

    @Test
    void closingSpeaksOfChildRunsOnlyIfTheWorkflowStartsAny() {
        assertThat(doubt().text("#close summary")).doesNotContain("child");

        scenario.file(
                "routes/" + scenario.name + "-inner.yaml",
                "workflow: %s-inner\nowner: ops\nsteps:\n%s".formatted(scenario.name, step("pause", "wait: 1ms")));
        scenario.world.script("POST c", Behaviour.status(403));
        scenario.steps(write("c"), step("inner", "workflow: " + scenario.name + "-inner"));
        assertThat(open(scenario.finish(scenario.name + "-parent", "{}").openCase("denied"))
                        .text("#close summary"))
                .contains("A child run that is at work goes on.");
    }

    @Test
    void sendingARefusedRequestAgainWarnsThatItIsTheSame() {
        assertThat(rejectedAddress().text("#resend .caution")).startsWith("It was refused as it is");
    }

    @Test
    void aDenialSaysWhomToAskAndDoesNotSpeakOfReloading() {
        scenario.world.script("POST a", Behaviour.status(401));
        var page = open(scenario.steps(write("a")).finish().openCase("denied"));

        assertThat(page.text("#briefing")).contains("Ask whoever runs Waybill").doesNotContain("reload");
        assertThat(page.html().select("#resend .caution")).isEmpty();
    }

    @Test
    void aStuckCaseSaysThatItsStepWasNotSentAndIsTriedAgain() {
        Defects.plant(
                scenario.name,
                (point, run) -> point == CrashPoint.BEFORE_INTENT
                        && run.find(OperationKey.call("b")).isPresent());
        JsonNode stuck = scenario.steps(write("a"), write("b")).finish().openCase("stuck");
        Defects.remove(scenario.name);
        var page = open(stuck);
        assertThat(page.text("#briefing"))
                .contains("a fault of its own", "Step “b” was not sent.")
                .doesNotContain("Exception");

        reviewer.submit(page, "#resend", "note", "mended");
        scenario.atRest();
        assertThat(scenario.story()).containsExactly("+a", "+b");
    }

    @Test
    void aCaseMayBeAtAWaitAtAListThatCouldNotBeBuiltOrAtAnItem() {
        scenario.world.script("POST line", Behaviour.honest(), Behaviour.status(400));
        scenario.workflow(
                "on-rejected: review",
                step("pause", "wait: ${input.missing}"),
                write("list", "each: ${input.missing}", "cost: ${item.price}"),
                undoable("line", "each: ${[1, 2]}"));
        scenario.start();
        for (String step : List.of("pause", "list", "line[1]")) {
            var page = open(scenario.atRest().openCase("rejected"));
            assertThat(page.text("h1")).isEqualTo("Step “%s” was rejected", step);
            assertThat(page.offers().contains("revise")).isEqualTo(step.equals("line[1]"));
            assertThat(reviewer.open("/runs/" + scenario.name).text("main")).contains(step);
            assertThat(reviewer.open("/bulk?workflow=" + scenario.name).text(".cases li"))
                    .contains(step);
            reviewer.submit(page, "#skip", "note", "not needed");
        }
        assertThat(scenario.atRest().states()).containsExactly("skipped", "skipped", "confirmed", "skipped");
    }

    private Visitor.Sheet doubt() {
        scenario.world.script("POST b", Behaviour.status(504));
        scenario.steps(undoable("a", "reference: ${result.id}"), write("b"));
        return open(scenario.finish().openCase("unknown-outcome"));
    }

    private Visitor.Sheet open(JsonNode found) {
        return reviewer.open("/cases/" + found.path("id").asString());
    }
}
