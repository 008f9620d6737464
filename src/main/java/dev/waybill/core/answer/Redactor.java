package dev.waybill.core.answer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.support.json.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Takes a destination's secrets out of what is recorded of its answers. They are judged as they came. */
public final class Redactor {
    public static final Redactor NONE = new Redactor(List.of());

    public static final String HIDDEN = "***";

    /** The longest first, since one may contain another. */
    private final List<String> spellings;

    public Redactor(Collection<String> spellings) {
        this.spellings = spellings.stream()
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** The same, also within base64, where each secret has three spellings by the place at which it starts. */
    Redactor alsoInBase64() {
        var all = new ArrayList<>(spellings);
        for (String spelling : spellings) {
            for (int shift = 0; shift < 3; shift++) {
                byte[] bytes = (" ".repeat(shift) + spelling).getBytes(UTF_8);
                all.add(Base64.getEncoder().encodeToString(bytes).substring((4 * shift + 2) / 3, 4 * bytes.length / 3));
            }
        }
        return new Redactor(all);
    }

    public Redactor and(Redactor other) {
        if (hidesNothing() || other.hidesNothing()) {
            return hidesNothing() ? other : this;
        }
        return new Redactor(
                Stream.concat(spellings.stream(), other.spellings.stream()).toList());
    }

    /** JSON can spell any character as an escape, so a secret is looked for in what the text means too. */
    public String clean(String text, JsonNode meaning) {
        return clean(meaning.isContainer() && shows(meaning) ? Json.write(clean(meaning)) : text);
    }

    public String clean(String text) {
        String cleaned = text;
        for (String spelling : spellings) {
            cleaned = cleaned.replace(spelling, HIDDEN);
        }
        return cleaned;
    }

    /** The same with a star for each character, so that all else keeps its place. */
    public String blank(String text) {
        String blanked = text;
        for (String spelling : spellings) {
            blanked = blanked.replace(spelling, "*".repeat(spelling.length()));
        }
        return blanked;
    }

    /** The length of the longest spelling. */
    public int longest() {
        return hidesNothing() ? 0 : spellings.get(0).length();
    }

    public JsonNode clean(JsonNode value) {
        return shows(value) ? Json.map(value, this::clean, this::cleanScalar) : value;
    }

    boolean shows(JsonNode value) {
        if (value.isString()) {
            return shows(value.stringValue());
        }
        return !spellings.isEmpty()
                && (value.propertyNames().stream().anyMatch(this::shows)
                        || value.valueStream().anyMatch(this::shows));
    }

    boolean shows(String text) {
        return spellings.stream().anyMatch(text::contains);
    }

    /** For a text that goes on: from where its end may be the start of a secret. */
    public int startOfPossibleSecret(String text) {
        int start = text.length();
        for (String spelling : spellings) {
            for (int at = Math.max(0, text.length() - spelling.length() + 1); at < start; at++) {
                if (text.regionMatches(at, spelling, 0, text.length() - at)) {
                    start = at;
                }
            }
        }
        return start;
    }

    public boolean hidesNothing() {
        return spellings.isEmpty();
    }

    private JsonNode cleanScalar(JsonNode value) {
        return value.isString() ? Json.string(clean(value.stringValue())) : value;
    }
}
