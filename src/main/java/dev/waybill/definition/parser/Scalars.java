package dev.waybill.definition.parser;

import dev.waybill.support.json.Json;
import dev.waybill.support.text.Spelling;
import dev.waybill.support.text.Worded;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads the single values that workflow files and properties have in common. Each method throws an {@link
 * IllegalArgumentException} with advice for whoever wrote the text.
 */
public final class Scalars {
    public static final String TOOL_NAME = "[^\\s\\h\\p{Cc}{}]{1,200}";

    public static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_-]{0,99}");
    private static final Pattern NUMBER =
            Pattern.compile("-?(\\d{1,30}(\\.\\d{1,30})?|\\.\\d{1,30})([eE][-+]?\\d{1,2})?");
    private static final Pattern HEADER = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Set<String> TRANSPORT_HEADERS =
            Set.of("host", "content-length", "transfer-encoding", "connection");

    private Scalars() {}

    /** Of a destination, policy, pool, team or client. It has no dot, so that it fits in a property's name. */
    public static String name(String text) {
        if (!Normalizer.isNormalized(text, Normalizer.Form.NFC)) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" has an accent apart from its letter, as macOS writes file names; type it again");
        }
        if (!NAME.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a name; use up to 100 letters, digits, - and _");
        }
        return text;
    }

    public static <E extends Enum<E> & Worded> E choice(Class<E> type, String text) {
        return Worded.parse(type, text)
                .orElseThrow(() -> new IllegalArgumentException(Spelling.unknown("value", text, Worded.words(type))));
    }

    public static int whole(String text, int least, int most) {
        BigDecimal number = number(text, least, most);
        if (number.scale() > 0) {
            throw new IllegalArgumentException(text + " is not a whole number; write digits only");
        }
        return number.intValueExact();
    }

    public static BigDecimal number(String text, long least, long most) {
        if (!NUMBER.matcher(text).matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a number; write it like 1000 or 0.25");
        }
        var number = new BigDecimal(text);
        if (number.compareTo(BigDecimal.valueOf(least)) < 0) {
            throw new IllegalArgumentException(text + " is too small; the least is " + least);
        }
        if (number.compareTo(BigDecimal.valueOf(most)) > 0) {
            throw new IllegalArgumentException(text + " is too large; the most is " + most);
        }
        return number;
    }

    /** A cost, or a count of tokens. */
    public static BigDecimal amount(String text) {
        return number(text, 0, Long.MAX_VALUE);
    }

    /** A path would match nothing, and the value would show without a word. */
    public static String maskedName(String text) {
        if (!text.matches("[^.,*{}\\[\\]]+")) {
            throw new IllegalArgumentException(Json.write(text)
                    + " is not the name of one field; give the name alone, such as iban, which is masked at any depth");
        }
        return text;
    }

    public static String toolName(String text) {
        if (!text.matches(TOOL_NAME)) {
            throw new IllegalArgumentException(
                    "this takes the fixed name of a tool, such as create_issue; its arguments go in body");
        }
        return text;
    }

    public static String headerName(String text) {
        if (!HEADER.matcher(text).matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a header's name; use letters, digits and -");
        }
        if (TRANSPORT_HEADERS.contains(text.toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException("Waybill sets the header " + text + " itself; leave it out");
        }
        return text;
    }
}
