package dev.waybill.ledger.search;

import dev.waybill.core.run.RunState;
import dev.waybill.core.run.TaskId;
import java.util.Comparator;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the runs of a task. */
@Component
public record TaskIndex(JdbcClient jdbc) {
    private static final int MAX_CLIENTS = 20;

    /** @param orphan whether an erasure has purged its completed parent, which can then cancel nothing */
    public record Member(String run, RunState state, boolean purged, boolean child, boolean orphan) {
        /** A child that has completed is its parent's to cancel. */
        public boolean beyondCancelling() {
            return purged || state.beyondCancelling() || (child && !orphan && state == RunState.COMPLETED);
        }

        /** In the order in which they are undone. A child has a turn of its own only if its parent has ended without it. */
        public static List<Member> inTurn(List<Member> newestFirst) {
            return newestFirst.stream()
                    .sorted(Comparator.comparing(Member::child))
                    .toList();
        }
    }

    /** Newest first. */
    public List<Member> members(TaskId task) {
        return jdbc.sql("""
                SELECT id AS run, upper(replace(state, '-', '_')) AS state, purged, root IS NOT NULL AS child,
                       root IS NOT NULL AND NOT purged
                           AND (SELECT purged AND state = 'completed' FROM runs AS above
                                WHERE above.id = (SELECT parent FROM run_parents WHERE run = runs.id)) IS TRUE
                           AND (SELECT finished FROM cancelled_tasks AS task
                                WHERE task.client = runs.client AND task.correlation_id = runs.correlation_id) IS NOT TRUE AS orphan
                FROM runs WHERE correlation_id = ? AND client = ? ORDER BY number DESC
                """)
                .params(task.correlationId(), task.client())
                .query(Member.class)
                .list();
    }

    /** Some of the clients that have runs under this correlation id; {@code first} leads them if it is one. */
    public List<String> clients(String correlationId, String first) {
        return jdbc.sql(
                        "SELECT client FROM runs WHERE correlation_id = ? GROUP BY client ORDER BY client <> ?, client LIMIT ?")
                .params(correlationId, first, MAX_CLIENTS)
                .query((row, n) -> row.getString("client"))
                .list();
    }
}
