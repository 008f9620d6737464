package dev.waybill.service.cases;

import static dev.waybill.testing.Steps.holding;
import static dev.waybill.testing.Steps.parallel;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.honest;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.waybill.testing.Scenario;
import dev.waybill.tools.sandbox.Visit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** What a corrected input, or a move to another version, must not get round. */
class CorrectedInputTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private static final String REVIEW = "on-rejected: review\n";

    static Stream<Arguments> conditionsThatWouldChange() {
        return Stream.of(
                arguments(
                        "lines",
                        List.of(step("lines", "each: ${[1]}", "when: input.n < 100", holding("steps", write("stop"))))),
                arguments("small", List.of(write("small", "when: input.n < 100"), write("stop"))),
                arguments("big", List.of(write("big", "when: input.n >= 100"), write("stop", "when: input.n < 100"))),
                arguments("fee", List.of(step("fee", "when: input.n < 100", "set: 1"), write("stop"))),
                arguments(
                        "small",
                        List.of(step("small", "when: input.n < 100", holding("steps", write("a"))), write("stop"))),
                arguments("lines", List.of(write("lines", "each: ${lists.range(input.n / 50)}"), write("stop"))),
                arguments(
                        "small[0]",
                        List.of(
                                step(
                                        "lines",
                                        "each: ${[input.n]}",
                                        holding(
                                                "steps",
                                                step("fee", "set: ${item}"),
                                                write("small", "when: steps.fee < 100"))),
                                write("stop"))),
                arguments(
                        "small[0]",
                        List.of(step(
                                "lines",
                                "each: ${[1, 2]}",
                                holding(
                                        "steps",
                                        write("small", "when: item == 1 && input.n < 100"),
                                        write("stop", "when: item == 2"))))));
    }

    @ParameterizedTest
    @MethodSource("conditionsThatWouldChange")
    void aCorrectionIsRefusedIfTheRunWouldHaveGoneAnotherWay(String at, List<String> steps) {
        s.workflow(REVIEW, steps.toArray(String[]::new));
        s.world.script("POST stop", status(422));
        JsonNode found = s.finish("{\"n\": 50}").openCase("rejected");

        assertThat(s.act(found, "revise", input("{'n': 500}")).text()).contains("another way at " + at);
        assertThat(s.resolve(found, "revise", input("{'n': 50, 'note': 1}")).state())
                .isEqualTo("completed");
    }

    @Test
    void whatAFinishedListHasOnlyComputedIsComputedAgain() {
        s.workflow(
                REVIEW,
                step("lines", "each: ${input.lines}", holding("steps", step("price", "set: ${item * 10}"))),
                write("stop", "body: {sum: '${sum(steps.lines.map(line, line.price))}'}"));
        s.world.script("POST stop", status(422));

        s.resolve(s.finish("{\"lines\": [100, 2]}").openCase("rejected"), "revise", input("{'lines': [1, 2]}"));

        assertThat(s.world.visits()).extracting(Visit::text).containsExactly("{\"sum\":1020}", "{\"sum\":30}");
    }

    @Test
    void anItemThatIsWrittenCannotMakeWayForAnother() {
        s.workflow(REVIEW, write("a", "each: ${input.lines}"));
        s.world.script("POST a", honest(), status(422));
        JsonNode found = s.finish("{\"lines\": [\"a\", \"bad\"]}").openCase("rejected");

        assertThat(s.act(found, "revise", input("{'lines': ['b', 'c']}")).text())
                .contains("a[0] is done");
    }

    @Test
    void aSiblingThatWasNeverSentGoesWithTheCorrectedInputAndSoDoesItsUndo() {
        s.workflow(
                REVIEW,
                parallel(
                        "both",
                        write("stop"),
                        write(
                                "held",
                                "to: keyed",
                                "body: {v: '${input.v}'}",
                                "undo: {http: 'DELETE /held/${input.v}'}")));
        s.world.script("POST stop", status(422));
        s.as("admin").post("/v1/destinations/keyed-" + s.name + "/pause", "");
        s.start(s.name, "{\"v\": \"typo\"}");

        s.act(
                s.until(run -> run.state().equals("needs-review")).openCase("rejected"),
                "revise",
                input("{'v': 'right'}"));
        s.as("admin").post("/v1/destinations/keyed-" + s.name + "/resume", "");
        s.until(run -> run.state().equals("completed"));
        s.as("agent").post("/v1/runs/" + s.name + "/cancel", "");
        s.resolve(s.atRest().openCase("rejected"), "compensate");

        assertThat(s.world.visits("POST held")).extracting(Visit::text).containsExactly("{\"v\":\"right\"}");
        assertThat(s.world.visits("DELETE held")).extracting(Visit::path).containsExactly("/held/right");
    }

    @Test
    void whoeverCorrectedTheInputApprovesNoSiblingsOlderRequestEither() {
        s.workflow(REVIEW, parallel("both", write("stop"), write("asks", "approval: 'true'")));
        s.world.script("POST stop", status(422));
        s.start();

        s.act(caseOf("rejected"), "revise", input("{'n': 1}"));

        assertThat(s.act(caseOf("approval"), "approve").status()).isEqualTo(403);
    }

    @Test
    void aMoveDoesNotDiscardARequestThatAPersonHasChanged() {
        s.workflow(REVIEW, write("stop", "body: {n: '${input.n}'}"));
        s.world.script("POST stop", status(422), status(422));
        JsonNode again = s.resolve(s.finish("{\"n\": 5000}").openCase("rejected"), "revise", "\"body\": {\"n\": 50}")
                .openCase("rejected");
        s.workflow(REVIEW + "output: new", write("stop", "body: {n: '${input.n}'}"));

        assertThat(s.act(again, "migrate").text()).contains("a person has changed this request");
    }

    private JsonNode caseOf(String kind) {
        return s.until(run ->
                        run.json().path("cases").findValuesAsString("kind").contains(kind))
                .json()
                .path("cases")
                .valueStream()
                .filter(found -> found.path("kind").asString().equals(kind))
                .findFirst()
                .orElseThrow();
    }

    private static String input(String singleQuoted) {
        return "\"input\": " + singleQuoted.replace('\'', '"');
    }
}
