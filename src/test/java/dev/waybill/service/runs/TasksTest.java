package dev.waybill.service.runs;

import static dev.waybill.testing.Holds.heldBy;
import static dev.waybill.testing.Scenario.patiently;
import static dev.waybill.testing.TaskAgent.tools;
import static dev.waybill.tools.sandbox.Behaviour.honest;
import static dev.waybill.tools.sandbox.Behaviour.loseReply;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.run.TaskId;
import dev.waybill.entry.console.view.Links;
import dev.waybill.entry.console.view.Visitor;
import dev.waybill.ledger.queue.CancelledTasks;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Api;
import dev.waybill.testing.Broker;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TaskAgent;
import dev.waybill.testing.TestNode;
import jakarta.jms.Queue;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

class TasksTest {
    @RegisterExtension
    final Scenario s = new Scenario().steps(tools());

    private final TestNode node = TestNode.shared();
    private final JdbcClient jdbc = node.bean(JdbcClient.class);
    private final TaskAgent agent = new TaskAgent(s);

    @Test
    void aCancelledTaskIsUndoneNewestFirstAndOnceWhateverItsName() {
        var odd = new TaskAgent(s, "agent", s.name + "/../a;b%2F?é");
        TaskAgent.TOOLS.forEach(odd::book);
        assertThat(odd.task().at("/spent/calls").asInt()).isEqualTo(3);

        JsonNode first = odd.giveUp();
        odd.giveUp();
        JsonNode task = odd.untilTaskIs("cancelled");

        assertThat(s.story()).containsExactly("+hotel", "+flight", "+car", "-car", "-flight", "-hotel");
        assertThat(task.path("runs").findValuesAsString("id"))
                .containsExactly(odd.runId("hotel"), odd.runId("flight"), odd.runId("car"));
        assertThat(task.path("summary").asString()).endsWith("No write stands.");
        assertThat(odd.giveUp().at("/cancellation/at")).isEqualTo(first.at("/cancellation/at"));
    }

    @Test
    void aNewRunIsRefusedAtEveryDoorWhileACopyGetsItsRun() {
        agent.book("hotel");
        agent.giveUp();

        Api.Answer late = agent.submit("late", "car");
        assertThat(late.status()).isEqualTo(409);
        assertThat(late.detail()).contains("is cancelled");
        assertThat(agent.submit("hotel", "hotel").json().path("duplicate").asBoolean())
                .isTrue();
        try (var broker = new Broker(node.home(), "agent")) {
            Queue replies = broker.jms.createTemporaryQueue();
            broker.request(broker.jms.createTextMessage(agent.request("queued", "car")), replies, "c");
            assertThat(Broker.json(Broker.receive(broker.jms.createConsumer(replies)))
                            .path("status")
                            .asInt())
                    .isEqualTo(409);
        }
        assertThat(s.world.visits("POST car")).isEmpty();
    }

    @Test
    void nothingOlderIsUndoneWhileAWriteIsInDoubt() {
        s.world.script("POST flight", loseReply());
        agent.book("hotel");
        JsonNode doubt = agent.book("flight").openCase("unknown-outcome");
        s.passTheTimeout();
        agent.book("car");

        agent.giveUp();

        assertThat(agent.untilTaskIs("needs-review")
                        .at("/cancellation/waitsFor")
                        .asString())
                .isEqualTo(agent.runId("flight"));
        assertThat(s.story()).containsExactly("+hotel", "+flight", "+car", "-car");
        s.resolve(
                doubt,
                "confirm",
                "\"result\": " + s.world.books().effects().get(1).record());
        agent.untilTaskIs("cancelled");
        assertThat(s.story()).endsWith("-car", "-flight", "-hotel");
    }

    @Test
    void anOlderRunSendsNothingNewAndIsUndoneOnlyInItsTurn() {
        var hotelAnswers = new CountDownLatch(1);
        var carIsUndone = new CountDownLatch(1);
        s.world.script("POST hotel", heldBy(hotelAnswers, honest()));
        s.world.script("DELETE car", heldBy(carIsUndone, honest()));
        agent.submit("older", "hotel", "flight");
        s.reached("POST hotel", 1);
        agent.book("car");

        agent.giveUp();
        hotelAnswers.countDown();

        s.until(agent.runId("older"), run -> run.summary().contains("when the newer runs of its task have ended"));
        assertThat(Visitor.signedIn("admin")
                        .open(Links.run(agent.runId("older")))
                        .text("#awaited"))
                .contains("Its turn");
        assertThat(s.story()).containsExactly("+car", "+hotel");
        carIsUndone.countDown();
        agent.untilTaskIs("cancelled");
        assertThat(s.story()).containsExactly("+car", "+hotel", "-car", "-hotel");
    }

    @Test
    void anOlderRunCanNoLongerBeApproved() {
        s.steps(tools("approval: '\"hotel\" in input.book'"));
        s.world.script("POST flight", loseReply());
        JsonNode approval = agent.book("hotel").openCase("approval");
        agent.book("flight");

        agent.giveUp();

        assertThat(s.act(approval, "approve").status()).isEqualTo(409);
        agent.until("hotel", "failed");
        assertThat(s.story()).containsExactly("+flight");
    }

