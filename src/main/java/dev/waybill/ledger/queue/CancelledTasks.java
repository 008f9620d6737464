package dev.waybill.ledger.queue;

import dev.waybill.core.audit.AuditAction;
import dev.waybill.core.audit.AuditRecord;
import dev.waybill.core.run.TaskId;
import dev.waybill.ledger.search.AuditTrail;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps which tasks are cancelled, and which run each cancellation is waiting for. */
@Component
public record CancelledTasks(JdbcClient jdbc, AuditTrail audit) {
    public record Cancellation(String client, String correlationId, Instant cancelledAt, String cancelledBy) {
        public TaskId task() {
            return new TaskId(client, correlationId);
        }
    }

    /**
     * Closes the task to new runs, and returns its first cancellation. From then on all its runs can be read, since the lock
     * waits for those that {@code task_is_open} has let in.
     */
    public Cancellation add(TaskId task, String by, Instant now) {
        String target = "task " + task.correlationId() + " of " + task.client();
        audit.addWith(AuditRecord.of(now, by, AuditAction.CANCEL, target), () -> insert(task, by, now) == 1);
        return find(task).orElseThrow();
    }

    private int insert(TaskId task, String by, Instant now) {
        return jdbc.sql("""
                INSERT INTO cancelled_tasks (client, correlation_id, cancelled_at, cancelled_by)
                SELECT :client, :correlation, :now, :by FROM pg_advisory_xact_lock(1, hashtext(:client || ' ' || :correlation))
                ON CONFLICT DO NOTHING
                """)
                .param("client", task.client())
                .param("correlation", task.correlationId())
                .param("now", now.atOffset(ZoneOffset.UTC))
                .param("by", by)
                .update();
    }

    public Optional<Cancellation> find(TaskId task) {
        return jdbc.sql("SELECT * FROM cancelled_tasks WHERE client = ? AND correlation_id = ?")
                .params(task.client(), task.correlationId())
                .query(Cancellation.class)
                .optional();
    }

    /** The oldest cancellations that can go on: they wait for no run, or for one that has ended. */
    public List<Cancellation> due(int limit) {
        return jdbc.sql("""
                SELECT * FROM cancelled_tasks
                WHERE NOT finished
                  AND (awaits IS NULL OR (SELECT state FROM runs WHERE id = awaits) NOT IN ('compensating', 'needs-review'))
                ORDER BY cancelled_at LIMIT ?
                """).param(limit).query(Cancellation.class).list();
    }

    public void await(TaskId task, String run) {
        jdbc.sql("UPDATE cancelled_tasks SET awaits = ?, finished = false WHERE client = ? AND correlation_id = ?")
                .params(run, task.client(), task.correlationId())
                .update();
    }

    public void finish(TaskId task) {
        jdbc.sql("UPDATE cancelled_tasks SET awaits = NULL, finished = true WHERE client = ? AND correlation_id = ?")
                .params(task.client(), task.correlationId())
                .update();
    }
}
