package dev.waybill.entry.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Terminal;
import dev.waybill.testing.Api;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Steps;
import dev.waybill.tools.sandbox.Behaviour;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class RecipesTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final Guarded guard = new Guarded(s);

    private static final String RECIPE = """
            - recipe: create
              http: POST /notes/{board}
              mark: {op: "${op.id}"}
              key: ${request.body.title}
              approval: request.body.?amount.orValue(0) > 100
              lookup: {http: GET /notes, query: {op: "${op.id}"}, matches: "${response.body.results}", audit: 0}
              found: {status: 201, body: {note: "${result}", board: "${path.board}"}}
              undo: {http: "DELETE /notes/${path.board}/${result.id}"}
            """;

    @Test
    void aLostAnswerIsLookedUpAndTheTaskUndoneInTheCallersAccount() {
        guard.recipes(RECIPE).open();
        s.world.script("POST notes", Behaviour.loseReply());
        Api.Answer answer =
                guard.post("/notes/a%20b", "{\"title\": \"t\"}", "X-Correlation-Id", s.name, "X-Tenant-Id", "7");
        assertThat(answer.status()).isEqualTo(201);
        assertThat(List.of(
                        answer.json().at("/note/title").asString(),
                        answer.json().path("board").asString()))
                .containsExactly("t", "a b");
        assertThat(guard.post("/notes/a%20b", "{\"title\": \"t\", \"more\": 1}", "X-Tenant-Id", "7")
                        .detail())
                .contains("in other words");

        s.as("agent").post("/v1/correlations/" + s.name + "/cancel", "");
        s.passTheTimeout();
        s.until(
                answer.header("Waybill-Run"),
                run -> run.json().path("state").asString().equals("compensated"));
        assertThat(s.story()).containsExactly("+notes", "-notes");
        assertThat(s.world.visits()).hasSize(3).allMatch(visit -> "7".equals(visit.header("X-Tenant-Id")));
        assertThat(guard.post("/notes/a%20b", "{\"title\": \"t\"}", "X-Tenant-Id", "7")
                        .status())
                .isEqualTo(201);
    }

    @Test
    void noSpellingOfItsPathGetsRoundAnApprovalAndADeclineReachesTheCaller() {
        guard.recipes(RECIPE).open();
        Api.Answer asked = guard.post("/N%6Ftes/a/", "{\"amount\": 500}");
        s.resolve(guard.runOf(asked).openCase("approval"), "decline", "\"message\": \"Too much.\"");
        for (int retries = 0; retries < 3; retries++) {
            assertThat(guard.post("/N%6Ftes/a/", "{\"amount\": 500}").detail()).contains("did not happen", "Too much.");
        }
        assertThat(s.world.visits()).isEmpty();
    }

    @Test
    void aWriteInDoubtStaysOneWriteWhileItsRecipesKeyComesAndChanges() {
        guard.open();
        s.world.script("POST a", Behaviour.drop());
        String run = guard.post("/a", "{\"n\": 1}").header("Waybill-Run");
        guard.recipes("- {recipe: a, http: POST /a, key: '${request.body.n}'}").open();
        guard.post("/a", "{\"n\": 2}");
        guard.recipes("- {recipe: a, http: POST /a, key: 'n ${request.body.n}'}")
                .open();

        assertThat(guard.post("/a", "{\"n\": 1}").header("Waybill-Run")).isEqualTo(run);
        assertThat(guard.post("/a", "{\"n\": 2}").status()).isEqualTo(409);
        assertThat(s.world.visits()).hasSize(2);
    }

    @Test
    void aRecipesOwnRulesLeaveWorkThatWasTakenToItsCaller() {
        guard.recipes("- {recipe: a, http: POST /a, outcomes: {transient: response.status == 418}}")
                .open();
        s.world.script("POST a", Behaviour.status(418), Behaviour.status(202));

        assertThat(guard.post("/a", "{}").status()).isEqualTo(202);
    }

    @Test
    void anSdksOwnRetriesDoNotSendWhatWasCancelled() {
        guard.open();
        s.world.script("POST a", Behaviour.status(403));
        String run = guard.post("/a", "{}").header("Waybill-Run");
        s.as("agent").post("/v1/runs/" + run + "/cancel", "");
        s.until(run, view -> view.state().equals("failed"));

        assertThat(List.of(guard.post("/a", "{}"), guard.post("/a", "{}")))
                .allSatisfy(retry -> assertThat(retry.detail()).contains("It was cancelled"));
        assertThat(guard.post("/a", "{}", "Waybill-Repeat", "meant").status()).isEqualTo(201);
        assertThat(s.world.visits()).hasSize(2);
    }

    @Test
    void aStepTakesARecipeAndItsRunKeepsItWhenTheFileChanges() {
        guard.recipes(RECIPE);
        s.steps(
                Steps.step(
                        "a",
                        "to: plain",
                        "recipe: create",
                        "path: {board: '${input.board}'}",
                        "headers: {X-Tenant-Id: '7'}",
                        "body: {amount: 500}"),
                Steps.write("b"));
        s.world.script("POST b", Behaviour.status(422));
        JsonNode approval = s.finish("{\"board\": \"x/y\"}").openCase("approval");
        guard.recipes(RECIPE.replace("DELETE /notes", "DELETE /elsewhere"));
        s.reload();

        s.resolve(approval, "approve");
        assertThat(s.story()).containsExactly("+notes", "-notes");
        assertThat(s.world.visits("DELETE notes"))
                .extracting(visit -> visit.path() + " " + visit.header("X-Tenant-Id"))
                .containsExactly("/notes/x%2Fy/notes-1 7");
    }

    @Test
    void theCommandListsRecipesAndTheWritesWithoutOne() {
        guard.recipes(RECIPE).open();
        guard.post("/a/17", "{}");
        guard.post("/a/someone@example.com", "{}");
        assertThat(Terminal.of("admin").succeed("recipes", guard.name()).out())
                .containsPattern("create +POST /notes/\\{board} +yes +yes")
                .containsPattern("POST /a/\\* +2 ");
        assertThat(Terminal.of("agent").run("recipes", guard.name()).exit()).isEqualTo(4);
    }

    @Test
    void aRevisedBodyKeepsItsMarkAndSoIsFound() {
        guard.recipes(RECIPE.replaceFirst(" +approval: .*\n", "")).open();
        s.world.script("POST notes", Behaviour.status(403), Behaviour.loseReply());
        Api.Answer denied = guard.post("/notes/a", "{\"title\": \"t\"}");

        s.resolve(guard.runOf(denied).openCase("denied"), "revise", "\"body\": {\"title\": \"u\"}");

        assertThat(guard.runOf(denied).attempts("write")).endsWith("call unknown", "lookup confirmed");
        assertThat(s.story()).containsExactly("+notes");
    }

    @Test
    void aKeyThatWasDeclinedAsksAgainWhateverTheCondition() {
        guard.recipes(RECIPE).open();
        s.resolve(
                guard.runOf(guard.post("/notes/a", "{\"title\": \"t\", \"amount\": 500}"))
                        .openCase("approval"),
                "decline");

        Api.Answer smaller = guard.post("/notes/a", "{\"title\": \"t\", \"amount\": 99}");

        assertThat(guard.runOf(smaller).openCase("approval").has("declinedBefore"))
                .isTrue();
        assertThat(s.world.visits()).isEmpty();
    }

    @Test
    void aCopyGetsTheResultAsAPersonHasCorrectedIt() {
        guard.recipes("- {recipe: a, http: POST /a, validate: has(result.good)}")
                .open();
        Api.Answer doubtful = guard.post("/a", "{}");
        assertThat(doubtful.detail()).contains("This write was made");

        s.resolve(guard.runOf(doubtful).openCase("validation"), "approve", "\"result\": {\"good\": true}");

        assertThat(guard.post("/a", "{}").text()).isEqualTo("{\"good\":true}");
    }

    @Test
    void aPatchIsSentAgainAfterAnEarlierOneHasLandedOnIt() {
        guard.open();
        s.world.script(
                "PATCH a", Behaviour.status(403), Behaviour.status(204), Behaviour.status(204), Behaviour.status(204));
        JsonNode late = guard.runOf(guard.send("PATCH", "/a", "{\"n\": 1}")).openCase("denied");
        guard.send("PATCH", "/a", "{\"n\": 2}");
        assertThat(guard.send("PATCH", "/a", "{\"n\": 2}").status()).isEqualTo(409);

        s.resolve(late, "resend");

        assertThat(guard.send("PATCH", "/a", "{\"n\": 2}").status()).isEqualTo(204);
    }

    @Test
    void theWritesWithoutARecipeShowNoMaskedValue() {
        guard.open("guard.mask", "password");
        guard.post("/a/swordfish/check", "{\"password\": \"swordfish\"}");

        assertThat(Terminal.of("admin").succeed("recipes", guard.name()).out()).contains("POST /a/*/check");
    }
}
