package dev.waybill.simulation;

import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Policy;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.engine.scheduler.WorkerPool;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The whole life of a few runs, which its seed alone determines. */
final class Simulation {
    private static final List<Policy> POLICIES = List.of(
            Policy.DEFAULT,
            new Policy(3, Duration.ofMillis(200), 2, Duration.ofSeconds(5), 0.5, Duration.ofSeconds(45)),
            new Policy(8, Duration.ofSeconds(3), 2, Duration.ofSeconds(20), 0, Duration.ofMinutes(5)));

    /** What one run meets outside Waybill. It outlasts a restore. */
    private record World(Books books, Audit audit, Inbox inbox, Network network, Reviewer reviewer) {}

    private final Engine engine;
    private final long seed;
    private final Timeline time;
    private final Policy policy;
    private final Ledger ledger;
    private final Task task;
    private final Agent agent;
    private final ChildRelay relay;
    private final TaskAudit taskAudit = new TaskAudit();
    private final Families families = new Families(run -> worldOf(run).books());
    private final Map<String, World> worlds = new HashMap<>();

    Simulation(Engine engine, long seed, Breach breach) {
        this.engine = engine;
        this.seed = seed;
        time = new Timeline(seed, breach);
        policy = time.oneOf(POLICIES);
        ledger = new Ledger(time, this::carry);
        task = new Task(time, ledger, taskAudit);
        agent = new Agent(time, ledger, engine.workflows(), task, seed);
        relay = new ChildRelay(time, ledger, agent);
    }

    /** Returns the runs as they ended, or fails with the seed and its history. */
    List<Run> play() {
        engine.serve(this);
        ledger.listen(append -> {
            families.note(append);
            worldOf(append.run()).audit().admit(append);
            relay.post(append);
            tell(append.after());
        });
        if (time.breach() != Breach.RESTORE) {
            ledger.listen(new LockAudit()::admit);
            ledger.listen(taskAudit::admit);
        }
        if (time.breach() == Breach.NONE) {
            ledger.listen(new LimitAudit(time, families)::admit);
        }
        agent.begin();
        if (time.breach() == Breach.RESTORE) {
            time.sooner(() -> {
                Runnable restore = ledger.backUp();
                time.sooner(() -> {
                    restore.run();
                    ledger.runs().forEach(this::tell);
                    agent.askAgain();
                    relay.deliverAgain();
                    task.resume();
                });
            });
        }
        Agenda agenda = time.agenda();
        do {
            agenda.play();
        } while (agenda.failure().isEmpty() && agent.unblock());
        agenda.at(
                time.now(),
                () -> ledger.runs().forEach(run -> worldOf(run.id()).audit().conclude(run)));
        agenda.at(time.now(), taskAudit::conclude);
        agenda.play();
        agenda.failure().ifPresent(cause -> {
            throw new AssertionError(
                    "seed %d, breach %s: %s%n%n%s".formatted(seed, time.breach(), cause.getMessage(), history()),
                    cause);
        });
        return ledger.runs();
    }

    Timeline time() {
        return time;
    }

    Policy policy() {
        return policy;
    }

    Ledger ledger() {
        return ledger;
    }

    String history() {
        return "%s%n%s, fault rate %s%n%n%s"
                .formatted(engine.workflows().source(), policy, time.faultRate(), time.history());
    }

    private void tell(Run run) {
        task.note(run);
        worldOf(run.id()).inbox().noteWaits(run);
        worldOf(run.id()).reviewer().noteCases(run);
    }

    private void carry(String run, String name) {
        var node = new Node(time, ledger, worldOf(run).network(), run, name);
        WorkerPool pool = time.chance(0.2)
                ? WorkerPool.full()
                : new WorkerPool(Workflow.DEFAULT_POOL, time.oneOf(List.of(1, 8, 8)));
        time.agenda().start(node, () -> {
            engine.carry(node, run, pool);
            Violation.unless(
                    node.isGone() || !ledger.isHeldBy(run, name), "%s keeps %s, and does not carry it", name, run);
        });
    }

    private World worldOf(String run) {
        return worlds.computeIfAbsent(run, id -> {
            var books = new Books(time, id);
            var inbox = new Inbox(time, ledger, id);
            return new World(
                    books,
                    new Audit(time, books, families, policy),
                    inbox,
                    new Network(time, books, new Provider(time, books, inbox)),
                    new Reviewer(time, books, families, ledger, id));
        });
    }
}
