package dev.waybill.core.report;

import dev.waybill.core.run.Run;
import dev.waybill.support.json.Json;
import java.util.List;
import java.util.stream.Collectors;

/** What a report can say of a run with a damaged row. */
final class UnreadableReport {
    private UnreadableReport() {}

    static List<StepReport> stepsOf(Run run) {
        return run.standing().stream()
                .map(step -> new StepReport(
                        step, StepState.UNKNOWN, null, null, Json.NULL, null, null, List.of(), List.of()))
                .toList();
    }

    static String summaryOf(Run run) {
        return "A row of the run in the ledger is damaged, so what it has done is not known."
                + (run.standing().isEmpty()
                        ? ""
                        : " Do not repeat what may stand: " + String.join(", ", run.standing()) + ".")
                + run.openCases().stream()
                        .map(open -> " " + open.owner() + " has the case.")
                        .collect(Collectors.joining());
    }
}
