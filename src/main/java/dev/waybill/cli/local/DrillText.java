package dev.waybill.cli.local;

import dev.waybill.cli.Screen;
import dev.waybill.cli.Table;
import dev.waybill.tools.drill.DrillPlan;
import dev.waybill.tools.drill.DrillReport;
import dev.waybill.tools.drill.DrilledStep;
import dev.waybill.tools.drill.Leftover;
import dev.waybill.tools.drill.checks.Observation;
import dev.waybill.tools.drill.checks.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.apache.commons.text.WordUtils;

/** What a drill tells its user: beforehand what it will write, and afterwards what it found and what it left. */
record DrillText(Screen screen, DrillPlan plan) {
    private static final int MOST_REFERENCES = 100;
    private static final int WIDTH = 110;

    void warning() {
        screen.line("This drill runs " + plan.workflow().name() + " up to " + plan.runs()
                + " times, and makes REAL WRITES to:");
        var table = new Table();
        plan.realWrites().forEach((place, calls) -> table.row(place, String.join(", ", calls)));
        table.print(screen::indented);
        screen.line("It gives every approval itself, and afterwards undoes what the workflow can undo.");
        if (plan.usesCamelRoutes()) {
            screen.line("The direct: routes that it calls run as they are written. No other route is started.");
        }
        if (!plan.inputs().distinct()) {
            screen.line(
                    "Every run has the same input. If a destination wants a field to be unique, put {{trial}} in it.");
        }
    }

    void leftovers(List<Leftover> leftovers) {
        if (leftovers.isEmpty()) {
            screen.heading("Nothing is left behind at the destinations.");
            return;
        }
        screen.heading(
                "Left behind, by runs whose ids begin with " + plan.inputs().mark() + ":");
        for (Leftover left : leftovers) {
            List<String> shown =
                    left.references().stream().limit(MOST_REFERENCES).toList();
            String unnamed = shown.size() == left.count() ? "" : ", and " + (left.count() - shown.size()) + " more";
            String line = "at %s, %d of %s".formatted(left.destination(), left.count(), left.step())
                    + (shown.isEmpty() ? "" : ": " + String.join(", ", shown) + unnamed);
            screen.indented(WordUtils.wrap(line, WIDTH, "\n  ", false));
        }
    }

    void findings(DrillReport findings) {
        for (DrilledStep step : plan.allSteps()) {
            String heading = step.name() + ": "
                    + Screen.brief(step.step().action().call().describe(), 60);
            List<Verdict> verdicts = findings.verdicts().stream()
                    .filter(verdict -> verdict.step().equals(step.name()))
                    .toList();
            if (findings.omissions().containsKey(step.name())) {
                screen.heading(heading);
                screen.indented("not drilled: " + findings.omissions().get(step.name()));
            } else if (!verdicts.isEmpty()) {
                screen.heading(heading);
                var table = new Table().row("CHECK", "VERDICT", "EXPECTED", "OBSERVED");
                verdicts.forEach(verdict -> table.row(
                        verdict.check().word(),
                        wordFor(verdict.observed()),
                        verdict.expected(),
                        verdict.observed().text()));
                table.print(screen::indented);
            }
        }
        brokenClaims(findings);
        screen.heading("%s: %d held, %d broken, %d not verifiable."
                .formatted(
                        findings.workflow(),
                        findings.count(Observation.Held.class),
                        findings.count(Observation.Broken.class),
                        findings.count(Observation.Unverifiable.class)));
    }

    /** One false claim breaks many checks, so each is named once. */
    private void brokenClaims(DrillReport findings) {
        var checks = new LinkedHashMap<String, List<String>>();
        for (Verdict verdict : findings.verdicts()) {
            if (verdict.observed() instanceof Observation.Broken broken) {
                checks.computeIfAbsent(verdict.step() + ": " + broken.claim().statement(), first -> new ArrayList<>())
                        .add(verdict.check().word());
            }
        }
        if (!checks.isEmpty()) {
            screen.heading("Broken claims:");
            checks.forEach((claim, names) -> screen.indented(claim + " (" + String.join(", ", names) + ")"));
        }
    }

    private static String wordFor(Observation observation) {
        if (observation instanceof Observation.Broken) {
            return "BROKEN";
        }
        return observation instanceof Observation.Held ? "held" : "not verifiable";
    }
}
