package dev.waybill.runs;

import static dev.waybill.runs.Refusal.Kind.FORBIDDEN;
import static dev.waybill.runs.Refusal.Kind.INVALID;
import static dev.waybill.runs.Refusal.Kind.NOT_FOUND;

import dev.waybill.home.Client;
import dev.waybill.home.LiveSetup;
import dev.waybill.json.Json;
import dev.waybill.ledger.CancelledTasks;
import dev.waybill.ledger.Ledger;
import dev.waybill.ledger.Page;
import dev.waybill.ledger.TaskIndex;
import dev.waybill.recovery.Spend;
import dev.waybill.recovery.TaskId;
import dev.waybill.report.TaskReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Shows and cancels tasks: one client's runs under one correlation id. To an agent, another client's task does not exist. */
@Component
public class Tasks {
    private static final int MAX_RUNS_SHOWN = 1000;

    private final TaskIndex index;
    private final CancelledTasks cancelled;
    private final Unwinding unwinding;
    private final Ledger ledger;
    private final LiveSetup setup;

    Tasks(TaskIndex index, CancelledTasks cancelled, Unwinding unwinding, Ledger ledger, LiveSetup setup) {
        this.index = index;
        this.cancelled = cancelled;
        this.unwinding = unwinding;
        this.ledger = ledger;
        this.setup = setup;
    }

    /** @param owner whose task; if null, the client's own, or else that of the only client that has one of this name */
    public TaskReport show(Client client, String correlationId, @Nullable String owner) {
        TaskId task = named(client, correlationId, owner);
        List<String> others = owner == null ? otherOwners(client, task) : List.of();
        if (others.size() > 1) {
            throw whose(task, others);
        }
        TaskReport report = report(others.isEmpty() ? task : new TaskId(others.get(0), correlationId));
        if (report.runs().isEmpty() && report.cancellation() == null) {
            throw notFound(correlationId);
        }
        return report;
    }

    /** Cancels the client's own task. */
    public TaskReport cancel(Client client, String correlationId) {
        return cancel(client, correlationId, null);
    }

    /**
     * Refuses the task's new runs, halts those at work, and undoes them all, newest first. A task with no runs is cancelled
     * too, since its first may be on its way.
     *
     * @param owner whose task; the client's own if null
     */
    public TaskReport cancel(Client client, String correlationId, @Nullable String owner) {
        TaskId task = named(client, correlationId, owner);
        if (!client.mayCancel(task.client())) {
            throw FORBIDDEN.because("only its client or an admin may cancel a task");
        }
        List<String> others = owner == null ? otherOwners(client, task) : List.of();
        if (!others.isEmpty()) {
            throw whose(task, others);
        }
        boolean known = task.client().equals(client.name())
                || setup.settings().clients().containsKey(task.client());
        if (!known && index.members(task).isEmpty()) {
            throw NOT_FOUND.because("there is no client " + Json.write(task.client()));
        }
        unwinding.begin(task, client.name());
        return report(task);
    }

    private static TaskId named(Client client, String correlationId, @Nullable String owner) {
        var task = new TaskId(
                owner == null ? client.name() : Submission.identifier("client", Json.string(owner)),
                Submission.identifier("correlationId", Json.string(correlationId)));
        if (!client.mayRead(task.client())) {
            throw notFound(correlationId);
        }
        return task;
    }

    /** Whose task a person may mean, who has no runs of their own under its name. */
    private List<String> otherOwners(Client client, TaskId own) {
        List<String> owners =
                client.role() == Client.Role.AGENT ? List.of() : index.clients(own.correlationId(), own.client());
        return owners.contains(own.client()) ? List.of() : owners;
    }

    private TaskReport report(TaskId task) {
        // Read first: a cancelled task gains no runs, so the list that follows is whole.
        Optional<CancelledTasks.Cancellation> cancellation = cancelled.find(task);
        List<TaskIndex.Member> members = index.members(task);
        List<String> ids = members.stream()
                .limit(MAX_RUNS_SHOWN)
                .map(TaskIndex.Member::run)
                .toList();
        var runs = new ArrayList<TaskReport.Member>();
        for (int from = 0; from < ids.size(); from += Page.DEFAULT_SIZE) {
            ledger.loadAll(ids.subList(from, Math.min(ids.size(), from + Page.DEFAULT_SIZE)))
                    .forEach(stored -> runs.add(TaskReport.Member.of(stored.run())));
        }
        Collections.reverse(runs);
        String turn = members.stream()
                .filter(member -> !member.state().beyondCancelling())
                .map(TaskIndex.Member::run)
                .findFirst()
                .orElse(null);
        return TaskReport.of(
                task,
                cancellation
                        .map(found -> new TaskReport.Cancellation(found.at(), found.by(), turn))
                        .orElse(null),
                runs.stream().map(TaskReport.Member::spent).reduce(Spend.NOTHING, Spend::plus),
                null,
                runs,
                members.size() - ids.size());
    }

    private static Refusal whose(TaskId task, List<String> owners) {
        return INVALID.because("say with \"client\" whose task %s is meant: %s"
                .formatted(Json.write(task.correlationId()), String.join(", ", owners)));
    }

    private static Refusal notFound(String correlationId) {
        return NOT_FOUND.because("there is no task " + Json.write(correlationId));
    }
}
