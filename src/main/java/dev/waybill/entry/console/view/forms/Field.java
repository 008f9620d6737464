package dev.waybill.entry.console.view.forms;

import dev.waybill.core.mask.Mask;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One part of a form, with what was typed into it and what that means.
 *
 * @param keys of a list, its items' numbers; of a group, the names that a person has added
 * @param options a choice's; or else the readings of a text that has to be asked about
 * @param value missing if the field is left out, or has a problem
 * @param problem empty if it has none
 */
record Field(
        Place place,
        Kind kind,
        String text,
        List<Reading> options,
        List<String> keys,
        List<Field> parts,
        JsonNode value,
        String problem) {

    private static final int UNFOLDED = 8;
    static final String NEEDED = "Fill this in.";

    String name() {
        return place.name();
    }

    String location() {
        return place.location();
    }

    String label() {
        return place.label();
    }

    Shape shape() {
        return place.shape();
    }

    boolean required() {
        return place.required();
    }

    boolean nests() {
        return kind == Kind.GROUP || kind == Kind.LIST;
    }

    boolean multiline() {
        return text.contains("\n") || text.contains("\r") || (kind == Kind.TEXT && shape().prose());
    }

    boolean masked() {
        return text.contains(Mask.HIDDEN);
    }

    /** How many of its parts are shown. The rest of a long group or list is folded away, so that the form's button stays near. */
    int unfolded() {
        return parts.size() <= UNFOLDED + 2
                ? parts.size()
                : Math.max(
                        UNFOLDED,
                        IntStream.range(0, parts.size())
                                        .filter(i -> parts.get(i).required())
                                        .max()
                                        .orElse(0)
                                + 1);
    }

    String hint() {
        if (masked()) {
            return "Masked. Left as it is, it keeps its real value.";
        }
        String description = shape().word("description").strip();
        return String.join(" ", description.replaceFirst("(?<=[^.!?])$", "."), shape().rule(kind), shape().fallback())
                .strip();
    }

    Stream<Field> all() {
        return Stream.concat(Stream.of(this), parts.stream().flatMap(Field::all));
    }
}
