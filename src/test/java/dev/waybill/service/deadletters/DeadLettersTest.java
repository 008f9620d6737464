package dev.waybill.service.deadletters;

import static dev.waybill.testing.DeadMail.letterOf;
import static dev.waybill.testing.Steps.read;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.waybill.node.embedded.broker.StompConnection;
import dev.waybill.service.admin.Retention;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.testing.Api;
import dev.waybill.testing.DeadMail;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestHome;
import dev.waybill.testing.TestNode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class DeadLettersTest {
    private static final String LETTERS = "/v1/dead-letters";

    @RegisterExtension
    final Scenario s = new Scenario();

    final Api admin = s.as("admin");
    final int brokerPort = TestNode.shared().home().brokerPort();

    @ParameterizedTest
    @CsvSource({"core, 10", "core, 300000", "amqp, 10", "amqp, 300000"})
    void aReplayRunsAsItsSenderWhoGetsTheReply(String protocol, int size) throws JMSException {
        String request = s.request(s.name, Json.write(Map.of("text", "é".repeat(size))));
        try (JMSContext jms = protocol.equals("core")
                ? DeadMail.connect("agent")
                : new JmsConnectionFactory("amqp://127.0.0.1:" + brokerPort)
                        .createContext("agent", TestHome.token("agent"))) {
            Queue replyTo = jms.createTemporaryQueue();
            JMSConsumer replies = jms.createConsumer(replyTo);
            JsonNode letter = letterOf(() -> jms.createProducer()
                    .setJMSReplyTo(replyTo)
                    .setJMSCorrelationID("mine")
                    .send(jms.createQueue("waybill.runs"), request));
            assertThat(replies.receiveBody(String.class, 30_000)).contains("there is no workflow");
            assertThat(letter.path("client").asString()).isEqualTo("agent");
            assertThat(request).startsWith(letter.path("body").asString());
            assertThat(letter.path("truncated").asBoolean()).isEqualTo(size > 200);

            assertThat(replay(letter, "").status()).isEqualTo(422);
            assertThat(show(letter).json().path("body").asString()).isEqualTo(request);
            s.steps(write("a"));
            assertThat(replay(letter, "").json().path("client").asString()).isEqualTo("agent");

            Message reply = replies.receive(30_000);
            assertThat(reply.getJMSCorrelationID()).isEqualTo("mine");
            assertThat(reply.getBody(String.class)).contains("\"state\":\"completed\"");
            assertThat(show(letter).status()).isEqualTo(404);
        }
    }

    @Test
    void stompTextThatIsNotUtf8IsKeptAndNotRunWithOtherLetters() throws IOException {
        s.steps(write("a"));
        try (var stomp = new StompConnection(brokerPort, "agent", TestHome.token("agent"))) {
            JsonNode letter = letterOf(() -> {
                stomp.sendInLatin1("waybill.runs", s.request(s.name, "{\"name\": \"Müller\"}"));
                return null;
            });

            assertThat(letter.path("cause").asString()).contains("UTF-8");
        }
    }

    @Test
    void aStompSendersLetterIsCorrected() throws IOException {
        s.steps(write("a"));
        try (var stomp = new StompConnection(brokerPort, "agent", TestHome.token("agent"))) {
            stomp.subscribe("replies." + s.name);
            JsonNode letter = letterOf(() -> {
                stomp.send("waybill.runs", "oops", "content-length:4", "reply-to:replies." + s.name);
                return null;
            });
            assertThat(stomp.message()).contains("not valid JSON");
            assertThat(letter.path("body").asString()).isEqualTo("oops");

            replay(letter, s.request(s.name, "{}"));

            assertThat(stomp.message()).contains("\"state\":\"completed\"");
        }
    }

    @Test
    void lettersOfAnyTypeSizeAndEncodingCanBeReadAndDiscarded() {
        try (JMSContext jms = DeadMail.connect("agent")) {
            Queue runs = jms.createQueue("waybill.runs");
            JsonNode map = letterOf(() -> jms.createProducer().send(runs, Map.<String, Object>of("a", 1)));
            JsonNode empty = letterOf(() -> jms.createProducer().send(runs, jms.createBytesMessage()));
            JsonNode wide = letterOf(() -> jms.createProducer().send(runs, "{\"é\": 1}".getBytes(UTF_16)));
            JsonNode huge = letterOf(
                    () -> jms.createProducer().send(runs, "x".repeat(3 << 20).getBytes(UTF_8)));

            assertThat(map.path("body").isNull()).isTrue();
            assertThat(wide.path("body").asString()).isEqualTo("{\"é\": 1}");
            assertThat(replay(huge, "").status()).isEqualTo(413);
            assertThat(replay(huge, s.request(s.name, "{}")).status()).isEqualTo(422);
            assertThat(show(huge).json().path("body").asString()).hasSize(1 << 20);
            for (JsonNode letter : List.of(map, empty, wide, huge)) {
                assertThat(discard(letter).status()).isEqualTo(200);
                assertThat(discard(letter).status()).isEqualTo(404);
            }
        }
    }

    @Test
    void tenClicksAtOnceStartOneRunEvenWithTenCorrections() {
        s.steps(write("a"));
        String letter = DeadMail.send("oops");
        ExecutorService people = Executors.newCachedThreadPool();

        List<CompletableFuture<Api.Answer>> clicks = IntStream.range(0, 10)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> admin.post(LETTERS + "/" + letter + "/replay", s.request(s.name + "-" + n, "{}")),
                        people))
                .toList();
        people.shutdown();

        assertThat(clicks.stream().map(click -> click.join().status()).filter(status -> status == 404))
                .hasSize(9);
        assertThat(admin.get("/v1/runs?workflow=" + s.name).json().path("items"))
                .hasSize(1);
    }

    @Test
    void aSenderHasItsPresentRightsAndTheAdminStandsInForOneThatIsGone() {
        String client = "waybill.clients." + s.name;
        s.property(client + ".role", "agent")
                .property(client + ".token", TestHome.token(s.name))
                .reload();
        JsonNode letter;
        try (JMSContext jms = DeadMail.connect(s.name)) {
            letter =
                    letterOf(() -> jms.createProducer().send(jms.createQueue("waybill.runs"), s.request(s.name, "{}")));
        }

        s.property(client + ".role", "reviewer").steps(write("a"));
        assertThat(replay(letter, "").detail()).contains(s.name + " may not submit");

        s.property(client + ".role", "").property(client + ".token", "").reload();
        assertThat(replay(letter, "").json().path("client").asString()).isEqualTo("admin");
    }

    @Test
    void anExhaustedRunIsNeverReplayedAndKeepsItsCaseWhenItsLetterIsDiscarded() {
        s.steps(read("r"));
        s.world.always("GET r", status(500));

        JsonNode letter = letterOf(s::finish);

        assertThat(letter.path("kind").asString()).isEqualTo("exhausted");
        assertThat(letter.path("run").asString()).isEqualTo(s.name);
        assertThat(replay(letter, s.request("other", "{}")).detail()).contains("resolve its case");
        assertThat(discard(letter).status()).isEqualTo(200);
        s.atRest().openCase("exhausted");
    }

    @Test
    void aLetterLivesAsLongAsTheRetentionWhateverItsSenderAsked() throws JMSException {
        s.steps(read("r")).world.always("GET r", status(500));
        JsonNode exhausted = letterOf(s::finish);
        try (JMSContext jms = DeadMail.connect("agent")) {
            JsonNode request = letterOf(
                    () -> jms.createProducer().setTimeToLive(60_000).send(jms.createQueue("waybill.runs"), "oops"));

            for (JsonNode letter : List.of(exhausted, request)) {
                assertThat(Instant.ofEpochMilli(expiryOf(letter)))
                        .isCloseTo(Instant.now().plus(Duration.ofDays(30)), within(1, ChronoUnit.HOURS));
            }
        }
    }

    @Test
    void aRefusalIsAnnouncedToTheTeamsOfAdminsWithoutItsText() {
        s.property("waybill.teams." + s.name + ".webhook", s.world.url() + "/hook")
                .property("waybill.clients.admin.teams", s.name)
                .steps(write("a"));
        try {
            DeadMail.send("private words");
            s.reached("POST hook", 1);
        } finally {
            s.property("waybill.clients.admin.teams", "").reload();
        }

        JsonNode notice = s.world.visits("POST hook").get(0).body();
        assertThat(notice.path("type").asString()).isEqualTo("request.refused");
        assertThat(notice.path("text").asString()).endsWith("/dead-letters");
        assertThat(notice.toString()).doesNotContain("private words");
    }

    @Test
    void aDiscardTakesTheCopyOffTheQueueAndRetentionPurgesTheRest() {
        String discarded = DeadMail.send("one");
        String forgotten = DeadMail.send("two");
        try (JMSContext jms = DeadMail.connect("admin")) {
            Queue dead = jms.createQueue("waybill.dead");
            assertThat(jms.createConsumer(dead, "WaybillLetter = '" + forgotten + "'")
                            .receiveBody(String.class, 30_000))
                    .isEqualTo("two");
            admin.post(LETTERS + "/" + discarded + "/discard", "");
            assertThat(jms.createConsumer(dead, "WaybillLetter = '" + discarded + "'")
                            .receiveNoWait())
                    .isNull();
        }
        assertThat(admin.get(LETTERS + "/" + forgotten).status()).isEqualTo(200);

        TestNode.shared()
                .bean(JdbcClient.class)
                .sql("UPDATE dead_letters SET kept_since = kept_since - interval '31 days'")
                .update();
        Scenario.patiently().until(() -> {
            TestNode.shared().bean(Retention.class).runOnce();
            return admin.get(LETTERS + "/" + forgotten).status() == 404;
        });
    }

    @Test
    void onlyAnAdminGetsAtThemAndAnIdIsNoSelector() {
        String letter = LETTERS + "/" + DeadMail.send("oops");
        Api reviewer = s.as("reviewer");

        assertThat(List.of(
                        reviewer.get(LETTERS),
                        reviewer.get(letter),
                        reviewer.post(letter + "/replay", ""),
                        reviewer.post(letter + "/discard", "")))
                .extracting(Api.Answer::status)
                .containsOnly(403);
        assertThat(admin.get(LETTERS + "/" + UrlEncoding.escape("' OR ''='")).status())
                .isEqualTo(404);
        assertThat(admin.get(LETTERS + "?cursor=1").status()).isEqualTo(400);
    }

    private static long expiryOf(JsonNode letter) throws JMSException {
        try (JMSContext jms = DeadMail.connect("admin")) {
            return jms.createConsumer(
                            jms.createQueue("waybill.dead"),
                            "WaybillLetter = '" + letter.path("id").asString() + "'")
                    .receive(30_000)
                    .getJMSExpiration();
        }
    }

    private Api.Answer show(JsonNode letter) {
        return admin.get(LETTERS + "/" + letter.path("id").asString());
    }

    private Api.Answer replay(JsonNode letter, String corrected) {
        return admin.post(LETTERS + "/" + letter.path("id").asString() + "/replay", corrected);
    }

    private Api.Answer discard(JsonNode letter) {
        return admin.post(LETTERS + "/" + letter.path("id").asString() + "/discard", "");
    }
}
