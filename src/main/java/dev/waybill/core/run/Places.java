package dev.waybill.core.run;

import dev.waybill.definition.workflow.Block;
import dev.waybill.definition.workflow.Parallel;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Switch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Unfolds a stage into the operations that it has in one run, as far as its lists, choices and fallbacks are known by now. */
public record Places(Run run) {
    /** Those of the whole workflow. */
    public List<OperationKey> all() {
        var keys = new ArrayList<OperationKey>();
        for (Stage stage : run.workflow().stages()) {
            collect(stage, List.of(), keys);
        }
        return keys;
    }

    /** In the order of the file. A list that has not begun has one. */
    public List<OperationKey> of(Stage stage, List<Integer> items) {
        var keys = new ArrayList<OperationKey>();
        collect(stage, items, keys);
        return keys;
    }

    /** The same for the stage at one item of its own list. */
    public List<OperationKey> ofItem(Stage stage, OperationKey item) {
        var keys = new ArrayList<OperationKey>();
        collectOnce(stage, item, keys);
        return keys;
    }

    /** Null until the stage's list is fixed. */
    public @Nullable List<OperationKey> itemsOf(OperationKey list) {
        JsonNode items = run.lists().get(list.name());
        return items == null
                ? null
                : IntStream.range(0, items.size()).mapToObj(list::withItem).toList();
    }

    /** The steps within the stage that the run takes there: a block's, the chosen branch's, or the fallback. Null while that is open. */
    public @Nullable List<Stage> takenWithin(Stage stage, OperationKey key) {
        if (run.fallbacks().containsKey(key)) {
            return stage.children();
        }
        if (run.skipped().contains(key)) {
            return List.of();
        }
        Operation own = run.operations().get(key);
        if (stage instanceof Block || stage instanceof Parallel) {
            return stage.children();
        }
        if (own == null || !own.confirmed()) {
            return null;
        }
        return stage instanceof Switch choice
                ? choice.branches().get(own.result().intValue()).steps()
                : List.of();
    }

    /** Whether the run has passed over a stage that this one stands in, or has taken another branch. */
    public boolean passedOver(Stage stage, OperationKey near) {
        List<Stage> lineage = run.workflow().plan().lineage(stage.id());
        int lists = 0;
        for (int i = 0; i < lineage.size() - 1; i++) {
            Stage outer = lineage.get(i);
            boolean listSkipped = outer.each() != null && run.skipped().contains(near.of(outer, lists++));
            List<Stage> taken = takenWithin(outer, near.of(outer, lists));
            String inner = lineage.get(i + 1).id();
            if (listSkipped
                    || (taken != null
                            && taken.stream().noneMatch(one -> one.id().equals(inner)))) {
                return true;
            }
        }
        return false;
    }

    public boolean skippedWholly(Stage stage, List<Integer> items) {
        OperationKey key = OperationKey.at(stage.id(), items);
        return stage instanceof Parallel parallel
                ? parallel.branches().stream().allMatch(branch -> skippedWholly(branch, items))
                : run.skipped().contains(key) && !run.fallbacks().containsKey(key);
    }

    private void collect(Stage stage, List<Integer> items, List<OperationKey> keys) {
        OperationKey key = OperationKey.at(stage.id(), items);
        List<OperationKey> listed = stage.each() == null ? List.of(key) : itemsOf(key);
        if (listed == null) {
            keys.add(key);
        } else {
            listed.forEach(item -> collectOnce(stage, item, keys));
        }
    }

    private void collectOnce(Stage stage, OperationKey key, List<OperationKey> keys) {
        if (stage instanceof Block block ? block.isConditional() : stage instanceof Stage.Single) {
            keys.add(key);
        }
        List<Stage> taken = stage.children().isEmpty() ? null : takenWithin(stage, key);
        if (taken != null) {
            taken.forEach(inner -> collect(inner, key.items(), keys));
        }
    }
}
