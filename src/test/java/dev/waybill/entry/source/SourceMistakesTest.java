package dev.waybill.entry.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Terminal;
import dev.waybill.definition.config.Home;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.source.Source;
import dev.waybill.testing.Steps;
import dev.waybill.testing.TestHome;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceMistakesTest {
    private static final String URI = "waybill.sources.shop.uri";
    private final TestHome home = new TestHome();

    @BeforeEach
    void declareASource() {
        home.write("routes/order.yaml", "workflow: order\nowner: ops\nsteps:\n" + Steps.read("a"));
        home.configure(Map.of(
                "waybill.destinations.plain.url",
                "http://plain.invalid",
                URI,
                "file:in",
                "waybill.sources.shop.client",
                "agent",
                "waybill.sources.shop.workflow",
                "order",
                "waybill.sources.shop.id",
                "message.body.order"));
    }

    @AfterEach
    void removeTheHome() {
        home.close();
    }

    private Terminal.Result check() {
        return Terminal.BARE.run("check", "--strict", "--home", home.root().toString());
    }

    private Source read() throws InvalidHomeException {
        return Home.at(home.root()).read(List.of()).sources().get("shop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
  uri      | in                                                                      | this is not a Camel URI
  uri      | file:in?readLock=none                                                   | Waybill decides readLock itself
  uri      | file:in?move=.                                                          | would read the files that it has moved
  uri      | file:in?move=$simple{file:name}.done                                    | would read the files that it has moved
  uri      | file:in?recursive=true&move=$simple{date:now:yyyy}/$simple{file:name}   | would read the files that it has moved
  uri      | file:in?noop=true                                                       | Waybill decides noop itself
  uri      | file:in?delete=true&delete=false                                        | give each once
  uri      | file:in?dleete=hunter2                                                  | dleete
  uri      | file:in?delay=hunter2                                                   | delay
  uri      | kafka:a?brokers=b&saslPassword=hunter2&auto-commit-enable=true          | Waybill decides autoCommitEnable itself
  uri      | kafka:a?brokers=b&additionalProperties.auto.offset.reset=latest         | Waybill decides additionalProperties.auto.offset.reset itself
  uri      | kafka:a                                                                 | it names no broker
  uri      | amqp:queue:a?remoteURI=amqp://b&acknowledgementModeName=AUTO_ACKNOWLEDGE | Waybill decides acknowledgementModeName itself
  uri      | amqp:queue:a?remoteURI=amqp://b?jms.presettlePolicy.presettleAll=true   | Waybill decides jms.presettlePolicy itself
  uri      | amqp:queue:a?remoteURI=amqp://me:hunter2@b                              | write it like amqp:queue:orders
  uri      | amqp:queue:a?remoteURI=amqp://b&pasword=hunter2                         | pasword
  uri      | amqp:topic:a?remoteURI=amqp://b&password=hunter2                        | a topic keeps nothing
  uri      | nats:a?token=hunter2                                                    | waybill add nats
  reply-to | file:./in/                                                              | would read its own replies
  client   | agnet                                                                   | Did you mean "agent"?
  client   | reviewer                                                                | reviewer may not submit order
  workflow | ordr                                                                    | Did you mean "order"?
  id       | ''                                                                      | order has no key
  id       | 7                                                                       | it reads nothing of the message
  id       | message.bdy.order                                                       | Did you mean "body"?
  input    | input.order                                                             | this field sees message
  """)
    void aMistakeIsNamedWithoutTheSecretsBesideIt(String key, String value, String cause) {
        home.configure(Map.of("waybill.sources.shop." + key, value));

        Terminal.Result result = check();

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("waybill.sources.shop." + key, cause).doesNotContain("hunter2");
    }

    @Test
    void repliesMayGoBelowAFolderThatIsNotReadRecursively() {
        home.configure(Map.of(URI, "file:in?recursive=false", "waybill.sources.shop.reply-to", "file:in/out"));

        assertThat(check().exit()).isZero();
    }

    @Test
    void checkTouchesNoFolder() {
        home.configure(Map.of("waybill.sources.shop.reply-to", "file:out"));

        assertThat(check().exit()).isZero();
        assertThat(home.root().toFile().list()).containsExactlyInAnyOrder("config", "routes");
    }

    @Test
    void anotherComponentIsWarnedOfUntilThatIsAccepted() throws IOException {
        home.configure(Map.of(URI, "seda:in"));
        Terminal.Result warned = check();
        home.write(
                Home.PROPERTIES,
                Files.readString(home.root().resolve(Home.PROPERTIES))
                        .replace(URI, "# accept: early-acknowledgement\n" + URI));

        assertThat(warned.exit()).isEqualTo(1);
        assertThat(warned.err()).contains("the source shop uses the component seda", "[early-acknowledgement]");
        assertThat(check().exit()).isZero();
    }

    @Test
    void kafkaGetsAGroupThatOutlastsARestartAndKeepsItsKeysBytes() throws InvalidHomeException {
        home.configure(Map.of(URI, "kafka:a?brokers=b&autoOffsetReset=earliest"));

        assertThat(read().uri().options())
                .containsEntry("groupId", "waybill-shop")
                .containsEntry("keyDeserializer", "org.apache.kafka.common.serialization.ByteArrayDeserializer")
                .containsEntry("autoCommitEnable", "false");
    }

    @ParameterizedTest
    @CsvSource({"a+b/c=, a+b/c=", "RAW(a+b&c%d), a+b&c%d", "a%2Bb%26, a+b&"})
    void aPasswordArrivesAsItWasMeantAndIsNeverShown(String written, String meant) throws InvalidHomeException {
        home.configure(Map.of(URI, "amqp:queue:a?password=" + written + "&remoteURI=amqp://broker"));

        Source source = read();

        assertThat(source.uri().option("password")).hasValue(meant);
        assertThat(source.uri().hideIn("refused " + meant + ".")).isEqualTo("refused ***.");
        assertThat(source.toString()).doesNotContain(meant);
    }
}
