package dev.waybill.core.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Entry.Purged.Written;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.support.text.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be said of a run's writes that stand or may stand, without any of its payloads. */
public final class StandingWrites {
    private static final Set<StepState> CERTAIN =
            Set.of(StepState.CONFIRMED, StepState.SUBMITTED, StepState.PENDING, StepState.COMPENSATION_PENDING);

    private StandingWrites() {}

    /** By the name of the step. One that starts a child has no destination, and is left out: the child has its own writes. */
    static Map<String, Written> of(Run run) {
        var writes = new HashMap<String, Written>();
        Entry.Purged purged = run.purged();
        if (purged != null) {
            purged.steps()
                    .forEach(step -> Optional.ofNullable(step.written())
                            .or(() -> ofFormat1(run, step))
                            .ifPresent(written -> writes.put(step.id(), written)));
            return writes;
        }
        Set<String> unrecorded = Set.copyOf(run.unreadable() ? run.standing() : run.unchecked());
        for (String name : run.standing()) {
            if (unrecorded.contains(name)) {
                run.actionOf(OperationKey.parse(name))
                        .call()
                        .destination()
                        .ifPresent(to ->
                                writes.put(name, new Written(to, run.accepted().at(), StepState.UNKNOWN.word(), null)));
                continue;
            }
            Operation write = run.operation(OperationKey.parse(name));
            write.action()
                    .call()
                    .destination()
                    .ifPresent(destination -> writes.put(
                            name,
                            new Written(
                                    destination,
                                    sentAt(run, write),
                                    stateOf(run, write).word(),
                                    approversOf(run, write))));
        }
        return writes;
    }

    /** Who approved the request as it was sent, or a step above that started its run. */
    public static @Nullable String approversOf(Run run, Operation write) {
        Stream<String> own = run.cases().stream()
                .filter(found -> found.kind() == CaseKind.APPROVAL
                        && found.key().equals(write.key())
                        && (found.request() == null
                                || found.request().equals(write.frozen().request())))
                .flatMap(found -> Stream.ofNullable(found.resolution()))
                .filter(resolution -> resolution.action() == CaseAction.APPROVE)
                .map(Entry.CaseResolved::by);
        String names = Stream.concat(Stream.ofNullable(run.family().inherited().approvedBy()), own)
                .distinct()
                .collect(joining(", "));
        return names.isEmpty() ? null : names;
    }

    private static StepState stateOf(Run run, Operation write) {
        StepState state = StepState.of(run, write.key());
        return write.contradiction() == null && !write.endedInAToolsError() && CERTAIN.contains(state)
                ? state
                : StepState.UNKNOWN;
    }

    /** Its last call that may have been applied. The time lies within the run's own, by which searches find it. */
    private static Instant sentAt(Run run, Operation write) {
        Instant at = write.attempts().stream()
                .filter(Attempt::sends)
                .reduce((earlier, later) ->
                        earlier.outcome().mayHaveApplied() && !later.outcome().mayHaveApplied() ? earlier : later)
                .map(Attempt::at)
                .orElse(write.frozen().at());
        return Times.earlier(
                Times.later(at, run.accepted().at()),
                run.ended() == null ? null : run.ended().at());
    }

    /** Such a purge kept neither the time nor the approver. */
    private static Optional<Written> ofFormat1(Run run, Entry.Purged.StepEnd step) {
        if (!run.standing().contains(step.id())) {
            return Optional.empty();
        }
        StepState state = step.state().equals(StepState.CONFIRMED.word()) ? StepState.CONFIRMED : StepState.UNKNOWN;
        return run.workflow()
                .plan()
                .single(OperationKey.parse(step.id()).step())
                .action()
                .call()
                .destination()
                .map(destination ->
                        new Written(destination, requireNonNull(run.ended()).at(), state.word(), null));
    }
}
