package dev.waybill.connector.http;

import dev.waybill.connector.OutboundCall;
import dev.waybill.core.answer.CallResult;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.RedirectException;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.impl.auth.BasicScheme;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.jspecify.annotations.Nullable;

/** One HTTP request in progress. It knows the one fact that exception types cannot tell: whether a byte may have left. */
public final class Transfer extends HttpClientContext {
    /** In TLS 1.3 a server refuses a client's certificate after the client has begun to send, but before it reads. */
    private static final Pattern CERTIFICATE_REFUSED =
            Pattern.compile("Received fatal alert: (\\w*certificate\\w*|unknown_ca)");

    private final OutboundCall outbound;
    private final Transport transport;
    private final boolean followsRedirects;
    private final InstantSource clock;
    private @Nullable Secret token;
    private @Nullable String redirectedTo;
    private volatile boolean left;
    private volatile Duration cutShort = Duration.ZERO;
    private volatile boolean expired;
    private volatile boolean proxied;
    private boolean onlyConnects;
    private volatile boolean connected;

    Transfer(OutboundCall outbound, Transport transport, InstantSource clock) {
        this(outbound, transport, outbound.reads(), clock);
    }

    private Transfer(OutboundCall outbound, Transport transport, boolean followsRedirects, InstantSource clock) {
        this.outbound = outbound;
        this.transport = transport;
        this.followsRedirects = followsRedirects;
        this.clock = clock;
        // The pool lends a connection only under the token that it was opened with, so no call borrows another's TLS.
        setUserToken(transport);
        Transport.Proxy proxy = transport.proxy();
        if (proxy != null && proxy.login() != null) {
            // Given at once, since answering a challenge would mean sending the request twice.
            var scheme = new BasicScheme();
            scheme.initPreemptive(new UsernamePasswordCredentials(
                    proxy.login().username(), proxy.login().password().reveal().toCharArray()));
            resetAuthExchange(hostOf(proxy), scheme);
        }
    }

    /** The request for this call's token: the same way and deadline, and nothing of the call itself leaves with it. */
    public Transfer forToken() {
        return new Transfer(outbound, transport, false, clock);
    }

    /** The same request for a token, with more time than its call has. */
    public Transfer longer(Duration more) {
        return new Transfer(outbound.later(more), transport, followsRedirects, clock);
    }

    /** The same request for a token, to an endpoint of the platform's, which no proxy may see. */
    public Transfer direct() {
        return new Transfer(outbound, Transport.DIRECT, followsRedirects, clock);
    }

    URI withOwnQuery(String url) {
        Address.Http address = outbound.destination() == null
                ? null
                : outbound.destination().address().overHttp();
        return URI.create(address == null ? url : address.withQuery(url));
    }

    public OutboundCall outbound() {
        return outbound;
    }

    void carry(Secret token) {
        this.token = token;
    }

    /** The OAuth token that it carries. */
    @Nullable
    Secret token() {
        return token;
    }

    Transport.@Nullable Tls tls() {
        return transport.tls();
    }

    /** Chooses the way to a host; null is the direct one. */
    @Nullable
    HttpHost proxyTo(HttpHost target) {
        Transport.Proxy proxy = transport.proxy();
        if (proxy == null || !proxy.serves(target.getHostName())) {
            return null;
        }
        proxied = true;
        return hostOf(proxy);
    }

    boolean followsRedirects() {
        return followsRedirects;
    }

    void redirectTo(String url) {
        redirectedTo = url;
    }

    @Nullable
    String redirectedTo() {
        return redirectedTo;
    }

    public Duration remaining() {
        return Duration.between(clock.instant(), outbound.deadline());
    }

    /** Called with the connection open, just before the first byte. A node that has stalled does not send late. */
    void leave() throws IOException {
        connected = true;
        if (onlyConnects) {
            throw new IOException("it was only to connect");
        }
        Duration remaining = remaining();
        if (remaining.isNegative()) {
            expired = true;
            throw new IOException("past the deadline");
        }
        cutShort = outbound.timeout().minus(remaining);
        left = true;
    }

    /** It then fails once its connection is open, before its first byte. */
    Transfer onlyConnecting() {
        onlyConnects = true;
        return this;
    }

    boolean connected() {
        return connected;
    }

    void expire() {
        expired = true;
    }

    public boolean expired() {
        return expired;
    }

    /** Whether an answer is the proxy's own refusal. The client hands back that of a tunnel like any other answer. */
    public boolean stoppedAtProxy(int status) {
        return proxied
                && (!left
                        || (status == HttpStatus.SC_PROXY_AUTHENTICATION_REQUIRED
                                && !getHttpRoute().isTunnelled()));
    }

    CallResult.Fault failed(Exception e) {
        if (expired) {
            return left ? outbound.timedOut(cutShort) : outbound.tooLate();
        }
        return left && !refusesCertificate(e)
                ? CallResult.Fault.of(e, Outcome.UNKNOWN, "got no complete answer: " + whyUnanswered(e))
                : CallResult.Fault.of(e, Outcome.TRANSIENT, "was not sent: " + whyUnconnected(e));
    }

    private static String whyUnanswered(Exception e) {
        if (e.getCause() instanceof RedirectException) {
            return "its redirects have no end";
        }
        if (e instanceof MessageConstraintException) {
            return "its headers are too many or too long";
        }
        return e instanceof NoHttpResponseException
                ? "the connection closed before one came"
                : "the connection broke off";
    }

    /** An exception's message may quote the URL, and so the run's data. */
    private static String whyUnconnected(Exception e) {
        if (e instanceof UnknownHostException) {
            return "its host name could not be found";
        }
        return e instanceof SSLException ? "no secure connection could be made" : "no connection could be made";
    }

    private static boolean refusesCertificate(Exception e) {
        return e instanceof SSLException
                && CERTIFICATE_REFUSED.matcher(String.valueOf(e.getMessage())).find();
    }

    private static HttpHost hostOf(Transport.Proxy proxy) {
        return new HttpHost(proxy.host(), proxy.port());
    }
}