    @Test
    void pastARunThatWasClosedWithAWriteStandingAPersonIsAskedOnce() {
        s.world.script("POST car", loseReply());
        agent.book("hotel");
        agent.book("flight");
        JsonNode doubt = agent.book("car").openCase("unknown-outcome");
        agent.giveUp();

        s.resolve(doubt, "close");

        JsonNode question = agent.until("flight", "needs-review").openCase("rejected");
        assertThat(question.path("reason").asString()).contains("was closed while car may stand");
        assertThat(s.story()).containsExactly("+hotel", "+flight", "+car");
        s.resolve(question, "compensate");
        assertThat(agent.untilTaskIs("cancelled").path("summary").asString())
                .contains("car of run " + agent.runId("car"));
        assertThat(s.story()).endsWith("+car", "-flight", "-hotel");
    }

    @Test
    void aRunThatWasClosedWithNothingStandingHoldsNothingUp() {
        s.world.script("POST car", status(403));
        agent.book("hotel");
        s.resolve(agent.book("car").openCase("denied"), "close");

        agent.giveUp();

        agent.untilTaskIs("cancelled");
        assertThat(s.story()).containsExactly("+hotel", "-hotel");
    }

    @Test
    void aCancellationThatAnotherNodeOnlyRecordedIsCarriedOut() {
        agent.book("hotel");
        agent.book("flight");

        recordCancellation();

        agent.untilTaskIs("cancelled");
        assertThat(s.story()).containsExactly("+hotel", "+flight", "-flight", "-hotel");
    }

    @Test
    void aSubmitThatMeetsACancellationBeingCommittedIsRefused() {
        Api.Answer answer = whileCommitting(this::recordCancellation, () -> agent.submit("racing", "car"));

        assertThat(answer.status()).isEqualTo(409);
        assertThat(s.story()).isEmpty();
    }

    @Test
    void aCancellationWaitsForARunThatIsBeingCommitted() {
        Runnable admitted = () -> jdbc.sql("SELECT task_is_open('agent', ?)")
                .param(agent.correlationId())
                .query(Boolean.class)
                .single();

        assertThat(whileCommitting(admitted, agent::giveUp).path("state").asString())
                .isEqualTo("cancelled");
    }

    @Test
    void aTaskBelongsToOneClientWhomAnAdminHasToName() {
        var stranger = new TaskAgent(s, "stranger", agent.correlationId());
        agent.book("hotel");
        assertThat(s.as("stranger").get(agent.path()).status()).isEqualTo(404);
        assertThat(s.as("reviewer").get(agent.path()).json().path("client").asString())
                .isEqualTo("agent");
        stranger.book("flight");
        String cancel = agent.path() + "/cancel";

        assertThat(s.as("stranger").post(cancel + "?client=agent", "").status()).isEqualTo(404);
        assertThat(s.as("reviewer").post(cancel + "?client=agent", "").status()).isEqualTo(403);
        assertThat(s.as("admin").post(cancel + "?client=agnet", "").detail()).isEqualTo("there is no client \"agnet\"");
        assertThat(s.as("admin").post(cancel, "").detail()).endsWith("is meant: agent, stranger");
        assertThat(s.as("admin").get(agent.path()).status()).isEqualTo(422);
        assertThat(s.as("admin").post(cancel + "?client=agent", "").status()).isEqualTo(202);

        assertThat(agent.untilTaskIs("cancelled").at("/cancellation/by").asString())
                .isEqualTo("admin");
        assertThat(stranger.book("car").state()).isEqualTo("completed");
        assertThat(s.story()).containsExactly("+hotel", "+flight", "-hotel", "+car");
    }

    @Test
    void aReviewerIsNotToldThatNothingStandsOfRunsThatTheyMayNotRead() {
        String theirs = s.name + "-legal";
        s.file(
                        "routes/" + theirs + ".yaml",
                        "workflow: %s\nowner: legal\nsteps: [{id: a, to: plain-%s, http: POST /a}]"
                                .formatted(theirs, s.name))
                .reload();
        agent.book("hotel");
        s.submit(Json.write(Map.of("workflow", theirs, "id", theirs, "correlationId", agent.correlationId())));
        s.until(theirs, RunView::atRest);
        agent.giveUp();
        agent.untilTaskIs("needs-review");

        JsonNode task = s.as("reviewer").get(agent.path()).json();

        assertThat(task.path("state").asString()).isEqualTo("needs-review");
        assertThat(task.path("summary").asString()).contains("another team", "in the 1 run that you may read");
    }

    private void recordCancellation() {
        node.bean(CancelledTasks.class)
                .add(
                        new TaskId("agent", agent.correlationId()),
                        "agent",
                        node.clock().instant());
    }

    /** Plays another node, whose commit comes only once this node's request is waiting for it. */
    private <T> T whileCommitting(Runnable otherNode, Supplier<T> request) {
        return new TransactionTemplate(new DataSourceTransactionManager(node.bean(DataSource.class)))
                .execute(status -> {
                    otherNode.run();
                    var answer = CompletableFuture.supplyAsync(request);
                    patiently()
                            .until(() -> jdbc.sql(
                                            "SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted)")
                                    .query(Boolean.class)
                                    .single());
                    return answer;
                })
                .join();
    }
}
