package dev.waybill.entry.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.waybill.ledger.guard.GuardIndex;
import dev.waybill.testing.Api;
import dev.waybill.testing.Defects;
import dev.waybill.testing.Holds;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestHome;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Behaviour;
import dev.waybill.tools.sandbox.Reply;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.simple.JdbcClient;

class CopiesTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final Guarded guard = new Guarded(s);

    private static final String NOTE = "{\"text\": \"hello\", \"n\": 1}";

    @Test
    void theReportHasAWriteOnceAndNoRead() {
        guard.open();
        String large = "{\"text\": \"%s\"}".formatted("x".repeat(40_000));
        guard.post("/a", large, "Idempotency-Key", "k");
        guard.post("/a", large, "Idempotency-Key", "k");
        guard.get("/a");

        assertThat(s.as("reviewer")
                        .get("/v1/writes?destination=" + guard.name())
                        .json()
                        .required("items"))
                .singleElement()
                .satisfies(write -> assertThat(write.path("state").asString()).isEqualTo("confirmed"));
    }

    @ParameterizedTest
    @CsvSource({"'', '', 1", "'', again, 1", "other, '', 2"})
    void aWriteWithATaskAndOneWithoutAreCopiesThoughNeitherHasSeenTheOther(String task, String repeat, int writes) {
        guard.open();
        var bothUndecided = new CountDownLatch(2);
        Defects.plantInAllOf("guard:" + guard.name(), (point, run) -> {
            bothUndecided.countDown();
            return !Uninterruptibles.awaitUninterruptibly(bothUndecided, Duration.ofSeconds(20));
        });
        try {
            Stream.of(s.name, task)
                    .map(named -> Stream.of(List.of("X-Correlation-Id", named), List.of("Waybill-Repeat", repeat))
                            .filter(header -> !header.get(1).isEmpty())
                            .flatMap(List::stream)
                            .toArray(String[]::new))
                    .map(headers -> CompletableFuture.supplyAsync(
                            () -> guard.post("/a", NOTE, headers), work -> new Thread(work).start()))
                    .toList()
                    .forEach(answer -> assertThat(answer.join().status()).isIn(201, 409));
        } finally {
            Defects.remove("guard:" + guard.name());
        }

        assertThat(s.story()).hasSize(writes);
    }

    /** As on two nodes, of which only one has been reloaded with a recipe's key. */
    @Test
    void equalWritesUnderTwoKeysWaitForEachOtherAndAreAlikeWithinOneCommit() {
        JdbcClient ledger = TestNode.shared().bean(JdbcClient.class);

        assertThat(ledger.sql(
                                "SELECT like_earlier_writes('{a,b}', '{one,two}', '{same,same}', '{\"\",\"\"}', '{\"\",\"\"}')")
                        .query(String.class)
                        .list())
                .containsExactly("b");
        assertThat(ledger.sql("""
                SELECT (SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'advisory' AND alike = 0)
                FROM (SELECT count(*) AS alike FROM like_earlier_writes('{a}', '{one}', '{same}', '{""}', '{""}')) AS asked
                """).query(Integer.class).single()).isEqualTo(2);
    }

    @Test
    void equalWritesThatRaceMakeOneWriteWhateverTheirKeysAndTheOrderOfTheirFields() {
        guard.open();
        var release = new CountDownLatch(1);
        s.world.script("POST a", Holds.heldBy(release, Behaviour.honest()));
        List<CompletableFuture<Api.Answer>> answers = IntStream.range(0, 8)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> guard.post(
                                "/a", n % 2 == 0 ? NOTE : "{\"n\":1.0,\"text\":\"hello\"}", "Idempotency-Key", "k" + n),
                        task -> new Thread(task).start()))
                .toList();
        Scenario.patiently()
                .until(() -> s.as("admin")
                        .get("/actuator/prometheus")
                        .text()
                        .matches("(?s).*destination=\"" + guard.name() + "\",kind=\"copy\"} 7.*"));
        release.countDown();

        assertThat(answers.stream()
                        .map(CompletableFuture::join)
                        .map(Api.Answer::text)
                        .distinct())
                .hasSize(1);
        assertThat(guard.post("/a", NOTE, "Idempotency-Key", "k5").header("Waybill-Duplicate"))
                .isEqualTo("true");
        assertThat(guard.post("/a", "{}", "Idempotency-Key", "k5").status()).isEqualTo(422);
        assertThat(s.story()).containsExactly("+a");
    }

    @Test
    void anEqualWriteAfterTheAnswerIsHeldBackForItsWindowUnlessItIsMeant() {
        guard.open("guard.window", "20s");
        Api.Answer first = guard.post("/a", NOTE);
        Api.Answer again = guard.post("/a", NOTE);
        assertThat(again.status()).isEqualTo(409);
        assertThat(again.json().at("/answer/body")).isEqualTo(first.json());
        assertThat(again.json().path("run").asString()).isEqualTo(first.header("Waybill-Run"));
        assertThat(again.json().at("/error/message").asString()).contains("Waybill-Repeat");

        assertThat(guard.post("/a", NOTE, "Waybill-Repeat", "second").status()).isEqualTo(201);
        assertThat(guard.post("/a", NOTE, "Waybill-Repeat", "second").status()).isEqualTo(409);
        TestNode.shared().clock().advance(Duration.ofSeconds(21));
        assertThat(guard.post("/a", NOTE).status()).isEqualTo(201);
        assertThat(guard.post("/a", NOTE).status()).isEqualTo(409);
        assertThat(s.story()).hasSize(3);
    }

    @Test
    void aCallerThatHungUpHasNotHadTheAnswerSoItsRetryGetsIt() throws IOException {
        guard.open();
        var release = new CountDownLatch(1);
        s.world.script("POST a", Holds.heldBy(release, Behaviour.honest()));
        try (Socket impatient = guard.raw("/a", NOTE)) {
            s.reached("POST a", 1);
        }
        release.countDown();
        Scenario.patiently()
                .until(() -> !s.as("admin")
                                .get("/v1/runs?state=completed&workflow=guard:" + guard.name())
                                .json()
                                .path("items")
                                .isEmpty()
                        && TestNode.shared().bean(Relays.class).idle());

        Api.Answer retry = guard.post("/a", NOTE);
        assertThat(retry.status()).isEqualTo(201);
        assertThat(retry.header("Waybill-Duplicate")).isEqualTo("true");
        assertThat(guard.post("/a", NOTE).status()).isEqualTo(409);
    }

    @Test
    void anotherAccountPreconditionQueryTaskOrClientMakesAnotherWrite() {
        guard.open();
        List<Api.Answer> answers = List.of(
                guard.post("/a", NOTE, "X-Correlation-Id", s.name + "-1"),
                guard.post("/a", NOTE, "X-Correlation-Id", s.name + "-2"),
                guard.post("/a", NOTE, "Stripe-Account", "acct_1"),
                guard.post("/a", NOTE, "If-Match", "\"v1\""),
                guard.post("/a?x=1&y=2", NOTE),
                guard.post("/a", NOTE, "Authorization", "token " + TestHome.token("admin")));
        assertThat(answers).allMatch(answer -> answer.status() == 201);
        assertThat(List.of(guard.post("/a?y=2&x=1", NOTE, "X-Stainless-Retry-Count", "1"), guard.post("/a", NOTE)))
                .allMatch(answer -> answer.status() == 409);
    }

    @Test
    void aStateThatIsSetAgainIsSentAgain() {
        guard.open();
        s.world.always("PUT flag", Behaviour.json(200, "{}"));
        s.world.always("PATCH flag", Behaviour.json(200, "{}"));
        assertThat(Stream.of("PUT 1", "PUT 1", "PATCH 1", "PATCH 1", "PATCH 2", "PATCH 1")
                        .map(each -> guard.send(each.split(" ", 2)[0], "/flag", "[" + each.split(" ", 2)[1] + "]")
                                .status()))
                .containsExactly(200, 200, 200, 409, 200, 200);
    }

    @Test
    void anotherClientsWriteDoesNotMakeNewWorkOfAnUnansweredPatch() {
        guard.open("guard.wait", "50ms");
        var release = new CountDownLatch(1);
        s.world.always("PATCH flag", Behaviour.json(200, "{}"));
        s.world.script("PATCH flag", Holds.heldBy(release, Behaviour.json(200, "{}")));
        Api.Answer missed = guard.send("PATCH", "/flag", "[1]");
        release.countDown();
        guard.runOf(missed);
        guard.runOf(guard.send("PATCH", "/flag", "[2]", "Authorization", "Bearer " + TestHome.token("admin")));
        assertThat(guard.send("PATCH", "/flag", "[1]").header("Waybill-Duplicate"))
                .isEqualTo("true");
    }

    @Test
    void aRetryOfAnUploadIsEqualThoughItHasANewBoundary() {
        guard.open();
        assertThat(Stream.of("one", "two")
                        .map(boundary -> guard.post(
                                        "/a",
                                        "--%1$s\r\nContent-Disposition: form-data; name=f\r\n\r\ntext\r\n--%1$s--\r\n"
                                                .formatted(boundary),
                                        "Content-Type",
                                        "multipart/form-data; boundary=" + boundary)
                                .status()))
                .containsExactly(201, 409);
    }

    @Test
    void aKeyInTheBodyIsTheCallersAndTheDestinationGetsTheOperations() {
        guard.open("idempotency.field", "key", "idempotency.retention", "1h");
        Api.Answer first = guard.post("/a", "{\"key\": \"one\", \"n\": 1}");
        assertThat(first.json().path("key").asString())
                .isEqualTo(guard.runOf(first).json().at("/steps/0/operationId").asString());
        assertThat(guard.post("/a", "{\"key\": \"one\", \"n\": 1}").text()).isEqualTo(first.text());
        assertThat(guard.post("/a", "{\"key\": \"two\", \"n\": 1}").status()).isEqualTo(409);
    }

    @Test
    void onlyAnEndpointThatTakesAKeyIsRepeatedAfterALostAnswer() {
        guard.open(
                "idempotency.header", "Idempotency-Key", "idempotency.retention", "1h", "idempotency.paths", "POST /a");
        s.world.script("POST a", Behaviour.loseReply());
        s.world.script("POST b", Behaviour.loseReply());
        assertThat(List.of(
                        guard.post("/a", NOTE, "Idempotency-Key", "mine").status(),
                        guard.post("/b", NOTE).status()))
                .containsExactly(201, 409);
        assertThat(s.story()).containsExactly("+a", "+b");
        assertThat(s.world.visits("POST a"))
                .hasSize(2)
                .noneMatch(visit -> visit.header("Idempotency-Key").equals("mine"));
    }

    @Test
    void aWriteInDoubtHoldsItsTaskUpThereUntilAPersonHasSettledIt() {
        guard.open();
        String[] task = {"X-Correlation-Id", s.name};
        s.world.script("POST a", Behaviour.loseReply());
        Api.Answer lost = guard.post("/a", NOTE, task);
        assertThat(lost.detail()).contains("may have happened");
        assertThat(guard.post("/a", "{\"text\": \"hi\"}", task).detail()).contains("in other words");
        assertThat(List.of(
                        guard.post("/b", NOTE, task),
                        guard.post("/a", "{}", "X-Correlation-Id", s.name, "Waybill-Repeat", "meant")))
                .allMatch(answer -> answer.status() == 201);

        s.resolve(guard.runOf(lost).openCase("unknown-outcome"), "confirm", "\"result\": {\"id\": \"by-hand\"}");
        assertThat(guard.post("/a", NOTE, task).text()).isEqualTo("{\"id\":\"by-hand\"}");
        assertThat(s.story()).containsExactly("+a", "+b", "+a");
    }

    @ParameterizedTest
    @CsvSource({"PUT, ''", "PATCH, ''", "DELETE, one"})
    void aWriteThatIsStillBeingTriedCannotOverwriteItsCallersLaterOne(String method, String task) {
        guard.open("guard.wait", "50ms");
        String[] headers = task.isEmpty() ? new String[0] : new String[] {"X-Correlation-Id", s.name};
        s.world.script("PUT a", Behaviour.reply(Reply.of(429, "{}").with("Retry-After", "30")));
        Api.Answer first = guard.send("PUT", "/a", NOTE, headers);
        s.until(
                first.header("Waybill-Run"),
                run -> run.json().at("/steps/0/attempts/0").has("status"));

        assertThat(guard.send(method, "/a", "{}", headers).detail()).contains("not sent", "could overwrite it");
        TestNode.shared().clock().advance(Duration.ofSeconds(31));
        s.until(
                first.header("Waybill-Run"),
                run -> run.json().path("state").asString().equals("completed"));
        assertThat(guard.runOf(guard.send(method, "/a", "{}", headers))
                        .json()
                        .path("id")
                        .asString())
                .isNotEqualTo(first.header("Waybill-Run"));
    }

    @Test
    void aRefusalIsPassedOnAndMayBeTriedAgainWhileAcceptedWorkIsItsCallers() {
        guard.open();
        s.world.script("POST a", Behaviour.json(422, "{\"error\": \"no stock\"}"), Behaviour.json(202, "{}"));
        assertThat(guard.post("/a", NOTE).text()).isEqualTo("{\"error\": \"no stock\"}");
        Api.Answer accepted = guard.post("/a", NOTE);
        assertThat(accepted.status()).isEqualTo(202);
        assertThat(guard.runOf(accepted).json().path("state").asString()).isEqualTo("completed");
    }

    @Test
    void aWriteThatOutlastsItsCallersWaitGoesOnAndACopyGetsItsAnswer() {
        guard.open("guard.wait", "50ms");
        var release = new CountDownLatch(1);
        s.world.script("POST a", Holds.heldBy(release, Behaviour.honest()));
        Api.Answer waited = guard.post("/a", NOTE, "X-Correlation-Id", s.name);
        assertThat(guard.post("/a", "{}", "X-Correlation-Id", s.name).detail()).contains("in other words");
        assertThat(waited.json().path("state").asString()).isEqualTo("running");
        release.countDown();
        guard.runOf(waited);
        assertThat(guard.post("/a", NOTE).status()).isEqualTo(201);
        assertThat(s.story()).containsExactly("+a");
    }

    @Test
    void aTaskHasOneBudget() {
        s.property("waybill.clients.agent.budget.calls", "1");
        guard.open();
        guard.post("/a", NOTE, "X-Correlation-Id", s.name);
        Api.Answer second = guard.post("/b", NOTE, "X-Correlation-Id", s.name);
        assertThat(second.detail()).contains("waiting for a person");
        s.resolve(guard.runOf(second).openCase("budget"), "close");
        assertThat(s.story()).containsExactly("+a");
    }

    @Test
    void aWriteThatIsForgottenIsNewAgainButItsKeyStillNamesIt() {
        guard.open("guard.window", "0s");
        guard.post("/a", NOTE, "Idempotency-Key", "kept");
        Scenario.patiently().until(TestNode.shared().bean(Relays.class)::idle);
        TestNode.shared()
                .bean(GuardIndex.class)
                .forget(TestNode.shared().clock().instant());
        assertThat(guard.post("/a", NOTE, "Idempotency-Key", "kept").header("Waybill-Duplicate"))
                .isEqualTo("true");
        assertThat(guard.post("/a", NOTE).header("Waybill-Duplicate")).isNull();
        assertThat(s.story()).hasSize(2);
    }
}
