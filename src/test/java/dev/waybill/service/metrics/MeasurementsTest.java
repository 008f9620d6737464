package dev.waybill.service.metrics;

import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.answer.CallResult;
import dev.waybill.core.answer.Judge;
import dev.waybill.core.request.Freezing;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Spend;
import dev.waybill.core.run.Version;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.ledger.log.Append;
import dev.waybill.ledger.log.Custody;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Declared;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class MeasurementsTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final OperationKey A = OperationKey.call("a");

    private final Settings settings = Declared.settings("http://127.0.0.1:1");
    private final List<Measurement> measured = new ArrayList<>();
    private Run run = Run.start(
            WorkflowFile.parse("workflow: w\nowner: ops\nsteps:\n" + write("a")),
            Entry.Accepted.plain(
                    NOW,
                    "r",
                    new UUID(1, 2),
                    new Version("w", 1),
                    Map.of(A, new Version("default", 3)),
                    "agent",
                    "r",
                    4,
                    Json.object(),
                    null));

    @Test
    void anAttemptThatIsTakenOverIsCountedOnceAndItsLateAnswerIsEvidence() {
        var sent = new Entry.Sent(NOW, A, 1, Duration.ofSeconds(10), "site", null, Spend.NOTHING);
        commit(Freezing.begin(run, A, settings.destinations(), NOW), sent);
        assertThat(measured).isEmpty();

        commit(new Entry.TakenOver(NOW.plusSeconds(15), A));
        commit(new Judge(run, run.operation(A), null, NOW.plusSeconds(20))
                .call(sent, CallResult.Response.ok(Json.object())));

        assertThat(measured)
                .filteredOn(measurement -> measurement.amount() > 0)
                .containsExactly(
                        Metric.ATTEMPTS
                                .of("plain", "call", "unknown", "default@3")
                                .once(),
                        Metric.WRITES.of("plain", "unknown").once(),
                        Metric.DOUBTS_BEGUN.of("plain").once(),
                        Metric.DOUBTS.of("plain", "evidence").once(),
                        Metric.DUPLICATES_AVERTED.of("plain", "evidence").once());
    }

    private void commit(Entry... entries) {
        Append append = Append.of(new StoredRun(run, 1, null, 0, 0), List.of(entries), new Custody.Unchanged());
        Measurements.of(append, settings, (name, policy) -> new Version(name, 3), measured::add);
        run = append.after();
    }
}
