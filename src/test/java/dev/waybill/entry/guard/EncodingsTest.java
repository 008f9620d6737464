package dev.waybill.entry.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Scenario;
import dev.waybill.testing.Served;
import dev.waybill.testing.TestHome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The several ways in which HTTP spells the same thing, and the like spellings of different things. */
class EncodingsTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final Guarded guard = new Guarded(s);

    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST"})
    void aCompressedAnswerArrivesPlainAndSaysSo(String method) throws IOException {
        try (var source = new Served(exchange -> {
            byte[] body = zipped("{\"id\": 1}", 0);
            exchange.getResponseHeaders().add("Content-Encoding", "gzip");
            exchange.getResponseHeaders().add("Content-MD5", "of-the-compressed-bytes");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        })) {
            guard.open("url", source.url());

            HttpResponse<String> answer =
                    guard.exchange(method, "/a", new byte[0], HttpResponse.BodyHandlers.ofString());

            assertThat(answer.body()).isEqualTo("{\"id\": 1}");
            assertThat(answer.headers().map()).doesNotContainKeys("content-encoding", "content-md5");
        }
    }

    @Test
    void aRangeOfAFileThatIsStoredCompressedPassesAsItIs() throws IOException {
        byte[] start = Arrays.copyOf(zipped("text", 0), 12);
        try (var source = new Served(exchange -> {
            exchange.getResponseHeaders().add("Content-Encoding", "gzip");
            exchange.sendResponseHeaders(206, start.length);
            exchange.getResponseBody().write(start);
        })) {
            guard.open("url", source.url());

            HttpResponse<byte[]> answer = guard.exchange(
                    "GET", "/a", new byte[0], HttpResponse.BodyHandlers.ofByteArray(), "Range", "bytes=0-11");

            assertThat(answer.body()).isEqualTo(start);
            assertThat(answer.headers().firstValue("Content-Encoding")).contains("gzip");
        }
    }

    @Test
    void aRangeAndALengthAreAskedOfThePlainBytes() {
        guard.open();

        guard.get("/a", "Range", "bytes=0-9");
        guard.send("HEAD", "/a", "");

        assertThat(s.world.visits())
                .extracting(visit -> visit.header("Accept-Encoding"))
                .containsExactly("identity", "identity");
    }

    @Test
    void aCompressedWriteGoesAsItCameAndIsKnownByWhatItSays() throws IOException {
        var received = new CopyOnWriteArrayList<byte[]>();
        try (var sink = new Served(exchange -> {
            received.add(exchange.getRequestBody().readAllBytes());
            exchange.sendResponseHeaders(204, -1);
        })) {
            guard.open("url", sink.url());

            assertThat(List.of(
                            zipped("{\"a\": 1}", 1),
                            zipped("{\"a\": 1}", 2),
                            zipped(TestHome.token("agent"), 0),
                            zipped("x".repeat(2 << 20), 0),
                            "no gzip".getBytes(UTF_8)))
                    .map(body -> guard.exchange(
                                    "POST",
                                    "/a",
                                    body,
                                    HttpResponse.BodyHandlers.discarding(),
                                    "Content-Encoding",
                                    "gzip")
                            .statusCode())
                    .containsExactly(204, 409, 400, 413, 400);
            assertThat(received).containsExactly(zipped("{\"a\": 1}", 1));
        }
    }

    @Test
    void aRecipeReadsAndMarksACompressedWriteWhichIsEqualToItsPlainSpelling() throws IOException {
        guard.open();
        assertThat(postZipped("{\"title\": \"old\", \"n\": 1}")).isEqualTo(201);
        guard.recipes("- {recipe: a, http: POST /a, key: '${request.body.title}', mark: {op: '${op.id}'}}")
                .open();

        assertThat(List.of(
                        guard.post("/a", "{\"n\": 1, \"title\": \"old\"}").status(),
                        postZipped("{\"title\": \"new\", \"n\": 1}"),
                        postZipped("{\"title\": \"new\", \"n\": 2}")))
                .containsExactly(409, 201, 409);
        assertThat(s.world.visits()).hasSize(2).last().satisfies(visit -> {
            assertThat(visit.header("Content-Encoding")).isNull();
            assertThat(visit.body().propertyNames()).containsExactly("title", "n", "op");
        });
    }

    @Test
    void aByteOrderMarkMakesNoOtherWrite() {
        guard.open();

        assertThat(guard.post("/a", "\uFEFF{\"a\": 1}").status()).isLessThan(500);
        assertThat(guard.post("/a", "\uFEFF{\"a\":1}").header("Waybill-Run")).isNotNull();
        assertThat(s.world.visits()).hasSize(1);
    }

    @Test
    void theBytesOfAHeaderPassAsTheyAre() throws IOException {
        String name = new String("Größe Ü 日本".getBytes(UTF_8), ISO_8859_1);
        var received = new CopyOnWriteArrayList<String>();
        try (var sink = new Served(exchange -> {
            received.add(exchange.getRequestHeaders().getFirst("X-Name") + exchange.getRequestURI());
            exchange.getResponseHeaders().add("Location", new String("/café".getBytes(UTF_8), ISO_8859_1));
            exchange.sendResponseHeaders(201, -1);
        })) {
            guard.open("url", sink.url());

            try (Socket socket = guard.raw("/a/auth0|[1]", "{}", "X-Name: Größe Ü 日本", "Connection: close")) {
                assertThat(socket.getInputStream())
                        .asString(ISO_8859_1)
                        .contains(guard.url().replaceFirst(".*(/guard)", "$1") + "/caf%C3%A9");
            }
            assertThat(received).containsExactly(name + "/a/auth0%7C%5B1%5D");
        }
    }

    @ParameterizedTest
    @CsvSource({"/v1/runs/a|[1]^, 404", "/v1/no|ne, 404", "/runs/a|[1], 30", "/v1/runs/a|b/reveals, 40"})
    void whatTheGuardTakesInAPathIsNoDefectElsewhere(String path, String status) throws IOException {
        URI url = URI.create(guard.url());
        try (var socket = new Socket(url.getHost(), url.getPort())) {
            socket.getOutputStream()
                    .write("GET %s HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n"
                            .formatted(path, TestHome.token("agent"))
                            .getBytes(UTF_8));

            assertThat(socket.getInputStream()).asString(UTF_8).startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void theOperationInASoapTypeTellsWritesApart() {
        guard.open();

        assertThat(List.of("Lock", "Delete", "Lock"))
                .map(action -> guard.post("/a", "<id>1</id>", "Content-Type", "application/soap+xml; action=" + action)
                        .status())
                .containsExactly(201, 201, 409);
    }

    @Test
    void aBatchIsTheSameUnderOtherBoundaries() {
        guard.open();
        String batch =
                "--%1$s\r\nContent-Type: multipart/mixed; boundary=%2$s\r\n\r\n--%2$s\r\n\r\nPOST a\r\n--%2$s--\r\n--%1$s--\r\n";

        assertThat(List.of("1", "2"))
                .map(n -> guard.post(
                                "/a",
                                batch.formatted("batch" + n, "set" + n),
                                "Content-Type",
                                "multipart/mixed; boundary=batch" + n)
                        .status())
                .containsExactly(201, 409);
    }

    @ParameterizedTest
    @CsvSource({"a, b, 1", "a, a, 2", "i[][a], i[][b], 2"})
    void theFieldsOfAFormMayChangePlacesButNotTheValuesOfOne(String first, String second, int writes) {
        guard.open();
        String form =
                "--x\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%d\r\n--x\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%d\r\n--x--\r\n";

        guard.post("/a", form.formatted(first, 1, second, 2), "Content-Type", "multipart/form-data; boundary=x");
        guard.post("/a", form.formatted(second, 2, first, 1), "Content-Type", "multipart/form-data; boundary=x");

        assertThat(s.world.visits()).hasSize(writes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /a/b%2Fc | n=1                         | a.txt | /a/b/c | n=1                         | a.txt | 2
            /a/%62   | n=1                         | a.txt | /a/b/  | n=1                         | a.txt | 1
            /a       | n=1                         | a.txt | /a     | n=1                         | b.txt | 2
            /a       | i[][n]=a&i[][q]=1&i[][n]=b  | a.txt | /a     | i[][n]=a&i[][n]=b&i[][q]=1  | a.txt | 2
            """)
    void writesThatOnlyLookAlikeAreBothSent(
            String path, String form, String file, String otherPath, String otherForm, String otherFile, int writes) {
        guard.open();
        String type = "application/x-www-form-urlencoded";

        guard.post(path, form, "Content-Type", type, "Content-Disposition", "attachment; filename=" + file);
        guard.post(
                otherPath, otherForm, "Content-Type", type, "Content-Disposition", "attachment; filename=" + otherFile);

        assertThat(s.world.visits()).hasSize(writes);
    }

    private int postZipped(String text) throws IOException {
        return guard.exchange(
                        "POST",
                        "/a",
                        zipped(text, 0),
                        HttpResponse.BodyHandlers.discarding(),
                        "Content-Encoding",
                        "gzip")
                .statusCode();
    }

    /** @param stamp its time, which is all that differs between two tries */
    private static byte[] zipped(String text, int stamp) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new GZIPOutputStream(bytes)) {
            zip.write(text.getBytes(UTF_8));
        }
        byte[] zipped = bytes.toByteArray();
        zipped[4] = (byte) stamp;
        return zipped;
    }
}
