package dev.waybill.tools.drill;

import static java.util.Objects.requireNonNull;

import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Child;
import dev.waybill.definition.workflow.Step;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.definition.workflow.Workflow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A step of the drilled workflow, or of a child at any depth.
 *
 * @param parents the steps that lead down to its workflow, the outermost first
 */
public record DrilledStep(List<Child> parents, Workflow workflow, Step step) {
    /** A workflow's own steps, and then those of its children. */
    static Stream<DrilledStep> allIn(List<Child> parents, Workflow workflow, Map<String, Workflow> workflows) {
        return Stream.concat(
                workflow.steps().stream().map(step -> new DrilledStep(parents, workflow, step)),
                workflow.children().stream()
                        .flatMap(child -> allIn(
                                Stream.concat(parents.stream(), Stream.of(child))
                                        .toList(),
                                requireNonNull(workflows.get(child.workflow())),
                                workflows)));
    }

    /** As {@code waybill test} names it: {@code ship/label}. */
    public String name() {
        return parents.stream().map(child -> child.id() + "/").collect(Collectors.joining()) + step.id();
    }

    /** Its own name, and those of the steps above it. */
    Stream<String> names() {
        return Stream.iterate(
                name(), name -> !name.isEmpty(), name -> name.substring(0, Math.max(0, name.lastIndexOf('/'))));
    }

    /** Its call and its undo, as people are told of them. */
    Map<String, Action> actions() {
        var actions = new LinkedHashMap<>(Map.of(name(), step.action()));
        if (step.undo() instanceof Undo.By undo) {
            actions.put("the undo of " + name(), undo.action());
        }
        return actions;
    }

    /** Whether cancelling the drilled workflow's run sends an undo for it. */
    boolean isUndone() {
        return step.undo() instanceof Undo.By && parents.stream().allMatch(child -> child.undo() instanceof Undo.By);
    }
}
