package dev.waybill.core.guard;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The one range of bytes that a read asks for. Its destination is asked for a margin on each side too, so that a secret on an edge is seen whole.
 *
 * @param first empty if it asks for the end
 * @param last the last byte, or the length of that end; empty for all that follows the first
 */
public record ByteRange(OptionalLong first, OptionalLong last) {
    private static final Pattern ASKED = Pattern.compile("(?i)bytes=\\s*(\\d{1,18})?-(\\d{1,18})?");
    private static final Pattern GIVEN = Pattern.compile("(?i)bytes (\\d{1,18})-(\\d{1,18})/(\\d+|\\*)");

    /**
     * What the caller gets of the wider answer.
     *
     * @param length 0 if it has asked for bytes past the end
     */
    public record Part(long offset, long length, String contentRange) {}

    /** Nothing if the header asks for several ranges, or is not well formed. */
    public static Optional<ByteRange> of(String header) {
        return Optional.of(ASKED.matcher(header))
                .filter(Matcher::matches)
                .map(asked -> new ByteRange(number(asked, 1), number(asked, 2)))
                .filter(range -> range.first.isPresent()
                        ? range.first.getAsLong() <= range.last.orElse(Long.MAX_VALUE)
                        : range.last.isPresent());
    }

    public String widenedBy(int margin) {
        return "bytes=" + (first.isPresent() ? Math.max(0, first.getAsLong() - margin) : "") + "-"
                + (last.isPresent() ? last.getAsLong() + margin : "");
    }

    /** Nothing if the answer does not say which bytes it has. */
    public Optional<Part> within(String contentRange) {
        return Optional.of(GIVEN.matcher(contentRange)).filter(Matcher::matches).map(given -> {
            long start = Long.parseLong(given.group(1));
            long end = Long.parseLong(given.group(2));
            long from = Math.max(start, first.orElseGet(() -> end + 1 - last.orElseThrow()));
            long to = first.isPresent() ? Math.min(end, last.orElse(end)) : end;
            return new Part(
                    from - start,
                    Math.max(0, to + 1 - from),
                    "bytes " + (from > to ? "*" : from + "-" + to) + "/" + given.group(3));
        });
    }

    private static OptionalLong number(Matcher found, int group) {
        return found.group(group) == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(found.group(group)));
    }
}
