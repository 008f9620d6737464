package dev.waybill.simulation;

import dev.waybill.core.decision.ChildLink;
import dev.waybill.core.decision.RunRules;
import dev.waybill.core.decision.Signals;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Version;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Control;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Ids;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The client. It submits a few runs, alone or as one task, and repeats, signals and cancels them. */
final class Agent {
    static final String NAME = "agent";
    private static final List<Budget> TASK_BUDGETS = List.of(
            new Budget(5L, null, null, null),
            new Budget(12L, BigDecimal.valueOf(2), null, null),
            new Budget(null, null, null, Duration.ofMinutes(1)));

    private final Timeline time;
    private final Ledger ledger;
    private final Workflows workflows;
    private final long seed;
    private final Task task;
    private final boolean asOneTask;
    private final Budget taskBudget;

    /** What it has asked, all of which is safe to ask again. */
    private final List<Runnable> asked = new ArrayList<>();

    Agent(Timeline time, Ledger ledger, Workflows workflows, Task task, long seed) {
        this.task = task;
        this.time = time;
        this.ledger = ledger;
        this.workflows = workflows;
        this.seed = seed;
        asOneTask = time.chance(0.15);
        taskBudget = asOneTask && time.chance(0.5) ? time.oneOf(TASK_BUDGETS) : null;
    }

    void begin() {
        int runs = asOneTask || workflows.haveLocksOrLimits() ? time.oneOf(List.of(2, 2, 3)) : 1;
        for (int i = 1; i <= runs; i++) {
            String id = "run" + i;
            Workflow workflow = time.oneOf(workflows.submitted());
            JsonNode input = Json.object()
                    .put("p", time.chance(0.5))
                    .put("q", time.chance(0.5))
                    .put("amount", time.oneOf(List.of(1, 2, 3)))
                    .put("lock", time.chance(0.8) ? "x" : "y");
            time.within(
                    Duration.ofSeconds(i == 1 ? 0 : time.oneOf(List.of(0, 1, 10))),
                    () -> ask(() -> submit(id, workflow, input, asOneTask ? Task.ID : id, List.of())));
        }
        if (asOneTask && time.chance(0.6)) {
            time.sooner(task::cancel);
        }
    }

    /** A child is submitted in its parent's client's name. */
    boolean submitChild(ChildLink link) {
        return submit(
                link.childId(),
                workflows.named(link.request().workflow()),
                link.request().input(),
                link.parent().accepted().correlationId(),
                link.opening(time.now()));
    }

    /** After a restore. */
    void askAgain() {
        asked.forEach(Runnable::run);
    }

    /** Once all is quiet, sends a signal that a run still waits for, or frees a lock as the manual says. Returns whether it did. */
    boolean unblock() {
        for (Run run : ledger.runs()) {
            for (Control wait : Signals.waitsIn(run.workflow())) {
                if (takes(run, wait.work().source())
                        && run.find(OperationKey.call(wait.id())).isPresent()) {
                    time.at(time.now(), () -> signal(run.id(), wait.work().source()));
                    return true;
                }
            }
        }
        Optional<Run> holder = ledger.runs().stream()
                .filter(run -> RunRules.awaitsItsTurn(run)
                        && ledger.runs().stream().anyMatch(other -> run.id().equals(other.waitsFor())))
                .findFirst();
        holder.ifPresent(run -> time.at(time.now(), () -> cancel(run.id())));
        return holder.isPresent();
    }

    private void ask(Runnable request) {
        asked.add(request);
        request.run();
    }

    /** Returns false if the task takes no new run. */
    private boolean submit(String id, Workflow workflow, JsonNode input, String correlationId, List<Entry> opening) {
        if (!task.isOpen()) {
            return false;
        }
        var version = new Version(workflow.name(), 1);
        ledger.accept(
                NAME,
                workflow,
                new Entry.Accepted(
                        time.now(),
                        id,
                        Ids.derive(new UUID(0, seed), id),
                        version,
                        OperationKey.allIn(workflow).stream().collect(Collectors.toMap(key -> key, key -> version)),
                        NAME,
                        correlationId,
                        4,
                        input,
                        null,
                        null,
                        taskBudget,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null),
                opening);
        follow(id, workflow, opening.isEmpty() ? 0.2 : 0.05);
        return true;
    }

    private void follow(String id, Workflow workflow, double cancelling) {
        if (time.chance(cancelling)) {
            time.sooner(() -> cancel(id));
        }
        while (time.fault(1)) {
            time.sooner(() -> repeat(id));
        }
        for (Control wait : Signals.waitsIn(workflow)) {
            if (time.chance(0.7)) {
                time.sooner(() -> signal(id, wait.work().source()));
            }
        }
    }

    private void cancel(String id) {
        ledger.amend(
                NAME, id, run -> run.state().beyondCancelling() ? List.of() : RunRules.cancel(run, NAME, time.now()));
    }

    private void repeat(String id) {
        var address = new ReplyAddress(null, ReplyAddress.Kind.QUEUE, "replies", null);
        ledger.amend(NAME, id, run -> List.of(new Entry.ReplyRequested(time.now(), address, true)));
    }

    private void signal(String id, String name) {
        ledger.amend(
                NAME,
                id,
                run -> takes(run, name)
                        ? List.of(new Entry.Signalled(time.now(), name, Json.string(name), NAME))
                        : List.of());
    }

    private boolean takes(Run run, String signal) {
        return !run.signals().containsKey(signal) && Signals.isAwaited(run, signal, time.now());
    }
}
