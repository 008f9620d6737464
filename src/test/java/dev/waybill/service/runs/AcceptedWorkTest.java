package dev.waybill.service.runs;

import static dev.waybill.testing.Steps.parallel;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.drop;
import static dev.waybill.tools.sandbox.Behaviour.json;
import static dev.waybill.tools.sandbox.Behaviour.loseReply;
import static dev.waybill.tools.sandbox.Behaviour.reply;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ledger.log.Ledger;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Api;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestClock;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Reply;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Polls and callbacks. */
class AcceptedWorkTest {
    private static final byte[] SECRET = "a secret of thirty-two bytes....".getBytes(UTF_8);
    private static final String ORDER = "{\"order\": \"order\"}";
    private static final String SHARED = "callback: {for: \"${input.order}\"}";
    private static final String DONE = "done: result.status == 'paid'";
    private static final String FAILED = "failed: result.status == 'declined'";

    @RegisterExtension
    final Scenario s = new Scenario();

    private final TestClock clock = TestNode.shared().clock();

    @BeforeEach
    void takeWebhooks() {
        s.destination("webhook.secret", "whsec_" + Base64.getEncoder().encodeToString(SECRET))
                .destination("webhook.correlation", "event.about");
    }

    @Test
    void aJobIsPolledThroughErrorsAndWaitsForRetryAfterInTheLedger() {
        s.steps(
                write("a", "poll: {every: 10ms, within: 1h}", "reference: '${result.id}'", DONE),
                write("b", "body: '${steps.a}'"));
        s.world.script("POST a", reply(Reply.of(202, "{\"id\": \"j1\"}").with("Location", "/jobs/1?x=a%20b")));
        s.world.script(
                "GET jobs",
                status(500),
                drop(),
                reply(Reply.of(200, "{}").with("Retry-After", "600")),
                json(200, "{\"status\": \"paid\"}"));
        s.start();
        assertThat(s.until(run -> run.attempts("a").size() == 4).states()).containsExactly("pending", "planned");
        untilNoNodeHasIt();

        clock.advance(Duration.ofMinutes(10));

        assertThat(s.atRest().step("a").path("reference").asString()).isEqualTo("j1");
        assertThat(s.world.visits("GET jobs").get(0).query().path("x").asString())
                .isEqualTo("a b");
        assertThat(s.world.visits("POST a")).hasSize(1);
        assertThat(s.world.visits("POST b").get(0).text()).contains("paid");
    }

    @Test
    void aWebhookConfirmsOnceAndOnlyIfItIsSigned() {
        String about = pending(write("a", "callback: {within: 1m}", DONE, FAILED), write("b"));
        String target = "/v1/webhooks/plain-" + s.name;

        assertThat(s.as(null).post(target, event(about, "paid")).status()).isEqualTo(401);
        assertThat(s.as(null).post(target, "x".repeat((1 << 20) + 1)).status()).isEqualTo(413);
        assertThat(s.as(null).post("/v1/webhooks/no-such", "{}").status()).isEqualTo(404);
        deliver("other", "{\"type\": \"of no interest\"}");
        deliver("1", event(about, "processing"));
        assertThat(s.until(run -> run.step("a").get("events").size() == 1).states())
                .containsExactly("pending", "planned");
        deliver("2", event(about, "paid"));
        deliver("2", event(about, "paid"));
        s.atRest();
        deliver("3", event(about, "processing"));

        assertThat(s.until(run -> run.step("a").get("events").size() == 3).state())
                .isEqualTo("completed");
        assertThat(s.story()).containsExactly("+a", "+b");
    }

    @Test
    void aWebhookMayOvertakeTheResponse() {
        s.steps(write("a", "callback: {for: '${response.body.id}'}", DONE));
        s.world.script("POST a", (visit, work) -> {
            deliver("1", event("a-1", "paid"));
            return Optional.of(work.get());
        });

        assertThat(s.finish().state()).isEqualTo("completed");
    }

    @Test
    void aWebhookSettlesDoubtEvenInAnOpenCase() {
        RunView run = inDoubt();

        deliver("1", event(run.step("a").path("operationId").asString(), "paid"));

        assertThat(s.until(now -> now.state().equals("completed"))
                        .json()
                        .at("/cases/0/resolution/action")
                        .asString())
                .isEqualTo("evidence");
        assertThat(s.story()).containsExactly("+a", "+b");
    }

    @Test
    void aWebhookThatContradictsAPersonOpensADuplicateCase() {
        RunView run = inDoubt();
        assertThat(s.resolve(run.openCase("unknown-outcome"), "skip", "\"didNotHappen\": true")
                        .state())
                .isEqualTo("completed");

        deliver("1", event(run.step("a").path("operationId").asString(), "paid"));

        JsonNode found = s.until(now -> now.state().equals("needs-review")).openCase("duplicate");
        assertThat(s.resolve(found, "confirm", "\"result\": {}").states()).containsExactly("confirmed", "confirmed");
        assertThat(s.story()).containsExactly("+a", "+b");
    }

