package dev.waybill.tools.drill.checks;

import dev.waybill.core.report.RunReport;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.tools.drill.Trial;
import java.util.List;
import java.util.stream.Stream;

/** A run with no fault. It shows that the input works, and which steps it reaches. */
public final class BaselineCheck implements Exercise {
    @Override
    public String expected() {
        return "the run completes";
    }

    @Override
    public Observation perform(Trial trial) throws InterruptedException {
        Run run = trial.carryOut();
        if (run.state() != RunState.COMPLETED) {
            throw new NoEvidenceException(Trial.stopOf(run) + refusalIn(trial.family()));
        }
        return new Observation.Held(expected());
    }

    /** The scratch ledger is about to go, and with it what the destination said. */
    private static String refusalIn(List<Run> runs) {
        return runs.stream()
                .flatMap(run -> RunReport.of(run).steps().stream())
                .flatMap(step -> step.attempts().stream())
                .filter(attempt -> attempt.outcome() == Outcome.REJECTED || attempt.outcome() == Outcome.DENIED)
                .flatMap(attempt -> Stream.ofNullable(attempt.response()))
                .findFirst()
                .map(response -> "\nThe destination said: " + response)
                .orElse("");
    }
}
