package dev.waybill.report;

import dev.waybill.json.Json;
import dev.waybill.recovery.Entry;
import dev.waybill.recovery.Run;
import dev.waybill.recovery.RunState;
import dev.waybill.recovery.Spend;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A run, as the API and replies give it.
 *
 * @param duplicate whether the request that this answers was a copy of an earlier one
 * @param standing the writes that stand, or may stand
 */
public record RunReport(
        String id,
        String workflow,
        int version,
        RunState state,
        boolean duplicate,
        String client,
        String correlationId,
        @Nullable String key,
        Instant acceptedAt,
        @Nullable Instant endedAt,
        JsonNode input,
        JsonNode output,
        Spend spent,
        List<String> standing,
        String summary,
        List<StepReport> steps,
        List<CaseReport> cases) {

    public static RunReport of(Run run) {
        return of(run, false);
    }

    public static RunReport of(Run run, boolean duplicate) {
        Entry.Accepted accepted = run.accepted();
        Entry.Ended ended = run.ended();
        return new RunReport(
                run.id(),
                accepted.workflow().name(),
                accepted.workflow().number(),
                run.state(),
                duplicate,
                accepted.client(),
                accepted.correlationId(),
                accepted.key(),
                accepted.at(),
                ended == null ? null : ended.at(),
                accepted.input(),
                ended == null ? Json.NULL : ended.output(),
                run.spent(),
                run.standing(),
                Summary.of(run),
                StepReport.allOf(run),
                run.cases().stream().map(found -> CaseReport.of(run, found)).toList());
    }
}
