package dev.waybill.definition.parser;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The ids that a workflow's steps have taken so far. */
final class StepIds {
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w{0,63}");
    private static final Set<String> KEYWORDS = Set.of("true", "false", "null", "in");

    private final Map<String, Integer> lines = new HashMap<>();

    String take(String text, int line) {
        if (!IDENTIFIER.matcher(text).matches() || KEYWORDS.contains(text)) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" cannot follow \"steps.\" in an expression; use up to 64 letters, digits and"
                            + " _, starting with a letter, such as send_mail");
        }
        Integer first = lines.putIfAbsent(text, line);
        if (first != null) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is already the id of the step on line " + first + "; rename one of them");
        }
        return text;
    }
}
