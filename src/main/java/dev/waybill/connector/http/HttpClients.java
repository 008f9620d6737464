package dev.waybill.connector.http;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.waybill.connector.OutboundCall;
import dev.waybill.core.request.Origin;
import dev.waybill.definition.destination.Transport;
import dev.waybill.support.threads.Threads;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSocket;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpUriRequest;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.DefaultRedirectStrategy;
import org.apache.hc.client5.http.impl.DefaultSchemePortResolver;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.HttpsSupport;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.pool.PoolReusePolicy;
import org.apache.hc.core5.reactor.ssl.SSLBufferMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** HTTP clients that do nothing of their own accord: no retry, no cookie, no login, and no redirect of a write. */
@Component
public class HttpClients implements AutoCloseable {
    /** The pools' workers are the real bound on connections. */
    private static final int MAX_CONNECTIONS = 10_000;

    private static final int MAX_REDIRECTS = 5;
    private static final int MAX_SERVERS = 10_000;
    private static final TimeValue CLOSE_AFTER_IDLE = TimeValue.ofSeconds(30);

    private static final TlsSocketStrategy USUAL_TLS = DefaultClientTlsStrategy.createDefault();

    private final CloseableHttpClient reusing;
    private final CloseableHttpClient fresh;

    private final ScheduledThreadPoolExecutor deadlines =
            new ScheduledThreadPoolExecutor(1, Threads.named("waybill-deadlines"));

    HttpClients() {
        this(SystemDefaultDnsResolver.INSTANCE);
    }

    HttpClients(DnsResolver names) {
        reusing = builder(names).evictIdleConnections(CLOSE_AFTER_IDLE).build();
        fresh = builder(names)
                .setConnectionReuseStrategy((request, response, context) -> false)
                .build();
        deadlines.setRemoveOnCancelPolicy(true);
    }

    public CloseableHttpClient fresh() {
        return fresh;
    }

    CloseableHttpClient clientFor(OutboundCall outbound) {
        return outbound.pooled() ? reusing : fresh;
    }

    /** The caller cancels this once it has read the answer. */
    public Future<?> abortAfter(Duration time, HttpUriRequest request, Transfer transfer) {
        return after(time, () -> {
            transfer.expire();
            request.abort();
        });
    }

    public Future<?> after(Duration delay, Runnable abort) {
        return deadlines.schedule(abort, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        deadlines.shutdownNow();
        reusing.close(CloseMode.IMMEDIATE);
        fresh.close(CloseMode.IMMEDIATE);
    }

    /** The library's timeout for reading is off: it is per read, and a call has one deadline for the whole of it. */
    private static HttpClientBuilder builder(DnsResolver names) {
        LoadingCache<String, KeepAlive> servers =
                Caffeine.newBuilder().maximumSize(MAX_SERVERS).build(server -> new KeepAlive());
        var connections = new PoolingHttpClientConnectionManager(
                new HostDialer(names, HttpClients::secure),
                PoolConcurrencyPolicy.STRICT,
                PoolReusePolicy.LIFO,
                null,
                unbound -> new KeptConnection(servers::get));
        connections.setMaxTotal(MAX_CONNECTIONS);
        connections.setDefaultMaxPerRoute(MAX_CONNECTIONS);
        connections.setDefaultConnectionConfig(ConnectionConfig.custom()
                .setSocketTimeout(Timeout.DISABLED)
                .setValidateAfterInactivity(TimeValue.ZERO_MILLISECONDS)
                .build());
        return HttpClientBuilder.create()
                .setConnectionManager(connections)
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setAuthenticationEnabled(false)
                        .setProtocolUpgradeEnabled(false)
                        .setMaxRedirects(MAX_REDIRECTS)
                        .build())
                .setRoutePlanner(new ThroughTheirProxy())
                .setUserAgent("Waybill")
                .disableAutomaticRetries()
                .disableCookieManagement()
                .disableAuthCaching()
                .disableConnectionState()
                .setRedirectStrategy(new ReadsOnTheirOrigin())
                .addExecInterceptorAfter(ChainElement.COMPRESS.name(), "content-codings", new ContentCodings())
                .addExecInterceptorBefore(ChainElement.MAIN_TRANSPORT.name(), "first-byte", (request, scope, chain) -> {
                    ((Transfer) scope.clientContext).leave();
                    return chain.proceed(request, scope);
                });
    }

    private static SSLSocket secure(Socket socket, String host, int port, Object attachment, HttpContext context)
            throws IOException {
        return strategyFor(((Transfer) context).tls()).upgrade(socket, host, port, attachment, context);
    }

    public static TlsSocketStrategy strategyFor(Transport.@Nullable Tls tls) {
        return tls == null
                ? USUAL_TLS
                : new DefaultClientTlsStrategy(
                        tls.context(),
                        orUsual(tls.protocols()),
                        orUsual(tls.ciphers()),
                        SSLBufferMode.STATIC,
                        HostnameVerificationPolicy.BOTH,
                        HttpsSupport.getDefaultHostnameVerifier());
    }

    private static String @Nullable [] orUsual(List<String> choices) {
        return choices.isEmpty() ? null : choices.toArray(String[]::new);
    }

    private static final class ThroughTheirProxy extends DefaultRoutePlanner {
        ThroughTheirProxy() {
            super(DefaultSchemePortResolver.INSTANCE);
        }

        @Override
        protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context) {
            return ((Transfer) context).proxyTo(target);
        }
    }

    private static final class ReadsOnTheirOrigin extends DefaultRedirectStrategy {
        @Override
        public URI getLocationURI(HttpRequest request, HttpResponse response, HttpContext context)
                throws HttpException {
            URI location = super.getLocationURI(request, response, context);
            try {
                return ((Transfer) context)
                        .withOwnQuery(location.toASCIIString().replaceFirst("#.*", ""));
            } catch (IllegalArgumentException unusable) {
                throw new ProtocolException("the redirect's address is malformed", unusable);
            }
        }

        @Override
        public boolean isRedirected(HttpRequest request, HttpResponse response, HttpContext context)
                throws ProtocolException {
            try {
                return ((Transfer) context).followsRedirects()
                        && super.isRedirected(request, response, context)
                        && !losesItsBody(request, response)
                        && Origin.same(getLocationURI(request, response, context), request.getUri());
            } catch (HttpException | URISyntaxException unusable) {
                return false;
            }
        }

        /** After a 303, the client makes a GET that has none of the call's headers. */
        @Override
        public boolean isRedirectAllowed(HttpHost from, HttpHost to, HttpRequest redirect, HttpContext context) {
            var transfer = (Transfer) context;
            if (redirect.getHeaders().length == 0) {
                RequestHeaders.set(redirect, transfer);
                redirect.removeHeaders(HttpHeaders.CONTENT_TYPE);
            }
            transfer.redirectTo(from.toURI() + redirect.getPath());
            return true;
        }

        /** The client would make a GET of it, which asks another question. */
        private static boolean losesItsBody(HttpRequest request, HttpResponse response) {
            return Method.POST.isSame(request.getMethod())
                    && (response.getCode() == HttpStatus.SC_MOVED_PERMANENTLY
                            || response.getCode() == HttpStatus.SC_MOVED_TEMPORARILY);
        }
    }
}
