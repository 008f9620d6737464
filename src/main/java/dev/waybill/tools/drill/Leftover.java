package dev.waybill.tools.drill;

import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Step;
import dev.waybill.tools.drill.proxy.ForwardedWrite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a drill's runs of one step have left at its destination.
 *
 * @param count the writes that stand, or may stand
 * @param references the destination's ids for those whose answers gave one
 */
public record Leftover(String destination, String step, int count, List<String> references) {
    /** @param doubtedUndos the steps whose undo has been shown not to work */
    static List<Leftover> of(DrillPlan plan, Collection<Trial> trials, Set<String> doubtedUndos) {
        var leftovers = new ArrayList<Leftover>();
        for (DrilledStep drilled : plan.allSteps()) {
            Step step = drilled.step();
            boolean undoWorks = !doubtedUndos.contains(drilled.name());
            List<Optional<String>> standing = trials.stream()
                    .flatMap(trial -> trial.knownRunsOf(drilled).stream()
                            .flatMap(run -> run.operations().values().stream()
                                    .filter(operation -> !operation.key().undoes()
                                            && operation.key().step().equals(step.id()))
                                    .flatMap(operation -> standing(plan, trial, run, operation, undoWorks))))
                    .toList();
            Call call = step.action().call();
            if (plan.leavesTheScratch(step.action()) && !standing.isEmpty()) {
                leftovers.add(new Leftover(
                        call.destination().orElseGet(call::describe),
                        drilled.name(),
                        standing.size(),
                        standing.stream()
                                .flatMap(Optional::stream)
                                .sorted(Comparator.comparingInt(String::length)
                                        .thenComparing(Comparator.naturalOrder()))
                                .toList()));
            }
        }
        return leftovers;
    }

    /** One for each record, with its reference if that is known. An undo takes back only the one that the run knows. */
    private static Stream<Optional<String>> standing(
            DrillPlan plan, Trial trial, Run run, Operation operation, boolean undoWorks) {
        var write = new DrilledWrite(operation.key(), run.workflow(), plan.settings());
        var records = new ArrayList<Optional<String>>();
        for (ForwardedWrite delivery : trial.deliveries(run, operation.key())) {
            boolean absorbed = delivery.identity().isPresent()
                    ? records.contains(delivery.identity())
                    : write.absorbsRepeats() && !records.isEmpty();
            if ((delivery.applied() || delivery.unclear()) && !absorbed) {
                records.add(delivery.identity());
            }
        }
        Optional<String> known = Optional.ofNullable(operation.reference());
        if (records.isEmpty()
                && (operation.inFlight() || (!write.seen() && (operation.confirmed() || operation.uncertain())))) {
            records.add(known);
        }
        boolean undone = write.undo()
                .flatMap(undo -> run.find(undo.key()))
                .filter(Operation::confirmed)
                .isPresent();
        if (undone && undoWorks && !records.isEmpty() && !records.remove(known)) {
            records.remove(records.size() - 1);
        }
        return records.stream();
    }
}
