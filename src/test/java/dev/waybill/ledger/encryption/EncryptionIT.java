package dev.waybill.ledger.encryption;

import static dev.waybill.testing.Scenario.patiently;
import static dev.waybill.testing.Steps.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.definition.config.Home;
import dev.waybill.definition.destination.Secret;
import dev.waybill.ledger.database.LedgerAddress;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.ledger.search.Label;
import dev.waybill.node.embedded.DataFolder;
import dev.waybill.node.embedded.StartException;
import dev.waybill.node.embedded.postgres.EmbeddedPostgres;
import dev.waybill.node.server.Server;
import dev.waybill.service.admin.Retention;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Ids;
import dev.waybill.testing.Api;
import dev.waybill.testing.Broker;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.SignedEvents;
import dev.waybill.testing.TestHome;
import dev.waybill.tools.sandbox.Behaviour;
import dev.waybill.tools.sandbox.Reply;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** The life of one ledger: in clear, switched on node by node, rotated, and rid of its first key. */
@Tag("slow")
class EncryptionIT {
    private static final String FIRST = keyOf("the first key of thirty-two byte");
    private static final String SECOND = keyOf("and another key of the same size");

    /** Each value that is put in after encryption has begun has this in it. */
    private static final String SECRET = "hushed";

    private static final String EARLY_ORDER = "{\"type\": \"order\", \"number\": \"early\"}";
    private static final String LATE_ORDER = "{\"type\": \"order\", \"number\": \"hushed-order\"}";

