package dev.waybill.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.waybill.core.mask.Mask;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.core.run.Spend;
import dev.waybill.support.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A run, as the API and replies give it.
 *
 * @param duplicate whether the request that this answers was a copy of an earlier one
 * @param labels left out if it has none
 * @param purgedAt when its payloads were purged; left out while it has them
 * @param reveals the latest, newest first; left out unless its workflow has a mask and it is read by its id
 * @param output left out if it could not be evaluated, and {@code outputError} then says why
 * @param standing the writes that stand, or may stand
 * @param waitsFor the run just ahead of it in the queue for its lock; left out unless it waits
 * @param parent the run that started it as a child; left out unless one did
 * @param abridged left out unless some of its payloads are, for their size
 */
public record RunReport(
        String id,
        String workflow,
        int version,
        RunState state,
        boolean duplicate,
        String client,
        String correlationId,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String tenant,
        @Nullable String key,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> labels,
        Instant acceptedAt,
        @Nullable Instant endedAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant purgedAt,
        JsonNode input,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonNode output,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String outputError,

        Spend spent,
        List<String> standing,
        String summary,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String waitsFor,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String parent,
        List<StepReport> steps,
        List<CaseReport> cases,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Reveal> reveals,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean abridged) {
    /** Room for all of its payloads. */
    public static final long WHOLE = Long.MAX_VALUE;

    /** Room for none. */
    public static final long BRIEF = 0;

    public static RunReport of(Run run) {
        return of(run, false, Audience.PEOPLE, WHOLE);
    }

    /** @param room for payloads, in bytes. The output has the first claim on it, and then the input. */
    public static RunReport of(Run run, boolean duplicate, Audience audience, long room) {
        return of(run, duplicate, new Payloads(run, Mask.of(run), audience, room), null);
    }

    public static RunReport withReveals(Run run, @Nullable List<Reveal> reveals) {
        return of(run, false, new Payloads(run, Mask.of(run), Audience.PEOPLE, WHOLE), reveals);
    }

    /** Only for a reveal that is recorded. */
    public static RunReport unmasked(Run run, @Nullable List<Reveal> reveals) {
        return of(run, false, new Payloads(run, Mask.NONE, Audience.PEOPLE, WHOLE), reveals);
    }

    private static RunReport of(Run run, boolean duplicate, Payloads payloads, @Nullable List<Reveal> reveals) {
        Mask mask = payloads.mask();
        Entry.Accepted accepted = run.accepted();
        Entry.Ended ended = run.ended();
        Entry.Purged purged = run.purged();
        String outputError = ended == null ? null : ended.outputError();
        JsonNode output = ended == null ? Json.NULL : payloads.json(ended.output());
        return new RunReport(
                run.id(),
                accepted.workflow().name(),
                accepted.workflow().number(),
                run.state(),
                duplicate,
                accepted.client(),
                accepted.correlationId(),
                mask.textOrNull(accepted.tenant()),
                mask.textOrNull(accepted.key()),
                RunLabels.shown(run, mask),
                accepted.at(),
                ended == null ? null : ended.at(),
                purged == null ? null : purged.at(),
                payloads.json(accepted.input()),
                outputError != null ? null : output,
                outputError == null ? null : mask.sentence(outputError),
                run.spent(),
                run.standing(),
                run.unreadable()
                        ? UnreadableReport.summaryOf(run)
                        : purged == null ? Summary.of(run, mask) : Tombstone.summaryOf(run),
                run.waitsFor(),
                run.family().parent(),
                run.unreadable()
                        ? UnreadableReport.stepsOf(run)
                        : purged == null ? StepReport.allOf(run, payloads) : Tombstone.stepsOf(purged),
                run.cases().stream()
                        .map(found -> CaseReport.of(run, found, payloads))
                        .toList(),
                reveals,
                payloads.abridged() ? true : null);
    }
}
