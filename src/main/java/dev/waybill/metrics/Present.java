package dev.waybill.metrics;

import dev.waybill.ledger.Census;
import dev.waybill.recovery.RunState;
import dev.waybill.runs.Destinations;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What is open in the whole cluster at one moment.
 *
 * @param runs by the states in which a run has not ended
 * @param undelivered replies, events and announcements in the outbox
 */
public record Present(
        Instant at,
        Map<RunState, Long> runs,
        List<Census.OpenCases> cases,
        List<Census.DueRuns> due,
        List<Destinations.Status> destinations,
        long undelivered) {

    private static final List<RunState> OPEN = List.of(RunState.RUNNING, RunState.COMPENSATING, RunState.NEEDS_REVIEW);

    static Present of(Census census, List<Destinations.Status> destinations, Instant now) {
        return new Present(
                now,
                OPEN.stream().collect(Collectors.toMap(state -> state, census::runs)),
                census.openCases(now),
                census.dueRuns(now),
                destinations,
                census.undelivered());
    }

    public long runs(RunState state) {
        return runs.getOrDefault(state, 0L);
    }
}
