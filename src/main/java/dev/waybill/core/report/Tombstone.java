package dev.waybill.core.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.review.Decline;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Worded;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a purge keeps of a run. It names what stays rather than what goes, so a new kind of payload cannot be missed. */
public final class Tombstone {
    private Tombstone() {}

    /**
     * The entries that take the place of all those of an ended run.
     *
     * @param erased whether its tenant goes too, since that comes from its input, and may be its subject
     */
    public static List<Entry> of(Run run, @Nullable String keyDigest, boolean erased, Instant now) {
        RunReport report = RunReport.of(run, false, Audience.PEOPLE, RunReport.BRIEF);
        Entry.Accepted accepted = run.accepted();
        Map<String, Entry.Purged.Written> writes = StandingWrites.of(run);
        List<Entry.Purged.StepEnd> steps = report.steps().stream()
                .map(step -> new Entry.Purged.StepEnd(
                        step.id(), step.state().word(), step.operationId(), step.policy(), writes.get(step.id())))
                .toList();
        return List.of(
                new Entry.Accepted(
                        accepted.at(),
                        accepted.id(),
                        accepted.seed(),
                        accepted.workflow(),
                        Map.of(),
                        accepted.client(),
                        accepted.correlationId(),
                        accepted.priority(),
                        Json.NULL,
                        keyDigest,
                        null,
                        accepted.taskBudget(),
                        Decline.firstOf(run),
                        null,
                        null,
                        null,
                        erased ? null : accepted.tenant(),
                        null),
                new Entry.Ended(requireNonNull(report.endedAt()), report.state(), Json.NULL, null),
                new Entry.Purged(requireNonNullElse(report.purgedAt(), now), steps, report.standing(), report.spent()));
    }

    static List<StepReport> stepsOf(Entry.Purged purged) {
        return purged.steps().stream()
                .map(step -> new StepReport(
                        step.id(),
                        Worded.parse(StepState.class, step.state()).orElseThrow(),
                        step.operationId(),
                        null,
                        Json.NULL,
                        step.policy(),
                        null,
                        List.of(),
                        List.of()))
                .toList();
    }

    static String summaryOf(Run run) {
        return "The run ended as %s, and its payloads have been purged. %s."
                .formatted(
                        run.state().word(),
                        run.standing().isEmpty()
                                ? "No write of it stands"
                                : "Do not repeat what stands or may stand: " + String.join(", ", run.standing()));
    }
}