    @Test
    void afterARevisionAnEventUnderTheSameCorrelationIsAboutTheNewOperation() {
        pending(write("a", "callback: {for: '${run.id}'}", DONE, FAILED, "on-rejected: review"));
        deliver("1", event(s.name, "declined"));
        s.act(s.atRest().openCase("rejected"), "revise");
        s.until(run -> run.states().get(0).equals("pending"));

        deliver("2", event(s.name, "paid"));

        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void aRevisionIsNotRejectedByTheEventThatRejectedItsForerunner() {
        pending(write("a", "callback: {for: '${run.id}'}", DONE, FAILED, "on-rejected: review", "approval: 'false'"));
        deliver("1", event(s.name, "declined"));
        RunView revised = s.resolve(s.atRest().openCase("rejected"), "revise");
        deliver("2", event(s.name, "declined"));
        s.until(run -> run.step("a").get("events").size() == 2);
        s.as("admin")
                .post(
                        "/v1/cases/" + revised.openCase("approval").path("id").asString() + "/approve",
                        "{\"note\": \"agreed\"}");
        s.until(run -> run.states().get(0).equals("pending"));

        deliver("3", event(s.name, "paid"));

        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void anEventCountsForTheNewestOperationThatAwaitsItAndForNoOther() {
        s.steps(write("a", SHARED, DONE, FAILED));
        pending(1);
        pending(2);

        deliver("1", event("order", "declined"));
        assertThat(s.until(s.name + "-2", RunView::atRest).state()).isEqualTo("failed");
        pending(3);
        deliver("2", event("order", "paid"));
        assertThat(s.until(s.name + "-3", RunView::atRest).state()).isEqualTo("completed");
        deliver("3", event("order", "paid"));

        RunView first = s.until(s.name + "-1", RunView::atRest);
        assertThat(first.state()).isEqualTo("completed");
        assertThat(first.step("a").get("events")).hasSize(1);
        assertThat(s.until(s.name + "-2", RunView::atRest).state()).isEqualTo("failed");
    }

    @Test
    void anEventThatOvertakesTheResponseIsNotTakenForAnEarlierRuns() {
        s.steps(write("a", SHARED, DONE, FAILED));
        pending(1);
        s.world.script("POST a", (visit, work) -> {
            deliver("1", event("order", "paid"));
            return Optional.of(work.get());
        });

        assertThat(s.finish(ORDER).state()).isEqualTo("completed");
        assertThat(s.until(s.name + "-1", run -> true).step("a").get("events")).isEmpty();
    }

    @Test
    void anEventFromBeforeTheCallCountsEvenIfItIsOfferedWhileThatIsInFlight() {
        s.steps(write("a", SHARED, DONE, FAILED));
        deliver("1", event("order", "paid"));
        JdbcClient jdbc = TestNode.shared().bean(JdbcClient.class);
        s.world.script("POST a", (visit, work) -> {
            Scenario.patiently()
                    .until(() -> jdbc.sql("SELECT NOT fresh FROM callbacks WHERE run = ?")
                            .param(s.name)
                            .query(Boolean.class)
                            .single());
            return Optional.of(work.get());
        });

        assertThat(s.finish(ORDER).state()).isEqualTo("completed");
    }

    @Test
    void anEventAboutARefusedCallDoesNotSettleTheNextOne() {
        s.steps(write("a", SHARED, DONE, FAILED)).world.script("POST a", status(402));
        assertThat(s.finish(ORDER).state()).isEqualTo("failed");
        deliver("1", event("order", "declined"));
        pending(2);

        deliver("2", event("order", "paid"));

        RunView second = s.until(s.name + "-2", RunView::atRest);
        assertThat(second.state()).isEqualTo("completed");
        assertThat(second.step("a").get("events")).hasSize(1);
    }

    @Test
    void aKeyIsTakenAgainWhenItsWriteTurnsOutToStand() {
        s.workflow("key: ${input.order}", write("a", "callback: {}", DONE, FAILED));
        String first = declined(1);

        deliver("late", event(first, "paid"));

        JsonNode found = s.until(s.name + "-1", run -> run.state().equals("needs-review"))
                .openCase("duplicate");
        assertThat(found.path("reason").asString()).doesNotContain("has taken its key");
        assertThat(s.start(s.name + "-2", ORDER).id()).isEqualTo(s.name + "-1");
        assertThat(s.submit(s.request(s.name + "-3", "{\"order\": \"order\", \"other\": 1}"))
                        .status())
                .isEqualTo(409);
    }

    @Test
    void theCaseNamesTheRunThatHasTakenTheKeyMeanwhileAndTheKeyOutlastsThatRun() {
        s.workflow("key: ${input.order}", write("a", "callback: {}", DONE, FAILED));
        String first = declined(1);
        String second = pending(2);

        deliver("late", event(first, "paid"));

        JsonNode found = s.until(s.name + "-1", run -> run.state().equals("needs-review"))
                .openCase("duplicate");
        assertThat(found.path("reason").asString()).contains("the run \"" + s.name + "-2\" has taken its key");
        deliver("2", event(second, "declined"));
        assertThat(s.until(s.name + "-2", RunView::atRest).state()).isEqualTo("failed");
        assertThat(s.start(s.name + "-3", ORDER).id()).isEqualTo(s.name + "-1");
        assertThat(s.world.visits("POST a")).hasSize(2);
    }

    @Test
    void aClosedRunThatLateEvidenceReopensSendsNothingMore() {
        s.world.script("POST b", status(403));
        String about = pending(write("a", "callback: {}", DONE, FAILED), write("b"), write("c"));
        deliver("1", event(about, "paid"));
        s.resolve(s.atRest().openCase("denied"), "close");

        deliver("2", event(about, "declined"));

        JsonNode found = s.until(run -> run.state().equals("needs-review")).openCase("duplicate");
        assertThat(s.resolve(found, "confirm").state()).isEqualTo("closed");
        assertThat(s.story()).containsExactly("+a");
    }

    @Test
    void norDoTheOtherBranchesOfSuchARun() {
        s.world.script("POST keyed", reply(Reply.of(429, "{}").with("Retry-After", "30")));
        s.world.script("POST c", status(403));
        String about = pending(parallel("all", write("a", "callback: {}", DONE, FAILED), write("keyed"), write("c")));
        deliver("1", event(about, "paid"));
        RunView held = s.until(run -> run.atRest()
                && run.states().contains("confirmed")
                && run.attempts("keyed").contains("call throttled"));
        s.resolve(held.openCase("denied"), "close");
        clock.advance(Duration.ofSeconds(30));

        deliver("2", event(about, "declined"));

        s.until(run -> run.state().equals("needs-review"));
        untilNoNodeHasIt();
        assertThat(s.story()).containsExactly("+a");
        assertThat(s.resolve(s.atRest().openCase("duplicate"), "confirm").state())
                .isEqualTo("closed");
    }

    @Test
    void wordThatAnUndoneWriteHasFailedIsNoContradiction() {
        s.world.script("POST b", status(400));
        String about = pending(write("a", "callback: {}", DONE, FAILED, "undo: {http: POST /refund}"), write("b"));
        deliver("1", event(about, "paid"));
        s.atRest();

        deliver("2", event(about, "declined"));

        assertThat(s.until(run -> run.step("a").get("events").size() == 2).state())
                .isEqualTo("compensated");
    }

    private void untilNoNodeHasIt() {
        Scenario.patiently()
                .until(() -> TestNode.shared()
                                .bean(Ledger.class)
                                .load(s.name)
                                .orElseThrow()
                                .node()
                        == null);
    }

    private RunView inDoubt() {
        s.steps(write("a", "callback: {within: 50ms}", DONE), write("b")).world.script("POST a", loseReply());
        return s.finish();
    }

    private String pending(String... steps) {
        s.steps(steps).start();
        return s.until(run -> run.states().get(0).equals("pending"))
                .step("a")
                .path("operationId")
                .asString();
    }

    /** Starts a numbered run, and gives its operation's id once that is pending. */
    private String pending(int number) {
        return s.until(
                        s.start(s.name + "-" + number, ORDER).id(),
                        run -> run.states().get(0).equals("pending"))
                .step("a")
                .path("operationId")
                .asString();
    }

    private String declined(int number) {
        String about = pending(number);
        deliver(about, event(about, "declined"));
        assertThat(s.until(s.name + "-" + number, RunView::atRest).state()).isEqualTo("failed");
        return about;
    }

    private static String event(String about, String status) {
        return Json.object().put("about", about).put("status", status).toString();
    }

    private void deliver(String id, String event) {
        String time = Long.toString(clock.instant().getEpochSecond());
        Api.Answer answer = s.as(null)
                .post(
                        "/v1/webhooks/plain-" + s.name,
                        event,
                        "webhook-id",
                        id,
                        "webhook-timestamp",
                        time,
                        "webhook-signature",
                        "v1," + sign(id + "." + time + "." + event));
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
    }

    private static String sign(String content) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SECRET, "HmacSHA256"));
            return Base64.getEncoder().encodeToString(mac.doFinal(content.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