    private final TestHome home = new TestHome();
    private final TestHome otherHome = new TestHome();
    private final Scenario s = new Scenario(home);
    private final SignedEvents events = new SignedEvents(s);
    private DataFolder folder;
    private EmbeddedPostgres postgres;
    private JdbcClient jdbc;
    private Server node;
    private Server withoutKeys;

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable part : new AutoCloseable[] {node, withoutKeys, postgres, folder, s.world, home, otherHome}) {
            if (part != null) {
                part.close();
            }
        }
    }

    @Test
    void aLedgerIsEncryptedAndRotatedWithoutLosingWhatItKnew(@TempDir Path temporary) throws Exception {
        furnish(temporary);
        withoutKeys = Server.start(Home.at(otherHome.root()), List.of("--server.port=0", "--waybill.broker.port=0"));
        node = start(FIRST);

        workInClearWhileANodeLacksTheKey();
        withoutKeys.close();
        withoutKeys = null;
        patiently().until(() -> node.bean(Encryption.class).digests().keyed());

        theDatabaseRefusesEntriesInClear();
        workInSecret();
        aDumpHoldsNothingOfIt();
        allIsFoundAndNothingIsDoneTwice("-encrypted");
        whatWaitedInClearGoesOn();

        node.close();
        node = null;
        String before = dump();
        assertThatThrownBy(() -> start(SECOND))
                .isInstanceOf(StartException.class)
                .hasMessage("The ledger needs the encryption key " + idOf(FIRST)
                        + ", which this node lacks. Add it to waybill.encryption.keys.");
        assertThat(dump()).isEqualTo(before);

        aNewKeyWaitsForTheLastNode();
        allIsFoundAndNothingIsDoneTwice("-rotated");
        aRowThatIsMovedStopsItsRun();
        theOldKeyIsNeededUntilItsRowsArePurged();
    }

    private void furnish(Path temporary) throws Exception {
        folder = DataFolder.lock(temporary.resolve("ledger"));
        postgres = EmbeddedPostgres.start(folder);
        LedgerAddress ledger = postgres.address();
        var connections = new DriverManagerDataSource(ledger.url(), ledger.username(), ledger.revealedPassword());
        connections.setSchema("waybill");
        jdbc = JdbcClient.create(connections);
        Map.of(
                        "spring.datasource.url",
                        ledger.url(),
                        "spring.datasource.username",
                        ledger.username(),
                        "spring.datasource.password",
                        ledger.revealedPassword(),
                        "waybill.clients.agent.destinations",
                        "plain-" + s.name,
                        "waybill.destinations.plain-" + s.name + ".guard.owner",
                        "ops",
                        "waybill.clients.agent.webhook.url",
                        s.world.url() + "/down",
                        "waybill.clients.agent.webhook.secret",
                        FIRST,
                        "waybill.teams.ops.webhook",
                        s.world.url() + "/down")
                .forEach(s::property);
        s.world.always("POST down", Behaviour.reply(Reply.of(500, "{}")));
        workflow("paid", "", "callback: {for: '${input.order}'}", "done: has(result.paid)");
        workflow("ordered", "triggers: [{webhook: plain-" + s.name + ", when: event.type == 'order'}]");
        s.workflow("""
                key: ${input.email}
                labels: {who: '${input.who}'}
                lock: ${input.account}
                limits: [{by: '${input.card}', max: 1, per: 1h}]
                """, write("a", "body: '${input}'", "reference: '${result.name}'", "approval: has(input.ask)"));
        for (String part : List.of("config", "routes")) {
            FileSystemUtils.copyRecursively(
                    home.root().resolve(part), otherHome.root().resolve(part));
        }
    }

    private void workInClearWhileANodeLacksTheKey() {
        new Api(withoutKeys.url(), TestHome.token("agent")).post("/v1/runs", s.request("early", input("early")));
        assertThat(s.until("early", RunView::atRest).state()).isEqualTo("completed");
        s.finish("holder", input("holder", "ask", "yes", "account", "shared")).openCase("approval");
        awaitPayment("awaiting", "early-wait");
        events.send("{\"about\": \"early-event\", \"paid\": true}");
        events.send(EARLY_ORDER);
        assertThat(guarded("early", "Idempotency-Key", "early").status()).isEqualTo(201);
        assertThat(guarded("unnamed").status()).isEqualTo(201);

        node.bean(Encryption.class).runOnce();
        assertThat(count("entries WHERE key_id IS NOT NULL")).isZero();
        assertThat(dump()).contains(hex("early@example.com"), "Name-early");
    }

    private void theDatabaseRefusesEntriesInClear() {
        assertThatThrownBy(() -> jdbc.sql("INSERT INTO entries (run, seq, body, weight) VALUES ('late', 0, '[]', 1)")
                        .update())
                .hasMessageContaining("the ledger has begun to be encrypted");
    }

    private void workInSecret() {
        RunView asking = s.finish("late", input(SECRET, "ask", "hushed".repeat(10_000)));
        s.as("reviewer")
                .post("/v1/cases/" + asking.openCase("approval").path("id").asString() + "/approve", """
                        {"note": "hushed, a note", "message": "hushed, a message"}""");
        s.until("late", run -> run.state().equals("completed"));
        awaitPayment("awaiting-late", "hushed-wait");
        events.send("{\"about\": \"hushed-event\", \"paid\": true}");
        events.send(LATE_ORDER);
        assertThat(guarded(SECRET, "Idempotency-Key", SECRET).status()).isEqualTo(201);
        try (var broker = new Broker(home, "agent")) {
            broker.request("hushed, this is no request. ".repeat(100));
        }
        patiently().until(() -> s.as("admin").get("/v1/dead-letters").text().contains("hushed, this is no request"));
        assertThat(s.as("admin")
                        .get("/v1/destinations/plain-" + s.name + "/recipes")
                        .text())
                .contains("POST /hushed", "POST /early");
    }

    private void aDumpHoldsNothingOfIt() {
        assertThat(List.of("inbox", "outbox", "client_webhooks"))
                .allSatisfy(table -> patiently().until(() -> count(table + " WHERE get_byte(body, 0) = 1") > 0));
        assertThat(count("entries WHERE key_id IS NOT NULL AND brief IS NOT NULL"))
                .isPositive();
        UUID ledger = jdbc.sql("SELECT id FROM identity").query(UUID.class).single();

        String dump = dump().replace("-", "");

        assertThat(dump)
                .doesNotContainIgnoringCase(SECRET)
                .doesNotContain(hex(SECRET))
                .as("the digests by which a guess could be tested")
                .contains(
                        DuplicateIndex.keyDigest(ledger, "early@example.com"), new Label("who", "early").digest(ledger))
                .doesNotContain(
                        DuplicateIndex.keyDigest(ledger, "hushed@example.com"),
                        new Label("who", SECRET).digest(ledger),
                        HexFormat.of().formatHex(DuplicateIndex.digestOf(Json.MAPPER.readTree(LATE_ORDER))),
                        Ids.digest(ledger + "lock shared"),
                        Ids.digest("hushed-wait"),
                        Ids.digest("hushed-event"));
    }

    private void allIsFoundAndNothingIsDoneTwice(String suffix) {
        patiently().until(() -> count("runs WHERE workflow = 'ordered' AND state = 'completed'") == 2);
        List<String> done = s.story();
        Map.of("early", "early", SECRET, "late").forEach((who, run) -> {
            assertThat(List.of("q=" + who + "@example.com", "q=NAME-" + who, "label=who:" + who))
                    .allSatisfy(query -> assertThat(s.as("admin")
                                    .get("/v1/runs?" + query)
                                    .json()
                                    .path("items")
                                    .valueStream()
                                    .map(found -> found.path("id").asString()))
                            .containsExactly(run));
            assertThat(s.submit(s.request(run + suffix, input(who, "name", "another")))
                            .status())
                    .isEqualTo(409);
            assertThat(guarded(who, "Idempotency-Key", who).status()).isEqualTo(201);
        });
        assertThat(s.start("again" + suffix, input("early")).id()).isEqualTo("early");
        assertThat(guarded("unnamed").status()).isEqualTo(409);
        events.send(EARLY_ORDER);
        events.send(LATE_ORDER);

        assertThat(count("runs WHERE workflow = 'ordered'")).isEqualTo(2);
        assertThat(s.finish("over" + suffix, input("over" + suffix, "card", "early"))
                        .openCase("approval")
                        .path("reason")
                        .asString())
                .contains("limit");
        assertThat(s.story()).isEqualTo(done);
    }

    private void whatWaitedInClearGoesOn() {
        s.start("queued", input("queued", "account", "shared"));
        s.until("queued", run -> run.json().path("waitsFor").asString("").equals("holder"));
        s.resolve(s.until("holder", RunView::atRest).openCase("approval"), "approve");
        events.send("{\"about\": \"early-wait\", \"paid\": true}");
        long kept = count("inbox");
        events.send("{\"about\": \"early-event\", \"paid\": true}");
        assertThat(count("inbox")).isEqualTo(kept);
        pay("announced", "early-event");

        assertThat(List.of("queued", "awaiting", "announced"))
                .allSatisfy(
                        id -> assertThat(s.until(id, RunView::atRest).state()).isEqualTo("completed"));
    }

    private void aNewKeyWaitsForTheLastNode() throws Exception {
        jdbc.sql(
                        "INSERT INTO nodes (id, expires_at, first_key) SELECT gen_random_uuid(), 'infinity', key_id FROM encryption")
                .update();
        node = start(SECOND + "," + FIRST);
        assertThat(metric("waybill_encryption_current", FIRST)).isOne();

        jdbc.sql("DELETE FROM nodes WHERE expires_at = 'infinity'").update();
        node.bean(Encryption.class).runOnce();
        events.send("{\"about\": \"hushed-wait\", \"paid\": true}");

        assertThat(s.until("awaiting-late", RunView::atRest).state()).isEqualTo("completed");
        patiently().until(() -> metric("waybill_encryption_current", SECOND) == 1);
        assertThat(metric("waybill_encryption_rows", SECOND)).isPositive();
        assertThat(metric("waybill_encryption_rows", FIRST)).isPositive();
    }

    private void aRowThatIsMovedStopsItsRun() {
        jdbc.sql("""
                        UPDATE entries SET body = (SELECT body FROM entries WHERE run = 'over-rotated' AND seq = 0)
                        WHERE run = 'over-encrypted' AND seq = 0
                        """).update();

        JsonNode stuck = s.until(
                        "over-encrypted", run -> !run.json().path("cases").isEmpty())
                .openCase("stuck");

        assertThat(s.resolve(stuck, "close").state()).isEqualTo("closed");
        assertThat(s.resolve(s.until("over-rotated", RunView::atRest).openCase("approval"), "approve")
                        .state())
                .isEqualTo("completed");
    }

    private void theOldKeyIsNeededUntilItsRowsArePurged() {
        List<Secret> onlyNew = List.of(new Secret(SECOND));
        assertThatThrownBy(() -> Encryption.requireKeys(jdbc, onlyNew)).hasMessageContaining(idOf(FIRST));

        s.property("waybill.retention", "1ms").reload();
        s.as("admin").post("/v1/reload", "");
        // These have times of their own, which no retention shortens.
        jdbc.sql("DELETE FROM inbox; DELETE FROM outbox WHERE team IS NOT NULL").update();
        patiently().until(() -> {
            jdbc.sql("DELETE FROM retentions").update();
            node.bean(Retention.class).runOnce();
            return count("runs WHERE alias_of IS NULL AND NOT purged") + count("dead_letters") == 0;
        });

        patiently().until(() -> metric("waybill_encryption_rows", FIRST) == 0);
        Encryption.requireKeys(jdbc, onlyNew);
        assertThat(count("run_references")).isZero();
        assertThat(s.start("after-the-purge", input("early")).id()).isEqualTo("early");
        assertThat(s.as("admin")
                        .get("/v1/runs?q=hushed@example.com")
                        .json()
                        .at("/items/0/id")
                        .asString())
                .isEqualTo("late");
        assertThat(dump()).doesNotContain(SECRET, hex(SECRET));
    }

    private Server start(String keys) throws Exception {
        return Server.start(Home.at(home.root()), List.of("--waybill.encryption.keys=" + keys));
    }

    private void workflow(String name, String fields, String... more) {
        s.file(
                "routes/" + name + ".yaml",
                "workflow: %s\nowner: ops\n%s\nsteps:\n%s"
                        .formatted(name, fields, write("b", more).replace("to: plain", "to: plain-" + s.name)));
    }

    /** @param changes names and values in turn */
    private static String input(String who, String... changes) {
        var input = Json.object()
                .put("email", who + "@example.com")
                .put("name", "Name-" + who)
                .put("who", who)
                .put("account", who)
                .put("card", who);
        for (int i = 0; i < changes.length; i += 2) {
            input.put(changes[i], changes[i + 1]);
        }
        return Json.write(input);
    }

    private void pay(String id, String order) {
        s.submit("{\"workflow\": \"paid\", \"id\": \"%s\", \"input\": {\"order\": \"%s\"}}".formatted(id, order));
    }

    private void awaitPayment(String id, String order) {
        pay(id, order);
        s.until(id, run -> run.states().contains("pending"));
    }

    private Api.Answer guarded(String what, String... headers) {
        return s.as("agent").post("/guard/plain-" + s.name + "/" + what, "{\"what\": \"" + what + "\"}", headers);
    }

    private long metric(String name, String key) {
        return s.as("admin")
                .get("/actuator/prometheus")
                .text()
                .lines()
                .filter(line -> line.startsWith(name + "{key=\"" + idOf(key) + "\"} "))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.indexOf(' '))))
                .findFirst()
                .orElseThrow();
    }

    /** Every row of every table, with bytes in hexadecimal. */
    private String dump() {
        return jdbc
                .sql("SELECT tablename FROM pg_tables WHERE schemaname = 'waybill' ORDER BY 1")
                .query(String.class)
                .list()
                .stream()
                .flatMap(table -> jdbc
                        .sql("SELECT each_row::text FROM " + table + " AS each_row ORDER BY 1")
                        .query(String.class)
                        .list()
                        .stream())
                .collect(Collectors.joining("\n"));
    }

    private long count(String rows) {
        return jdbc.sql("SELECT count(*) FROM " + rows).query(Long.class).single();
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }

    private static String keyOf(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    private static String idOf(String key) {
        return Key.nameOf(new Key(Base64.getDecoder().decode(key)).id());
    }
}
