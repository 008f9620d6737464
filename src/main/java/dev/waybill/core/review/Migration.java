package dev.waybill.core.review;

import com.google.common.collect.Streams;
import dev.waybill.core.decision.RunRules;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Version;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.workflow.Block;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Control;
import dev.waybill.definition.workflow.Plan;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Switch;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The move of a run to its workflow's present version.
 *
 * @param policies those that a new run with this one's seed would get
 * @param vars those too, of which the run takes only the ones that it lacks
 */
public record Migration(
        Workflow workflow,
        Version version,
        Map<OperationKey, Version> policies,
        @Nullable JsonNode vars) {
    private static final Set<CaseKind> OF_A_STOPPED_STEP =
            EnumSet.of(CaseKind.REJECTED, CaseKind.EXHAUSTED, CaseKind.DENIED, CaseKind.APPROVAL, CaseKind.BUDGET);

    /** What stands in the way, whatever the present version says. */
    static Optional<String> obstacle(Run run, Case open) {
        // A sibling's call that is merely under way is seen through by its own version.
        Optional<OperationKey> doubt = Stream.concat(
                        run.openCases().stream()
                                .filter(found -> found.kind().ofDoubt())
                                .map(Case::key),
                        run.operations().values().stream()
                                .filter(write ->
                                        write.knowledge() instanceof Knowledge.InDoubt || write.contradiction() != null)
                                .map(Operation::key))
                .findFirst();
        if (doubt.isPresent()) {
            return Optional.of(doubt.get().describe() + " is in doubt, and has to be settled first");
        }
        if (run.halted() || run.reopenedAfterClose()) {
            return Optional.of("the run has stopped, and its writes are undone as their own version says");
        }
        if (!OF_A_STOPPED_STEP.contains(open.kind())) {
            return Optional.of("a case of the kind " + open.kind().word() + " has no step to build anew");
        }
        if (run.workflow().guarded()) {
            return Optional.of("a write that came through the guard has no workflow to mend");
        }
        return isChangedByHand(run, open.key())
                ? Optional.of(
                        "a person has changed this request, and it would be built anew without that; correct the run's input first")
                : Optional.empty();
    }

    /** Whether the last revision of the step gave its request, and not the run's input. */
    private static boolean isChangedByHand(Run run, OperationKey key) {
        return run.cases().stream()
                .filter(found -> found.key().equals(key))
                .flatMap(found -> Stream.ofNullable(found.resolution()))
                .filter(resolved -> resolved.action() == CaseAction.REVISE)
                .reduce((earlier, later) -> later)
                .filter(last -> run.history().amendments().stream()
                        .noneMatch(made -> made.key().equals(key) && !made.at().isBefore(last.at())))
                .isPresent();
    }

    List<Entry> of(Run run, OperationKey stopped, Map<String, Destination> destinations, Instant now)
            throws EvaluationException {
        Set<OperationKey> begun = Streams.concat(
                        run.operations().keySet().stream(),
                        run.cases().stream().map(Case::key),
                        run.lists().keySet().stream().map(OperationKey::parse),
                        run.skipped().stream()
                                .filter(key -> workflow.plan().has(key.step())
                                        && run.workflow().plan().has(key.step())))
                .collect(Collectors.toSet());
        Set<String> steps = begun.stream()
                .flatMap(key -> run.workflow().plan().lineage(key.step()).stream())
                .map(Stage::id)
                .collect(Collectors.toSet());
        for (Stage stage : run.workflow().plan().all()) {
            if (steps.contains(stage.id())) {
                requireInPlace(stage.id(), run.workflow().plan(), steps);
            }
        }
        for (Operation done : run.operations().values()) {
            if (done.confirmed()
                    && workflow.plan().stage(done.key().step()) instanceof Switch choice
                    && done.result().intValue() >= choice.branches().size()) {
                throw refusal(done.key().step(), "the branch that it took is gone");
            }
        }
        JsonNode own = run.accepted().vars();
        var migrated = new Entry.Migrated(
                now,
                stopped,
                version,
                policies,
                vars == null ? own : own == null ? vars : Json.merged(vars, own),
                workflow);
        requireNothingNewBefore(begun, run.after(List.of(migrated)));
        return Rebuild.of(run, migrated, destinations);
    }

    private void requireInPlace(String step, Plan old, Set<String> begun) throws EvaluationException {
        if (!workflow.plan().has(step)) {
            throw refusal(step, "it is gone");
        }
        if (!Place.of(step, old, begun).equals(Place.of(step, workflow.plan(), begun))) {
            throw refusal(step, "it has moved");
        }
        if (!Shape.of(old.stage(step)).equals(Shape.of(workflow.plan().stage(step)))) {
            throw refusal(step, "it is another kind of step");
        }
    }

    /** @param after those before it that have begun too */
    private record Place(List<String> lineage, int branch, List<String> after) {
        static Place of(String step, Plan plan, Set<String> begun) {
            List<Stage> lineage = plan.lineage(step);
            List<Stage> sequence = plan.sequenceOf(step);
            int branch = lineage.size() > 1 && lineage.get(lineage.size() - 2) instanceof Switch choice
                    ? choice.branches().stream()
                            .map(Switch.Branch::steps)
                            .toList()
                            .indexOf(sequence)
                    : 0;
            return new Place(
                    lineage.stream().map(Stage::id).toList(),
                    branch,
                    sequence.stream()
                            .map(Stage::id)
                            .takeWhile(id -> !id.equals(step))
                            .filter(begun::contains)
                            .toList());
        }
    }

    /** What decides which operations a stage has, and what their results mean. */
    private record Shape(Class<?> kind, boolean list, boolean conditional, Call.Local.@Nullable Type work) {
        static Shape of(Stage stage) {
            return new Shape(
                    stage.getClass(),
                    stage.each() != null,
                    stage instanceof Block block && block.isConditional(),
                    stage instanceof Control control ? control.work().type() : null);
        }
    }

    /** A step that is added before one that has begun would run after it. */
    private void requireNothingNewBefore(Set<OperationKey> begun, Run moved) throws EvaluationException {
        Plan plan = workflow.plan();
        var checked = new HashSet<OperationKey>();
        for (OperationKey key : begun) {
            for (Stage stage : plan.lineage(key.step())) {
                OperationKey place = key.of(stage, plan.listsOf(stage.id()).size() - (stage.each() == null ? 0 : 1));
                Optional<OperationKey> added = !checked.add(place)
                        ? Optional.empty()
                        : plan.sequenceOf(stage.id()).stream()
                                .takeWhile(earlier -> !earlier.id().equals(stage.id()))
                                .flatMap(earlier -> moved.places().of(earlier, place.items()).stream())
                                .filter(earlier -> !RunRules.settled(moved, earlier))
                                .findFirst();
                if (added.isPresent()) {
                    throw refusal(
                            stage.id(), "it has moved, since " + added.get().step() + " now comes before it");
                }
            }
        }
    }

    private EvaluationException refusal(String step, String change) {
        return new EvaluationException(
                "the step %s has begun, and in version %d %s".formatted(step, version.number(), change));
    }
}
