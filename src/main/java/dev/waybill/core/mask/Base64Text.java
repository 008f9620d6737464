package dev.waybill.core.mask;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.io.ByteStreams;
import dev.waybill.core.guard.Compression;
import dev.waybill.support.text.Excerpts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Waybill keeps in Base64 the requests and answers that are no text. A mask has to see what those say. */
final class Base64Text {
    /** A shorter word reads as Base64 by chance, and holds no field. */
    private static final Pattern WHOLE = Pattern.compile("([A-Za-z0-9+/]{16,}+)={0,2}(?:" + Excerpts.ELLIPSIS + ")?");

    private static final int ORDINARY_RATIO = 8;

    /** How much it may still inflate. A report can hold thousands of small texts that each inflate to a megabyte. */
    private final AtomicLong allowance = new AtomicLong(2L * Compression.MAX_BYTES);

    /** What the text may say, if all of it is Base64, or the start of some. Nothing for gzip that inflates too far. */
    Optional<List<String>> readingsOf(String text) {
        Matcher whole = WHOLE.matcher(text);
        if (!whole.matches()) {
            return Optional.of(List.of());
        }
        int length = whole.end(1) - (whole.end(1) % 4 == 1 ? 1 : 0);
        return inflated(Base64.getDecoder().decode(text.substring(0, length)))
                .map(bytes -> Utf8.isWellFormed(bytes)
                        ? List.of(new String(bytes, UTF_8))
                        : List.of(new String(bytes, UTF_8), new String(bytes, ISO_8859_1)));
    }

    private Optional<byte[]> inflated(byte[] bytes) {
        if (((bytes[0] & 0xff) | (bytes[1] & 0xff) << 8) != GZIPInputStream.GZIP_MAGIC) {
            return Optional.of(bytes);
        }
        long most = Math.min(Compression.MAX_BYTES, allowance.addAndGet((long) ORDINARY_RATIO * bytes.length));
        var plain = new ByteArrayOutputStream();
        try (var unzipped = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            ByteStreams.limit(unzipped, Math.max(0, most) + 1).transferTo(plain);
        } catch (IOException cut) {
            // An excerpt still says what it has so far.
        }
        allowance.addAndGet(-plain.size());
        return plain.size() > most ? Optional.empty() : Optional.of(plain.toByteArray());
    }
}
