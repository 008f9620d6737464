package dev.waybill.connector.http;

import static dev.waybill.testing.Steps.lookup;
import static dev.waybill.testing.Steps.read;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.applyThen;
import static dev.waybill.tools.sandbox.Behaviour.honest;
import static dev.waybill.tools.sandbox.Behaviour.loseReply;
import static dev.waybill.tools.sandbox.Behaviour.reply;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.connector.AnswerRoom;
import dev.waybill.connector.OutboundCall;
import dev.waybill.core.request.Request;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.Transport;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Shares;
import dev.waybill.testing.Steps;
import dev.waybill.testing.TestHome;
import dev.waybill.tools.sandbox.Reply;
import dev.waybill.tools.sandbox.Sandbox;
import dev.waybill.tools.sandbox.Visit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes over the wire, and what is made of what comes back. */
class HttpConnectorTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    @Test
    void aKeyedWriteIsRepeatedWithTheSameKeyAndBytes() {
        s.steps(write("keyed", "body: {at: '${op.startedAt}', n: '${input.n * 2}'}"));
        s.world.script("POST keyed", loseReply(), status(502));

        RunView run = s.finish("{\"n\": 19.90}");

        assertThat(run.attempts("keyed")).containsExactly("call unknown", "call unknown", "call confirmed");
        assertThat(s.world.visits())
                .extracting(Visit::text)
                .containsOnly(s.world.visits().get(0).text());
        assertThat(s.world.visits())
                .extracting(visit -> visit.header("Idempotency-Key"))
                .containsOnly(run.step("keyed").path("operationId").asString());
        assertThat(s.story()).containsExactly("+keyed");
    }

    @ParameterizedTest
    @ValueSource(ints = {307, 500, 503})
    void nothingUnderneathSendsAWriteAgain(int status) {
        s.steps(write("a"))
                .world
                .script("POST a", applyThen(reply(Reply.of(status, "").with("Location", "/a"))));

        s.finish().openCase("unknown-outcome");

        assertThat(s.world.visits()).hasSize(1);
    }

    @Test
    void aLookupSuppliesTheResultOfAWriteWhoseReplyWasLost() {
        s.steps(write("a", lookup("a", "1m")), write("b", "body: {parent: '${steps.a.id}'}"));
        s.world.script("POST a", loseReply());

        assertThat(s.finish().attempts("a")).containsExactly("call unknown", "lookup confirmed");
        assertThat(s.world.visits("POST b").get(0).text()).isEqualTo("{\"parent\":\"a-1\"}");
    }

    @Test
    void aReadFollowsRedirectsOnItsOwnOriginOnly() {
        try (var elsewhere = new Sandbox(0, honest())) {
            s.policy("attempts", "1").steps(read("a"), read("b"));
            s.world.script("GET a", reply(Reply.of(302, "").with("Location", "/moved")));
            s.world.script("GET b", reply(Reply.of(302, "").with("Location", elsewhere.url() + "/b")));

            assertThat(s.finish().openCase("exhausted").path("step").asString()).isEqualTo("b");
            assertThat(s.world.visits("GET moved")).hasSize(1);
            assertThat(elsewhere.visits()).isEmpty();
        }
    }

    @Test
    void aRefusedConnectionLeavesNoDoubt() {
        s.destination("url", "http://127.0.0.1:" + TestHome.freePort()).steps(write("a", "risk: irreversible"));

        RunView run = s.finish();

        run.openCase("exhausted");
        assertThat(run.attempts("a")).hasSize(4).containsOnly("call transient");
        assertThat(run.standing()).isEmpty();
    }

    @Test
    void textStaysInItsPlace() {
        s.steps(
                read("a", "http: 'GET /a/${input.v}?inline=${input.v}'", "query: {q: '${input.v}'}"),
                step("b", "to: plain", "http: POST /b", "form: {to: {name: '${input.v}'}, tags: [1, 2]}"));
        String text = "a/b?c=d&e+f#g %41 {{env:HOME}} ${body} é";

        s.finish(Json.object().put("v", text).toString());

        Visit read = s.world.visits("GET a").get(0);
        assertThat(read.path()).isEqualTo("/a/" + UrlEncoding.escape(text));
        assertThat(read.query()).isEqualTo(Json.object().put("inline", text).put("q", text));
        assertThat(UrlEncoding.decode(s.world.visits("POST b").get(0).text()))
                .isEqualTo(
                        Json.object().put("to[name]", text).put("tags[0]", "1").put("tags[1]", "2"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"path\": \"..\", \"header\": \"x\"}",
                "{\"path\": \"x\", \"header\": \"x\\r\\nX-Admin: 1\"}",
                "{\"path\": \"x\"}"
            })
    void aRequestThatCannotBeBuiltIsRejectedUnsent(String input) {
        s.steps(write("a", "http: 'POST /a/${input.path}'", "headers: {X-Name: '${input.header}'}"));

        RunView run = s.finish(input);

        assertThat(run.state()).isEqualTo("failed");
        assertThat(run.summary()).contains("could not be built");
        assertThat(s.world.visits()).isEmpty();
    }

    @Test
    void aCallCarriesItsOwnHeadersAndTheTraceAndNothingElse() {
        String trace = "4bf92f3577b34da6a3ce929d0e0e4700";
        s.destination("auth.bearer", "destination-token").steps(write("a", "headers: {X-Own: 'a, b'}"), read("b"));
        s.world.script(
                "POST a",
                reply(Reply.of(201, "{}").with("Set-Cookie", "session=1").with("X-Private", "1")));

        s.submit(
                s.request(s.name, "{}"),
                "traceparent",
                "00-" + trace + "-00f067aa0ba90200-01",
                "X-Private",
                "2",
                "Prefer",
                "wait=30");

        assertThat(s.world.visits("POST a").get(0).header("X-Own")).isEqualTo("a, b");
        Visit next = s.world.visits("GET b").get(0);
        assertThat(next.headers().keySet())
                .containsExactlyInAnyOrder(
                        "host",
                        "connection",
                        "user-agent",
                        "accept",
                        "accept-encoding",
                        "authorization",
                        "traceparent",
                        "x-correlation-id");
        assertThat(next.header("Authorization")).isEqualTo("Bearer destination-token");
        assertThat(next.header("traceparent")).startsWith("00-" + trace + "-");
    }

    @Test
    void theTimeoutCoversAnAnswerThatTricklesIn() throws IOException {
        RunView run = answeredBy("500ms", out -> {
            out.write("HTTP/1.1 201 Created\r\nContent-Length: 100000\r\n\r\n".getBytes(UTF_8));
            while (true) {
                out.write(' ');
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
        });

        assertThat(run.openCase("unknown-outcome").path("reason").asString()).contains("timed out after 500ms");
    }

    @Test
    void theLookupOfAnUnkeyedWriteCannotOvertakeItOnAnOlderConnection() throws IOException {
        var callers = new CopyOnWriteArrayList<InetSocketAddress>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            callers.add(exchange.getRemoteAddress());
            byte[] body = (callers.size() > 3 ? "{\"results\": [{}]}" : "{\"results\": []}").getBytes(UTF_8);
            exchange.sendResponseHeaders(exchange.getRequestMethod().equals("POST") ? 500 : 200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        try {
            s.destination("url", "http://127.0.0.1:" + server.getAddress().getPort())
                    .steps(Steps.read("before"), write("a", Steps.lookup("a", "1m")));

            assertThat(s.finish().attempts("a")).hasSize(3);
            assertThat(callers).hasSize(4);
            assertThat(callers.subList(1, 4)).doesNotHaveDuplicates();
            assertThat(callers.subList(2, 4)).doesNotContain(callers.get(0));
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aTimeoutSaysHowMuchOfItPassedBeforeTheRequestLeft() throws IOException {
        Instant now = Instant.EPOCH;
        var request = new Request.Http(Method.POST, "/a", "", Map.of(), null, null);
        var outbound = new OutboundCall(
                request,
                null,
                new UUID(0, 0),
                false,
                false,
                false,
                Duration.ofSeconds(10),
                now.plusSeconds(3),
                null,
                new AnswerRoom(Shares.ample()));
        var transfer = new Transfer(outbound, new Transport(null, null), InstantSource.fixed(now));

        transfer.leave();
        transfer.expire();

        assertThat(transfer.failed(new IOException()).cutShort()).isEqualTo(Duration.ofSeconds(7));
    }

    @Test
    void anAnswerPastTheLimitIsDoubtEvenIfItIsCompressedOrEndless() throws IOException {
        RunView run = answeredBy("20s", out -> {
            out.write("HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n".getBytes(UTF_8));
            var zipped = new GZIPOutputStream(out, true);
            while (true) {
                zipped.write(new byte[1 << 20]);
                zipped.flush();
            }
        });

        assertThat(run.openCase("unknown-outcome").path("reason").asString()).contains("8 MiB");
    }

    @Test
    void anAnswerIsDecodedByItsEncodingAndCharset() throws IOException {
        var body = new ByteArrayOutputStream();
        try (var zipped = new GZIPOutputStream(body)) {
            zipped.write("{\"name\": \"Zoë\"}".getBytes(ISO_8859_1));
        }

        RunView run = answeredBy("20s", out -> {
            out.write(
                    "HTTP/1.1 200 OK\r\nContent-Type: application/vnd.api+json; charset=ISO-8859-1\r\nContent-Encoding: gzip\r\n\r\n"
                            .getBytes(UTF_8));
            body.writeTo(out);
        });

        assertThat(run.step("a").at("/result/name").asString()).isEqualTo("Zoë");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            text/plain       | ok       | "ok"
            text/plain       | 42       | "42"
            text/html        | {"a": 1} | {"a":1}
            application/json | 42       | 42
            application/json | ``       | null
            """)
    void aBodyIsJsonIfItsTypeOrItsShapeSaysSo(String type, String body, String result) {
        s.steps(write("a")).world.script("POST a", reply(Reply.of(200, body).with("Content-Type", type)));

        assertThat(s.finish().step("a").get("result")).hasToString(result);
    }

    @Test
    void aRedirectMakesNoOtherQuestionOfAReadByPost() {
        s.destination("auth.bearer", "destination-token")
                .policy("attempts", "1")
                .steps(write("a", "risk: read"), write("b", "risk: read"));
        s.world.script("POST a", reply(Reply.of(303, "").with("Location", "/found")));
        s.world.script("POST b", reply(Reply.of(301, "").with("Location", "/moved")));

        assertThat(s.finish().openCase("exhausted").path("step").asString()).isEqualTo("b");
        assertThat(s.world.visits("GET found").get(0).header("Authorization")).isEqualTo("Bearer destination-token");
        assertThat(s.world.visits("GET moved")).isEmpty();
    }

    @Test
    void theNextPageIsRelativeToWhereARedirectHasLed() {
        s.steps(read("a", "pages: {items: '${response.body}'}"));
        s.world.script("GET a", reply(Reply.of(301, "").with("Location", "/b/list")));
        s.world.script(
                "GET b", reply(Reply.of(200, "[1]").with("Link", "<list?p=2>; rel=next")), reply(Reply.of(200, "[2]")));

        assertThat(s.finish().step("a").get("result")).hasToString("[1,2]");
    }

    @ParameterizedTest
    @CsvSource({"'0\r\n\r\n', confirmed", "'', unknown"})
    void everyMemberOfAnAnswerInGzipIsReadUpToItsLastChunk(String end, String outcome) throws IOException {
        RunView run = answeredBy("20s", out -> {
            out.write(
                    "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n".getBytes(UTF_8));
            for (String line : List.of("a", "b", "c")) {
                var member = new ByteArrayOutputStream();
                try (var zipped = new GZIPOutputStream(member)) {
                    zipped.write(line.getBytes(UTF_8));
                }
                out.write("%x\r\n%s\r\n"
                        .formatted(member.size(), member.toString(ISO_8859_1))
                        .getBytes(ISO_8859_1));
            }
            out.write(end.getBytes(UTF_8));
        });

        assertThat(run.attempts("a")).containsExactly("call " + outcome);
        assertThat(run.step("a").path("result").asString("")).isEqualTo(end.isEmpty() ? "" : "abc");
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1 200", "HTTP/1.1 200 OK\r\n", "HTTP/1.1 200 OK\r\nContent-Type: application/js"})
    void anAnswerThatEndsWithinItsHeadersIsNone(String head) throws IOException {
        assertThat(answeredBy("20s", out -> out.write(head.getBytes(UTF_8))).attempts("a"))
                .containsExactly("call unknown");
    }

    private interface Answering {
        void write(OutputStream out) throws IOException;
    }

    /** Runs one write against a bare socket, which can do what no well-behaved server would. */
    private RunView answeredBy(String timeout, Answering answering) throws IOException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            s.destination("url", "http://127.0.0.1:" + server.getLocalPort())
                    .destination("timeout", timeout)
                    .steps(write("a"))
                    .start();
            server.setSoTimeout(30_000);
            try (Socket socket = server.accept()) {
                answering.write(socket.getOutputStream());
                socket.shutdownOutput();
                socket.getInputStream().readAllBytes();
            } catch (IOException waybillHungUp) {
                // That is how an endless answer ends.
            }
            return s.atRest();
        }
    }
}
