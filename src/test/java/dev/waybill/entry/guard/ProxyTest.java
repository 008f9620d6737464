package dev.waybill.entry.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.entry.console.view.Visitor;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Api;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Served;
import dev.waybill.testing.TestHome;
import dev.waybill.tools.sandbox.Behaviour;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProxyTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final Guarded guard = new Guarded(s);

    private static final String TOKEN = TestHome.token("agent");

    @Test
    void neitherSideSeesTheOthersSecret() {
        guard.open("auth.bearer", Guarded.SECRET, "headers.X-Account", "ours");
        Behaviour echo = (visit, work) -> Optional.of(dev.waybill.tools.sandbox.Reply.of(
                        200, Json.write(visit.headers()).replace("/secret", "\\/secret"))
                .with("X-Echo", Guarded.SECRET)
                .with("Set-Cookie", "session=1"));
        s.world.always("POST a", echo);
        s.world.always("GET a", echo);
        for (Api.Answer answer : List.of(
                guard.get("/a?token=" + TOKEN, "X-Mine", TOKEN, "X-Account", "theirs"),
                guard.post(
                        "/a",
                        "n=1&token=" + TOKEN,
                        "Content-Type",
                        "application/x-www-form-urlencoded",
                        "Cookie",
                        "a=b",
                        "X-Forwarded-Host",
                        "elsewhere"))) {
            assertThat(answer.json().path("authorization").asString()).isEqualTo("Bearer ***");
            assertThat(answer.header("X-Echo")).isEqualTo("***");
            assertThat(answer.header("Set-Cookie")).isNull();
        }
        assertThat(guard.post("/a", "{\"mine\": \"" + TOKEN + "\"}").status()).isEqualTo(400);
        assertThat(s.world.visits()).hasSize(2).allSatisfy(visit -> {
            assertThat(visit.toString()).doesNotContain(TOKEN, "theirs", "elsewhere", "a=b");
            assertThat(visit.header("Authorization")).isEqualTo("Bearer " + Guarded.SECRET);
        });
    }

    @Test
    void aCallerThatHasTheSecretsAnywayMayReadThem() {
        guard.open("auth.bearer", Guarded.SECRET, "guard.hide-secrets", "false");
        s.world.always("GET a", Behaviour.json(200, Json.write(List.of(Guarded.SECRET))));

        assertThat(guard.get("/a").text()).contains(Guarded.SECRET);
    }

    @Test
    void theTokenIsTakenWhereverAnSdkPutsIt() {
        guard.open();
        String large = "[\"" + "x".repeat(100_000) + "\"]";
        for (String login : List.of("AC123:" + TOKEN, TOKEN + ":")) {
            assertThat(guard.post(
                                    "/a",
                                    large,
                                    "Waybill-Repeat",
                                    login.substring(0, 2),
                                    "Authorization",
                                    "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                            .status())
                    .isEqualTo(201);
        }
        assertThat(guard.get("/a", "Authorization", "none", "X-Api-Key", TOKEN).status())
                .isEqualTo(200);
        assertThat(guard.get("/a", "Authorization", "Token token=" + TOKEN).status())
                .isEqualTo(200);
        assertThat(guard.get("/a", "Authorization", "Bearer wrong").status()).isEqualTo(401);
        assertThat(Stream.of("stranger", "reviewer")
                        .map(client -> guard.get("/a", "Authorization", "Bearer " + TestHome.token(client))
                                .status()))
                .containsOnly(403);
    }

    @Test
    void noPathOrHeaderLeadsOffTheDestinationOrRoundItsAllowList() {
        guard.open("url", s.world.url() + "/a", "guard.allow", "/**, !/admin/**");
        assertThat(Stream.of(
                                "/x/../b",
                                "/x/%2e%2E/b",
                                "/x/..%2fb",
                                "/x/%252e%252e/b",
                                "/x/..;/b",
                                "/x/..%5cb",
                                "//b",
                                "/x?_method=DELETE")
                        .map(path -> guard.get(path).status()))
                .containsOnly(400);
        assertThat(Stream.of("/admin/x", "/ADMIN", "/%61dmin", "/admin;x/y", "/admin%2fx")
                        .map(path -> guard.get(path).status()))
                .containsOnly(403);
        assertThat(guard.get("/x", "X-HTTP-Method-Override", "DELETE").status()).isEqualTo(400);
        assertThat(s.world.visits()).isEmpty();
        assertThat(guard.get("/group%2Fproject?expand[0]=x").status()).isEqualTo(200);
        assertThat(s.world.visits())
                .extracting(visit -> visit.path() + "?" + visit.rawQuery())
                .containsExactly("/a/group%2Fproject?expand[0]=x");
    }

    @Test
    void noRedirectIsFollowedAndTheDestinationsAddressesBecomeTheGuards() {
        guard.open("url", s.world.url() + "/a");
        s.world.always(
                "GET a",
                Behaviour.reply(new dev.waybill.tools.sandbox.Reply(
                        302,
                        Map.of(
                                "Location",
                                "/a/moved",
                                "Link",
                                "<%1$s/a/x?page=2>; rel=\"next\", <%1$s/about>; rel=\"help\"".formatted(s.world.url())),
                        "")));
        Api.Answer answer = guard.get("/x");
        assertThat(answer.header("Location")).isEqualTo(guard.url() + "/moved");
        assertThat(answer.header("Link"))
                .isEqualTo(
                        "<%s/x?page=2>; rel=\"next\", <%s/about>; rel=\"help\"".formatted(guard.url(), s.world.url()));
        assertThat(s.world.visits()).hasSize(1);
    }

    @Test
    void theAddressesThatAPresetsSdksFollowBecomeTheGuardsInReadsAndWrites() {
        guard.open("provider", "github", "url", s.world.url() + "/a");
        String item = """
                {"url": "%2$s/1", "forks_url":"%2$s", "other_url": "%1$s/about", "note": "%1$s/a/2", "body": "{\\"url\\":\\"%1$s/a/3\\"}"}""";
        String given = Collections.nCopies(500, item.formatted(s.world.url(), s.world.url() + "/a"))
                .toString();
        s.world.always("GET a", Behaviour.json(200, given));
        s.world.always("POST a", Behaviour.json(200, given));

        assertThat(List.of(guard.get("/x").text(), guard.post("/x", "{}").text()))
                .containsOnly(Collections.nCopies(500, item.formatted(s.world.url(), guard.url()))
                        .toString());
        s.world.always(
                "GET a",
                Behaviour.reply(new dev.waybill.tools.sandbox.Reply(
                        200, Map.of("Content-Type", "application/vnd.github.raw+json"), given)));
        assertThat(guard.get("/file").text()).isEqualTo(given);
    }

    @Test
    void contentPassesByteForByteInBothDirections() throws IOException {
        var binary = new byte[200_000];
        new Random(1).nextBytes(binary);
        try (var mirror = new Served(exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        })) {
            guard.open("url", mirror.url());
            for (byte[] content : List.of(
                    binary,
                    " {\"b\": 1e3,\n\"a\": \"\\u00e9 ü\"} ".getBytes(UTF_8),
                    "{\"a\":1,\"a\":2}".getBytes(UTF_8),
                    "b=%E9+x&a[]=1&c=2&a[]=3".getBytes(UTF_8),
                    "100%".getBytes(UTF_8))) {
                assertThat(guard.exchange(
                                        "POST",
                                        "/",
                                        content,
                                        HttpResponse.BodyHandlers.ofByteArray(),
                                        "Content-Type",
                                        "application/x-www-form-urlencoded")
                                .body())
                        .isEqualTo(content);
            }
        }
    }

    @Test
    void aBodyPastTheLimitIsRefusedAndNothingIsSent() {
        guard.open();
        assertThat(guard.post("/a", "x".repeat((1 << 20) + 1)).status()).isEqualTo(413);
        assertThat(s.world.visits()).isEmpty();
    }

    @Test
    void aReadStreamsAtAnySizeWithoutASecretThatItsPiecesSplit() throws IOException {
        var heard = new Semaphore(0);
        try (var source = new Served(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            OutputStream out = exchange.getResponseBody();
            out.write(("one " + Guarded.SECRET.substring(0, 9)).getBytes(UTF_8));
            out.flush();
            heard.acquireUninterruptibly();
            out.write(Guarded.SECRET.substring(9).getBytes(UTF_8));
            for (int i = 0; i < 20; i++) {
                out.write(new byte[1 << 20]);
            }
        })) {
            guard.open("url", source.url(), "auth.bearer", Guarded.SECRET);
            InputStream answer = guard.exchange("GET", "/", new byte[0], HttpResponse.BodyHandlers.ofInputStream())
                    .body();
            assertThat(answer.readNBytes(4)).asString().isEqualTo("one ");
            heard.release();
            assertThat(answer.readNBytes(3)).asString().isEqualTo("***");
            assertThat(IOUtils.consume(answer)).isEqualTo(20 << 20);
        }
    }

    @Test
    void aReadThatBreaksOffIsNotPassedOffAsWhole() throws IOException {
        try (var source = new Served(exchange -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().write(new byte[10]);
            exchange.getResponseBody().flush();
            throw new IOException("cut");
        })) {
            guard.open("url", source.url());
            assertThatThrownBy(() -> guard.get("/")).hasCauseInstanceOf(IOException.class);
        }
    }

    @Test
    void aReadIsNotRecordedAndKeepsToItsDestinationsLimits() {
        guard.open("read-paths", "POST /search");
        assertThat(Stream.of(1, 2).map(n -> guard.post("/search", "{}").status()))
                .containsOnly(201);
        assertThat(s.as("admin")
                        .get("/v1/runs?workflow=guard:" + guard.name())
                        .json()
                        .path("items"))
                .isEmpty();
        s.world.always("GET a", Behaviour.drop());
        assertThat(guard.get("/a").status()).isEqualTo(502);
        s.as("admin").post("/v1/destinations/" + guard.name() + "/pause", "");
        assertThat(guard.get("/a").detail()).contains("paused");
    }

    @Test
    void aReadIsSentOnceMoreIfItsOAuthTokenHasDied() {
        guard.open("auth.token-url", "/token", "auth.client-id", "id", "auth.client-secret", Guarded.SECRET);
        s.world.always(
                "POST token", Behaviour.json(200, "{\"access_token\": \"a-fresh-token\", \"token_type\": \"bearer\"}"));
        s.world.script("GET a", Behaviour.status(401));
        s.world.always("GET b", Behaviour.status(401));

        assertThat(Stream.of("/a", "/b").map(path -> guard.get(path).status())).containsExactly(200, 401);
        assertThat(s.world.visits("GET b")).hasSize(2);
    }

    @Test
    void aCaseHidesAMaskedValueInThePathToo() {
        guard.open("guard.mask", "iban");
        s.world.script("POST a", Behaviour.status(500));
        Api.Answer answer = guard.post("/a/GB00TEST6016", "{\"iban\": \"GB00TEST6016\"}");
        String id = guard.runOf(answer).openCase("unknown-outcome").path("id").asString();
        Visitor reviewer = Visitor.signedIn("reviewer");

        assertThat(Stream.of("/cases/" + id, "/runs/" + answer.header("Waybill-Run")))
                .allSatisfy(page -> assertThat(reviewer.open(page).response().body())
                        .contains("/a/***")
                        .doesNotContain("GB00TEST6016"));
    }

    @Test
    void theConsoleShowsAWriteAsItsRequestWithoutItsMaskedFields() {
        guard.open("guard.mask", "iban");
        Api.Answer answer = guard.post("/a/1042/notes", "{ \"iban\": \"GB00TEST6016\" }");
        assertThat(answer.text()).contains("GB00TEST6016");
        Visitor reviewer = Visitor.signedIn("reviewer");
        Visitor.Sheet run = reviewer.open("/runs/" + answer.header("Waybill-Run"));
        assertThat(run.text("h1")).isEqualTo("POST /a/1042/notes");
        assertThat(run.response().body()).doesNotContain("GB00TEST6016");
        assertThat(reviewer.open("/destinations").text("details")).contains("POST /a/*/notes", "1 write");
        assertThat(reviewer.open("/workflows/guard:" + guard.name()).status()).isEqualTo(200);
    }
}
