package dev.waybill.connector.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import javax.net.ssl.SSLSession;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hc.client5.http.impl.io.DefaultHttpResponseParserFactory;
import org.apache.hc.client5.http.impl.io.DefaultManagedHttpClientConnection;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.HttpMessageParser;
import org.jspecify.annotations.Nullable;

/** A connection in the pool, which asks {@link #isStale} each time before it lends it. */
final class KeptConnection extends DefaultManagedHttpClientConnection {
    /** A server that closes after an answer has done so by then. */
    private static final Duration CLOSING = Duration.ofMillis(20);

    private final Function<String, KeepAlive> servers;
    private final Stopwatch resting = Stopwatch.createUnstarted();
    private @Nullable KeepAlive server;
    private Duration idle = Duration.ZERO;
    private long requests;

    KeptConnection(Function<String, KeepAlive> servers) {
        // With no encoder, the library writes "?" for a quarter of the bytes that a caller's UTF-8 has.
        super(
                "kept",
                null,
                ISO_8859_1
                        .newEncoder()
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .onMalformedInput(CodingErrorAction.REPLACE),
                Http1Config.DEFAULT,
                null,
                null,
                null,
                config -> ofWholeHeads(DefaultHttpResponseParserFactory.INSTANCE.create(config)));
        this.servers = servers;
    }

    /** The pool calls this as it takes the connection back. Through a tunnel, only the TLS session names the server. */
    @Override
    public void passivate() {
        super.passivate();
        if (server == null) {
            SSLSession tls = getSSLSession();
            server = servers.apply(getRemoteAddress() + " " + (tls == null ? "" : tls.getPeerHost()));
        }
        requests++;
        resting.reset().start();
    }

    @Override
    public boolean isStale() {
        KeepAlive known = requireNonNull(server);
        if (known.mayBeUsedUp(requests)) {
            Uninterruptibles.sleepUninterruptibly(CLOSING.minus(resting.elapsed()));
        }
        idle = resting.elapsed();
        if (isSilent()) {
            return !known.trusts(idle, requests);
        }
        known.closed(idle, requests);
        return true;
    }

    @Override
    public ClassicHttpResponse receiveResponseHeader() throws HttpException, IOException {
        try {
            return super.receiveResponseHeader();
        } catch (IOException e) {
            if (server != null && isOpen()) {
                server.closed(idle, requests);
            }
            throw e;
        }
    }

    /** The library takes the stream's end for the blank line that ends the headers. */
    private static HttpMessageParser<ClassicHttpResponse> ofWholeHeads(HttpMessageParser<ClassicHttpResponse> parser) {
        return (buffer, socket) -> {
            var ended = new AtomicBoolean();
            ClassicHttpResponse response = parser.parse(buffer, new ProxyInputStream(socket) {
                @Override
                protected void afterRead(int count) {
                    ended.set(count < 0);
                }
            });
            if (response != null && ended.get()) {
                throw new ConnectionClosedException("the answer ends within its headers");
            }
            return response;
        };
    }

    /**
     * Between requests, whatever a server sends is a farewell: the stream's end, a TLS alert or a 408. The library's own check
     * waits a millisecond for that.
     */
    private boolean isSilent() {
        try {
            SocketChannel channel = ensureOpen().getBaseSocket().getChannel();
            channel.configureBlocking(false);
            int read = channel.read(ByteBuffer.allocate(1));
            channel.configureBlocking(true);
            return read == 0;
        } catch (IOException reset) {
            return false;
        }
    }
}
