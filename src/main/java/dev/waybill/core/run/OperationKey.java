package dev.waybill.core.run;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Splitter;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Plan;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.definition.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The place of an operation in its run: a step's call, or that step's undo.
 *
 * @param items its index in each list that it stands in or has, the outermost first. A stage's list itself has one index fewer than its items.
 */
public record OperationKey(String step, List<Integer> items, boolean undoes) {
    private static final String UNDO = "/undo";
    private static final Splitter INDEXES = Splitter.on("][");

    public static OperationKey call(String step) {
        return at(step, List.of());
    }

    public static OperationKey at(String step, List<Integer> items) {
        return new OperationKey(step, items, false);
    }

    public static OperationKey item(String step, int index) {
        return at(step, List.of(index));
    }

    public static OperationKey undo(String step) {
        return new OperationKey(step, List.of(), true);
    }

    /** Reads a {@link #name}, or what {@link #toString} gives. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static OperationKey parse(String text) {
        boolean undoes = text.endsWith(UNDO);
        String name = undoes ? text.substring(0, text.length() - UNDO.length()) : text;
        int bracket = name.indexOf('[');
        return bracket < 0
                ? new OperationKey(name, List.of(), undoes)
                : new OperationKey(
                        name.substring(0, bracket),
                        INDEXES.splitToStream(name.substring(bracket + 1, name.length() - 1))
                                .map(Integer::valueOf)
                                .toList(),
                        undoes);
    }

    /** Each step's call, followed by its undo if it has one. */
    public static List<OperationKey> allIn(Workflow workflow) {
        return workflow.steps().stream()
                .flatMap(step -> step.undo() instanceof Undo.By
                        ? Stream.of(call(step.id()), undo(step.id()))
                        : Stream.of(call(step.id())))
                .toList();
    }

    /** The call that this is, or that this undoes. */
    public OperationKey call() {
        return new OperationKey(step, items, false);
    }

    public OperationKey undo() {
        return new OperationKey(step, items, true);
    }

    public OperationKey withItem(int index) {
        var longer = new ArrayList<>(items);
        longer.add(index);
        return at(step, List.copyOf(longer));
    }

    /** The place of a stage that it stands in or can see, among the same items. */
    public OperationKey of(Stage other, int lists) {
        return at(other.id(), items.subList(0, Math.min(lists, items.size())));
    }

    /** Whether it is the place of its stage's whole list, and not of an item. */
    public boolean isAListIn(Plan plan) {
        return plan.stage(step).each() != null
                && items.size() < plan.listsOf(step).size();
    }

    /** Without its items: the place in the workflow rather than in the run. */
    public OperationKey declared() {
        return items.isEmpty() ? this : new OperationKey(step, List.of(), undoes);
    }

    public Action actionIn(Workflow workflow) {
        if (!undoes) {
            return workflow.plan().single(step).action();
        }
        if (workflow.plan().single(step).undo() instanceof Undo.By by) {
            return by.action();
        }
        throw new IllegalArgumentException("step " + step + " has no undo");
    }

    /** As reports list it: {@code charge}, or {@code line[2]}. */
    public String name() {
        if (items.isEmpty()) {
            return step;
        }
        var name = new StringBuilder(step);
        for (int index : items) {
            name.append('[').append(index).append(']');
        }
        return name.toString();
    }

    /** For sentences: {@code charge}, or {@code the undo of charge}. */
    public String describe() {
        return undoes ? "the undo of " + name() : name();
    }

    @JsonValue
    @Override
    public String toString() {
        return undoes ? name() + UNDO : name();
    }
}
