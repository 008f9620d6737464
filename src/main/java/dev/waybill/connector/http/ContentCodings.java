package dev.waybill.connector.http;

import dev.waybill.core.guard.ProxiedHeaders;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.ExecChainHandler;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the client from decompressing a body that only says that it is compressed, which would lose the whole answer. And takes away the headers
 * that speak of the compressed bytes, which the client leaves in place. It inflates gzip itself, with {@link GzipMembers}.
 */
final class ContentCodings implements ExecChainHandler {
    private static final Set<String> GZIP = Set.of("gzip", "x-gzip");
    private static final int GZIP_FIRST_BYTE = 0x1f;

    @Override
    public ClassicHttpResponse execute(ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain)
            throws IOException, HttpException {
        ClassicHttpResponse response = chain.proceed(request, scope);
        HttpEntity entity = response.getEntity();
        if (entity == null || entity.getContentEncoding() == null) {
            return response;
        }
        var content = new PushbackInputStream(entity.getContent());
        int first = content.read();
        if (first >= 0) {
            content.unread(first);
        }
        List<String> declared = Stream.of(
                        entity.getContentEncoding().toLowerCase(Locale.ROOT).split(","))
                .map(String::strip)
                .toList();
        // A range of compressed bytes cannot be decoded.
        boolean known = response.getCode() != HttpStatus.SC_PARTIAL_CONTENT
                && declared.stream().allMatch(coding -> GZIP.contains(coding) || coding.matches("deflate|identity"));
        String codings = declared.stream()
                .filter(coding -> known
                        && first >= 0
                        && (coding.equals("deflate") || (GZIP.contains(coding) && first == GZIP_FIRST_BYTE)))
                .collect(Collectors.joining(", "));
        if (!codings.isEmpty()) {
            ProxiedHeaders.OF_THE_BYTES.forEach(response::removeHeaders);
        } else if (known) {
            response.removeHeaders(HttpHeaders.CONTENT_ENCODING);
        }
        boolean gzip = GZIP.contains(codings);
        InputStream passed = gzip ? new GzipMembers(content) : content;
        response.setEntity(new HttpEntityWrapper(entity) {
            @Override
            public InputStream getContent() {
                return passed;
            }

            @Override
            public long getContentLength() {
                return gzip ? -1 : super.getContentLength();
            }

            @Override
            public @Nullable String getContentEncoding() {
                return gzip || codings.isEmpty() ? null : codings;
            }
        });
        return response;
    }
}
