package dev.waybill.core.guard;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** The guard sends a compressed body on as it came, but has to see what it says: gzip stamps each try with its time. */
public final class Compression {
    /** As for a body that is not compressed. */
    public static final int MAX_BYTES = 1 << 20;

    /** What working with such a body may take, however small it comes. */
    public static final long MEMORY = 8L * MAX_BYTES;

    public static final class TooLargeException extends RuntimeException {
        private TooLargeException() {
            super(null, null, false, false);
        }
    }

    private Compression() {}

    /** @param headers by lower-case name */
    public static boolean isDeclaredIn(Map<String, String> headers) {
        String coding = headers.get("content-encoding");
        return coding != null && coding.matches("(?i)(x-)?gzip");
    }

    /** @throws IllegalArgumentException with advice for the caller */
    static byte[] undone(byte[] content, Map<String, String> headers) {
        if (content.length == 0 || !isDeclaredIn(headers)) {
            return content;
        }
        try (var unzipped = new GZIPInputStream(new ByteArrayInputStream(content))) {
            byte[] plain = unzipped.readNBytes(MAX_BYTES + 1);
            if (plain.length > MAX_BYTES) {
                throw new TooLargeException();
            }
            return plain;
        } catch (IOException broken) {
            throw new IllegalArgumentException(
                    "the body is not whole gzip, though its Content-Encoding says so", broken);
        }
    }
}
