package dev.waybill.entry.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/** Some SDKs follow the addresses in certain fields of a JSON answer, with their token. This restates them as the guard's, while one answer streams. */
final class BodyAddresses {
    /** Within a string a quote is escaped, so nobody's text looks like this. */
    private static final String FIELD = "(\"([^\"\\\\]{1,100}+)\"\\s{0,8}:\\s{0,8}\")";

    private static final int LONGEST_FIELD = 128;

    private final String[] fields;
    private final String url;
    private final String base;

    /** Null if the answer passes as it is. */
    private final @Nullable Pattern address;

    private String held = "";

    /** @param headers the answer's, by lower-case name */
    BodyAddresses(Visit visit, Map<String, String> headers) {
        this.fields = visit.guard().settings().addressFields().toArray(String[]::new);
        this.url = visit.guard().destination().address().url();
        this.base = visit.base();
        // A stored file has another type, even if it is JSON, and a range has to keep its length.
        boolean restates = fields.length > 0
                && headers.getOrDefault("content-type", "").matches("(?i)application/json\\s*(;.*)?")
                && !headers.containsKey("content-range");
        this.address = restates
                ? Pattern.compile(Stream.of(url.split("/", -1))
                        .map(Pattern::quote)
                        .collect(Collectors.joining("\\\\?/", FIELD, "(?=[/?\"\\\\])")))
                : null;
    }

    /** @param more whether more may follow. The end of these bytes then comes with the next, since it may be the start of an address. */
    byte[] restated(byte[] bytes, boolean more) {
        if (address == null) {
            return bytes;
        }
        String text = held + new String(bytes, ISO_8859_1);
        var restated = new StringBuilder();
        int done = 0;
        for (Matcher found = address.matcher(text); found.find(); ) {
            if (PatternMatchUtils.simpleMatch(fields, found.group(2))) {
                restated.append(text, done, found.end(1)).append(base);
                done = found.end();
            }
        }
        int safe = more ? Math.max(done, text.length() - LONGEST_FIELD - 2 * url.length()) : text.length();
        held = text.substring(safe);
        return restated.append(text, done, safe).toString().getBytes(ISO_8859_1);
    }
}
