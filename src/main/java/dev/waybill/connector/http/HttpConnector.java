package dev.waybill.connector.http;

import static java.util.Objects.requireNonNull;

import dev.waybill.connector.Connector;
import dev.waybill.connector.Delivery;
import dev.waybill.connector.Fingerprints;
import dev.waybill.connector.OutboundCall;
import dev.waybill.connector.auth.NoTokenException;
import dev.waybill.connector.auth.Tokens;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.request.Request;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Credentials;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import dev.waybill.definition.workflow.Call;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hc.client5.http.classic.methods.HttpUriRequest;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/** HTTP calls, each with one deadline for the whole of it, a bound on its answer, and the knowledge of whether it left. */
@Component
public class HttpConnector implements Connector {
    private static final ContentType JSON = ContentType.create("application/json");
    private static final ContentType FORM = ContentType.create("application/x-www-form-urlencoded");
    private static final Pattern BEYOND_ASCII = Pattern.compile("[\\x80-\\xFF]");

    private final HttpClients clients;
    private final Tokens tokens;
    private final Supplier<Transport.@Nullable Proxy> usualProxy;
    private final InstantSource clock;

    @Autowired
    HttpConnector(HttpClients clients, Tokens tokens, LiveSetup setup, InstantSource clock) {
        this(clients, tokens, () -> setup.settings().proxy(), clock);
    }

    HttpConnector(
            HttpClients clients, Tokens tokens, Supplier<Transport.@Nullable Proxy> usualProxy, InstantSource clock) {
        this.clients = clients;
        this.tokens = tokens;
        this.usualProxy = usualProxy;
        this.clock = clock;
    }

    @Override
    public String kind() {
        return "http";
    }

    @Override
    public String account(Call call, @Nullable Destination destination, Fingerprints fingerprints) {
        Address.Http http = requireNonNull(requireNonNull(destination).address().overHttp());
        return fingerprints.of(destination, () -> {
            var parts = new HashMap<String, Object>();
            // A fixed header may choose the account, as Stripe-Account does.
            http.headers().forEach((name, value) -> parts.put("header " + name.toLowerCase(Locale.ROOT), value));
            http.query().forEach((name, value) -> parts.put("query " + name, value));
            if (!(http.credentials() instanceof Credentials.None)) {
                parts.put("credentials", http.credentials().account());
            }
            if (http.transport().tls() != null
                    && !http.transport().tls().subjects().isEmpty()) {
                parts.put("certificates", http.transport().tls().subjects());
            }
            return parts;
        });
    }

    @Override
    public Delivery.Finished send(OutboundCall outbound) {
        return send(outbound, answer -> answer.whole(outbound.room()));
    }

    public Delivery.Finished send(OutboundCall outbound, OpenAnswer.Reader reader) {
        var transfer = new Transfer(outbound, transportOf(outbound), clock);
        CallResult result = outbound.destination() != null
                        && addressOf(outbound).credentials() instanceof Credentials.ForToken oauth
                ? sendWithToken(transfer, oauth, reader)
                : exchange(transfer, reader);
        return new Delivery.Finished(
                result instanceof CallResult.Response response ? response.at(transfer.redirectedTo()) : result,
                transfer.token());
    }

    /** Opens the call's connection, and sends nothing on it. Returns what was in the way, if anything was. */
    Optional<CallResult> connect(OutboundCall outbound, boolean withToken) {
        Transfer transfer = new Transfer(outbound, transportOf(outbound), clock).onlyConnecting();
        OpenAnswer.Reader reader = answer -> answer.whole(outbound.room());
        CallResult result = withToken && addressOf(outbound).credentials() instanceof Credentials.ForToken oauth
                ? sendWithToken(transfer, oauth, reader)
                : exchange(transfer, reader);
        return transfer.connected() ? Optional.empty() : Optional.of(result);
    }

