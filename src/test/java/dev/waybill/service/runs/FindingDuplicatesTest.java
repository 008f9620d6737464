package dev.waybill.service.runs;

import static dev.waybill.testing.Steps.lookup;
import static dev.waybill.testing.Steps.read;
import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.drop;
import static dev.waybill.tools.sandbox.Behaviour.json;
import static dev.waybill.tools.sandbox.Behaviour.loseReply;
import static dev.waybill.tools.sandbox.Behaviour.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.service.metrics.overview.LookupAdvice;
import dev.waybill.service.metrics.overview.Overviews;
import dev.waybill.service.metrics.overview.Period;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestClock;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Behaviour;
import dev.waybill.tools.sandbox.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Lookups on a real node, against destinations that break what was declared of them. */
class FindingDuplicatesTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final TestClock clock = TestNode.shared().clock();

    @Test
    void aWriteThatLandsAfterItsRunHasEndedIsFoundAndListed() {
        assertThat(resent("mask: [op]").get().status()).isEqualTo(201);
        clock.advance(Duration.ofSeconds(5));
        JsonNode found = s.until(run -> run.state().equals("needs-review")).openCase("duplicate");
        assertThat(found.get("records").findValuesAsString("op")).containsExactly("***", "***");
        assertThat(s.resolve(found, "confirm").state()).isEqualTo("completed");
    }

    @Test
    void theCaseDoesNotWaitForALockThatALaterRunHolds() {
        Supplier<Reply> late = resent("lock: " + s.name);
        s.world.script("POST a", Behaviour.status(403));
        s.finish(s.name + "-holder", "{}").openCase("denied");
        assertThat(late.get().status()).isEqualTo(201);
        clock.advance(Duration.ofSeconds(5));

        JsonNode found = s.until(run -> run.state().equals("needs-review")).openCase("duplicate");

        s.act(found, "confirm");
        s.act(s.until(s.name + "-holder", RunView::atRest).openCase("denied"), "close");
        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void aLookThatFindsNothingNewLeavesTheRunAsItEnded() {
        resent("");
        RunView before = s.atRest();
        clock.advance(Duration.ofSeconds(5));
        RunView after =
                s.until(run -> run.attempts("a").size() > before.attempts("a").size());
        assertThat(after.json().get("endedAt")).isEqualTo(before.json().get("endedAt"));
        assertThat(after.json().get("cases")).isEmpty();
    }

    @Test
    void anUndoDoesNotPassOverALateCopy() {
        assertThat(resent("").get().status()).isEqualTo(201);
        s.as("agent").post("/v1/runs/" + s.name + "/cancel", "");
        JsonNode found = s.until(run -> run.state().equals("needs-review")).openCase("duplicate");
        assertThat(s.story()).containsExactly("+a", "+a");

        JsonNode kept = found.at("/records/1");
        assertThat(s.resolve(found, "confirm", "\"result\": " + kept).state()).isEqualTo("compensated");
        assertThat(s.world.visits("DELETE a"))
                .singleElement()
                .satisfies(undo -> assertThat(undo.path())
                        .isEqualTo("/a/" + kept.path("id").asString()));
    }

    @Test
    void aPaymentThatWasDeliveredTwiceIsFoundThoughItSucceeded() {
        s.steps(write("a", "risk: high-impact", lookup("a", "1ms"))).world.script("POST a", (visit, work) -> {
            assertThat(work.get().status()).isEqualTo(201);
            return Optional.of(work.get());
        });
        assertThat(s.finish().state()).isEqualTo("completed");
        clock.advance(Duration.ofSeconds(5));
        s.until(run -> run.state().equals("needs-review")).openCase("duplicate");
    }

    @Test
    void aLookupAndTheSendAfterItPassADestinationThatTakesOneCallAtATime() {
        s.destination("concurrency", "1").steps(write("a", lookup("a", "1ms")));
        s.world.script("POST a", drop(), drop(), drop());
        List<String> ids = IntStream.range(0, 6)
                .mapToObj(n -> s.start(s.name + "-" + n, "{}").id())
                .toList();
        assertThat(ids)
                .allSatisfy(
                        id -> assertThat(s.until(id, RunView::atRest).state()).isEqualTo("completed"));
        assertThat(s.story()).hasSize(6);
    }

    @Test
    void aReadAndALookupFollowTheirLinks() {
        s.steps(read("list", "pages: {items: '${response.body}'}"), write("a", lookup("a", "1ms")));
        s.world.script("GET list", reply(Reply.of(200, "[1]").with("Link", "<?page=2>; rel=next")), json(200, "[2]"));
        s.world.script("POST a", loseReply());
        s.world.script(
                "GET a",
                (visit, work) -> Optional.of(
                        Reply.of(200, "{\"results\": []}").with("Link", "<?" + visit.rawQuery() + ">; rel=next")));
        assertThat(s.finish().step("list").get("result").toString()).isEqualTo("[1,2]");
        assertThat(s.story()).containsExactly("+a");
    }

    @ParameterizedTest
    @CsvSource({"'', needs-review", "shop, completed"})
    void aKeyCountsUnderNewCredentialsOnlyWithinADeclaredAccount(String account, String state) {
        s.destination("auth.bearer", "the-first-token")
                .destination("account", account)
                .policy("delay", "1m")
                .policy("max-delay", "1m")
                .policy("jitter", "0")
                .steps(write("keyed"));
        s.world.script("POST keyed", loseReply());
        s.start();
        s.until(run -> run.states().contains("unknown"));
        s.destination("auth.bearer", "the-second-token").reload();
        clock.advance(Duration.ofMinutes(1));
        assertThat(s.atRest().state()).isEqualTo(state);
        assertThat(s.story()).containsExactly("+keyed");
    }

    @Test
    void honestDataThatEqualsASecretIsJudgedAsItCameAndNeverSentOnAsStars() {
        s.destination("headers.X-Project-Key", "MARKETING")
                .workflow(
                        "on-rejected: skip",
                        read("r", "done: result.project == 'MARKETING'"),
                        write("plain", "body: {id: '${steps.r.id}'}"),
                        write("starred", "body: {project: '${steps.r.project}'}"),
                        write("decided", "when: steps.r.project != 'MARKETING'"));
        s.world.script("GET r", json(200, "{\"id\": 1, \"project\": \"MARKETING\"}"));
        RunView run = s.finish();
        assertThat(run.states()).containsExactly("confirmed", "confirmed", "skipped", "skipped");
        assertThat(run.json().toString()).doesNotContain("MARKETING");
        assertThat(s.story()).containsExactly("+plain");
    }

    @Test
    void aCostThatCannotBeEvaluatedStopsTheNextCallUntilAPersonExtendsTheBudget() {
        s.workflow("budget: {cost: 1}", write("a", "cost: '${response.body.price}'"), write("b"));
        JsonNode found = s.finish().openCase("budget");
        assertThat(found.path("reason").asString()).contains("cost could not be evaluated");
        assertThat(s.resolve(found, "extend", "\"budget\": {\"cost\": 2}").state())
                .isEqualTo("completed");
    }

    @Test
    void soItDoesForTheOtherRunsOfATask() {
        s.property("waybill.clients.agent.budget.tokens", "100").steps(write("a", "tokens: '${response.body.usage}'"));
        String request = "{\"workflow\": \"%1$s\", \"id\": \"%1$s-%2$d\", \"correlationId\": \"%1$s\"}";
        s.submit(request.formatted(s.name, 1));
        s.until(s.name + "-1", RunView::atRest);
        s.submit(request.formatted(s.name, 2));
        JsonNode found = s.until(s.name + "-2", RunView::atRest).openCase("budget");
        assertThat(s.resolve(found, "extend", "\"budget\": {\"tokens\": 200}").state())
                .isEqualTo("completed");
    }

    /** Completes a run whose first attempt was proven absent. Returns what lands that attempt after all. */
    private Supplier<Reply> resent(String fields) {
        var late = new AtomicReference<Supplier<Reply>>();
        s.workflow(fields, undoable("a", lookup("a", "1ms"))).world.script("POST a", (visit, work) -> {
            late.set(work);
            return Optional.empty();
        });
        assertThat(s.finish().state()).isEqualTo("completed");
        return late.get();
    }

    @Test
    void theOverviewAdvisesALongerSettleOnceAWriteHasShownLate() {
        assertThat(resent("").get().status()).isEqualTo(201);
        clock.advance(Duration.ofSeconds(5));
        s.until(run -> run.state().equals("needs-review"));
        assertThat(advice())
                .singleElement()
                .satisfies(lookup -> assertThat(lookup.suggestedSettle())
                        .hasValueSatisfying(
                                settle -> assertThat(settle).isGreaterThanOrEqualTo(Duration.ofSeconds(10))));
    }

    @Test
    void aLookupThatMissesAConfirmedWriteIsCountedAsUntrusted() {
        s.steps(write("a", "risk: high-impact", lookup("a", "1ms")))
                .world
                .always("GET a", json(200, "{\"results\": []}"));
        s.finish();
        clock.advance(Duration.ofSeconds(5));
        assertThat(s.until(run -> run.attempts("a").size() == 2).state()).isEqualTo("completed");
        Scenario.patiently()
                .untilAsserted(() ->
                        assertThat(advice()).extracting(LookupAdvice::misses).containsExactly(1L));
    }

    private List<LookupAdvice> advice() {
        TestNode node = TestNode.shared();
        return node
                .bean(Overviews.class)
                .of(Period.HOUR, node.bean(LiveSetup.class).settings().clients().get("admin"))
                .lookups()
                .stream()
                .filter(lookup -> lookup.workflow().equals(s.name))
                .toList();
    }
}
