package dev.waybill.recovery;

import dev.waybill.json.Json;
import dev.waybill.workflow.Parallel;
import dev.waybill.workflow.Stage;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The variable {@code steps}: the result of each step that has one, and null for one that was skipped. */
final class Results {
    private Results() {}

    static ObjectNode of(Run run) {
        return of(run, run.workflow().plan().all());
    }

    private static ObjectNode of(Run run, List<Stage> stages) {
        ObjectNode results = Json.object();
        for (Stage stage : stages) {
            JsonNode result = of(run, stage);
            if (result != null) {
                results.set(stage.id(), result);
            }
        }
        return results;
    }

    private static @Nullable JsonNode of(Run run, Stage stage) {
        if (stage instanceof Parallel parallel) {
            return run.skippedWholly(parallel) ? Json.NULL : of(run, parallel.branches());
        }
        JsonNode items = run.lists().get(stage.id());
        if (items != null) {
            return ofItems(run, stage.id(), items.size());
        }
        OperationKey key = OperationKey.call(stage.id());
        Operation operation = run.operations().get(key);
        if (operation != null && operation.confirmed()) {
            return operation.result();
        }
        return run.skipped().contains(key) ? Json.NULL : null;
    }

    /** A view, since every operation asks for its scope and few read a whole list. */
    private static JsonNode ofItems(Run run, String step, int size) {
        return new ArrayNode(JsonNodeFactory.instance, new AbstractList<>() {
            @Override
            public JsonNode get(int index) {
                return run.find(OperationKey.item(step, Objects.checkIndex(index, size)))
                        .map(Operation::result)
                        .orElse(Json.NULL);
            }

            @Override
            public int size() {
                return size;
            }
        });
    }
}
