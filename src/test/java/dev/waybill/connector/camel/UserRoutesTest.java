package dev.waybill.connector.camel;

import static dev.waybill.testing.Steps.step;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.waybill.ledger.database.LedgerAddress;
import dev.waybill.testing.Api;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class UserRoutesTest {
    private static final String FILE = "routes/camel/own.yaml";
    private final TestNode node = TestNode.shared();

    @RegisterExtension
    final Scenario s = new Scenario();

    @AfterEach
    void removeTheRoutes() {
        node.home().delete("routes/camel");
    }

    static String route(String from, String... steps) {
        return "- from:\n    uri: " + from + "\n    steps:\n"
                + String.join("\n", steps).indent(6);
    }

    @Test
    void aRouteReadsTheFileBesideItAndAgainWhenThatChanges() throws IOException {
        node.home().write("routes/camel/texts/hello.txt", "Hello");
        node.home().write(FILE, route("direct:own", "- setBody: {simple: 'resource:classpath:texts/hello.txt'}"));
        s.steps(step("own", "route: direct:own"));
        assertThat(s.finish().step("own").path("result").asString()).isEqualTo("Hello");

        node.home().write("routes/camel/texts/hello.txt", "Hi");
        Files.setLastModifiedTime(node.home().root().resolve("routes/camel/texts/hello.txt"), FileTime.fromMillis(0));
        s.reload();

        assertThat(s.finish(s.name + "-again", "{}").step("own").path("result").asString())
                .isEqualTo("Hi");
    }

    @Test
    void whatARouteLogsAtInfoIsShownAndCamelAddsNoWarning() {
        var log = new ListAppender<ILoggingEvent>();
        var root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        log.start();
        root.addAppender(log);
        try {
            node.home()
                    .write(
                            FILE,
                            route(
                                    "direct:own",
                                    "- log: plain",
                                    "- log: {message: named, logName: com.shop.a}",
                                    "- log: {message: hidden, loggingLevel: DEBUG}",
                                    "- setBody: {constant: sent}",
                                    "- to: log:com.shop.b"));
            s.steps(step("own", "route: direct:own")).finish();
        } finally {
            root.detachAppender(log);
        }

        assertThat(log.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .contains("plain", "named")
                .doesNotContain("hidden")
                .anyMatch(line -> line.contains("Body: sent"))
                .noneMatch(line -> line.contains("compact"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?dataSource=#readerConnections", "?dataSource=#ledgerWriterConnections"})
    void aRouteDoesNotGetTheLedgersDatabase(String options) {
        node.home().write(FILE, route("direct:own", "- to: 'sql:SELECT 1" + options + "'"));

        Api.Answer refused = s.as("admin").post("/v1/reload", "");

        assertThat(refused.status()).isEqualTo(422);
        assertThat(refused.detail()).contains(FILE).containsIgnoringCase("DataSource");
    }

    @Test
    void aRouteGetsTheDatabaseThatItDeclares() {
        LedgerAddress server = node.bean(LedgerAddress.class);
        node.home()
                .write(
                        FILE,
                        """
                - beans:
                    - name: shop
                      type: org.springframework.jdbc.datasource.DriverManagerDataSource
                      properties: {url: "%s", username: "%s", password: "%s"}
                """.formatted(server.urlOf("template1"), server.username(), server.revealedPassword())
                                + route(
                                        "direct:own",
                                        "- to: 'sql:SELECT current_database() AS name?dataSource=#shop'"));

        assertThat(s.steps(step("own", "route: direct:own"))
                        .finish()
                        .step("own")
                        .at("/result/0/name")
                        .asString())
                .isEqualTo("template1");
    }

    @Test
    void aFilesErrorHandlerRepeatsNoWriteOfAnotherFile() {
        String handler = "- errorHandler: {defaultErrorHandler: {redeliveryPolicy: {maximumRedeliveries: 2}}}\n";
        node.home().write("routes/camel/a.yaml", handler + route("direct:other", "- log: a"));
        node.home().write(FILE, route("direct:own", post("a")));
        s.world.script("POST a", status(500));

        s.steps(step("own", "route: direct:own")).finish().openCase("unknown-outcome");

        assertThat(s.world.visits()).hasSize(1);
    }

    @Test
    void aConfigurationForAllRoutesReachesTheHomesButNotWaybillsAndGoesWithItsFile() {
        node.home().write("routes/camel/z.yaml", """
                - routeConfiguration:
                    interceptFrom:
                      - interceptFrom:
                          steps:
                            - setBody: {constant: intercepted}
                            - stop: {}
                """);
        node.home()
                .write(
                        FILE,
                        "- beans: [{name: any, type: java.lang.Object}]\n"
                                + route("direct:own", "- setBody: {constant: plain}"));
        s.steps(step("own", "route: direct:own"));
        assertThat(s.finish().step("own").path("result").asString()).isEqualTo("intercepted");

        node.home().delete("routes/camel/z.yaml");

        assertThat(s.reload()
                        .finish(s.name + "-again", "{}")
                        .step("own")
                        .path("result")
                        .asString())
                .isEqualTo("plain");
    }

    @Test
    void aRouteGetsTheBeanOfAnotherFileAsItIsNow() {
        node.home().write(FILE, route("direct:own", "- bean: {ref: word, method: get}"));
        for (String word : List.of("old", "new")) {
            node.home().write("routes/camel/z.yaml", """
                    - beans:
                        - {name: word, type: java.util.concurrent.atomic.AtomicReference, properties: {plain: %s}}
                    """.formatted(word));

            assertThat(s.steps(step("own", "route: direct:own"))
                            .finish(s.name + word, "{}")
                            .step("own")
                            .path("result")
                            .asString())
                    .isEqualTo(word);
        }
    }

    @Test
    void aRouteThatWouldNeverStartIsRefused() {
        node.home().write(FILE, "- templatedRoute: {routeTemplateRef: any}");

        assertThat(s.as("admin").post("/v1/reload", "").detail()).contains(FILE + ":1", "would never start");
    }

    @Test
    void twoRoutesCannotHaveOneId() {
        for (String name : List.of("a", "b")) {
            node.home()
                    .write(
                            "routes/camel/" + name + ".yaml",
                            "- route: {id: same, from: {uri: 'direct:%s', steps: [log: x]}}".formatted(name));
        }

        assertThat(s.as("admin").post("/v1/reload", "").detail()).contains("a.yaml:1 already has the id same");
    }

    @ParameterizedTest
    @ValueSource(ints = {422, 429})
    void theLastStatusInARouteDoesNotProveThatItWroteNothing(int last) {
        node.home().write(FILE, route("direct:own", post("a"), post("b?throwExceptionOnFailure=false")));
        s.world.script("POST b", status(last));

        s.steps(step("own", "route: direct:own")).finish().openCase("unknown-outcome");

        assertThat(s.world.visits("POST a")).hasSize(1);
    }

    @Test
    void aReloadSaysThatARoutesPlaceholderNeedsARestart() {
        node.home().write(FILE, route("direct:own", "- log: '{{shop.url:none}}'"));
        node.home().configure(Map.of("shop.url", "a", "shop.unread", "b"));

        assertThat(s.as("admin")
                        .post("/v1/reload", "")
                        .json()
                        .path("needsRestart")
                        .toString())
                .contains("shop.url")
                .doesNotContain("unread");
    }

    private String post(String path) {
        return "- setHeader: {name: CamelHttpMethod, constant: POST}\n- to: '" + s.world.url() + "/" + path + "'";
    }
}
