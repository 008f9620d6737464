package dev.waybill.entry.admission;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.entry.access.IssuedTokens;
import dev.waybill.service.Document;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.Share;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.util.function.SingletonSupplier;

/**
 * A request gets a thread only once its body has arrived, and gives it back before its answer has left. In between it has a turn, and a
 * share of the memory.
 */
record AdmissionFilter(Memory memory, LiveSetup setup, IssuedTokens issued, Turns turns, WaitingRoom room)
        implements Filter {
    /** A form of the console may hold 1 MiB of JSON, which percent-encoding triples. */
    private static final int MAX_FORM_BYTES = 4 << 20;

    /** Enough to sign in, and to be told that a token is needed. */
    private static final int MAX_STRANGERS_BYTES = 16 << 10;

    @Override
    public void doFilter(ServletRequest given, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        var request = (HttpServletRequest) given;
        HttpCall call = HttpCall.of(request).orElse(null);
        if (call == null) {
            call = new HttpCall(
                    request,
                    (HttpServletResponse) response,
                    memory,
                    () -> isKnown(request) ? room.enter(request) : room.enterAsAStranger(request));
            if (!call.body().receive(SingletonSupplier.of(() -> limitFor(request)))) {
                return;
            }
        }
        boolean health = call.path().startsWith("/actuator/health");
        if (!health && !turns.take(call)) {
            return;
        }
        var received = new ReceivedRequest(request, call);
        var answer = new SpooledResponse((HttpServletResponse) response, memory);
        boolean answered = false;
        try (Share share = memory.open(Memory.Claimant.CALLER)) {
            chain.doFilter(received, answer);
            answered = !received.isSuspended();
        } finally {
            call.endPass();
            if (!health) {
                turns.giveBack();
            }
            if (!answered) {
                answer.spool().close();
            }
        }
        if (answered) {
            AnswerSender.send(answer.spool(), call);
        }
    }

    private int limitFor(HttpServletRequest request) {
        if (request.getSession(false) != null) {
            return MAX_FORM_BYTES;
        }
        return request.getServletPath().startsWith("/v1/webhooks/") || isKnown(request)
                ? Document.MAX_BYTES
                : MAX_STRANGERS_BYTES;
    }

    private boolean isKnown(HttpServletRequest request) {
        return BearerTokens.ofAnySdk(request)
                        .anyMatch(token -> setup.authenticate(token).isPresent())
                || request.getSession(false) != null
                || issued.clientOf(request, BearerTokens.ofAnySdk(request)).isPresent();
    }
}
