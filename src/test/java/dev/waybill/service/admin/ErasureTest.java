package dev.waybill.service.admin;

import static dev.waybill.testing.Purging.tablesHolding;
import static dev.waybill.testing.Steps.read;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Terminal;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.core.specification.Specification;
import dev.waybill.core.specification.Warning;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.engine.session.RunJournal;
import dev.waybill.ledger.outbox.Outbox;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.testing.Api;
import dev.waybill.testing.DeadMail;
import dev.waybill.testing.Purging;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.SignedEvents;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Behaviour;
import dev.waybill.tools.sandbox.Reply;
import jakarta.jms.JMSContext;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class ErasureTest {
    private static final String SUBJECT = "subject: ${input.who}";
    private static final String BODY = "body: '${input}'";

    @RegisterExtension
    final Scenario s = new Scenario();

    private final TestNode node = TestNode.shared();
    private final String who = "leaving." + s.name + "@example.com";
    private final String other = "staying." + s.name + "@example.com";
    private final String input = about(who);

    @Test
    void noTableKeepsTheSubjectAndItsRequestIsStillADuplicate() {
        var events = new SignedEvents(s);
        s.workflow(
                SUBJECT
                        + "\nkey: ${input.who}\ntenant: ${input.who}\nlabels: {who: '${input.who}'}\noutput: '${input}'",
                read("r", "query: '${input}'", "stale: 1h"),
                write("a", BODY, "reference: '${result.who}'", "callback: {}", "done: has(result.paid)"),
                write("b", BODY, "approval: 'true'"));
        s.start(s.name, input);
        events.send(
                s.until(run -> run.states().contains("pending")).step("a"), "\"paid\": 1, \"who\": \"" + who + "\"");
        events.send("{\"about\": \"nothing\", \"who\": \"" + who + "\"}");
        events.send("{\"about\": \"nothing\", \"who\": \"" + other + "\"}");
        s.resolve(s.atRest().openCase("approval"), "approve", "\"message\": \"for " + who + "\"");
        var away = new ReplyAddress("away from " + s.name, ReplyAddress.Kind.QUEUE, "replies", null);
        node.bean(RunJournal.class)
                .amend(
                        s.name,
                        run -> List.of(new Entry.ReplyRequested(node.clock().instant(), away, true)));
        assertThat(tablesHolding(who)).contains("entries", "inbox", "outbox", "run_references", "runs");

        assertThat(Terminal.of("admin").succeed("erase", who).out()).contains("Erased 1 run.");

        assertThat(tablesHolding(who)).isEmpty();
        assertThat(tablesHolding(other)).containsExactly("inbox");
        for (String id : List.of(s.name, s.name + "-new")) {
            assertThat(s.start(id, input).json().path("duplicate").asBoolean()).isTrue();
        }
        assertThat(s.story()).containsExactly("+a", "+b");
        assertThat(erase(who)).isEqualTo(new Erasures.Report(0, 0));
        assertThat(s.as("admin").get("/v1/audit?action=erase&limit=2").json().findValuesAsString("target"))
                .hasSize(2)
                .allMatch(target -> target.matches("subject \\p{XDigit}{32}"));
        assertThat(node.bean(Outbox.class).relayOnly(away.broker(), owed -> {
                    assertThat(owed)
                            .singleElement()
                            .matches(reply -> reply.body().contains("purged"));
                    return List.of();
                }))
                .isFalse();
    }

    @Test
    void anErasedRunsEventThatComesAgainSettlesNoLaterRun() {
        var events = new SignedEvents(s);
        s.workflow(
                SUBJECT,
                write(
                        "a",
                        "callback: {for: '${[\"order-7\", run.id][0]}'}",
                        "done: has(result.paid)",
                        "reference: '${result.paid}'"));
        String paid = "{\"about\": \"order-7\", \"paid\": \"%s\"}";
        s.start(s.name, input);
        s.until(run -> run.states().contains("pending"));
        events.send(paid.formatted("first"));
        s.atRest();
        erase(who);

        s.start(s.name + "-later", about(other));
        s.until(s.name + "-later", run -> run.states().contains("pending"));
        events.send(paid.formatted("first"));
        events.send(paid.formatted("second"));

        assertThat(s.until(s.name + "-later", RunView::atRest)
                        .step("a")
                        .path("reference")
                        .asString())
                .isEqualTo("second");
    }

    @Test
    void anOpenRunGoesOnWithItsDataAndIsErasedWithItsDeadLetterAndLaterChildWhenItEnds() {
        workflow("inner", "", write("told", BODY));
        s.policy("attempts", "1").workflow(SUBJECT, read("r", "query: '${input}'"), child("input: '${input}'"));
        s.world.script("GET r", Behaviour.reply(Reply.of(500, input)));
        DeadMail.letterOf(() -> s.finish(input));

        assertThat(erase(who)).isEqualTo(new Erasures.Report(0, 1));
        s.finish(s.name + "-later", about(other));
        assertThat(tablesHolding(who)).contains("entries", "dead_letters");
        s.resolve(s.atRest().openCase("exhausted"), "resend");

        assertThat(s.world.visits("POST told"))
                .last()
                .matches(visit -> visit.text().contains(who));
        awaitErasure();
        assertThat(tablesHolding(other)).containsExactly("entries");
    }

    @Test
    void aChildsSubjectTakesItsParentAlongAndLeavesItsSiblings() {
        workflow("inner", SUBJECT, step("pause", "wait: 1ms"));
        s.workflow("", child("each: '${input.people}'", "input: {who: '${item}'}"), write("last", "approval: 'true'"));
        JsonNode approval =
                s.finish(Json.write(Map.of("people", List.of(who, other)))).openCase("approval");

        assertThat(erase(who)).isEqualTo(new Erasures.Report(0, 2));
        s.resolve(approval, "approve");

        awaitErasure();
        assertThat(s.as("admin").get("/v1/runs?workflow=inner-" + s.name).json().findValuesAsString("who"))
                .containsExactly(other);
    }

    @Test
    void aRunThatFollowsGetsItsInputAndIsWarnedOfWithoutASubject() {
        workflow("after", "triggers: [{ended: %s, input: '${ended.input}'}]".formatted(s.name), write("told", BODY));
        s.workflow(SUBJECT, write("a", "approval: 'true'"));
        Setup setup = node.bean(LiveSetup.class).get();
        JsonNode approval = s.finish(input).openCase("approval");

        erase(who);
        s.resolve(approval, "approve");
        erase(who);

        s.reached("POST told", 1);
        assertThat(s.world.visits("POST told").get(0).text()).contains(who);
        assertThat(Specification.of(setup.workflows().get("after-" + s.name), setup)
                        .warnings())
                .map(Warning::rule)
                .contains(Warning.Rule.NO_SUBJECT);
    }

    @Test
    void aRunThatFollowsAPendingOneWithTheSameSubjectIsErasedToo() {
        String trigger = "\ntriggers: [{ended: %s, input: '${ended.input}'}]".formatted(s.name);
        workflow("after", SUBJECT + trigger, write("told", BODY));
        s.workflow(SUBJECT, write("a", "approval: 'true'"));
        JsonNode approval = s.finish(input).openCase("approval");

        erase(who);
        s.resolve(approval, "approve");

        s.reached("POST told", 1);
        assertThat(s.world.visits("POST told").get(0).text()).contains(who);
        awaitErasure();
    }

    @Test
    void anEventThatAnOpenRunMayYetWaitForOutlastsErasures() {
        var events = new SignedEvents(s);
        String south = "s" + s.name;
        s.destination("webhook.tenant", "event.shop")
                .workflow(
                        SUBJECT + "\ntenant: ${input.shop}",
                        write("first", "approval: has(input.held)"),
                        write("a", "callback: {for: '${input.order}'}", "done: has(result.paid)"));
        s.start(s.name, Json.write(Map.of("who", who, "shop", "north", "order", 7)));
        s.until(run -> run.states().contains("pending"));
        events.send("{\"about\": 7, \"shop\": \"north\", \"paid\": 1}");
        s.atRest();
        s.finish(s.name + "-south", Json.write(Map.of("who", south, "shop", south, "order", 7, "held", 1)));
        events.send(Json.write(Map.of("about", 7, "shop", south, "paid", other)));

        assertThat(erase(who)).isEqualTo(new Erasures.Report(1, 0));
        assertThat(tablesHolding(other)).containsExactly("inbox");
        assertThat(erase(south)).isEqualTo(new Erasures.Report(0, 1));
        assertThat(tablesHolding(other)).containsExactly("inbox");
    }

    @Test
    void runsFromBeforeTheSubjectWasDeclaredAndPurgedOnesWithATenantAreFoundToo() {
        s.workflow(SUBJECT + "\ntenant: ${input.who}", write("a")).finish(s.name + "-purged", input);
        Purging.purge(s, s.name + "-purged");
        s.workflow("", write("a")).finish(input);
        s.finish(s.name + "-other", about(other));
        s.workflow(SUBJECT, write("a"));

        assertThat(erase(who)).isEqualTo(new Erasures.Report(2, 0));

        assertThat(tablesHolding(who)).isEmpty();
        assertThat(tablesHolding(other)).containsExactly("entries");
    }

    @Test
    void aCorrectedInputHasBothSubjectsAndANumberIsOneHoweverItIsSpelt() {
        s.workflow("subject: ['${input.who}', '${input.?payee.orValue(null)}']\non-rejected: review", write("a", BODY));
        s.world.script("POST a", Behaviour.status(422), Behaviour.status(422));
        s.resolve(s.finish(input).openCase("rejected"), "revise", "\"input\": " + about(other));
        s.resolve(s.atRest().openCase("rejected"), "resend");
        s.finish(s.name + "-number", "{\"who\": \"x\", \"payee\": 90210417.0}");

        assertThat(erase(who)).isEqualTo(new Erasures.Report(1, 0));
        assertThat(erase("90210417")).isEqualTo(new Erasures.Report(1, 0));
        assertThat(tablesHolding(other)).isEmpty();
    }

    @Test
    void refusedRequestsGoByTheirSubjectOrElseByTheirText() {
        s.workflow(SUBJECT + "\ninput: {type: object, required: [amount]}", write("a"));
        List<String> gone = List.of(
                DeadMail.send(s.request(s.name, input)), DeadMail.send("no JSON, to=" + UrlEncoding.escape(who)));
        List<String> kept = List.of(
                DeadMail.send(s.request(s.name, "{\"who\": \"another\", \"count\": 17}")),
                DeadMail.send("17 for not." + who),
                DeadMail.send("for o'" + who + " and bob+" + who));

        erase(who);
        erase("17");

        assertThat(s.as("admin").get("/v1/dead-letters").json().findValuesAsString("id"))
                .containsAll(kept)
                .doesNotContainAnyElementsOf(gone);
        try (JMSContext jms = DeadMail.connect("admin")) {
            assertThat(jms.createConsumer(jms.createQueue("waybill.dead"), "WaybillLetter = '" + gone.get(0) + "'")
                            .receiveNoWait())
                    .isNull();
        }
    }

    @Test
    void aStatementsResultGoesFromItsDatabase() {
        String database = "db-" + s.name;
        String statement = "to: " + database;
        workflow(
                "count",
                "output: '${steps.rows}'",
                step("rows", statement, "risk: read", "sql: SELECT result AS marker FROM waybill_operations"));
        s.property("waybill.destinations." + database + ".url", "embedded")
                .workflow(
                        SUBJECT,
                        step(
                                "a",
                                statement,
                                "risk: write",
                                "sql: SELECT :#who::text AS who",
                                "params: {who: '${input.who}'}"))
                .finish(input);
        Function<String, String> markers = id -> s.submit(
                        Json.write(Map.of("workflow", "count-" + s.name, "id", s.name + id)), "Prefer", "wait=30")
                .json()
                .get("output")
                .toString();
        String hex = HexFormat.of().formatHex(who.getBytes(UTF_8));
        assertThat(markers.apply("-before")).containsAnyOf(who, hex);

        erase(who);

        assertThat(markers.apply("-after")).contains("marker").doesNotContain(who, hex);
    }

    @Test
    void aTenantLeavesTheAuditTrailAndWhatIsKeptOfItsDestinations() {
        String tenant = "shop-" + s.name;
        s.destination("tenants." + tenant + ".rate-limit", "100/s").steps(write("a"));
        assertThat(s.as("admin")
                        .post("/v1/destinations/plain-" + s.name + "@" + tenant + "/pause", "")
                        .status())
                .isEqualTo(200);

        erase(tenant);
        assertThat(tablesHolding(tenant)).as("its pause holds").containsExactly("flows");
        s.destination("tenants." + tenant + ".rate-limit", "").reload();
        erase(tenant);

        assertThat(tablesHolding(tenant)).isEmpty();
    }

    @Test
    void whatCouldNotBeErasedIsRefusedWithItsCause() {
        s.workflow(SUBJECT, write("a"));

        for (String unusable : List.of("{}", "{\"who\": {\"id\": 1}}", about("x".repeat(501)))) {
            assertThat(s.submit(s.request(s.name, unusable)).detail()).startsWith("the input gives no usable subject");
        }
        assertThat(s.finish("{\"who\": null}").state()).isEqualTo("completed");
        for (String body : List.of(
                "{}", "{\"subject\": \" \"}", "{\"subject\": [1]}", "{\"subject\": \"a\\u0000\"}", "{\"subjet\": 1}")) {
            assertThat(s.as("admin").post("/v1/erasures", body).status()).isEqualTo(400);
        }
        assertThat(s.as("reviewer").post("/v1/erasures", "{\"subject\": 1}").status())
                .isEqualTo(403);
        for (String fixed : List.of("input.who", "{id: '${input.who}'}", "[ada]")) {
            assertThat(WorkflowFile.read("workflow: w\nowner: ops\nsubject: " + fixed + "\nsteps:\n" + write("a"))
                            .mistakes())
                    .singleElement()
                    .matches(mistake -> mistake.message().startsWith("subject: "));
        }
    }

    private Erasures.Report erase(String subject) {
        Api.Answer answer = s.as("admin").post("/v1/erasures", Json.write(Map.of("subject", subject)));
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
        return Json.MAPPER.readValue(answer.text(), Erasures.Report.class);
    }

    private void awaitErasure() {
        node.clock().advance(Duration.ofSeconds(1));
        Scenario.patiently().untilAsserted(() -> {
            node.bean(ErasureSweep.class).runOnce();
            assertThat(tablesHolding(who)).isEmpty();
        });
    }

    private void workflow(String prefix, String fields, String step) {
        String name = prefix + "-" + s.name;
        s.file(
                "routes/" + name + ".yaml",
                ("workflow: " + name + "\nowner: ops\n" + fields + "\nsteps:\n" + step)
                        .replace("to: plain", "to: plain-" + s.name));
    }

    private String child(String... more) {
        return step(
                "child",
                Stream.concat(Stream.of("workflow: inner-" + s.name), Stream.of(more))
                        .toArray(String[]::new));
    }

    private static String about(String person) {
        return Json.write(Map.of("who", person));
    }
}
