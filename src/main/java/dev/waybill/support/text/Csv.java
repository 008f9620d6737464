package dev.waybill.support.text;

import static java.util.stream.Collectors.joining;

import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Lines of RFC 4180. Others choose their text, so none of that may run as a formula in a spreadsheet. */
public final class Csv {
    /** A spreadsheet that expects another separator does not heed our quotes, so a cell may begin after any of them. */
    private static final Pattern START_OF_A_CELL = Pattern.compile("((?:[,;\\t\\r\\n]|^)[\\s\\h\"]*+)([-=+@－＝＋＠])?");

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\r\\n]]");

    /**
     * A file that is too long to hold.
     *
     * @param name without the extension
     * @param period that it covers
     * @param batches of lines. Each is read when it is asked for, and may be empty.
     */
    public record Sheet(String name, TimeRange period, String heading, Iterator<List<String>> batches) {}

    private Csv() {}

    public static String line(Stream<String> cells) {
        return cells.map(Csv::cell).collect(joining(",", "", "\r\n"));
    }

    public static String cell(String text) {
        String printable = CONTROL.matcher(text).replaceAll("\uFFFD");
        return StringEscapeUtils.escapeCsv(
                START_OF_A_CELL.matcher(printable).replaceAll(start -> start.group(2) == null ? "$1" : "$1'$2"));
    }
}
