package dev.waybill.core.mask;

import dev.waybill.support.text.Excerpts;
import java.util.BitSet;
import java.util.Collection;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Finds the values of masked fields in other text, whatever their letter case. A long value is kept in pieces, so that a
 * place in the text costs a bounded number of steps, however many and however long the values are.
 */
final class MaskedValues {
    /** A shorter value is part of too much else, so it counts only where it stands alone. */
    static final int DISTINCTIVE = 4;

    /** A shorter value turns up by chance in an id or a time, as a PIN does in a year. */
    private static final int UNMISTAKABLE = 8;

    private static final int PIECE = 32;
    private static final int LONGEST_ESCAPE = 12;
    private static final int FILTER_BITS_A_PIECE = 256;
    private static final int MAX_FILTER_BITS = 1 << 26;

    private static final Pattern ID_OR_TIME = Pattern.compile(
            "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\d{4}-\\d\\d-\\d\\d[t ]\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?");

    private final NavigableSet<String> pieces = new TreeSet<>();

    /** The pieces' hashes. Nearly every place in a text is ruled out here, with nothing allocated. */
    private final BitSet filter = new BitSet();

    private final int filterMask;
    private final int longest;

    MaskedValues(Collection<String> values) {
        // A round of decoding that undoes the text's escapes also undoes whatever looks like one in the value.
        values.forEach(value -> Decoded.layersOf(value).forEach(layer -> add(layer.text())));
        filterMask =
                (int) Long.highestOneBit(Math.min(MAX_FILTER_BITS, (pieces.size() + 1L) * FILTER_BITS_A_PIECE)) - 1;
        pieces.forEach(piece -> filter.set(slot(piece.hashCode())));
        longest = pieces.stream().mapToInt(String::length).max().orElse(0);
    }

    /** Gives each stretch that is a value of {@code shortest} characters or more, or a value's start before a cut. */
    void find(String original, int shortest, Consumer<TextRange> found) {
        String text = folded(original);
        BitSet idsAndTimes = null;
        for (int start = 0; start < text.length(); start++) {
            int hash = 0;
            for (int end = start + 1; end <= Math.min(text.length(), start + longest); end++) {
                hash = 31 * hash + text.charAt(end - 1); // as String.hashCode is specified
                int length = end - start;
                if (length < shortest || !filter.get(slot(hash)) || !pieces.contains(text.substring(start, end))) {
                    continue;
                }
                if (length < UNMISTAKABLE) {
                    idsAndTimes = idsAndTimes == null ? idsAndTimesIn(text) : idsAndTimes;
                    if (idsAndTimes.get(start) || (length < DISTINCTIVE && !standsAlone(text, start, end))) {
                        continue;
                    }
                }
                found.accept(new TextRange(start, end));
            }
        }
        if (text.endsWith(Excerpts.ELLIPSIS)) {
            findAtCut(text, text.length() - Excerpts.ELLIPSIS.length(), found);
        }
    }

    /** The cut may have fallen within an escape, whose remains no decoding has understood. */
    private void findAtCut(String text, int cut, Consumer<TextRange> found) {
        for (int end = cut; end > Math.max(0, cut - LONGEST_ESCAPE); end--) {
            if (end < cut && !Decoded.startsEscape(text.charAt(end))) {
                continue;
            }
            for (int start = Math.max(0, end - PIECE); start < end; start++) {
                String rest = text.substring(start, end);
                String piece = pieces.ceiling(rest);
                if (piece != null && piece.startsWith(rest)) {
                    found.accept(new TextRange(start, cut));
                }
            }
        }
    }

    /** The last piece overlaps the one before it, so that none of a long value's is short. */
    private void add(String value) {
        String text = folded(value.strip());
        for (int start = 0; start < text.length(); start += PIECE) {
            int end = Math.min(start + PIECE, text.length());
            pieces.add(text.substring(Math.max(0, end - PIECE), end));
        }
    }

    private int slot(int hash) {
        return ((hash * 0x9E3779B9) >>> 6) & filterMask;
    }

    /** A form spells a space as a plus. Every character keeps its place. */
    private static String folded(String text) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] == '+' ? ' ' : Character.toLowerCase(letters[i]);
        }
        return new String(letters);
    }

    private static BitSet idsAndTimesIn(String text) {
        var places = new BitSet();
        ID_OR_TIME.matcher(text).results().forEach(found -> places.set(found.start(), found.end()));
        return places;
    }

    static boolean standsAlone(String text, int start, int end) {
        return !goesOn(text, start - 1, -1) && !goesOn(text, end, 1);
    }

    /** A word goes on across one joining mark, as in {@code c-1} and {@code 1.5}. */
    private static boolean goesOn(String text, int next, int direction) {
        boolean joined = next >= 0 && next < text.length() && "-_.".indexOf(text.charAt(next)) >= 0;
        int at = joined ? next + direction : next;
        return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
    }
}
