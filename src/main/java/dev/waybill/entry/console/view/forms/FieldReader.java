package dev.waybill.entry.console.view.forms;

import dev.waybill.entry.console.view.Form;
import dev.waybill.entry.console.view.Words;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Lays a value out as fields, and reads what was typed into them. A field that was left alone keeps its value exactly. */
final class FieldReader {
    private static final JsonNode NOTHING = MissingNode.getInstance();
    private static final int MAX_DEPTH = 12;

    private final Form form;
    private final String edit;
    private int room;

    private FieldReader(Form form, String edit, int room) {
        this.form = form;
        this.edit = edit;
        this.room = room;
    }

    /**
     * @param edit the button that adds or removes a part, if one was pressed
     * @return nothing if it takes more fields than there is room for
     */
    static Optional<Field> read(
            String name,
            String label,
            Shape shape,
            boolean required,
            JsonNode first,
            Form form,
            String edit,
            int room) {
        var reader = new FieldReader(form, edit, room);
        Field root = reader.field(new Place(name + "/", name, label, shape, required, required, 0), first);
        return reader.room < 0 ? Optional.empty() : Optional.of(root);
    }

    private Field field(Place place, JsonNode first) {
        room = place.depth() > MAX_DEPTH ? -1 : room - 1;
        Kind kind = room < 0 ? Kind.ANY : place.shape().kind(first);
        return switch (kind) {
            case GROUP -> group(place, first);
            case LIST -> list(place, first);
            default -> single(place, kind, room < 0 ? NOTHING : first);
        };
    }

    private Field group(Place place, JsonNode first) {
        Shape shape = place.shape();
        var added = new ArrayList<>(keys(place, List.of()));
        String more = Typed.trim(form.text(place.name() + ":new"));
        if (edit.equals("add " + place.name()) && !more.isEmpty()) {
            added.add(UrlEncoding.escape(more));
        }
        boolean demanded = place.demanded() || filled(place);
        ObjectNode value = Json.object();
        var parts = new ArrayList<Field>();
        for (String key : Stream.of(
                        shape.names(),
                        first.propertyNames().stream(),
                        added.stream().map(UrlEncoding::unescape))
                .flatMap(names -> names)
                .distinct()
                .limit(room + 1L)
                .toList()) {
            Shape inner = shape.property(key);
            boolean required = shape.requires(key);
            String label = inner.word("title").isEmpty() ? Words.field(key) : inner.word("title");
            Field part = field(
                    new Place(
                            inside(place, key),
                            place.location() + "." + key,
                            label,
                            inner,
                            required,
                            demanded && required,
                            place.depth() + 1),
                    first.path(key));
            parts.add(part);
            if (!part.value().isMissingNode()) {
                value.set(key, part.value());
            }
        }
        return nest(place, Kind.GROUP, added, parts, inOrderOf(first, value), first);
    }

    private Field list(Place place, JsonNode first) {
        int size = first.isArray()
                ? first.size()
                : place.required()
                                && place.shape().schema().has("items")
                                && !form.fields().containsKey(place.name() + ":keys")
                                && place.depth() < 4
                        ? 1
                        : 0;
        var keys = new ArrayList<>(keys(
                place,
                IntStream.range(0, Math.min(size, room + 1))
                        .mapToObj(String::valueOf)
                        .toList()));
        keys.removeIf(key -> !key.matches("[0-9]{1,6}") || edit.equals("remove " + inside(place, key)));
        if (edit.equals("add " + place.name())) {
            keys.add(String.valueOf(Math.max(
                    first.size(),
                    keys.stream().mapToInt(Integer::parseInt).max().orElse(-1) + 1)));
        }
        ArrayNode value = Json.array();
        var parts = new ArrayList<Field>();
        for (String key : keys) {
            JsonNode item = first.path(Integer.parseInt(key));
            Field part = field(
                    new Place(
                            inside(place, key),
                            place.location() + "[" + value.size() + "]",
                            place.label() + " " + (parts.size() + 1),
                            place.shape().item(parts.size(), item.isMissingNode() ? first.path(0) : NOTHING),
                            false,
                            false,
                            place.depth() + 1),
                    item);
            parts.add(part);
            if (!part.value().isMissingNode()) {
                value.add(part.value());
            }
        }
        return nest(place, Kind.LIST, keys, parts, value, first);
    }

