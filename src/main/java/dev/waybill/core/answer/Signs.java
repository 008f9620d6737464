package dev.waybill.core.answer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.support.json.Json;
import dev.waybill.support.text.Excerpts;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What answers commonly mean, as {@code answers/signs.json} has it. */
record Signs(String about, Doubtful doubtful, Partial partial) {
    private static final Pattern PUNCTUATION = Pattern.compile("[^a-z0-9]");

    static final Signs USUAL = load();

    /** The signs of a 2xx that is no success. */
    record Doubtful(Set<Integer> statuses, List<String> falseFields, List<String> filledFields, Pattern page) {
        private static final int START_OF_A_PAGE = 1000;

        Optional<String> in(CallResult.Response response) {
            JsonNode body = response.body();
            if (statuses.contains(response.status())) {
                return Optional.of("that status speaks of several outcomes");
            }
            if (body.isString()
                    && (page.matcher(Excerpts.startOf(body.stringValue(), START_OF_A_PAGE))
                                    .lookingAt()
                            || isPage(response.bytes()))) {
                return Optional.of("its body is a web page");
            }
            for (Map.Entry<String, JsonNode> field : body.properties()) {
                String name = plain(field.getKey());
                if (falseFields.contains(name) && is(field.getValue(), false)) {
                    return Optional.of("its body says " + name + ": false");
                }
                if (filledFields.contains(name) && filled(field.getValue())) {
                    return Optional.of("its body has " + name);
                }
            }
            return Optional.empty();
        }

        /** A page that does not name its encoding may have been read as base64. */
        private boolean isPage(byte @Nullable [] bytes) {
            return bytes != null
                    && page.matcher(new String(bytes, 0, Math.min(bytes.length, START_OF_A_PAGE), ISO_8859_1))
                            .lookingAt();
        }
    }

    /**
     * The signs of a part of a list.
     *
     * @param moreFlags true if a page follows. False overrules the cursors, which some APIs give on the last page too.
     * @param cutFlags true if the answer leaves something out
     * @param lastFlags false if a page follows
     * @param textCursors those that are cursors only as text, and otherwise say where this page begins
     */
    record Partial(
            Set<Integer> statuses,
            Set<String> moreFlags,
            Set<String> cutFlags,
            Set<String> lastFlags,
            Set<String> cursors,
            Set<String> textCursors,
            Set<String> totals,
            Set<String> pageCounts) {
        Partial {
            moreFlags = plain(moreFlags);
            cutFlags = plain(cutFlags);
            lastFlags = plain(lastFlags);
            cursors = plain(cursors);
            textCursors = plain(textCursors);
            totals = plain(totals);
            pageCounts = plain(pageCounts);
        }
    }

    static String plain(String name) {
        return PUNCTUATION.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    static boolean is(JsonNode value, boolean flag) {
        return (value.isBoolean() || value.isString()) && value.asString().equalsIgnoreCase(Boolean.toString(flag));
    }

    /** Whether it is anything but null, false, zero or empty. */
    static boolean filled(JsonNode value) {
        if (value.isContainer()) {
            return !value.isEmpty();
        }
        if (value.isNumber()) {
            return value.decimalValue().signum() != 0;
        }
        return !value.isNull() && !is(value, false) && !value.asString().isBlank();
    }

    private static Set<String> plain(Set<String> names) {
        return names.stream().map(Signs::plain).collect(Collectors.toUnmodifiableSet());
    }

    private static Signs load() {
        return Json.MAPPER.readValue(Signs.class.getResourceAsStream("/answers/signs.json"), Signs.class);
    }
}
