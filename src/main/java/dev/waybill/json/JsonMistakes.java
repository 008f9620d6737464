package dev.waybill.json;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Jackson's complaints about JSON, for whoever typed it: its own advice is to reconfigure the parser. */
public final class JsonMistakes {
    private static final List<Map.Entry<Pattern, String>> ADVICE = List.of(
            advice("['(][“”‘’]", "use straight quotes, not a word processor's"),
            advice("code 160\\b", "this is a no-break space, as copied from a web page; use an ordinary one"),
            advice("code 96\\b", "leave out the code fence"),
            advice("code 39\\b", "use double quotes"),
            advice("non-standard\\) comment", "JSON has no comments"),
            // Jackson would quote the word, which may be a value to mask.
            advice("^Unrecognized token", "this word is no JSON; put text in double quotes"),
            advice("Non-standard token", "JSON has no NaN or Infinity; write a number, or null"),
            advice(
                    "'}' \\(code 125\\)\\): was expecting double-quote|']' \\(code 93\\)\\): expected a v",
                    "leave out the comma after the last item"));

    private static final Pattern ABOUT_THE_PARSER = Pattern.compile("[:,;(]? ?\\(?(enable|consider enabling) `.*");

    private JsonMistakes() {}

    public static String explain(String complaint) {
        return ADVICE.stream()
                .filter(advice -> advice.getKey().matcher(complaint).find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> ABOUT_THE_PARSER.matcher(complaint).replaceFirst(""));
    }

    private static Map.Entry<Pattern, String> advice(String sign, String advice) {
        return Map.entry(Pattern.compile(sign), advice);
    }
}
