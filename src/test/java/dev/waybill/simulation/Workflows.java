package dev.waybill.simulation;

import static java.util.stream.Collectors.joining;

import dev.waybill.definition.config.Home;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.testing.TestHome;
import java.util.List;
import java.util.Map;

/** The workflows of one simulated home, and the destinations that they call. */
record Workflows(List<Workflow> all) {
    static final Settings SETTINGS = settings();
    static final Map<String, Destination> DESTINATIONS = SETTINGS.destinations();

    static Workflows parse(List<String> files) {
        return new Workflows(files.stream().map(WorkflowFile::parse).toList());
    }

    Workflow named(String name) {
        return all.stream()
                .filter(workflow -> workflow.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Those that are not only children. */
    List<Workflow> submitted() {
        return all.stream()
                .filter(workflow -> !workflow.name().endsWith("child"))
                .toList();
    }

    /** Whether their runs can get in each other's way. */
    boolean haveLocksOrLimits() {
        return all.stream()
                .anyMatch(workflow ->
                        workflow.lock() != null || !workflow.limits().isEmpty());
    }

    String source() {
        return all.stream().map(Workflow::source).collect(joining("---\n"));
    }

    /** No connection is ever made to them. The key's retention is short, so that keys do expire. */
    private static Settings settings() {
        try (var home = new TestHome()) {
            home.write("config/application.properties", """
                    waybill.teams.ops.due=2m
                    waybill.destinations.plain.url=http://127.0.0.1:1
                    waybill.destinations.plain.timeout=3s
                    waybill.destinations.keyed.url=http://127.0.0.1:2
                    waybill.destinations.keyed.timeout=3s
                    waybill.destinations.keyed.idempotency.header=Idempotency-Key
                    waybill.destinations.keyed.idempotency.retention=12s
                    waybill.destinations.keyed.auth.token-url=http://127.0.0.1:2/token
                    waybill.destinations.keyed.auth.client-id=simulated
                    waybill.destinations.keyed.auth.client-secret=simulated
                    """);
            return Home.at(home.root()).read(List.of()).settings();
        } catch (InvalidHomeException e) {
            throw new IllegalStateException(e);
        }
    }
}
