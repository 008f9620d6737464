package dev.waybill.connector.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Inflates all members of a gzip stream. The JDK's ends after a member if the next has yet to arrive, and also if the connection breaks there. */
final class GzipMembers extends GZIPInputStream {
    private final Source source;

    GzipMembers(InputStream compressed) throws IOException {
        this(new Source(compressed));
    }

    private GzipMembers(Source source) throws IOException {
        super(source);
        this.source = source;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        if (count < 0 && source.failure != null) {
            throw source.failure;
        }
        return count;
    }

    private static final class Source extends ProxyInputStream {
        private @Nullable IOException failure;

        Source(InputStream compressed) {
            super(compressed);
        }

        @Override
        public int available() {
            return 1;
        }

        @Override
        protected void handleIOException(IOException e) throws IOException {
            failure = e;
            throw e;
        }
    }
}
