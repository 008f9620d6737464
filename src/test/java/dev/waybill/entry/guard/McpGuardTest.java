package dev.waybill.entry.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Api;
import dev.waybill.testing.NoteServer;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Served;
import dev.waybill.testing.TestHome;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class McpGuardTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final Guarded guard = new Guarded(s);

    private final NoteServer notes = new NoteServer();
    private Served server;

    @BeforeEach
    void serve() throws IOException {
        server = notes.overHttp(new AtomicReference<>("one"));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theOfficialClientOfTheCurrentRevisionUsesAnOlderServerThroughIt() {
        guard.open("url", "mcp:" + server.url());
        McpSyncClient client = McpClient.sync(HttpClientMcpTransport.builder(guard.url())
                        .requestCustomizer(McpHttpRequestCustomizer.fromSync((request, headers, context) ->
                                headers.set("Authorization", "Bearer " + TestHome.token("agent"))))
                        .build())
                .build();
        assertThat(client.discover().capabilities().prompts()).isNotNull();
        assertThat(client.tools().list().tools().get(0).outputSchema()).isNull();
        assertThat(client.tool("create").arguments(Map.of("text", "a")).call().content())
                .hasSize(1);
        assertThat(client.tool("create")
                        .arguments(Map.of("text", "a"))
                        .call()
                        .content()
                        .get(1)
                        .toString())
                .contains("Nothing was done twice");
        assertThat(client.tool("create")
                        .arguments(Map.of("text", "a", "waybill_repeat", "meant"))
                        .call()
                        .content())
                .hasSize(1);
        assertThat(notes.notes()).hasSize(2).allMatch(note -> note.size() == 1);
    }

    @Test
    void aToolsOwnErrorOpensNoCaseAndHoldsUpOnlyEqualCalls() {
        guard.recipes("- {recipe: same, mcp: fail, key: '${has(request.body.n)}'}")
                .open("url", "mcp:" + server.url(), "breaker.failures", "1");
        JsonNode first = call("fail", "{\"n\": 1}");
        assertThat(first.path("isError").asBoolean()).isTrue();
        assertThat(s.until(first.at("/_meta/waybill~1run").asString(), RunView::atRest)
                        .json()
                        .path("cases"))
                .isEmpty();
        assertThat(Stream.of(1, 2)
                        .map(n ->
                                call("fail", "{\"n\": " + n + "}").path("_meta").has("waybill/duplicate")))
                .containsExactly(true, false);
        assertThat(s.as("admin")
                        .get("/v1/writes?destination=" + guard.name())
                        .json()
                        .path("items"))
                .extracting(write -> write.path("state").asString())
                .containsExactly("unknown", "unknown");
    }

    @Test
    void aPersonDecidesWhatACallThatEndedInAnErrorHasLeftToUndo() {
        guard.recipes("- {recipe: a, mcp: fail, undo: {mcp: create}}").open("url", "mcp:" + server.url());
        String run = call("fail", "{}").at("/_meta/waybill~1run").asString();

        s.as("agent").post("/v1/runs/" + run + "/cancel", "");

        assertThat(s.until(run, view -> view.state().equals("needs-review"))
                        .openCase("rejected")
                        .path("reason")
                        .asString())
                .contains("answered with an error");
        assertThat(notes.notes()).isEmpty();
    }

    @Test
    void doubtIsNoErrorAndHoldsTheTasksOtherCallsOfThatToolUp() {
        guard.open("url", "mcp:" + server.url());
        for (JsonNode result :
                List.of(call("create", "{\"lose\": true}"), call("create", "{\"text\": \"in other words\"}"))) {
            assertThat(result.has("isError")).isFalse();
            assertThat(result.path("content").toString()).contains("may have happened");
        }
        assertThat(notes.notes()).hasSize(1);
    }

    @Test
    void aRecipeFindsALostCall() {
        guard.recipes(
                        "- {recipe: create, mcp: create, mark: {op: '${op.id}'}, lookup: {mcp: find, body: {op: '${op.id}'}, matches: '${response.body.notes}', audit: 0}}")
                .open("url", "mcp:" + server.url());
        assertThat(call("create", "{\"lose\": true}").path("structuredContent"))
                .isEqualTo(notes.notes().get(0));
    }

    @Test
    void readsPassThroughUnrecordedUnlessOnlyOtherToolsAreAllowed() {
        guard.open("url", "mcp:" + server.url());
        assertThat(call("find", "{}").has("_meta")).isFalse();
        assertThat(ask("prompts/list", "{}").json().at("/result/prompts")).hasSize(1);
        assertThat(ask("tools/call", "{\"name\": \"nonesuch\"}")
                        .json()
                        .at("/error/code")
                        .asInt())
                .isEqualTo(-32602);

        guard.open("guard.allow", "find");
        assertThat(ask("tools/list", "{}").json().at("/result/tools")).isEmpty();
        assertThat(ask("tools/call", "{\"name\": \"create\"}").status()).isEqualTo(403);
        assertThat(ask("prompts/list", "{}").json().has("error")).isTrue();
    }

    @Test
    void aBatchGetsAnAnswerToEachOfItsRequests() {
        guard.open("url", "mcp:" + server.url());
        String call =
                "{\"jsonrpc\": \"2.0\", \"id\": %d, \"method\": \"tools/call\", \"params\": {\"name\": \"create\", \"arguments\": {\"text\": \"%s\"}}}";

        JsonNode answers = guard.post(
                        "",
                        "[%s, {\"jsonrpc\": \"2.0\", \"method\": \"notifications/initialized\"}, %s, %s]"
                                .formatted(call.formatted(1, "a"), call.formatted(2, "b"), call.formatted(3, "a")),
                        "Idempotency-Key",
                        "of-the-batch")
                .json();

        assertThat(answers).map(answer -> answer.path("id").asInt()).containsExactly(1, 2, 3);
        assertThat(answers.at("/2/result/_meta/waybill~1duplicate").asBoolean()).isTrue();
        assertThat(notes.notes()).hasSize(2);
    }

    @Test
    void aCallThatAPersonHasSkippedIsAnError() {
        guard.open("url", "mcp:" + server.url());
        String run =
                call("create", "{\"lose\": true}").at("/_meta/waybill~1run").asString();

        s.resolve(s.until(run, RunView::atRest).openCase("unknown-outcome"), "skip", "\"didNotHappen\": true");

        assertThat(call("create", "{\"lose\": true}").path("isError").asBoolean())
                .isTrue();
    }

    @Test
    void aRepeatThatSaysNoIsNone() {
        guard.open("url", "mcp:" + server.url());

        Stream.of("null", "false", "\"No\"", "0", "\" \"")
                .forEach(word -> call("create", "{\"waybill_repeat\": " + word + "}"));

        assertThat(notes.notes()).hasSize(1);
    }

    private JsonNode call(String tool, String arguments) {
        return ask(
                        "tools/call",
                        "{\"name\": \"%s\", \"arguments\": %s, \"_meta\": {\"waybill/correlationId\": \"%s\"}}"
                                .formatted(tool, arguments, s.name))
                .json()
                .path("result");
    }

    private Api.Answer ask(String method, String params) {
        return guard.post(
                "", "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"%s\", \"params\": %s}".formatted(method, params));
    }
}
