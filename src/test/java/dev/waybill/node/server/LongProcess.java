package dev.waybill.node.server;

import static dev.waybill.testing.Steps.holding;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Api;
import dev.waybill.testing.Holds;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.tools.sandbox.Behaviour;
import java.util.List;

/** Two runs under one lock, for a node to be killed under: the first is deep within a child, a switch and a fallback, and the second waits. */
record LongProcess(Scenario s) {
    LongProcess {
        String child = s.name + "-child";
        s.file("routes/" + child + ".yaml", """
                workflow: %s
                owner: ops
                lock: %s
                steps:
                  - id: choice
                    switch:
                      - when: input.go
                        steps:
                          - id: refused
                            to: plain-%<s
                            http: POST /refused
                            fallback: [{id: instead, to: keyed-%<s, http: POST /keyed}]
                """.formatted(child, s.name));
        s.workflow(
                "lock: " + s.name,
                step("go", "set: true"),
                step(
                        "block",
                        holding(
                                "steps",
                                step("child", "workflow: " + child, "input: {go: '${steps.go}'}"),
                                step("signed", "signal: signed"))),
                write("last", "body: {by: '${steps.signed.by}'}"));
        s.world.always("POST refused", Behaviour.status(422));
        s.world.script("POST keyed", Behaviour.applyThen(Holds.hang()));
    }

    /** The second run's signal comes early. */
    void begin(Api node) {
        for (String run : runs()) {
            assertThat(node.post("/v1/runs", s.request(run, "{}")).status()).isEqualTo(202);
        }
        sign(node, runs().get(1));
        s.reached("POST keyed", 1);
    }

    void assertGoesOnAt(Api node) {
        sign(node, runs().get(0));

        Scenario.patiently()
                .until(() -> new RunView(node.run(runs().get(1)).json()).state().equals("completed"));
        assertThat(s.story()).containsExactly("+keyed", "+last", "+keyed", "+last");
        assertThat(s.world.visits("POST refused")).hasSize(2);
        assertThat(s.world.visits("POST last"))
                .map(visit -> visit.body().path("by").asString())
                .isEqualTo(runs());
    }

    private void sign(Api node, String run) {
        assertThat(node.post("/v1/runs/" + run + "/signals/signed", "{\"by\": \"" + run + "\"}")
                        .status())
                .isEqualTo(202);
    }

    private List<String> runs() {
        return List.of(s.name + "-first", s.name + "-second");
    }
}
