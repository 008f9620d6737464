package dev.waybill.entry.source;

import static dev.waybill.testing.Scenario.patiently;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.run.ReplyAddress;
import dev.waybill.service.Document;
import dev.waybill.testing.Api;
import dev.waybill.testing.Broker;
import dev.waybill.testing.DeadMail;
import dev.waybill.testing.Page;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Steps;
import dev.waybill.testing.TestHome;
import dev.waybill.testing.TestNode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.io.IOException;
import java.io.StringReader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.jms.message.JmsMessage;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class SourcesTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final Path folder = TestNode.shared().home().root().resolve(s.name);
    private final Path in = folder.resolve("in");

    @AfterEach
    void stopTheSource() {
        source("uri", "", "client", "", "workflow", "", "id", "", "input", "", "reply-to", "")
                .reload();
    }

    private Scenario source(String... properties) {
        for (int i = 0; i < properties.length; i += 2) {
            s.property("waybill.sources." + s.name + "." + properties[i], properties[i + 1]);
        }
        return s;
    }

    private void start(String... properties) throws IOException {
        Files.createDirectories(in);
        source(
                "uri",
                "file:" + s.name + "/in?delay=10",
                "client",
                "agent",
                "workflow",
                s.name,
                "id",
                "message.body.order",
                "reply-to",
                "file:" + s.name + "/out");
        source(properties).steps(Steps.write("a", "body: {got: '${input}'}"));
    }

    private String order(String suffix) {
        return "{\"order\": \"" + s.name + suffix + "\", \"name\": \"Łukasz\"}";
    }

    private List<String> filesIn(String name) {
        return Stream.of(requireNonNullElse(folder.resolve(name).toFile().list(), new String[0]))
                .filter(file -> !file.startsWith("."))
                .toList();
    }

    /** Lets files grow old meanwhile. */
    private void until(Callable<Boolean> done) {
        patiently().until(() -> {
            TestNode.shared().clock().advance(Duration.ofMillis(500));
            return done.call();
        });
    }

    private JsonNode letterOf(String name, byte[] content) {
        return DeadMail.letterOf(() -> {
            Files.write(in.resolve(name), content);
            until(() -> !filesIn("in").contains(name));
            return null;
        });
    }

    private Api.Answer replay(JsonNode letter, String body) {
        return s.as("admin").post("/v1/dead-letters/" + letter.path("id").asString() + "/replay", body);
    }

    private String received() {
        return s.world.visits("POST a").get(0).body().path("got").toString();
    }

    @Test
    void filesAsPeopleSaveThemAreOneRunAndTemporaryOnesAreLeft() throws IOException {
        start();
        Files.writeString(in.resolve("plain.json"), order(""));
        Files.writeString(
                in.resolve("Notepad ${x} (2).JSON"), "\uFEFF" + order("").replace(",", ",\r\n") + "\r\n");
        Files.writeString(in.resolve("powershell.json"), order(""), UTF_16);
        Files.writeString(in.resolve("next.json.part"), order("-part"));

        until(() -> filesIn("in").equals(List.of("next.json.part"))
                && !filesIn("out").isEmpty());

        assertThat(s.atRest().json().path("client").asString()).isEqualTo("agent");
        assertThat(s.story()).containsExactly("+a");
        assertThat(received()).contains("Łukasz");
        assertThat(filesIn("in/.camel")).hasSize(3);
        assertThat(folder.resolve("out").resolve(filesIn("out").get(0)))
                .content(UTF_8)
                .contains("\"completed\"");
        assertThat(s.as("admin").get("/actuator/prometheus").text())
                .contains("waybill_source_messages_total{outcome=\"duplicate\",source=\"" + s.name + "\"} 2");
    }

    @Test
    void aFileWhoseWriterPausesOrThatAnotherNodeHoldsIsLeftUntilItIsFree() throws IOException {
        start();
        Path slow = Files.writeString(in.resolve("slow.json"), order("").substring(0, 10));
        try (var locks =
                FileChannel.open(in.resolve(".waybill.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            locks.lock("held.json".hashCode() & Integer.MAX_VALUE, 1, false);
            Files.writeString(in.resolve("held.json"), order("-held"));
            Files.writeString(in.resolve("later.json"), order("-later"));
            Instant limit = TestNode.shared().clock().instant().plusSeconds(5);
            patiently().until(() -> {
                TestNode.shared()
                        .clock()
                        .advance(Duration.ofMillis(
                                TestNode.shared().clock().instant().isBefore(limit) ? 500 : 0));
                return !filesIn("in").contains("later.json");
            });

            assertThat(filesIn("in")).containsExactlyInAnyOrder("slow.json", "held.json");
            Files.writeString(slow, order("").substring(10), StandardOpenOption.APPEND);
        }

        until(() -> s.story().size() == 3);
        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void noLinkLeadsOutOfTheFolder() throws IOException {
        Path outside = Files.createDirectories(folder.resolve("outside"));
        Path secret = Files.writeString(outside.resolve("secret.json"), order("-secret"));
        Files.createSymbolicLink(Files.createDirectories(in).resolve("file.json"), secret);
        Files.createSymbolicLink(in.resolve("folder"), outside);
        Files.createSymbolicLink(Files.createDirectories(in.resolve("sub")).resolve(".camel"), outside);
        Files.writeString(in.resolve("sub/planted.json"), order("-planted"));
        start("uri", "file:" + s.name + "/in?delay=10&recursive=true");

        takeOneMore("");
        takeOneMore("-again");

        assertThat(s.world.visits()).hasSize(2);
        assertThat(filesIn("outside")).containsExactly("secret.json");
    }

    @ParameterizedTest
    @CsvSource({
        "done, sub/done/a.json",
        "done/$simple{file:name}, done/sub/a.json",
        "done/${file:name}, done/sub/a.json",
        "../done, done/a.json"
    })
    void whatIsMovedIsNotReadAgain(String move, String moved) throws IOException {
        start("uri", "file:" + s.name + "/in?delay=10&recursive=true&move=" + move);
        Files.writeString(Files.createDirectories(in.resolve("sub")).resolve("a.json"), order("-a"));
        until(() -> Files.exists(in.resolve(moved)));

        takeOneMore("");
        takeOneMore("-again");

        assertThat(in.resolve(moved)).exists();
        assertThat(s.as("admin").get("/actuator/prometheus").text())
                .doesNotContainPattern("outcome=\"duplicate\",source=\"" + s.name + "\"} [1-9]");
    }

    /** The source has then had time for any file that was there before. */
    private void takeOneMore(String suffix) throws IOException {
        Path file = Files.writeString(in.resolve("more" + suffix + ".json"), order(suffix));
        until(() -> !Files.exists(file));
        s.until(s.name + suffix, RunView::atRest);
    }

    @Test
    void aReplyThatFailedIsNotOvertakenByItsRunsNext() throws IOException {
        JdbcClient jdbc = TestNode.shared().bean(JdbcClient.class);
        String owed = "broker = '" + ReplyAddress.brokerOf(s.name) + "'";
        Callable<Integer> postponed = () -> jdbc.sql("SELECT count(*) FROM outbox WHERE due_at > now() AND " + owed)
                .query(Integer.class)
                .single();
        start("reply-to", "file:" + s.name + "/out?fileName=all&fileExist=Append");
        s.steps(Steps.write("a", "approval: true"));
        Path log = Files.createDirectories(folder.resolve("out/all"));
        Files.writeString(in.resolve("order.json"), order(""));
        until(() -> postponed.call() == 1);
        Files.delete(log);

        s.resolve(s.atRest().openCase("approval"), "approve");

        until(() -> postponed.call() == 2);
        assertThat(log).doesNotExist();
        jdbc.sql("UPDATE outbox SET due_at = now() WHERE " + owed).update();
        patiently()
                .untilAsserted(() -> assertThat(log)
                        .content(UTF_8)
                        .containsSubsequence("\"state\":\"needs-review\"", "\"state\":\"completed\""));
    }

    @Test
    void aBrokenFileIsALetterThatNamesItAndCanBeCorrected() throws IOException {
        start();

        JsonNode letter = letterOf("broken.json", "{\"order\": ".getBytes(UTF_8));

        assertThat(letter.path("cause").asString()).startsWith("broken.json: ").contains("JSON");
        assertThat(letter.path("source").asString()).isEqualTo(s.name);
        assertThat(letterOf("latin.json", "{\"order\": \"é\"}".getBytes(ISO_8859_1))
                        .path("cause")
                        .asString())
                .contains("save it as UTF-8");
        assertThat(replay(letter, order("")).status()).isIn(200, 202);
        assertThat(s.atRest().state()).isEqualTo("completed");
        patiently().until(() -> filesIn("out").size() == 3);
    }

    @Test
    void aLetterIsReplayedWithItsHeadersOnceTheSourceIsMended() throws IOException {
        start();
        JsonNode letter = letterOf(s.name, "<order/>".getBytes(UTF_8));
        assertThat(replay(letter, "").status()).isEqualTo(400);

        source("id", "message.headers.CamelFileName", "input", "{'xml': message.body}")
                .reload();

        assertThat(replay(letter, "").status()).isIn(200, 202);
        assertThat(s.atRest().state()).isEqualTo("completed");
        assertThat(received()).isEqualTo("{\"xml\":\"<order/>\"}");
    }

    @Test
    void aFileThatItsLetterCannotHoldIsNotDeleted() throws IOException {
        start("uri", "file:" + s.name + "/in?delay=10&delete=true");

        JsonNode letter = letterOf("large.json", new byte[Document.MAX_BYTES + 2]);

        assertThat(letter.path("cause").asString()).contains("1 MiB");
        assertThat(in.resolve(".camel/large.json")).hasSize(Document.MAX_BYTES + 2);

        Files.write(in.resolve("large.json"), new byte[Document.MAX_BYTES + 3]);
        until(() -> filesIn("in").isEmpty());
        assertThat(filesIn("in/.camel")).hasSize(2);
    }

    @Test
    void aFileThatCannotBeNamedCountsAsAFailureAndHoldsUpNoOther() throws IOException {
        start();
        Files.writeString(in.resolve("from\\windows.json"), order("-odd"));

        takeOneMore("");

        assertThat(s.as("admin").get("/actuator/prometheus").text())
                .containsPattern("waybill_source_failures_total\\{[^}]*" + s.name + "[^}]*} [1-9]");
    }

    @Test
    void anotherConsumersMessageNeedsNoBody() throws IOException {
        start(
                "uri",
                "timer:" + s.name + "?repeatCount=1&delay=0&includeMetadata=true",
                "id",
                "'" + s.name + "' + message.body",
                "input",
                "{'empty': message.body == ''}");

        assertThat(s.atRest().state()).isEqualTo("completed");
        assertThat(received()).isEqualTo("{\"empty\":true}");
    }

    @Test
    void aFolderThatCannotBeMadeCountsAsAFailure() throws IOException {
        start("uri", "file:" + s.file() + "/in?delay=10");

        patiently()
                .untilAsserted(() -> assertThat(
                                s.as("admin").get("/actuator/prometheus").text())
                        .contains("waybill_source_failures_total{source=\"" + s.name + "\"}"));
    }

    @Test
    void anIdNamesNoOtherFolder() throws IOException {
        start("workflow", "", "id", "");
        Files.writeString(in.resolve("request.json"), s.request("../" + s.name, "{}"));

        until(() -> !filesIn("out").isEmpty());

        assertThat(filesIn("out").get(0)).matches("___" + s.name + "\\.\\w+\\.json");
    }

    @Test
    void aReloadThatCamelRefusesLeavesTheSourceRunning() throws IOException {
        start();
        TestNode.shared().home().configure(Map.of("waybill.sources." + s.name + ".uri", "file:elsewhere?dleete=true"));

        Api.Answer answer = s.as("admin").post("/v1/reload", "");
        Files.writeString(in.resolve("order.json"), order(""));

        assertThat(answer.status()).isEqualTo(422);
        assertThat(answer.detail()).contains("dleete");
        until(() -> s.story().size() == 1);
    }

    @Test
    void amqpMessagesAreAnsweredUnderTheirCorrelationIds() throws Exception {
        String broker = "amqp://127.0.0.1:" + TestNode.shared().home().brokerPort();
        String login = "?remoteURI=" + broker + "&username=admin&password=" + TestHome.token("admin");
        start(
                "uri",
                "amqp:queue:in-" + s.name + login,
                "reply-to",
                "amqp:queue:out-" + s.name + login,
                "id",
                "message.headers.orderid");
        try (JMSContext jms = new JmsConnectionFactory(broker).createContext("admin", TestHome.token("admin"))) {
            Queue requests = jms.createQueue("in-" + s.name);
            JMSConsumer replies = jms.createConsumer(jms.createQueue("out-" + s.name));

            jms.createProducer()
                    .setProperty("OrderId", s.name)
                    .setJMSCorrelationID("mine")
                    .send(requests, Map.<String, Object>of("amount", 7));
            Message run = Broker.receive(replies);
            jms.createProducer().setJMSCorrelationID("bad").send(requests, order(""));
            Message problem = Broker.receive(replies);

            assertThat(run.getJMSCorrelationID()).isEqualTo("mine");
            assertThat(Broker.json(run).path("state").asString()).isEqualTo("completed");
            assertThat(received()).isEqualTo("{\"amount\":7}");
            assertThat(problem.getJMSCorrelationID()).isEqualTo("bad");
            assertThat(Broker.json(problem).path("detail").asString()).startsWith("the message gives no id");
        }
    }

    @Test
    void anAmqpTextInAnotherEncodingIsALetterAndAHeaderMayHaveAnyName() throws Exception {
        String broker = "amqp://127.0.0.1:" + TestNode.shared().home().brokerPort();
        String login = "?remoteURI=" + broker + "&username=admin&password=" + TestHome.token("admin");
        start("uri", "amqp:queue:in-" + s.name + login, "id", "message.headers['order-id']");
        var connections = new JmsConnectionFactory(broker + "?jms.validatePropertyNames=false");
        try (JMSContext jms = connections.createContext("admin", TestHome.token("admin"))) {
            var latin = (JmsMessage) jms.createTextMessage();
            latin.setStringProperty("order-id", s.name);
            // As clients in other languages send it, which JMS cannot.
            MethodUtils.invokeMethod(
                    latin.getFacade(), true, "setBody", new Data(new Binary("{\"name\": \"é\"}".getBytes(ISO_8859_1))));
            JsonNode letter =
                    DeadMail.letterOf(() -> jms.createProducer().send(jms.createQueue("in-" + s.name), latin));

            assertThat(letter.path("cause").asString()).contains("not text in UTF-8");
            assertThat(replay(letter, order("")).status()).isIn(200, 202);
        }
        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void aByteThatAFoldersCharsetLacksIsNotReplaced() throws IOException {
        start("uri", "file:" + s.name + "/in?delay=10&charset=UTF-8");

        assertThat(letterOf("latin.json", "{\"order\": \"é\"}".getBytes(ISO_8859_1))
                        .path("cause")
                        .asString())
                .contains("not text");
    }

    @Test
    void theManualsExampleShipsAnOrder() throws IOException {
        Page page = Page.named("sources");
        var example = new Properties();
        example.load(new StringReader(page.blocks("properties").get(0)));
        start("id", example.getProperty("waybill.sources.shop.id"));
        TestNode.shared()
                .home()
                .write(
                        s.file(),
                        page.workflows().get(0).replace("ship-order", s.name).replace("warehouse", "plain-" + s.name));
        s.reload();
        Files.writeString(in.resolve("7041.json"), "{\"number\": 7041}");
        Files.writeString(in.resolve("7041 (copy).json"), "{\"number\": 7041.0}");

        until(() -> filesIn("in").isEmpty() && !filesIn("out").isEmpty());

        assertThat(s.as("admin").get("/v1/runs?workflow=" + s.name).json().path("items"))
                .hasSize(1);
        assertThat(filesIn("out").get(0)).startsWith("order-7041.");
        assertThat(s.story()).containsExactly("+shipments");
    }
}
