package dev.waybill.connector.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.support.json.Json;
import dev.waybill.testing.NoteServer;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Served;
import dev.waybill.testing.Steps;
import dev.waybill.testing.TestJvm;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class McpConnectorTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final NoteServer notes = new NoteServer();
    private final AtomicReference<String> session = new AtomicReference<>("one");

    @ParameterizedTest
    @CsvSource({
        "nonesuch, rejected",
        "misshapen, unknown",
        "fail, unknown",
        "ask, unknown",
        "crash, unknown",
        "huge, unknown"
    })
    void onlyWhatAServerRefusesBeforeItsToolRunsIsRejected(String tool, String outcome) throws IOException {
        try (Served server = notes.overHttp(session)) {
            s.destination("idempotency.header", "")
                    .destination("url", "mcp:" + server.url())
                    .steps(tool("a", tool));
            assertThat(s.finish().json().at("/steps/0/attempts"))
                    .extracting(attempt -> attempt.path("outcome").asString())
                    .containsExactly(outcome);
        }
    }

    @Test
    void aStreamThatEndsEarlyIsLookedUpAndASessionThatIsForgottenIsOpenedAgain() throws IOException {
        try (Served server = notes.overHttp(session)) {
            s.destination("idempotency.header", "")
                    .destination("url", "mcp:" + server.url())
                    .steps(
                            tool(
                                    "a",
                                    "create",
                                    "body: {op: '${op.id}', lose: true}",
                                    "lookup: {mcp: find, body: {op: '${op.id}'}, matches: '${response.body.notes}', audit: 0}"));
            assertThat(s.finish().json().path("state").asString()).isEqualTo("completed");
            session.set("two");
            assertThat(s.finish(s.name + "-2", "{}").json().path("state").asString())
                    .isEqualTo("completed");
            assertThat(notes.notes()).hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 4", "false, 1"})
    void aToolThatOnlyReadsIsAskedAgainIfItsHintIsTrusted(String trusted, int attempts) throws IOException {
        try (Served server = notes.overHttp(session)) {
            s.destination("idempotency.header", "")
                    .destination("url", "mcp:" + server.url())
                    .destination("trust-hints", trusted)
                    .steps(tool("a", "find", "body: {lose: true}"));
            assertThat(s.finish().json().at("/steps/0/attempts")).hasSize(attempts);
        }
    }

    @Test
    void aProgramGetsOnlyItsOwnEnvironmentAndIsStartedAgainWhenItDies() {
        s.destination("idempotency.header", "")
                .destination("url", "mcp:stdio")
                .destination("command", Json.write(TestJvm.command(NoteServer.class)))
                .destination("env.NOTES_TOKEN", "a-token-of-the-notes")
                .destination("env.Plain", "shown")
                .steps(tool("a", "die", "when: has(input.die)"), tool("b", "environment"));
        RunView died = s.finish("{\"die\": true}");
        died.openCase("unknown-outcome");
        assertThat(died.json().at("/steps/0/attempts/0").toString()).contains("out of luck");

        JsonNode environment = s.finish(s.name + "-2", "{}").json().at("/steps/1/result");
        assertThat(environment.propertyNames()).containsExactlyInAnyOrder("PATH", "HOME", "NOTES_TOKEN", "Plain");
        assertThat(List.of(
                        environment.path("NOTES_TOKEN").asString(),
                        environment.path("Plain").asString()))
                .containsExactly("***", "shown");
    }

    @Test
    void aProgramThatIsNotThereHasSentNothingAndSaysWhy() {
        s.destination("idempotency.header", "")
                .destination("url", "mcp:stdio")
                .destination("command", "no-such-program 'with an argument'")
                .steps(tool("a", "create", "risk: write"));
        RunView run = s.finish();
        run.openCase("exhausted");
        assertThat(run.json().at("/steps/0/attempts/0").toString()).contains("transient", "no-such-program");
    }

    @Test
    void aServerOfTheCurrentRevisionGetsItsHeadersAndNoHandshake() throws IOException {
        var headers = new AtomicReference<String>();
        try (var server = new Served(exchange -> {
            JsonNode message = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            boolean current = "2026-07-28".equals(exchange.getRequestHeaders().getFirst("MCP-Protocol-Version"));
            headers.set(Stream.of("Method", "Name", "Param-Region")
                    .map(name -> exchange.getRequestHeaders().getFirst("Mcp-" + name))
                    .toList()
                    .toString());
            exchange.sendResponseHeaders(current ? 200 : 400, 0);
            exchange.getResponseBody()
                    .write(("{\"id\": " + message.get("id") + ", "
                                    + (current
                                            ? "\"result\": {\"structuredContent\": {}, \"tools\": [{\"name\": \"create\", \"inputSchema\": {\"properties\": {\"region\": {\"x-mcp-header\": \"Region\"}}}}]}}"
                                            : "\"error\": {\"code\": -32020}}"))
                            .getBytes(UTF_8));
        })) {
            s.destination("idempotency.header", "")
                    .destination("url", "mcp:" + server.url())
                    .steps(tool("a", "create", "body: {region: Süd}"));
            assertThat(s.finish().json().path("state").asString()).isEqualTo("completed");
            assertThat(headers).hasValue("[tools/call, create, =?base64?U8O8ZA==?=]");
        }
    }

    @Test
    void aHandshakeIsResumedInTheSessionThatItBegan() throws IOException {
        var sessions = new CopyOnWriteArrayList<String>();
        var asked = new AtomicReference<JsonNode>();
        try (var server = new Served(exchange -> {
            JsonNode message = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            if (message.has("id")) {
                asked.set(message.get("id"));
            }
            String events =
                    "data: {\"id\": %s, \"result\": {\"protocolVersion\": \"2025-11-25\", \"tools\": [], \"content\": []}}\n\n"
                            .formatted(asked.get());
            if (message.path("method").asString("").equals("initialize")) {
                exchange.getResponseHeaders().set("Mcp-Session-Id", "one");
                events = "id: e0\nretry: 1\ndata:\n\n";
            } else {
                sessions.add(String.valueOf(exchange.getRequestHeaders().getFirst("Mcp-Session-Id")));
            }
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(events.getBytes(UTF_8));
        })) {
            s.destination("idempotency.header", "")
                    .destination("url", "mcp:" + server.url())
                    .steps(tool("a", "create"));

            assertThat(s.finish().state()).isEqualTo("completed");
            assertThat(sessions).containsOnly("one");
        }
    }

    /** The tool pings, and then its server hangs up in the middle of an event. */
    @ParameterizedTest
    @CsvSource({"200, confirmed", "404, unknown", "401, unknown", "503, unknown"})
    void aPingIsAnsweredAndAStreamResumedButTheCallIsNeverSentAgain(int resumption, String outcome) throws IOException {
        var heard = new CopyOnWriteArrayList<String>();
        var call = new AtomicReference<JsonNode>();
        try (var server = new Served(exchange -> {
            JsonNode message = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            String lastEvent = exchange.getRequestHeaders().getFirst("Last-Event-ID");
            String events = "data: {\"id\": %s, \"result\": {\"protocolVersion\": \"2025-11-25\", \"tools\": []}}\n\n"
                    .formatted(message.path("id").asInt(0));
            if (lastEvent != null) {
                heard.add("resume " + lastEvent);
                events = "id: e2\ndata: {\"id\": %s, \"result\": {\"content\": []}}\n\n".formatted(call.get());
            } else if (message.has("result")) {
                heard.add("pong " + message.path("id").asString());
            } else if (message.path("method").asString().equals("tools/call")) {
                heard.add("call");
                call.set(message.get("id"));
                events =
                        "id: e0\nretry: 1\ndata:\n\nid: e1\r\ndata: {\"id\": \"p\", \"method\": \"ping\"}\r\n\r\nid: e2\ndata: {";
            }
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.getResponseHeaders().set("Mcp-Session-Id", "one");
            exchange.sendResponseHeaders(lastEvent == null ? 200 : resumption, 0);
            exchange.getResponseBody().write(events.getBytes(UTF_8));
        })) {
            s.destination("idempotency.header", "")
                    .destination("url", "mcp:" + server.url())
                    .steps(tool("a", "create"));

            assertThat(s.finish().json().at("/steps/0/attempts"))
                    .extracting(attempt -> attempt.path("outcome").asString())
                    .containsExactly(outcome);
            assertThat(heard).containsExactly("call", "pong p", "resume e1");
        }
    }

    private static String tool(String id, String tool, String... more) {
        return Steps.step(
                id,
                Stream.concat(Stream.of("to: plain", "mcp: " + tool), Stream.of(more))
                        .toArray(String[]::new));
    }
}
