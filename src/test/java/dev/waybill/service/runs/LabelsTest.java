package dev.waybill.service.runs;

import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Terminal;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.testing.Api;
import dev.waybill.testing.Purging;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Behaviour;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class LabelsTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    @Test
    void aRunIsFoundByItsLabelsAndOnlyByThoseWhoMayReadIt() {
        s.workflow("labels: {customer: '${input.customer}', order: '${input.order}'}", write("a"));
        s.finish(s.name + "-1", "{\"customer\": \"urn:C 1\", \"order\": 7041.0}");
        s.finish(s.name + "-2", "{\"customer\": \"urn:C 1\", \"large\": \"%s\"}".formatted("x".repeat(40_000)));
        RunView none = s.finish(s.name + "-3", "{\"customer\": null}");

        assertThat(found("admin", "label=customer:urn:C+1")).containsExactly("-2", "-1");
        assertThat(found("reviewer", "label=customer:urn:C+1&label=order:7041")).containsExactly("-1");
        assertThat(found("admin", "label=order:urn:C+1")).isEmpty();
        assertThat(found("stranger", "label=order:7041")).isEmpty();
        assertThat(found("lawyer", "label=order:7041")).isEmpty();
        assertThat(list("agent", "brief=true&label=customer:urn:C+1").json().at("/items/0/labels"))
                .hasToString("{\"customer\":\"urn:C 1\"}");
        assertThat(none.json().has("labels")).isFalse();
        assertThat(list("admin", "label=customer").detail()).contains("customer:C-1");
        assertThat(Terminal.of("admin")
                        .succeed("runs", "--workflow", s.name, "--label", "customer:urn:C 1", "--label", "order:7041")
                        .out())
                .contains(s.name + "-1")
                .doesNotContain(s.name + "-2");
        assertThat(Terminal.of("admin").succeed("show", s.name + "-1").out()).contains("customer:urn:C 1, order:7041");
    }

    @Test
    void aLabelThatMostRunsHaveFindsTheSameBesideOtherFilters() {
        s.workflow("labels: {customer: '${input.customer}', region: '${input.region}'}", write("a"));
        s.finish(s.name + "-1", "{\"customer\": \"C-1\", \"region\": \"common\"}");
        s.finish(s.name + "-2", "{\"customer\": \"C-2\", \"region\": \"common\"}");
        s.finish(s.name + "-3", "{\"customer\": \"C-1\", \"region\": \"rare\"}");
        TestNode.shared()
                .bean(JdbcClient.class)
                .sql("""
                INSERT INTO run_labels SELECT DISTINCT label, -n, 'nobody' FROM generate_series(1, 5000) AS n, (
                    SELECT label FROM run_labels WHERE run = ? INTERSECT SELECT label FROM run_labels WHERE run = ?) AS shared
                """)
                .params(s.name + "-1", s.name + "-2")
                .update();

        assertThat(found("admin", "label=region:common")).containsExactly("-2", "-1");
        assertThat(found("reviewer", "label=region:common&state=completed")).containsExactly("-2", "-1");
        assertThat(found("admin", "label=region:common&label=customer:C-1")).containsExactly("-1");
        assertThat(found("admin", "label=region:common&until=2999-01-01")).containsExactly("-2", "-1");
        assertThat(found("admin", "label=region:common&state=failed")).isEmpty();
        assertThat(found("lawyer", "label=region:common")).isEmpty();
        assertThat(found("stranger", "label=region:common")).isEmpty();
    }

    @Test
    void aLabelThatIsTooLongOrNoSingleValueIsRefusedAndNothingIsSent() {
        s.workflow("labels: {customer: '${input.customer}'}", write("a"));

        Api.Answer tooLong = s.submit(s.request(s.name, "{\"customer\": \"%s\"}".formatted("x".repeat(501))));
        Api.Answer aList = s.submit(s.request(s.name, "{\"customer\": [1]}"));

        assertThat(List.of(tooLong.status(), aList.status())).containsOnly(422);
        assertThat(tooLong.detail()).contains("label \"customer\"", "longer than 500 characters");
        assertThat(aList.detail()).contains("not a list");
        assertThat(s.story()).isEmpty();
        assertThat(s.finish("{\"customer\": \"%s\"}".formatted("😀".repeat(500)))
                        .state())
                .isEqualTo("completed");
    }

    @Test
    void aMaskedLabelIsHiddenYetFoundUntilItIsPurged() {
        s.workflow("mask: [email]\nlabels: {who: '${input.email}'}", write("a"));
        RunView run = s.finish(s.name + "-1", "{\"email\": \"ann@example.com\"}");

        assertThat(run.json().at("/labels/who").asString()).isEqualTo("***");
        assertThat(found("admin", "label=who:ann@example.com")).containsExactly("-1");
        assertThat(s.as("admin")
                        .get("/v1/writes?workflow=" + s.name, "text/csv")
                        .text())
                .contains("***")
                .doesNotContain("ann@");

        assertThat(Purging.purge(s, run.id()).json().has("labels")).isFalse();
        assertThat(found("admin", "label=who:ann@example.com")).isEmpty();
    }

    @Test
    void aCorrectedInputMovesTheRunToItsNewLabels() {
        s.workflow(
                "on-rejected: review\nlabels: {customer: '${input.customer}', region: eu}",
                write("a", "body: '${input}'"));
        s.world.script("POST a", Behaviour.status(422));
        JsonNode rejected = s.finish(s.name + "-1", "{\"customer\": \"C-1\"}").openCase("rejected");

        assertThat(s.act(rejected, "revise", "\"input\": {\"customer\": \"%s\"}".formatted("x".repeat(501)))
                        .detail())
                .contains("longer than 500 characters");
        RunView revised = s.resolve(rejected, "revise", "\"input\": {\"customer\": \"C-2\"}");

        assertThat(revised.json().at("/labels/customer").asString()).isEqualTo("C-2");
        assertThat(found("admin", "label=customer:C-1")).isEmpty();
        assertThat(found("admin", "label=customer:C-2&label=region:eu")).containsExactly("-1");
    }

    @Test
    void runsAreFilteredByTimeClientAndVersion() {
        String first = s.steps(write("a"))
                .finish(s.name + "-1", "{}")
                .json()
                .path("acceptedAt")
                .asString();
        String second = s.steps(write("b"))
                .finish(s.name + "-2", "{}")
                .json()
                .path("acceptedAt")
                .asString();

        assertThat(found("admin", "since=" + first + "&until=" + second)).containsExactly("-1");
        assertThat(found("reviewer", "since=" + second)).containsExactly("-2");
        assertThat(found("admin", "version=1&client=agent")).containsExactly("-1");
        assertThat(found("admin", "client=stranger")).isEmpty();
        assertThat(found("agent", "client=stranger")).isEmpty();
        assertThat(found("stranger", "client=agent")).isEmpty();
        assertThat(list("admin", "until=2020-02-29").json().path("period"))
                .hasToString("{\"until\":\"2020-03-01T00:00:00Z\",\"zone\":\"UTC\"}");
        assertThat(list("admin", "since=01/02/2027").status()).isEqualTo(400);
        assertThat(Terminal.of("admin").succeed("runs", "--until", "2020-02-29").err())
                .contains("time zone", "2020-03-01T00:00:00Z");
    }

    @Test
    void mistakesInLabelsAreNamed() {
        Map.of(
                        "[customer]",
                        "names with values",
                        "{customer: input.customer}",
                        "${input.customer}",
                        "{'a:b': x}",
                        "is not a name",
                        "{a: [1]}",
                        "a takes a single value",
                        "{a: '${run.id}'}",
                        "not available here")
                .forEach((labels, advice) -> assertThat(WorkflowFile.read(
                                        "workflow: w\nowner: ops\nlabels: " + labels + "\nsteps:\n" + write("a"))
                                .mistakes())
                        .singleElement()
                        .asString()
                        .contains(advice));
    }

    private Api.Answer list(String client, String query) {
        return s.as(client).get("/v1/runs?workflow=" + s.name + "&" + query);
    }

    private List<String> found(String client, String query) {
        return list(client, query)
                .json()
                .required("items")
                .valueStream()
                .map(run -> run.path("id").asString().substring(s.name.length()))
                .toList();
    }
}
