package dev.waybill.tools.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.cli.Waybill;
import dev.waybill.tools.drill.checks.Check;
import dev.waybill.tools.drill.checks.Observation;
import dev.waybill.tools.drill.checks.Verdict;
import dev.waybill.tools.sandbox.Behaviour;
import dev.waybill.tools.sandbox.Defects;
import dev.waybill.tools.sandbox.Sandbox;
import dev.waybill.tools.scratch.Narrator;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ChildrenDrillIT {
    /** Each of the three workflows has a step of this name. */
    private static final String WRITE = """
            - id: write
              to: shop
              http: POST /%s
              approval: "true"
              body: {externalId: "${op.id}"}
              reference: ${result.id}
              lookup: {http: "GET /%<s?externalId=${op.id}", matches: "${response.body.results}", settle: 1s}
              undo:
                http: DELETE /%<s/${result.id}
            """;

    private static final String PROPERTIES = """
            waybill.destinations.shop.timeout=3s
            waybill.destinations.shop.url=%s
            waybill.destinations.shop.auth.bearer=key-of-the-platform
            waybill.destinations.shop.tenants.north.auth.bearer=key-of-north
            waybill.destinations.shop.tenants.south.auth.bearer=key-of-south
            """;

    @TempDir
    Path home;

    @Test
    void theWritesOfChildrenAndGrandchildrenAreDrilledInTheirTenantsNameAndTidiedAway() throws Exception {
        Path routes = Files.createDirectories(home.resolve("routes"));
        Files.writeString(routes.resolve("ship.yaml"), workflow("ship", "parcels", "- {id: label, workflow: label}"));
        Files.writeString(routes.resolve("label.yaml"), workflow("label", "labels", ""));
        var checks = Set.of(Check.LOST_REPLY, Check.LOST_REQUEST, Check.UNDO, Check.CRASH);
        var leftovers = new ArrayList<Leftover>();
        try (var shop = new Sandbox(0, Behaviour.honest(), new Defects(Set.of(), Map.of(), Set.of("labels")))) {
            DrillPlan plan = new DrillHome(
                            home,
                            workflow("order", "orders", "- {id: ship, workflow: ship}\ntenant: ${input.shop}"),
                            PROPERTIES.formatted(shop.url()))
                    .plan(
                            "{\"shop\": \"north\"}",
                            new DrillPlan.Options(Set.of("ship"), checks, null, Duration.ofMinutes(1), Duration.ZERO));

            DrillReport report = Drill.run(
                            plan,
                            Waybill.class,
                            new Narrator(new PrintWriter(new StringWriter()), false),
                            leftovers::addAll)
                    .orElseThrow();

            assertThat(report.verdicts()).hasSize(8);
            assertThat(report.verdicts())
                    .filteredOn(verdict -> !(verdict.observed() instanceof Observation.Held))
                    .filteredOn(verdict ->
                            verdict.check() != Check.CRASH || verdict.observed() instanceof Observation.Broken)
                    .extracting(Verdict::step, Verdict::check)
                    .as(report.toString())
                    .containsExactly(tuple("ship/label/write", Check.UNDO));
            assertThat(report.verdicts())
                    .filteredOn(verdict -> verdict.check() == Check.CRASH)
                    .as(report.toString())
                    .anyMatch(verdict -> verdict.observed() instanceof Observation.Held);
            assertThat(shop.visits())
                    .extracting(visit -> visit.header("Authorization"))
                    .containsOnly("Bearer key-of-north");
            assertThat(leftovers)
                    .extracting(Leftover::step, Leftover::count)
                    .containsExactly(tuple("ship/label/write", 9));
        }
    }

    private static String workflow(String name, String records, String then) {
        return "workflow: " + name + "\nowner: ops\nsteps:\n" + WRITE.formatted(records) + then;
    }
}
