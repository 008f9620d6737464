package dev.waybill.tools.drill;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.tools.drill.checks.BaselineCheck;
import dev.waybill.tools.drill.checks.Check;
import dev.waybill.tools.drill.checks.Exercise;
import dev.waybill.tools.drill.checks.FaultCheck;
import dev.waybill.tools.drill.checks.MatchCheck;
import dev.waybill.tools.drill.checks.NoEvidenceException;
import dev.waybill.tools.drill.checks.Observation;
import dev.waybill.tools.drill.checks.RepeatCheck;
import dev.waybill.tools.drill.checks.SettleCheck;
import dev.waybill.tools.drill.checks.SharedNodeFault;
import dev.waybill.tools.drill.checks.TakeoverCheck;
import dev.waybill.tools.drill.checks.UndoCheck;
import dev.waybill.tools.drill.checks.Verdict;
import dev.waybill.tools.drill.checks.WebhookOrderCheck;
import dev.waybill.tools.scratch.Narrator;
import dev.waybill.tools.scratch.NodeProcess;
import dev.waybill.tools.scratch.ScratchException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The order of a drill: a rehearsal, then all trials side by side, which share one freeze and one kill. */
final class Trials {
    private static final Duration TICK = Duration.ofMillis(100);

    /** Between the starts of two trials, so that a destination gets no burst. */
    private static final Duration STAGGER = Duration.ofMillis(50);

    private final DrillContext rig;
    private final DrillPlan plan;
    private final Map<String, Trial> trials;
    private final Narrator narrator;
    private final SharedNodeFault freeze = new SharedNodeFault();
    private final SharedNodeFault kill = new SharedNodeFault();
    private final List<TakeoverCheck> frozen = new ArrayList<>();
    private final List<Future<Verdict>> verdicts = new ArrayList<>();

    /** @param trials gets each trial as it begins, by the id of its run */
    Trials(DrillContext rig, Map<String, Trial> trials, Narrator narrator) {
        this.rig = rig;
        this.plan = rig.plan();
        this.trials = trials;
        this.narrator = narrator;
    }

    DrillReport hold(NodeProcess first, NodeProcess second) throws IOException, InterruptedException {
        Trial rehearsal = enter(new BaselineCheck(), List.of());
        rehearse(rehearsal);
        List<Map.Entry<DrilledStep, List<Run>>> rehearsed = plan.steps()
                .map(step -> Map.entry(step, rehearsal.knownRunsOf(step)))
                .toList();
        Future<?> tidying = rig.threads().submit(() -> tidy(rehearsal));

        var omissions = new LinkedHashMap<String, String>();
        for (Map.Entry<DrilledStep, List<Run>> seen : rehearsed) {
            DrilledStep step = seen.getKey();
            Optional<Run> writer = seen.getValue().stream()
                    .filter(run -> firstWriteOf(step, run).isPresent())
                    .findFirst();
            Optional<String> obstacle = plan.obstacle(step.step());
            if (obstacle.isPresent() || writer.isEmpty()) {
                boolean read = seen.getValue().stream()
                        .flatMap(run -> run.find(OperationKey.call(step.step().id())).stream())
                        .anyMatch(Operation::confirmed);
                omissions.put(
                        step.name(), obstacle.orElse(read ? "it only reads" : "the run skips it with this input"));
            } else {
                begin(step, firstWriteOf(step, writer.get()).orElseThrow(), rehearsal.wayTo(writer.get()));
            }
        }
        if (verdicts.isEmpty()) {
            DrillContext.outcomeOf(tidying);
            throw new ScratchException("With this input the run skips every step that was to be drilled.");
        }

        Future<?> blows = rig.threads().submit(() -> strike(second));
        for (long done = 0;
                done < verdicts.size();
                done = verdicts.stream().filter(Future::isDone).count()) {
            first.requireAlive();
            narrator.progress((int) done, verdicts.size(), "trials are over");
            Thread.sleep(TICK.toMillis());
        }
        DrillContext.outcomeOf(blows);
        DrillContext.outcomeOf(tidying);
        var all = new ArrayList<Verdict>();
        for (Future<Verdict> verdict : verdicts) {
            all.add(DrillContext.outcomeOf(verdict));
        }
        narrator.event("All " + all.size() + " trials are over");
        return new DrillReport(plan.workflow().name(), all, omissions);
    }

