package dev.waybill.node.server;

import static dev.waybill.testing.Holds.hang;
import static dev.waybill.testing.Holds.heldBy;
import static dev.waybill.testing.Scenario.patiently;
import static dev.waybill.testing.Steps.lookup;
import static dev.waybill.testing.Steps.read;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.after;
import static dev.waybill.tools.sandbox.Behaviour.applyThen;
import static dev.waybill.tools.sandbox.Behaviour.honest;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.testing.Api;
import dev.waybill.testing.Broker;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestHome;
import dev.waybill.tools.sandbox.Behaviour;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.Queue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/**
 * Two nodes with the compose file's settings. Each test first starts whatever it needs and lacks, so any can run alone, and one that
 * fails spoils no other. Their order only saves restarts.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class ClusterIT {
    private static final int RUNS = 10;

    private final Cluster cluster = new Cluster();
    private final Api first = cluster.home.as("agent");
    private final Api second = cluster.secondHome.as("agent");
    private final List<Scenario> scenarios = new ArrayList<>();

    private final Scenario early = scenario(write("a"));
    private final Scenario copied = scenario(write("a"));
    private final Scenario slow = scenario(write("a"));
    private final Scenario sleeping = scenario(write("a"), read("b"))
            .policy("delay", "30m")
            .policy("max-delay", "30m")
            .policy("deadline", "4h")
            .reload();
    private final Scenario frozen = careful();
    private final Scenario queued = scenario(write("keyed"));
    private final Scenario ledgerless = scenario(write("a"), write("b"));
    private final Scenario waiting = scenario(write("a"));
    private final Scenario brokerless = scenario(write("a"));
    private final Scenario publishing = scenario(step("tell", "jms: queue:orders", "body: {id: '${run.id}'}"))
            .property("waybill.policies.write.attempts", "100")
            .property("waybill.policies.write.max-delay", "1s")
            .reload();
    private final Scenario orphaned = careful();
    private final Scenario limited =
            scenario(write("keyed")).workflow("limits: [{max: %d, per: 1h}]".formatted(RUNS), write("keyed"));
    private final LongProcess process = new LongProcess(scenario(write("a")).destination("timeout", "6s"));
    private final Scenario interrupted = scenario(write("a"));
    private final Scenario handedOver = careful();

    private ServeProcess firstNode;
    private ServeProcess secondNode;

    ClusterIT() throws IOException, InterruptedException {}

    @AfterEach
    void thaw() throws Exception {
        cluster.thaw();
    }

    @AfterAll
    void stop() {
        cluster.close();
        scenarios.forEach(scenario -> scenario.world.close());
    }

    @Test
    @Order(1)
    void nodesThatStartTogetherMigrateOnceAndServeWithoutTheBroker() throws IOException {
        cluster.killNodes();
        cluster.artemis.kill();
        cluster.ledger().sql("DROP SCHEMA IF EXISTS waybill CASCADE").update();
        startBoth(cluster.environmentOf("node1"), cluster.environmentOf("node2"));

        assertThat(cluster.ledger()
                        .sql("SELECT version FROM waybill.flyway_schema_history WHERE version IS NOT NULL")
                        .query(String.class)
                        .list())
                .isNotEmpty()
                .doesNotHaveDuplicates();
        assertThat(count("waybill.definitions WHERE version > 1")).isZero();

        assertThat(submit(second, early, "early", "Prefer", "wait=30").state()).isEqualTo("completed");
        assertThat(count("waybill.outbox")).isOne();

        cluster.artemis.start();
        patiently().until(() -> count("waybill.outbox") == 0);
    }

    @Test
    @Order(2)
    void copiesOfARequestAtBothNodesAndOnTheQueueAreOneRunOfTheClientThatSentThem() throws Exception {
        bringUp();
        try (var agent = new Broker(cluster.home, "agent")) {
            List<String> ids = ids(copied);
            ids.forEach(id -> request(agent, copied, id));
            ids.parallelStream()
                    .forEach(id -> List.of(first, second).parallelStream().forEach(node -> submit(node, copied, id)));

            assertRepliesFor(agent, copied, ids);
            assertThat(copied.story()).hasSize(RUNS);
            assertThatThrownBy(() -> agent.jms.createConsumer(agent.jms.createQueue("waybill.runs")))
                    .isInstanceOf(JMSSecurityRuntimeException.class);

            var temporary = agent.jms.createTemporaryQueue();
            agent.request(agent.jms.createTextMessage(copied.request(ids.get(0), "{}")), temporary, null);
            assertThat(Broker.json(Broker.receive(agent.jms.createConsumer(temporary)))
                            .path("id")
                            .asString())
                    .isEqualTo(ids.get(0));
        }
    }

    @Test
    @Order(3)
    void anAmqpSenderIsKnownOnlyByItsTokenWhateverNameItClaims() throws Exception {
        bringUp();
        try (JMSContext agent = new JmsConnectionFactory("amqp://127.0.0.1:" + cluster.home.brokerPort()
                        + "?jms.populateJMSXUserID=true&jms.validatePropertyNames=false")
                .createContext("agent", TestHome.token("agent"))) {
            Queue runs = agent.createQueue("waybill.runs");
            agent.createProducer()
                    .setProperty("_AMQ_VALIDATED_USER", "admin")
                    .send(runs, copied.request("claimed", "{}"));
            agent.createProducer()
                    .setProperty("WaybillToken", TestHome.token("agent"))
                    .send(runs, copied.request("proven", "{}"));
        }
        assertThat(copied.until("proven", RunView::atRest).json().path("client").asString())
                .isEqualTo("agent");
        try (var operator = new Broker(cluster.home, "waybill")) {
            assertThat(Broker.receive(consumer(operator, "waybill.dead")).getStringProperty("WaybillError"))
                    .contains("does not say who sent");
        }
        assertThat(cluster.home.as("admin").run("claimed").status()).isEqualTo(404);
    }

    @Test
    @Order(3)
    void aCallThatOutlastsTheLeaseStaysWithItsNodeAndTheOtherAnswersTheWait() throws Exception {
        bringUp();
        slow.world.script("POST a", after(Duration.ofSeconds(4), honest()));
        slow.start();

        RunView run = submit(second, slow, slow.name, "Prefer", "wait=30");

        assertThat(run.state()).isEqualTo("completed");
        assertThat(run.attempts("a")).containsExactly("call confirmed");
    }

    @Test
    @Order(4)
    void aWaitKeepsTheLedgersTimeOnEitherNode() throws Exception {
        bringUp();
        sleeping.world.always("GET b", status(500));
        Instant before = Instant.now();
        submit(first, sleeping, "by-first");
        submit(second, sleeping, "by-second");
        patiently()
                .until(() ->
                        count("waybill.runs WHERE id LIKE 'by-%' AND wake_at < now() + '31 min' AND wake_at > now()")
                                == 2);

        assertThat(second.post("/v1/runs/by-first/cancel", "").status()).isEqualTo(202);
        sleeping.until("by-first", RunView::atRest);

        RunView run = new RunView(first.run("by-second").json());
        assertThat(Instant.parse(run.step("a").at("/attempts/0/at").asString()))
                .isBetween(before.minusSeconds(60), Instant.now().plusSeconds(60));
        assertThat(sleeping.world.visits("GET b")).hasSize(2);
    }

    @Test
    @Order(5)
    void aFrozenNodeLosesItsRunsAndItsRequestsAndRepeatsNothingWhenItWakes() throws Exception {
        bringUp();
        var answers = new CountDownLatch(1);
        List<String> ids = inFlight(frozen, heldBy(answers, honest()), first);
        firstNode.signal("STOP");
        try (var agent = new Broker(cluster.home, "agent")) {
            answers.countDown();
            List<String> requests =
                    IntStream.range(0, 40).mapToObj(i -> "queued-" + i).toList();
            requests.forEach(id -> request(agent, queued, id));

            assertCompleted(second, ids);
            assertRepliesFor(agent, queued, requests);
        } finally {
            firstNode.signal("CONT");
        }

        patiently().until(() -> count("waybill.nodes WHERE expires_at > now()") == 2);
        assertCompleted(first, ids);
        assertEachDidOnce(frozen, "+a", "+keyed");
        assertThat(queued.story()).hasSize(40);
    }

    @Test
    @Order(6)
    void whileTheLedgerIsAwayRequestsGet503OrWaitAndThenAllWorkResumes() throws Exception {
        bringUp();
        var answers = new CountDownLatch(1);
        List<String> ids = inFlight(ledgerless, heldBy(answers, honest()), first, second);
        try (var agent = new Broker(cluster.home, "agent");
                var operator = new Broker(cluster.home, "waybill")) {
            cluster.postgres.crash();
            try {
                answers.countDown();
                ids(waiting).forEach(id -> request(agent, waiting, id));
                BytesMessage large = agent.jms.createBytesMessage();
                large.writeBytes(waiting.request("large", "{\"text\": \"" + "x".repeat(300_000) + "\"}")
                        .getBytes(UTF_8));
                agent.request(large, null, null);
                agent.request("{\"workflow\": \"none\", \"id\": \"misdirected\"}");

                assertThat(List.of(first, second).parallelStream()
                                .map(node -> node.post(
                                                "/v1/runs",
                                                waiting.request(ids(waiting).get(0), "{}"))
                                        .status()))
                        .containsOnly(503);
                patiently().until(() -> health(first, "readiness") == 503 && health(second, "readiness") == 503);
                assertThat(health(first, "liveness")).isEqualTo(200);
            } finally {
                cluster.postgres.restart();
            }

            assertRepliesFor(agent, waiting, ids(waiting));
            assertThat(Broker.text(Broker.receive(consumer(operator, "waybill.dead"))))
                    .contains("misdirected");
            assertThat(consumer(operator, "DLQ").receiveNoWait()).isNull();
        }
        patiently().until(() -> health(first, "readiness") == 200 && health(second, "readiness") == 200);
        assertCompleted(first, List.of("large"));
        assertCompleted(second, ids);
        assertEachDidOnce(ledgerless, "+a", "+b");
        assertThat(waiting.story()).hasSize(RUNS + 1);
    }

    @Test
    @Order(7)
    void aBrokerThatCrashesCostsNoReplyNoEventAndNoStepsMessage() throws Exception {
        bringUp();
        var answers = new CountDownLatch(1);
        List<String> ids = ids(brokerless);
        brokerless.world.always("POST a", heldBy(answers, honest()));
        try (var agent = new Broker(cluster.home, "agent");
                var operator = new Broker(cluster.home, "waybill")) {
            events(operator).close();
            ids.forEach(id -> request(agent, brokerless, id));
            brokerless.reached("POST a", RUNS);
        }

        cluster.artemis.kill();
        answers.countDown();
        assertCompleted(first, ids);
        submit(first, publishing, "told-by-first");
        submit(second, publishing, "told-by-second");
        cluster.artemis.start();

        try (var agent = new Broker(cluster.home, "agent");
                var operator = new Broker(cluster.home, "waybill")) {
            assertRepliesFor(agent, brokerless, ids);
            receiveAll(events(operator), "run", ids);
            assertCompleted(first, List.of("told-by-first", "told-by-second"));
            JMSConsumer orders = consumer(operator, "orders");
            assertThat(List.of(Broker.text(Broker.receive(orders)), Broker.text(Broker.receive(orders))))
                    .doesNotHaveDuplicates();
            assertThat(orders.receiveNoWait()).isNull();

            request(agent, brokerless, "afterwards");
            assertRepliesFor(agent, brokerless, List.of("afterwards"));
        }
        assertThat(brokerless.story()).hasSize(RUNS + 1);
    }

    @Test
    @Order(8)
    void theSurvivorFinishesTheRunsOfANodeThatWasKilledAndNoLimitIsPassed() throws Exception {
        bringUp();
        process.begin(first);
        List<String> ids = inFlight(orphaned, applyThen(hang()), first);
        List<String> rivals = IntStream.range(0, 4 * RUNS)
                .mapToObj(i -> limited.name + "-" + i)
                .toList();
        ExecutorService callers = Executors.newFixedThreadPool(8);
        for (int i = 0; i < rivals.size(); i++) {
            Api node = i % 2 == 0 ? first : second;
            String id = rivals.get(i);
            Future<?> unused = callers.submit(() -> submit(node, limited, id));
        }
        limited.reached("POST keyed", RUNS / 2);

        firstNode.kill();

        callers.shutdown();
        rivals.forEach(id -> submit(second, limited, id));
        assertCompleted(second, ids);
        assertEachDidOnce(orphaned, "+a", "+keyed");
        patiently()
                .until(() -> rivals.stream()
                        .allMatch(id -> new RunView(second.run(id).json()).atRest()));
        assertEachDidOnce(limited, "+keyed");
        process.assertGoesOnAt(second);
    }

    @Test
    @Order(9)
    void aNodeStopsCleanlyWhileTheLedgerAndTheBrokerAreAwayAndNoOutageHasFloodedALog() throws Exception {
        bringUp();
        cluster.postgres.crash();
        try (var agent = new Broker(cluster.home, "agent")) {
            ids(interrupted).forEach(id -> request(agent, interrupted, id));
            assertThat(second.post("/v1/runs", interrupted.request("refused", "{}"))
                            .status())
                    .isEqualTo(503);
        } finally {
            firstNode.kill();
            cluster.artemis.kill();
            secondNode.terminate();
            cluster.postgres.restart();
        }

        assertThat(interrupted.story()).isEmpty();
        for (ServeProcess node : cluster.started()) {
            assertThat(node.output()).doesNotContain("ERROR", "\tat ", "still busy");
            assertThat(node.output().lines()).hasSizeLessThan(40);
        }
    }

    @Test
    @Order(10)
    void whenEachNodeHasItsOwnBrokerAReplyGoesWhereTheRequestCameFromWhoeverEndsTheRun() throws Exception {
        cluster.killNodes();
        cluster.artemis.kill();
        startBoth(withItsOwnBroker("node1"), withItsOwnBroker("node2"));
        handedOver.world.script("POST a", applyThen(hang()));
        try (var agent = new Broker(cluster.home, "agent")) {
            request(agent, handedOver, "handed-over");
            handedOver.reached("POST a", 1);

            firstNode.signal("STOP");
            assertCompleted(second, List.of("handed-over"));
            patiently().until(() -> count("waybill.outbox WHERE broker IS NULL") == 0);
            firstNode.signal("CONT");

            assertRepliesFor(agent, handedOver, List.of("handed-over"));
        }
        cluster.killNodes();
        assertThat(handedOver.story()).containsExactly("+a", "+keyed");
    }

    @Test
    @Order(11)
    void aLedgerThatIsUnreachableOrNewerStopsAStartWithOneLine() throws IOException {
        cluster.killNodes();
        Flyway.configure()
                .dataSource(cluster.ledgerConnections())
                .schemas("waybill")
                .locations("classpath:db/ledger")
                .load()
                .migrate();
        cluster.ledger().sql("""
                INSERT INTO waybill.flyway_schema_history
                    (installed_rank, version, description, type, script, installed_by, execution_time, success)
                VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 'waybill', 0, true)
                """).update();
        Map<String, String> nowhere = cluster.environmentOf("node1");
        nowhere.put("SPRING_DATASOURCE_URL", "jdbc:postgresql://127.0.0.1:" + TestHome.freePort() + "/waybill");

        ServeProcess unreachable = cluster.startFirst(nowhere);
        ServeProcess outdated = cluster.startSecond(cluster.environmentOf("node2"));

        List<Integer> exits = List.of(unreachable.awaitExit(), outdated.awaitExit());
        cluster.ledger()
                .sql("DELETE FROM waybill.flyway_schema_history WHERE version = '999'")
                .update();

        assertThat(exits).containsOnly(1);
        assertThat(unreachable.output())
                .contains("The ledger cannot be opened", "refused")
                .hasLineCount(1);
        assertThat(outdated.output()).contains("a newer Waybill", "format 999").hasLineCount(1);
    }

    private void bringUp() throws IOException {
        if (!cluster.artemis.isAlive()) {
            cluster.killNodes();
            cluster.artemis.start();
        }
        if (firstNode == null || !firstNode.isAlive()) {
            firstNode = cluster.startFirst(cluster.environmentOf("node1"));
        }
        if (secondNode == null || !secondNode.isAlive()) {
            secondNode = cluster.startSecond(cluster.environmentOf("node2"));
        }
        firstNode.awaitReady();
        secondNode.awaitReady();
    }

    private void startBoth(Map<String, String> firstEnvironment, Map<String, String> secondEnvironment)
            throws IOException {
        firstNode = cluster.startFirst(firstEnvironment);
        secondNode = cluster.startSecond(secondEnvironment);
        firstNode.awaitReady();
        secondNode.awaitReady();
    }

    private Map<String, String> withItsOwnBroker(String node) {
        Map<String, String> environment = cluster.environmentOf(node);
        environment.keySet().removeIf(name -> name.startsWith("WAYBILL_BROKER_"));
        return environment;
    }

    private Scenario scenario(String... steps) {
        Scenario scenario =
                new Scenario(cluster.home).destination("timeout", "20s").steps(steps);
        scenarios.add(scenario);
        return scenario;
    }

    /** Both writes can be settled without a person, once the call that was taken over has had its time. */
    private Scenario careful() {
        return scenario(write("a", lookup("a", "500ms"), "timeout: 4s"), write("keyed"));
    }

    private int count(String rows) {
        return cluster.ledger()
                .sql("SELECT count(*) FROM " + rows)
                .query(Integer.class)
                .single();
    }

    /** Starts runs at these nodes in turn, and returns once the first call of each has reached the sandbox. */
    private static List<String> inFlight(Scenario scenario, Behaviour firstCall, Api... nodes) {
        List<String> ids = ids(scenario);
        scenario.world.always("POST a", firstCall);
        for (int i = 0; i < RUNS; i++) {
            submit(nodes[i % nodes.length], scenario, ids.get(i));
        }
        scenario.reached("POST a", RUNS);
        return ids;
    }

    private static List<String> ids(Scenario scenario) {
        return IntStream.range(0, RUNS).mapToObj(i -> scenario.name + "-" + i).toList();
    }

    private static RunView submit(Api node, Scenario scenario, String id, String... headers) {
        Api.Answer answer = node.post("/v1/runs", scenario.request(id, "{}"), headers);
        assertThat(answer.status()).as(answer.text()).isIn(200, 202);
        return new RunView(answer.json());
    }

    private static void request(Broker agent, Scenario scenario, String id) {
        agent.request(
                agent.jms.createTextMessage(scenario.request(id, "{}")),
                agent.jms.createQueue("replies.agent." + scenario.name),
                null);
    }

    private static int health(Api node, String probe) {
        return node.get("/actuator/health/" + probe).status();
    }

    private static JMSConsumer consumer(Broker broker, String queue) {
        return broker.jms.createConsumer(broker.jms.createQueue(queue));
    }

    private static JMSConsumer events(Broker operator) {
        return operator.jms.createSharedDurableConsumer(operator.jms.createTopic("waybill.events"), "audit");
    }

    private static void assertCompleted(Api node, List<String> ids) {
        for (String id : ids) {
            patiently().untilAsserted(() -> {
                JsonNode run = node.run(id).json();
                assertThat(run.path("state").asString()).as(run.toString()).isEqualTo("completed");
            });
        }
    }

    private static void assertEachDidOnce(Scenario scenario, String... effects) {
        assertThat(scenario.story()).containsOnly(effects);
        for (String effect : effects) {
            assertThat(scenario.story()).filteredOn(effect::equals).hasSize(RUNS);
        }
    }

    private static void assertRepliesFor(Broker agent, Scenario scenario, List<String> ids) {
        assertThat(receiveAll(consumer(agent, "replies.agent." + scenario.name), "id", ids))
                .allSatisfy(reply -> assertThat(reply.path("state").asString()).isEqualTo("completed"));
    }

    /** Receives until each of the ids has been seen in that field. Delivery is at least once, so one may come twice. */
    private static List<JsonNode> receiveAll(JMSConsumer consumer, String field, Collection<String> ids) {
        Set<String> missing = new HashSet<>(ids);
        var received = new ArrayList<JsonNode>();
        try (consumer) {
            while (!missing.isEmpty()) {
                JsonNode message = Broker.json(Broker.receive(consumer));
                assertThat(message.has(field)).as(message.toString()).isTrue();
                missing.remove(message.path(field).asString());
                received.add(message);
            }
        }
        return received;
    }
}