    private CallResult sendWithToken(Transfer transfer, Credentials.ForToken oauth, OpenAnswer.Reader reader) {
        Secret token;
        try {
            token = tokens.get(oauth, transfer);
        } catch (NoTokenException e) {
            return e.fault();
        }
        transfer.carry(token);
        CallResult result = exchange(transfer, reader);
        if (result instanceof CallResult.Response response && response.status() == HttpStatus.SC_UNAUTHORIZED) {
            tokens.drop(oauth, transfer, token);
        }
        return result;
    }

    private Transport transportOf(OutboundCall outbound) {
        return outbound.destination() == null
                ? new Transport(null, usualProxy.get())
                : addressOf(outbound).transport();
    }

    private CallResult exchange(Transfer transfer, OpenAnswer.Reader reader) {
        try {
            HttpUriRequest request = requestOf(transfer);
            IOSupplier<CallResult> answer;
            var deadline = new AtomicReference<Future<?>>(clients.abortAfter(transfer.remaining(), request, transfer));
            Consumer<Duration> moving = time -> deadline.getAndSet(clients.abortAfter(time, request, transfer))
                    .cancel(false);
            try (ClassicHttpResponse response =
                    clients.clientFor(transfer.outbound()).executeOpen(null, request, transfer)) {
                answer = transfer.stoppedAtProxy(response.getCode())
                        ? () -> CallResult.Fault.neverLeft("the proxy answered " + response.getCode())
                        : receive(request, response, transfer, reader, moving);
            } finally {
                requireNonNull(deadline.get()).cancel(false);
            }
            return answer.get();
        } catch (IOException | RuntimeException e) {
            return transfer.failed(e);
        }
    }

    private static HttpUriRequest requestOf(Transfer transfer) {
        var frozen = (Request.Http) transfer.outbound().request();
        var request =
                new HttpUriRequestBase(frozen.method().name(), transfer.withOwnQuery(url(transfer.outbound(), frozen)));
        byte[] content = frozen.content();
        if (content != null) {
            request.setEntity(
                    new ByteArrayEntity(content, frozen.form() != null ? FORM : frozen.body() != null ? JSON : null));
        }
        RequestHeaders.set(request, transfer);
        return request;
    }

    private static IOSupplier<CallResult> receive(
            HttpUriRequest request,
            ClassicHttpResponse response,
            Transfer transfer,
            OpenAnswer.Reader reader,
            Consumer<Duration> deadline)
            throws IOException {
        var headers = new LinkedHashMap<String, String>();
        response.headerIterator()
                .forEachRemaining(header -> headers.merge(
                        header.getName().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + ", " + b));
        headers.computeIfPresent("location", (name, value) -> withBytesEscaped(value));
        headers.computeIfPresent("link", (name, value) -> withBytesEscaped(value));
        HttpEntity entity = response.getEntity();
        var ended = new AtomicBoolean(entity == null);
        try {
            return reader.read(new OpenAnswer(
                    response.getCode(),
                    headers,
                    entity == null
                            ? InputStream.nullInputStream()
                            : new ProxyInputStream(entity.getContent()) {
                                @Override
                                protected void afterRead(int count) {
                                    ended.compareAndSet(false, count < 0);
                                }
                            },
                    entity == null ? 0 : entity.getContentLength(),
                    transfer.token(),
                    deadline));
        } finally {
            if (!ended.get()) {
                // Closing the response would read the rest of it, which may never end.
                request.abort();
                response.setEntity(null);
            }
        }
    }

    /** Some servers write an address in UTF-8, and each character of a header is one byte. */
    private static String withBytesEscaped(String address) {
        return BEYOND_ASCII
                .matcher(address)
                .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    }

    private static Address.Http addressOf(OutboundCall outbound) {
        return requireNonNull(requireNonNull(outbound.destination()).address().overHttp());
    }

    /** The path of a poll, or of an announcement, is a whole URL. */
    private static String url(OutboundCall outbound, Request.Http request) {
        String base = request.path().startsWith("/") ? addressOf(outbound).url() : "";
        return base + request.path() + (request.query().isEmpty() ? "" : "?" + request.query());
    }
}
