package dev.waybill.service.runs;

import static dev.waybill.testing.Steps.holding;
import static dev.waybill.testing.Steps.parallel;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Terminal;
import dev.waybill.core.decision.RunRules;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.engine.session.RunJournal;
import dev.waybill.entry.console.view.Visitor;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.testing.Purging;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Behaviour;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class ChildrenTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    @RegisterExtension
    final Scenario next = new Scenario();

    private final JdbcClient jdbc = TestNode.shared().bean(JdbcClient.class);
    private final String inner = s.name + "-inner";

    @Test
    void aChildGivesItsOutputAndIsUndoneInItsTurn() {
        child("output: '${steps.inner.id}'", undoable("inner"));
        s.steps(undoable("first"), start(), write("last", "body: {got: '${steps.child}'}"));
        s.world.script("POST last", Behaviour.status(422));

        RunView parent = s.finish();

        assertThat(parent.state()).isEqualTo("compensated");
        assertThat(s.story()).containsExactly("+first", "+inner", "-inner", "-first");
        assertThat(s.world.visits("POST last").get(0).text()).isEqualTo("{\"got\":\"inner-2\"}");
        assertThat(child(RunView::atRest).json().path("parent").asString()).isEqualTo(s.name);
        assertThat(parent.standing()).isEmpty();
    }

    @Test
    void nothingIsUndoneAndNoFallbackRunsWhileAChildIsInDoubt() {
        child("", write("inner"));
        s.steps(undoable("first"), start(holding("fallback", write("instead"))));
        s.world.script("POST inner", Behaviour.drop());
        s.start();
        JsonNode doubt = child(RunView::atRest).openCase("unknown-outcome");

        s.as("agent").post("/v1/runs/" + s.name + "/cancel", "");
        child(run -> run.summary().contains("its parent cancelled"));

        assertThat(s.until(any -> true).summary()).contains("child waits for its run");
        assertThat(s.story()).containsExactly("+first");
        s.resolve(doubt, "skip", "\"didNotHappen\": true");
        assertThat(s.atRest().state()).isEqualTo("compensated");
        assertThat(s.story()).containsExactly("+first", "-first");
    }

    @Test
    void aChildThatIsClosedInDoubtPutsItsParentInDoubtAndAResendIsANewChild() {
        child("", write("inner"));
        s.steps(start(holding("fallback", write("instead"))));
        s.world.script("POST inner", Behaviour.drop(), Behaviour.honest());
        s.start();
        s.resolve(child(RunView::atRest).openCase("unknown-outcome"), "close");

        JsonNode doubt = s.atRest().openCase("unknown-outcome");

        assertThat(doubt.path("reason").asString()).contains("ended as closed while inner may stand");
        assertThat(s.resolve(doubt, "resend", "\"didNotHappen\": true").state()).isEqualTo("completed");
        assertThat(s.story()).containsExactly("+inner");
    }

    @Test
    void aFallbackStandsInForAChildOnlyIfNothingOfThatStands() {
        child("", write("inner", "when: input.writes", "undo: none"), step("no", "fail: out of stock"));
        s.workflow(
                "on-rejected: compensate\nkey: '${input.writes}'",
                start(holding("fallback", write("instead", "body: {why: '${error.reason}'}"))));

        assertThat(s.finish("{\"writes\": false}").state()).isEqualTo("completed");
        RunView left = s.finish(s.name + "-2", "{\"writes\": true}");

        assertThat(s.world.visits("POST instead").get(0).text()).contains("ended as failed", "out of stock");
        assertThat(left.state()).isEqualTo("compensated");
        assertThat(left.standing()).containsExactly("child");
        assertThat(s.start(s.name + "-3", "{\"writes\": true}").id()).isEqualTo(left.id());
        assertThat(s.story()).containsExactly("+instead", "+inner");
    }

    @Test
    void anInputThatDoesNotFitRejectsTheStep() {
        child("input: {type: object, required: [order]}", write("inner"));
        s.steps(start());

        assertThat(s.finish().summary()).contains("could not start " + inner, "order", "Nothing was written");
    }

    @Test
    void aRunThatHoldsTheChildsKeyStandsInAndIsNotUndone() {
        child("key: '${input.n}'\noutput: '${steps.inner.id}'", undoable("inner", "approval: true"));
        s.steps(start(), write("last", "body: {got: '${steps.child}'}"));
        s.world.script("POST last", Behaviour.status(422));
        s.submit("{\"workflow\": \"%s\", \"id\": \"%<s\", \"input\": {\"n\": 1}}".formatted(inner));
        s.start(s.name, "{\"n\": 1}");

        s.resolve(child(RunView::atRest).openCase("approval"), "approve");

        assertThat(s.atRest().standing()).containsExactly("child");
        assertThat(s.world.visits("POST last").get(0).text()).contains("inner-1");
        assertThat(s.story()).containsExactly("+inner");
    }

    @Test
    void childrenTakeTurnsUnderTheLockThatTheirParentHas() {
        child("lock: " + s.name, write("a"), write("b"));
        s.workflow("lock: " + s.name, start("each: '${input}'", "concurrency: 3"));

        assertThat(s.finish("[1, 2, 3]").state()).isEqualTo("completed");
        assertThat(s.story()).containsExactly("+a", "+b", "+a", "+b", "+a", "+b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClosedParentKeepsItsLockAndItsPayloadsUntilItsChildHasEnded(boolean childHasTheLock) {
        child(childHasTheLock ? "lock: " + s.name : "", write("inner", "approval: true"));
        s.workflow("lock: " + s.name, parallel("both", write("beside"), start()));
        s.world.script("POST beside", Behaviour.status(403));
        JsonNode denied = s.finish().openCase("denied");
        JsonNode approval = child(RunView::atRest).openCase("approval");
        assertThat(s.resolve(denied, "close").state()).isEqualTo("closed");

        next.workflow("lock: " + s.name, write("next")).start();
        next.until(run -> run.json().has("waitsFor"));
        s.submit("{\"workflow\": \"%s\", \"id\": \"%<s\"}".formatted(inner));
        s.as("agent").post("/v1/runs/" + inner + "/cancel", "");
        s.until(inner, run -> run.state().equals("failed"));
        Purging.purge(s, inner);

        assertThat(s.atRest().json().has("purgedAt")).isFalse();
        assertThat(next.story()).isEmpty();
        s.resolve(approval, "approve");
        assertThat(next.atRest().state()).isEqualTo("completed");
        assertThat(s.story()).containsExactly("+inner");
    }

    @Test
    void aParentWaitsForTheChildOfItsClosedChild() {
        s.file(
                "routes/" + inner + "-most.yaml",
                "workflow: %s-most\nowner: ops\nsteps:\n%s".formatted(inner, step("wait", "signal: go")));
        child("", parallel("both", write("beside"), step("child", "workflow: " + inner + "-most")));
        s.world.script("POST beside", Behaviour.status(403));
        s.steps(start()).start();
        RunView middle = child(RunView::atRest);
        String innermost = childOf(middle.id(), any -> true).id();

        s.resolve(middle.openCase("denied"), "close");
        awaitTheRelay();

        assertThat(s.until(any -> true).state()).isEqualTo("running");
        s.as("admin").post("/v1/runs/" + innermost + "/signals/go", "{}");
        s.atRest().openCase("unknown-outcome");
    }

    @Test
    void aChildThatIsCancelledAfterItsParentHasEndedWaitsForTheLocksNextHolder() {
        child("lock: " + s.name, undoable("inner"));
        s.workflow("lock: " + s.name, start()).finish();
        JsonNode holding = next.workflow("lock: " + s.name, write("next", "approval: true"))
                .finish()
                .openCase("approval");

        s.as("agent").post("/v1/runs/" + child(RunView::atRest).id() + "/cancel", "");

        child(run -> run.json().path("waitsFor").asString("").equals(next.name));
        assertThat(s.story()).containsExactly("+inner");
        next.resolve(holding, "approve");
        child(run -> run.state().equals("compensated"));
    }

    @ParameterizedTest
    @CsvSource({"resend, failed", "close, closed"})
    void aParentWhoseChildCannotBeTendedGetsACaseAndHoldsUpNothing(String action, String state) {
        child("", write("inner", "approval: true"));
        s.workflow("lock: " + s.name, start()).start();
        String child = child(RunView::atRest).id();
        next.workflow("lock: " + s.name, write("next")).start();
        Runnable mend = damage(child);
        try {
            s.as("agent").post("/v1/runs/" + s.name + "/cancel", "");

            JsonNode stuck = s.atRest().openCase("stuck");
            assertThat(stuck.path("reason").asString()).contains("5 times", "child");
            awaitTheRelay();
            if (action.equals("resend")) {
                mend.run();
            }

            assertThat(s.resolve(stuck, action).state()).isEqualTo(state);
            assertThat(next.atRest().state()).isEqualTo("completed");
            awaitTheRelay();
        } finally {
            mend.run();
            s.as("agent").post("/v1/runs/" + child + "/cancel", "");
        }
    }

    @ParameterizedTest
    @CsvSource({"resend, completed", "close, closed"})
    void aCompletedParentThatCannotHearFromItsChildIsReopenedWithACase(String action, String state) {
        child("", undoable("inner"));
        s.steps(start()).finish();
        awaitTheRelay();
        Runnable mend = damage(child(RunView::atRest).id());
        try {
            // It leaves the same message as a child's end does.
            ReplyAddress parent = ReplyAddress.ofParent(s.name, OperationKey.call("child"));
            Entry news = new Entry.ReplyRequested(TestNode.shared().clock().instant(), parent, false);
            TestNode.shared().bean(RunJournal.class).amend(s.name, run -> List.of(news));

            JsonNode stuck = s.until(run -> run.state().equals("needs-review")).openCase("stuck");
            awaitTheRelay();
            if (action.equals("resend")) {
                mend.run();
            }

            assertThat(s.resolve(stuck, action).state()).isEqualTo(state);
            awaitTheRelay();
            assertThat(s.story()).containsExactly("+inner");
        } finally {
            mend.run();
        }
    }

    @Test
    void aChildSpendsItsParentsBudget() {
        child("", write("a"), write("b"));
        s.workflow("budget: {calls: 2}", write("first"), start(), write("last"));
        s.start();

        s.resolve(child(RunView::atRest).openCase("budget"), "extend", "\"budget\": {\"calls\": 2}");

        assertThat(s.atRest().openCase("budget").path("reason").asString()).contains("3 of its 2 calls");
        assertThat(s.story()).containsExactly("+first", "+a", "+b");
    }

    @Test
    void aCancelledTaskUndoesAChildInItsParentsOrder() {
        child("", undoable("inner"));
        s.steps(undoable("first"), start(), undoable("last"));
        s.finish();

        s.as("agent").post("/v1/correlations/" + s.name + "/cancel", "");

        assertThat(s.until(run -> run.state().equals("compensated")).json().path("cases"))
                .isEmpty();
        assertThat(s.story()).containsExactly("+first", "+inner", "+last", "-last", "-inner", "-first");
    }

    @Test
    void inACancelledTaskAChildWaitsForItsTurnEvenIfAPersonStopsItsParent() {
        child("", undoable("inner"), write("held", "approval: true"));
        s.steps(parallel("both", write("beside"), start()));
        s.world.always("POST beside", Behaviour.drop());
        var doubts = new ArrayList<JsonNode>();
        for (String id : List.of(s.name, s.name + "-newer")) {
            s.submit("{\"workflow\": \"%s\", \"id\": \"%s\", \"correlationId\": \"%1$s\"}".formatted(s.name, id));
            doubts.add(s.until(id, RunView::atRest).openCase("unknown-outcome"));
            childOf(id, RunView::atRest);
        }
        s.as("agent").post("/v1/correlations/" + s.name + "/cancel", "");
        String older = child(run -> run.state().equals("compensating")).id();

        assertThat(s.act(doubts.get(0), "compensate", "\"didNotHappen\": true").status())
                .isEqualTo(200);
        awaitTheRelay();

        assertThat(RunRules.awaitsItsTurn(TestNode.shared()
                        .bean(Ledger.class)
                        .load(older)
                        .orElseThrow()
                        .run()))
                .isTrue();
        s.act(doubts.get(1), "compensate", "\"didNotHappen\": true");
        s.until(older, run -> run.state().equals("compensated"));
    }

    @Test
    void aChildThatIsUndoneBehindItsParentsBackOpensACase() {
        child("", undoable("inner"));
        s.steps(start());
        s.finish();

        s.as("agent").post("/v1/runs/" + child(RunView::atRest).id() + "/cancel", "");

        s.until(run -> run.state().equals("needs-review")).openCase("duplicate");
    }

    @Test
    void theParentsKeyRemembersADeclineInItsChild() {
        child("", write("inner", "approval: input.amount > 100"));
        s.workflow("on-rejected: compensate\nkey: '${input.order}'", start());
        s.start(s.name, "{\"order\": 1, \"amount\": 500}");
        s.resolve(child(RunView::atRest).openCase("approval"), "decline");
        assertThat(s.atRest().state()).isEqualTo("failed");

        s.start(s.name + "-less", "{\"order\": 1, \"amount\": 99}");

        childOf(s.name + "-less", RunView::atRest).openCase("approval");
        assertThat(s.story()).isEmpty();
    }

    @Test
    void eachHidesWhatTheOtherMasksAndTheChildIsKeptWhileItsParentIsOpen() {
        child("mask: [pin]\noutput: '${input}'", write("inner"));
        s.workflow("mask: [iban]", start(), write("last", "approval: true"));

        RunView parent = s.finish("{\"iban\": \"GB00TEST6016\", \"pin\": \"990417\"}");
        s.submit("{\"workflow\": \"%s\", \"id\": \"%<s\"}".formatted(inner));
        s.until(inner, RunView::atRest);
        Purging.purge(s, inner);

        JsonNode child = child(RunView::atRest).json();
        assertThat(child.has("purgedAt")).isFalse();
        assertThat(parent.json() + " " + child).doesNotContain("GB00TEST6016", "990417");
    }

    @Test
    void checkRefusesACycleAndAnUnknownChild() {
        child("", step("back", "workflow: " + s.name), step("other", "workflow: " + s.name + "-iner"));
        s.file(s.file(), "workflow: " + s.name + "\nowner: ops\nsteps:\n" + start());

        assertThat(Terminal.BARE
                        .run("check", "--home", TestNode.shared().home().root().toString())
                        .toString())
                .contains(
                        s.file() + ":5: workflow: " + inner + " leads back to " + s.name,
                        inner + ".yaml:7: workflow: " + s.name + " leads back",
                        "Did you mean \"" + inner + "\"");
    }

    @Test
    void theSpecificationTheRoutesAndTheConsoleShowIt() {
        child("", write("inner"));
        s.steps(start("each: '${input}'"), write("last"));
        String home = TestNode.shared().home().root().toString();

        assertThat(Terminal.BARE
                        .succeed("check", "--home", home, "--workflow", s.name)
                        .out()
                        .replaceAll("\\s+", " "))
                .contains("which runs " + inner, "Undoes child[*]");
        assertThat(Terminal.BARE.succeed("routes", "--home", home, s.name).out())
                .contains("run " + inner + " through the outbox", "cancel " + inner);
        assertThat(Visitor.signedIn("admin").open("/workflows/" + s.name).text(".diagram"))
                .contains("Runs " + inner);
    }

    @Test
    void noFallbackStandsInForAChildWhoseKeyARunWithOtherInputHolds() {
        child("key: '${input.n}'", write("inner"));
        s.steps(start(holding("fallback", write("instead"))));
        s.submit("{\"workflow\": \"%s\", \"id\": \"%<s\", \"input\": {\"n\": 1, \"amount\": 5}}".formatted(inner));
        s.until(inner, RunView::atRest);

        assertThat(s.finish("{\"n\": 1, \"amount\": 6}").summary()).contains("with another input");
        assertThat(s.story()).containsExactly("+inner");
    }

    @Test
    void aRunThatHasTakenTheChildsIdDoesNotPassForIt() {
        child("", step("verdict", "set: '${input}'"));
        s.steps(start("approval: true"), write("last"));
        RunView held = s.finish("{\"n\": 1}");
        s.submit("{\"workflow\": \"%s\", \"id\": %s, \"input\": {\"n\": 2}}"
                .formatted(inner, held.step("child").get("operationId")));

        assertThat(s.resolve(held.openCase("approval"), "approve").state()).isEqualTo("failed");
        assertThat(s.story()).isEmpty();
    }

    @Test
    void whoeverCorrectedTheParentsInputCannotApproveInTheChild() {
        child("", write("inner", "approval: input.amount > 100"));
        s.workflow("on-rejected: review", write("first"), start());
        s.world.script("POST first", Behaviour.status(422), Behaviour.honest());
        s.act(s.finish("{\"amount\": 5}").openCase("rejected"), "revise", "\"input\": {\"amount\": 5000}");

        assertThat(s.act(child(RunView::atRest).openCase("approval"), "approve").status())
                .isEqualTo(403);
    }

    @Test
    void aChildThatHasLeftAWriteStandingIsStartedAgainOnlyOnAPersonsWord() {
        child("", write("pay", "undo: none"), write("book"));
        s.workflow("on-rejected: review", start());
        s.world.script("POST book", Behaviour.status(422));
        JsonNode found = s.finish().openCase("rejected");

        assertThat(s.act(found, "resend").text()).contains("a part of child may have happened");
        assertThat(s.story()).containsExactly("+pay");
        assertThat(s.resolve(found, "resend", "\"didNotHappen\": true").state()).isEqualTo("completed");
    }

    @Test
    void aParentIsNotKeptOnceItsChildIsUndoneInPart() {
        child("", undoable("a"), undoable("b"));
        s.steps(start());
        s.world.script("DELETE a", Behaviour.status(422));
        s.finish();
        s.as("agent").post("/v1/runs/" + s.name + "/cancel", "");
        s.act(child(run -> run.state().equals("needs-review")).openCase("compensation-failed"), "close");

        assertThat(s.act(s.atRest().openCase("compensation-failed"), "keep").text())
                .contains("the undo of child is done in part");
    }

    @Test
    void aChildThatIsMovedToALargerBudgetKeepsItsParentsBound() {
        child("budget: {calls: 1}", write("a", "each: ${[1, 2, 3, 4]}"));
        s.workflow("budget: {calls: 3}", start());
        s.start();
        JsonNode spent = child(RunView::atRest).openCase("budget");
        child("budget: {calls: 100}", write("a", "each: ${[1, 2, 3, 4]}"));
        s.reload();

        s.act(spent, "migrate");

        child(RunView::atRest).openCase("budget");
        assertThat(s.story()).hasSize(3);
    }

    @Test
    void aChildHidesAMaskedValueUnderItsNewName() {
        child("", write("inner"));
        s.workflow("mask: [iban]", step("child", "workflow: " + inner, "input: {to: '${input.iban}'}"));
        s.finish("{\"iban\": \"DE00123456\"}");

        assertThat(child(RunView::atRest).json().at("/input/to").asString()).isEqualTo("***");
    }

    @Test
    void aChildWhoseParentIsErasedIsNotPassedOverWhenItsTaskIsCancelled() {
        child("subject: ${input.who}", undoable("inner"));
        s.steps(step("child", "workflow: " + inner, "each: ${['x', 'y']}", "input: {who: '" + s.name + "-${item}'}"));
        String staying = s.finish().step("child[1]").path("reference").asString();
        s.as("admin").post("/v1/erasures", "{\"subject\": \"" + s.name + "-x\"}");

        s.as("agent").post("/v1/correlations/" + s.name + "/cancel", "");

        s.resolve(s.until(staying, run -> run.state().equals("needs-review")).openCase("rejected"), "compensate");
        assertThat(s.story()).containsExactly("+inner", "+inner", "-inner");
    }

    /** Returns what mends it. */
    private Runnable damage(String run) {
        var firstRow = " WHERE run = ? AND seq = 0";
        byte[] intact = jdbc.sql("SELECT body FROM entries" + firstRow)
                .param(run)
                .query((row, n) -> row.getBytes(1))
                .single();
        Consumer<byte[]> store = body -> jdbc.sql("UPDATE entries SET body = ?" + firstRow)
                .params(body, run)
                .update();
        store.accept("[{\"type\": \"Damaged\"}]".getBytes(StandardCharsets.UTF_8));
        return () -> store.accept(intact);
    }

    private void awaitTheRelay() {
        Scenario.patiently()
                .until(() -> jdbc.sql("SELECT id FROM outbox WHERE broker = ?")
                        .param(ReplyAddress.PARENTS)
                        .query(Long.class)
                        .list()
                        .isEmpty());
    }

    private void child(String fields, String... steps) {
        s.file(
                "routes/" + inner + ".yaml",
                "workflow: %s\nowner: ops\non-rejected: compensate\n%s\nsteps:\n%s"
                        .formatted(inner, fields, String.join("", steps).replace("to: plain", "to: plain-" + s.name)));
    }

    private String start(String... more) {
        return step(
                "child",
                Stream.concat(Stream.of("workflow: " + inner, "input: '${input}'"), Stream.of(more))
                        .toArray(String[]::new));
    }

    private RunView child(Predicate<RunView> test) {
        return childOf(s.name, test);
    }

    private RunView childOf(String parent, Predicate<RunView> test) {
        return s.until(
                s.until(parent, run -> run.step("child").path("reference").isString())
                        .step("child")
                        .path("reference")
                        .asString(),
                test);
    }
}
