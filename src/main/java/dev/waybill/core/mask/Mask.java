package dev.waybill.core.mask;

import dev.waybill.core.run.Run;
import dev.waybill.support.json.Json;
import java.time.Instant;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Hides the fields that a workflow masks, and their values wherever else they occur. Every payload passes through one on its
 * way into a report, and doors have only reports to show.
 */
public final class Mask {
    public static final String HIDDEN = "***";

    public static final Mask NONE = new Mask(null);

    private record Hidden(MaskedFields fields, MaskedValues values, Base64Text base64) {}

    private final @Nullable Hidden hidden;

    private Mask(@Nullable Hidden hidden) {
        this.hidden = hidden;
    }

    public static Mask of(Run run) {
        return of(run.workflow().mask(), gathering -> gathering.from(run));
    }

    /** For JSON that is part of no run. */
    public static Mask of(Collection<String> fields, JsonNode json) {
        return of(fields, gathering -> gathering.from(json));
    }

    private static Mask of(Collection<String> names, UnaryOperator<MaskedValueCollector> sources) {
        if (names.isEmpty()) {
            return NONE;
        }
        var fields = new MaskedFields(names);
        return new Mask(new Hidden(
                fields, sources.apply(new MaskedValueCollector(fields)).values(), new Base64Text()));
    }

    public JsonNode json(JsonNode value) {
        if (hidden == null) {
            return value;
        }
        if (value.isObject()) {
            ObjectNode object = Json.object();
            value.forEachEntry((name, inner) -> {
                String shown = sentence(name);
                object.set(object.has(shown) ? shown + " (" + (object.size() + 1) + ")" : shown, field(name, inner));
            });
            return object;
        }
        if (value.isArray()) {
            ArrayNode array = Json.array();
            value.forEach(item -> array.add(json(item)));
            return array;
        }
        if (value.isNumber()) {
            boolean shows = Stream.of(Json.asText(value), Json.canonical(value))
                    .distinct()
                    .allMatch(digits -> text(digits).equals(digits));
            return shows ? value : Json.string(HIDDEN);
        }
        return value.isString() ? Json.string(text(value.stringValue())) : value;
    }

    /** The value of a field of this name. */
    public JsonNode field(String name, JsonNode value) {
        return hides(name) ? Json.string(HIDDEN) : json(value);
    }

    /** For what users and destinations wrote. */
    public String text(String text) {
        return hidden != null
                        && hidden.base64()
                                .readingsOf(text)
                                .map(readings -> readings.stream()
                                        .anyMatch(reading -> !sentence(reading).equals(reading)))
                                .orElse(true)
                ? HIDDEN
                : hide(text, 1);
    }

    /** For what Waybill wrote, where an "a" or a "1" is its own. */
    public String sentence(String text) {
        return hide(text, MaskedValues.DISTINCTIVE);
    }

    /**
     * An edited copy of {@code json(original)}, with the real values back wherever it was left alone. Nothing comes back in
     * a list that has changed, since its items may have moved.
     */
    public JsonNode restore(JsonNode edited, JsonNode original) {
        return restore(edited, json(original), original);
    }

    public @Nullable String textOrNull(@Nullable String text) {
        return text == null ? null : text(text);
    }

    /** A time has no way to show as {@link #HIDDEN}, so one that tells a masked value is left out. */
    public @Nullable Instant timeOrNull(@Nullable Instant time) {
        return time == null || sentence(time.toString()).contains(HIDDEN) ? null : time;
    }

    public Map<String, String> headers(Map<String, String> headers) {
        var shown = new LinkedHashMap<>(headers);
        shown.replaceAll((name, value) -> hides(name) ? HIDDEN : text(value));
        return shown;
    }

    private boolean hides(String field) {
        return hidden != null && hidden.fields().include(field);
    }

    private String hide(String text, int shortest) {
        if (hidden == null) {
            return text;
        }
        var places = new BitSet();
        BiConsumer<Decoded, TextRange> mark =
                (layer, found) -> places.set(layer.origin(found.start()), layer.origin(found.end()));
        List<Decoded> layers = Decoded.layersOf(text);
        hidden.fields().findValues(layers, mark);
        for (Decoded layer : layers) {
            hidden.values().find(layer.text(), shortest, found -> mark.accept(layer, found));
        }
        var shown = new StringBuilder();
        int from = 0;
        for (int start = places.nextSetBit(0); start >= 0; start = places.nextSetBit(from)) {
            shown.append(text, from, start).append(HIDDEN);
            from = places.nextClearBit(start);
        }
        return from == 0 ? text : shown.append(text, from, text.length()).toString();
    }

    private static JsonNode restore(JsonNode edited, JsonNode shown, JsonNode original) {
        if (!edited.isObject() || !shown.isObject()) {
            return edited.equals(shown) ? original : edited;
        }
        ObjectNode restored = Json.object();
        edited.forEachEntry((name, value) -> restored.set(
                name,
                shown.has(name) && original.has(name) ? restore(value, shown.get(name), original.get(name)) : value));
        return restored;
    }
}
