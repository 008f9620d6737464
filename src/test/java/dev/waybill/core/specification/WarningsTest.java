package dev.waybill.core.specification;

import static dev.waybill.testing.Steps.lookup;
import static dev.waybill.testing.Steps.parallel;
import static dev.waybill.testing.Steps.read;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarningsTest {
    private final Specified home = new Specified();

    private List<String> warnings(String... steps) {
        return home.of(steps).warnings().stream()
                .map(warning -> warning.line() + " " + warning.rule().word() + (warning.accepted() ? " accepted" : ""))
                .toList();
    }

    private static String lookupBy(String expression) {
        return "lookup: {http: GET /a, query: {q: '${%s}'}, matches: '${response.body}', settle: 5s}"
                .formatted(expression);
    }

    @Test
    void aSubjectIsCheckedAgainstTheSchemaAndSpecified() {
        home.fields("subject: ${input.custmer}\ninput: {type: object, properties: {customer: {type: string}}}");

        assertThat(warnings(read("r"))).containsExactly("3 unknown-input");
        assertThat(home.of(read("r")).facts()).map(Fact::topic).contains(Fact.Topic.SUBJECT);
    }

    @Test
    void soundStepsRaiseNone() {
        assertThat(warnings(
                        read("r"),
                        undoable("keyed"),
                        write("harmless", "idempotent: true"),
                        write("byId", "risk: high-impact", lookup("a", "5s")),
                        write("byKey", "risk: irreversible", lookupBy("input.order")),
                        write("byResult", lookupBy("steps.keyed.id")),
                        write("keyedHeader", "body: {}", lookup("a", "5s")),
                        write(
                                "filtered",
                                "lookup: {http: GET /a, matches: '${response.body.filter(r, r.op == op.id)}'}"),
                        write("called", "done: result.ok", "callback: {}"),
                        write("keyedPolled", "done: result.ok", "poll: {}"),
                        write("keyedDecided", "done: result.state == 1", "failed: result.state != 1"),
                        step(
                                "sql",
                                "to: db",
                                "sql: DELETE FROM t",
                                "done: result.count > 0",
                                "failed: result.count == 0"),
                        step("message", "jms: queue:orders")))
                .isEmpty();
    }

    @Test
    void aWarningNamesItsFileItsLineItsCauseAndWhatToDo() {
        assertThat(home.of(read("r"), write("a")).warnings())
                .singleElement()
                .asString()
                .startsWith("routes/file.yaml:8: any timeout sends a to a person; add a lookup");
    }

    @Test
    void anUndoIsExaminedLikeAnyWrite() {
        assertThat(warnings(write("a", "idempotent: true", "undo: {http: POST /a/cancel}")))
                .containsExactly("10 timeout-needs-person");
    }

    @Test
    void aKeyIsNoHelpUnderACanaryWithOneAttempt() {
        home.properties(
                "policies.default.canary.policy=once", "policies.default.canary.share=0.1", "policies.once.attempts=1");

        assertThat(home.of(write("keyed")).warnings())
                .singleElement()
                .asString()
                .contains("timeout", "policy once");
    }

    @Test
    void aHighImpactWriteNeedsALookupEvenUnderAKey() {
        assertThat(warnings(write("keyed", "risk: high-impact"))).containsExactly("5 no-lookup");
    }

    @Test
    void aLookupMustBeAbleToTellItsOwnWrite() {
        assertThat(warnings(write("byCustomer", lookupBy("input.customer")))).containsExactly("9 blind-lookup");
    }

    @Test
    void theLookupOfAnItemMustTellItFromTheOtherItems() {
        assertThat(warnings(parallel(
                        "both",
                        write("byItem", "each: ${input.lines}", lookupBy("item.id")),
                        write("byKey", "each: ${input.lines}", lookupBy("input.order")))))
                .containsExactly("18 blind-lookup");
    }

    @Test
    void whatUnrelatedRunsShareDoesNotAimALookup() {
        home.properties("vars.shop=7");

        assertThat(warnings(write("keyed", lookupBy("run.correlationId")))).containsExactly("9 blind-lookup");
        assertThatThrownBy(() -> warnings(write("keyed", lookupBy("[vars.shop, run.client]"))))
                .hasStackTraceContaining("reads nothing of the run");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
     ${input.name}                               | input.name
     ${input.name.trim().lowerAscii()}           |
     ${regex.replace(input.name, " +", "")}      |
     ${input.name.trim()}/${input.to.city}       | input.to.city
     ${input.number + 1}/${input.to}             | input.to.city
     ${input.number}/${input.code}/${input.day}  |
     """)
    void aKeyOfFreeTextMustBeNormalised(String key, String loose) {
        home.fields("key: " + key
                + "\ninput: {properties: {name: {type: string}, number: {type: integer}, code: {type: string, pattern: '^[A-Z]+$'},"
                + " day: {type: string, format: date}, to: {properties: {city: {type: string}}}}}");

        assertThat(home.of(read("r")).warnings())
                .map(warning -> warning.line() + " " + warning.cause().split(" as typed", -1)[0])
                .isEqualTo(loose == null ? List.of() : List.of("3 the key takes " + loose));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
     input.custmer                  | has no input.custmer; write "customer" if
     input.?custmer.orValue(1)      | has no input.custmer;
     input.lines.map(l, l.skew)     | has no input.lines[].skew;
     input.lines[0].sku             |
     input.customer.anything        |
     input.labels.anything          |
     input.iban                     |
     """)
    void anInputFieldMustBeInTheSchema(String expression, String cause) {
        home.fields(
                "input: {properties: {customer: {type: object}, lines: {items: {$ref: '#/$defs/line'}}, labels: {properties: {}, additionalProperties: true}},"
                        + " anyOf: [{properties: {iban: {}}}, {}], $defs: {line: {properties: {sku: {}}}}}");

        List<Warning> found = home.of(step("a", "to: plain", "http: GET /a/${" + expression + "}"))
                .warnings();

        assertThat(found)
                .hasSize(cause == null ? 0 : 1)
                .allSatisfy(warning -> assertThat(warning.toString()).contains("file.yaml:7: ", cause));
    }

    @Test
    void aDefaultMustFitItsField() {
        home.fields("input:\n  properties:\n    a: {type: string, default: x}\n    b: {type: string, default: null}");

        assertThat(warnings(step("a", "set: 1"))).containsExactly("6 unfit-default");
    }

    @Test
    void onlyAWorkflowThatWritesNeedsAKey() {
        home.fields("description: none");

        assertThat(warnings(read("r"))).isEmpty();
        assertThat(warnings(write("keyed"))).containsExactly("1 no-key");
    }

    @Test
    void aDeadlineMayNotOutlastAKeyThatARepeatNeeds() {
        home.properties("policies.default.deadline=25h");

        assertThat(warnings(
                        write("keyed"),
                        write("keyedHarmless", "idempotent: true"),
                        step("sql", "to: db", "sql: DELETE FROM t")))
                .containsExactly("5 short-retention");
    }

    @Test
    void workThatMayStayPendingNeedsSomethingToSettleIt() {
        assertThat(warnings(
                        write("keyed", "done: result.ok"),
                        write("keyedRuled", "outcomes: {accepted: response.body.queued}"),
                        write("keyedSlow", "done: result.ok", "poll: {every: 2h}")))
                .containsExactly("9 unsettled-work", "14 unsettled-work", "19 unsettled-work");
    }

    @Test
    void aCommentAcceptsOneRuleInOnePlace() {
        assertThat(warnings(
                        "  # Accept: timeout-needs-person, since it has no search\r\n  # at all.\r\n",
                        write("a"),
                        write("b"),
                        "  # accept: no-key\n",
                        write("c")))
                .containsExactly(
                        "7 timeout-needs-person accepted", "11 timeout-needs-person", "16 timeout-needs-person");
    }

    @Test
    void onceThereAreReviewersEveryOwnerNeedsOne() {
        home.properties(
                "clients.ann.role=reviewer", "clients.ann.token=a-token-that-is-long-enough", "clients.ann.teams=ops");
        assertThat(warnings(read("r"))).isEmpty();
        assertThat(warnings(read("r", "owner: legal"))).containsExactly("1 no-reviewer");
    }
}
