package dev.waybill.core.guard;

import dev.waybill.definition.destination.Method;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Ids;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a guarded run is known by. All but its method and its target are digests.
 *
 * @param method null for a tool
 * @param target the path, or the tool's name
 * @param fingerprint the same for equal writes of one client, and for writes with the same {@code key} of a recipe
 * @param content the same only for equal writes of one client
 * @param place its destination and its path or tool, whoever wrote there
 * @param repeat of its caller's word that it is meant again; empty without one
 * @param task of the task that its caller named; empty without one
 */
public record GuardedWrite(
        @Nullable Method method,
        String target,
        String fingerprint,
        String content,
        String place,
        String repeat,
        String task) {
    /** Its run's business key. Of copies that race, the ledger's constraint on that lets one start. */
    public String key() {
        return Ids.digest(fingerprint + " " + repeat + " " + task);
    }

    public String keyWithoutRepeat() {
        return new GuardedWrite(method, target, fingerprint, content, place, "", task).key();
    }

    public boolean hasKeyOfItsRecipe() {
        return !fingerprint.equals(content);
    }

    /** Whether its path names what it changes, so that the last of two such writes wins. */
    public boolean overwrites() {
        return method == Method.PUT || method == Method.PATCH || method == Method.DELETE;
    }

    /** What stands for its input, which also has headers that differ between copies. */
    public JsonNode essence() {
        return Json.string(content + " " + repeat + " " + task);
    }
}