    private void rehearse(Trial rehearsal) throws InterruptedException {
        narrator.waiting("Running the workflow once, with no fault");
        try {
            rehearsal.exercise().perform(rehearsal);
        } catch (NoEvidenceException e) {
            throw new ScratchException(
                    "The workflow has to complete before it can be drilled. With no fault, " + e.getMessage());
        }
        narrator.event("With no fault, the run completes");
    }

    private static Optional<OperationKey> firstWriteOf(DrilledStep step, Run run) {
        return run.confirmedWrites().stream()
                .map(Operation::key)
                .filter(key -> key.step().equals(step.step().id()))
                .findFirst();
    }

    private void begin(DrilledStep step, OperationKey key, List<OperationKey> toItsRun) throws InterruptedException {
        var write = new DrilledWrite(key, step.workflow(), plan.settings());
        for (Check check : plan.checksOf(step)) {
            Trial trial = enter(exercise(check, write), toItsRun);
            verdicts.add(rig.threads().submit(() -> judge(trial, step, check)));
            Thread.sleep(STAGGER.toMillis());
        }
    }

    private Trial enter(Exercise exercise, List<OperationKey> toTheSubject) {
        var trial = new Trial(rig, trials.size(), exercise, toTheSubject);
        trials.put(trial.id(), trial);
        return trial;
    }

    private Exercise exercise(Check check, DrilledWrite write) {
        return switch (check) {
            case KEY, DUPLICATE_DELIVERY, TWO_WORKERS -> new RepeatCheck(write, check, rig);
            case SETTLE -> new SettleCheck(write, rig);
            case MATCH -> new MatchCheck(write);
            case UNDO -> new UndoCheck(write, write.undo().orElseThrow());
            case LOST_REPLY -> FaultCheck.lostReply(write);
            case LOST_REQUEST -> FaultCheck.lostRequest(write);
            case SLOW_ANSWER -> FaultCheck.slowAnswer(write);
            case MALFORMED_ANSWER -> FaultCheck.malformedAnswer(write);
            case THROTTLED -> FaultCheck.throttled(write);
            case EXPIRED_TOKEN -> FaultCheck.expiredToken(write);
            case RERUN -> FaultCheck.rerun(write);
            case LOST_UNDO_REPLY -> FaultCheck.lostReply(write.undo().orElseThrow());
            case REPEATED_WEBHOOK, EARLY_WEBHOOK -> new WebhookOrderCheck(write, check, rig.webhooks());
            case CRASH -> new TakeoverCheck(write, kill);
            case EXPIRED_LEASE -> {
                var takeover = new TakeoverCheck(write, freeze);
                frozen.add(takeover);
                yield takeover;
            }
        };
    }

    private Verdict judge(Trial trial, DrilledStep step, Check check) throws InterruptedException {
        Instant began = Instant.now();
        Observation observation;
        try {
            observation = trial.exercise().perform(trial);
            tidy(trial);
        } catch (NoEvidenceException e) {
            observation = new Observation.Unverifiable(requireNonNull(e.getMessage()));
        } finally {
            trial.end();
        }
        return new Verdict(
                step.name(), check, trial.exercise().expected(), observation, Duration.between(began, Instant.now()));
    }

    /** Has the workflow's own undos take back what they can. */
    private @Nullable Void tidy(Trial trial) throws InterruptedException {
        try {
            trial.awaitEnd();
            if (trial.hasCompleted() && plan.allSteps().stream().anyMatch(DrilledStep::isUndone)) {
                trial.undo();
            }
        } catch (NoEvidenceException e) {
            // What stands is listed as left behind.
        }
        return null;
    }

    private @Nullable Void strike(NodeProcess second) throws IOException, InterruptedException {
        // Some submit to the second node, and need it awake for that.
        for (Trial trial : trials.values()) {
            trial.awaitBeginning();
        }
        try {
            if (freeze.spring(second::freeze)) {
                Instant frozenAt = Instant.now();
                narrator.event("Froze a node while it waited for answers");
                for (TakeoverCheck takeover : frozen) {
                    takeover.awaitRelief(rig.ledger(), frozenAt);
                }
                second.thaw();
                narrator.event("Woke it, now that its lease has run out");
            }
        } finally {
            if (kill.spring(second::kill)) {
                narrator.event("Killed a node, with -9, while it waited for answers");
            }
        }
        return null;
    }
}
