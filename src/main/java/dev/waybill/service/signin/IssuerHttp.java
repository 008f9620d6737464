package dev.waybill.service.signin;

import dev.waybill.connector.http.HttpClients;
import dev.waybill.definition.destination.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.util.Timeout;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** The way to the issuer: through the home's proxy, with its trust, and bounded in time and size. Calls are rare, so nothing is kept. */
final class IssuerHttp {
    /** For a whole request, however slowly its answer drips. */
    static final Duration DEADLINE = Duration.ofSeconds(5);

    private static final int MAX_BYTES = 1 << 20;

    private IssuerHttp() {}

    static <T> T call(Transport transport, String url, Function<RestClient.Builder, T> work) {
        try (CloseableHttpClient http = client(transport, URI.create(url).getHost())) {
            return work.apply(RestClient.builder().requestFactory(new HttpComponentsClientHttpRequestFactory(http) {
                @Override
                protected void postProcessHttpRequest(ClassicHttpRequest request) {
                    CompletableFuture.delayedExecutor(DEADLINE.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                            .execute(((Cancellable) request)::cancel);
                }
            }));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static CloseableHttpClient client(Transport transport, String host) {
        HttpClientBuilder builder = HttpClientBuilder.create()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setTlsSocketStrategy(HttpClients.strategyFor(transport.tls()))
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(Timeout.of(DEADLINE))
                                .setSocketTimeout(Timeout.of(DEADLINE))
                                .build())
                        .build())
                .setUserAgent("Waybill")
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableContentCompression()
                .addResponseInterceptorLast((response, entity, context) -> bound((ClassicHttpResponse) response));
        Transport.Proxy proxy = transport.proxy();
        if (proxy != null && proxy.serves(host)) {
            builder.setProxy(new HttpHost(proxy.host(), proxy.port()));
            if (proxy.login() != null) {
                builder.setDefaultCredentialsProvider(CredentialsProviderBuilder.create()
                        .add(
                                new AuthScope(proxy.host(), proxy.port()),
                                proxy.login().username(),
                                proxy.login().password().reveal().toCharArray())
                        .build());
            }
        }
        return builder.build();
    }

    private static void bound(ClassicHttpResponse response) {
        if (response.getEntity() != null) {
            response.setEntity(new HttpEntityWrapper(response.getEntity()) {
                @Override
                public InputStream getContent() throws IOException {
                    return BoundedInputStream.builder()
                            .setInputStream(super.getContent())
                            .setMaxCount(MAX_BYTES)
                            .get();
                }
            });
        }
    }
}