    private static Field nest(
            Place place, Kind kind, List<String> keys, List<Field> parts, JsonNode value, JsonNode first) {
        boolean keeps =
                !value.isEmpty() || value.equals(first) || first.isArray() || (place.demanded() && !first.isNull());
        JsonNode empty = first.isNull() ? first : NOTHING;
        return new Field(place, kind, "", List.of(), keys, parts, keeps ? value : empty, "");
    }

    private Field single(Place place, Kind kind, JsonNode first) {
        boolean blank = first.isMissingNode() || first.isNull();
        String initial = blank ? "" : kind == Kind.CHOICE ? Json.write(first) : Json.asText(first);
        String text = form.typed(place.name(), initial);
        String trimmed = Typed.trim(text);
        List<Reading> options = kind == Kind.CHOICE ? choices(place.shape(), first) : List.of();
        JsonNode value = NOTHING;
        String problem = "";
        if (asSent(text).equals(asSent(initial)) && !blank) {
            value = first;
        } else if (trimmed.isEmpty()) {
            boolean needed = place.demanded() && !place.shape().nullable();
            problem = needed ? Field.NEEDED : "";
            value = place.demanded() || first.isNull() ? Json.NULL : NOTHING;
        } else {
            Typed typed = kind.read(trimmed, form.text("zone"));
            // An answer counts only for the text that it was given about.
            Optional<JsonNode> meant = typed.readings().stream()
                    .map(Reading::value)
                    .filter(reading ->
                            typed.remark().isEmpty() || Json.write(reading).equals(form.text(place.name() + ":as")))
                    .findFirst();
            value = meant.orElse(NOTHING);
            problem = meant.isPresent() ? "" : typed.remark();
            options = kind == Kind.CHOICE || typed.remark().isEmpty() ? options : typed.readings();
        }
        return new Field(place, kind, text, options, List.of(), List.of(), value, problem);
    }

    /** What it holds at first stays on offer, though it be masked or no longer allowed. */
    private static List<Reading> choices(Shape shape, JsonNode first) {
        List<Reading> choices = shape.choices(first);
        return first.isMissingNode()
                        || first.isNull()
                        || choices.stream()
                                .anyMatch(choice -> Json.write(choice.value()).equals(Json.write(first)))
                ? choices
                : Stream.concat(Stream.of(new Reading(first, Json.asText(first))), choices.stream())
                        .toList();
    }

    private static ObjectNode inOrderOf(JsonNode first, ObjectNode value) {
        ObjectNode ordered = Json.object();
        first.propertyNames().stream().filter(value::has).forEach(ordered::putNull);
        return ordered.setAll(value);
    }

    /** A browser rewrites line breaks, and cannot hold NUL. */
    private static String asSent(String text) {
        return text.replace("\r\n", "\n").replace('\r', '\n').replace('\0', '\uFFFD');
    }

    private boolean filled(Place place) {
        String prefix = inside(place, "x").replaceFirst("x$", "");
        return form.fields().keySet().stream()
                .anyMatch(name -> name.startsWith(prefix) && !name.contains(":") && form.given(name) != null);
    }

    private List<String> keys(Place place, List<String> atFirst) {
        return Stream.of(form.typed(place.name() + ":keys", String.join(" ", atFirst))
                        .split(" "))
                .filter(key -> key.matches("([^%]|%[0-9A-F]{2})++"))
                .limit(room + 1L)
                .toList();
    }

    private static String inside(Place place, String key) {
        return place.name() + (place.depth() == 0 ? "" : "/") + (key.isEmpty() ? "%" : UrlEncoding.escape(key));
    }
}
