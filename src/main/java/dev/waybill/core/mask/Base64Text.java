package dev.waybill.core.mask;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.waybill.core.guard.Compression;
import dev.waybill.support.text.Excerpts;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Waybill keeps in Base64 the requests and answers that are no text. A mask has to see what those say. */
final class Base64Text {
    /** A shorter word reads as Base64 by chance, and holds no field. */
    private static final Pattern WHOLE = Pattern.compile("([A-Za-z0-9+/]{16,}+)={0,2}(?:" + Excerpts.ELLIPSIS + ")?");

    private Base64Text() {}

    /** What the text may say, if all of it is Base64, or the start of some. */
    static List<String> readingsOf(String text) {
        Matcher whole = WHOLE.matcher(text);
        if (!whole.matches()) {
            return List.of();
        }
        int length = whole.end(1) - (whole.end(1) % 4 == 1 ? 1 : 0);
        byte[] bytes = Compression.undoneIfGzip(Base64.getDecoder().decode(text.substring(0, length)));
        return Utf8.isWellFormed(bytes)
                ? List.of(new String(bytes, UTF_8))
                : List.of(new String(bytes, UTF_8), new String(bytes, ISO_8859_1));
    }
}
