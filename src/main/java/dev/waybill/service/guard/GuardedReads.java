package dev.waybill.service.guard;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.waybill.connector.AnswerRoom;
import dev.waybill.connector.Delivery;
import dev.waybill.connector.OutboundCall;
import dev.waybill.connector.Redaction;
import dev.waybill.connector.http.HttpConnector;
import dev.waybill.connector.http.OpenAnswer;
import dev.waybill.connector.limits.Limiter;
import dev.waybill.connector.limits.Limiters;
import dev.waybill.connector.mcp.McpConnector;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.answer.OutcomeReader;
import dev.waybill.core.answer.Redactor;
import dev.waybill.core.guard.ByteRange;
import dev.waybill.core.guard.ProxiedHeaders;
import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.core.run.Answer;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.expression.UrlTemplate;
import dev.waybill.definition.guard.Guard;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.definition.workflow.Step;
import dev.waybill.service.Failures;
import dev.waybill.service.Refusal;
import dev.waybill.service.metrics.Recorder;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Times;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Passes reads through, under their destination's limits. They are not recorded. */
@Component
public record GuardedReads(
        HttpConnector http,
        McpConnector mcp,
        Limiters limiters,
        Recorder recorder,
        Memory memory,
        InstantSource clock) {
    private static final Duration UNTIL_THERE_IS_ROOM = Duration.ofMillis(10);

    /** Is given an answer as it arrives, without the destination's secrets. */
    public interface Receiver {
        /** @param headers by lower-case name */
        void head(int status, Map<String, String> headers);

        /**
         * @param more whether more may follow, so that this has to leave now
         * @return false if the caller has left
         */
        boolean body(byte[] bytes, boolean more);
    }

    public boolean onlyReads(Guard guard, Request.Http request, Guard.Match match) {
        if (match.step().recipe() != null) {
            return match.step().action().risk() == Risk.READ;
        }
        Destination destination = guard.destination();
        var call = new Call.Http(
                destination.name(), request.method(), UrlTemplate.fixed(request.path()), null, null, null, null, null);
        return call.readsByDefault()
                || request.method() == Method.OPTIONS
                || destination.risk() == Risk.READ
                || (destination
                                .conventions()
                                .reads()
                                .cover(call, () -> Requests.asVariable(request).path("body"))
                        && (request.opaque() == null
                                || destination.conventions().reads().condition() == null));
    }

    public boolean onlyReads(Guard guard, String tool) {
        return isRead(
                guard,
                tool,
                () -> mcp.onlyReads(new Call.Mcp(guard.name(), tool, null, null), guard.destination(), () -> {}));
    }

    /** The same for a tool as its server lists it. */
    public boolean onlyReads(Guard guard, JsonNode listed) {
        return isRead(
                guard,
                listed.path("name").asString(""),
                () -> ((Address.Mcp) guard.destination().address()).trustsHints() && McpConnector.hintsAtARead(listed));
    }

    /**
     * The destination's timeout holds until the answer begins, and then for each pause in it.
     *
     * @throws Refusal if there is no answer, or it broke off
     */
    public void stream(GuardCaller caller, Request.Http request, Receiver receiver) {
        Destination destination = caller.guard().destination();
        int margin = secretsFrom(caller, null).longest();
        String asked = request.headers().getOrDefault("range", "");
        boolean widens = margin > 0 && request.method() == Method.GET && Strings.CI.startsWith(asked, "bytes");
        Optional<ByteRange> range = widens ? ByteRange.of(asked) : Optional.empty();
        limited(
                caller,
                // A server may always answer with the whole, as it then does for several ranges.
                widens
                        ? request.withHeader(
                                "range", range.map(one -> one.widenedBy(margin)).orElse(null))
                        : request,
                (call, last) -> http.send(call, answer -> {
                    if (!last && refusesToken(answer.status(), answer.token())) {
                        return () -> withoutBody(answer);
                    }
                    Redactor secrets = secretsFrom(caller, answer.token());
                    var headers = new LinkedHashMap<>(answer.headers());
                    headers.keySet()
                            .removeIf(name -> !ProxiedHeaders.returns(name)
                                    && !(request.method() == Method.HEAD && name.equals("content-length")));
                    headers.replaceAll((name, value) -> secrets.clean(value));
                    new StreamCopy(answer, destination.timeout(), secrets)
                            .to(narrowed(receiver, range, answer), headers);
                    return () -> withoutBody(answer);
                }));
    }

    /** The server's JSON-RPC reply. */
    public JsonNode ask(GuardCaller caller, String method, ObjectNode params) {
        if (method.equals("tools/list")) {
            mcp.forgetTools(caller.guard().destination());
        }
        return replyIn(
                caller, limited(caller, new Request.Mcp(method, "{}"), (call, last) -> mcp.ask(method, params, call)));
    }

    /** What the server says of itself. */
    public JsonNode greeting(GuardCaller caller) {
        return replyIn(caller, mcp.greeting(callOf(caller, new Request.Mcp("", "{}"))))
                .path("result");
    }

    public void keepServer(Guard guard) {
        mcp.keep(guard.destination());
    }

    private static Receiver narrowed(Receiver receiver, Optional<ByteRange> widened, OpenAnswer answer)
            throws IOException {
        if (widened.isEmpty() || answer.status() != HttpURLConnection.HTTP_PARTIAL) {
            return receiver;
        }
        return new RangeCopy(
                receiver,
                widened.get()
                        .within(answer.headers().getOrDefault("content-range", ""))
                        .orElseThrow(() -> new ProtocolException("its 206 has no Content-Range")));
    }

    private static boolean isRead(Guard guard, String tool, BooleanSupplier hinted) {
        Step step = guard.match(tool).step();
        return step.recipe() != null
                ? step.action().risk() == Risk.READ
                : guard.destination().risk() == Risk.READ || hinted.getAsBoolean();
    }

    private static Redactor secretsFrom(GuardCaller caller, @Nullable Secret token) {
        return Redaction.of(
                caller.guard().settings().hidesSecrets() ? caller.guard().destination() : null, token);
    }

    private static JsonNode replyIn(GuardCaller caller, Delivery.Finished finished) {
        CallResult result = finished.result()
                .hiding(
                        finished.result() instanceof CallResult.Fault
                                ? Redaction.of(caller.guard().destination(), finished.token())
                                : secretsFrom(caller, finished.token()));
        if (result instanceof CallResult.Fault fault) {
            throw failure(
                    caller,
                    fault.reason() + (fault.detail() == null || fault.detail().isBlank() ? "" : ": " + fault.detail()));
        }
        CallResult.Response response = ((CallResult.Response) result).redacted();
        if (!response.body().path("result").isObject()
                && !response.body().path("error").has("code")) {
            throw failure(
                    caller,
                    "answered " + response.status()
                            + (response.status() == 401 || response.status() == 403
                                    ? "; check the credentials that Waybill has for it, which wrap takes as --header"
                                    : ", and not with a JSON-RPC reply"));
        }
        return response.body();
    }

    private static CallResult withoutBody(OpenAnswer answer) {
        return new CallResult.Response(answer.status(), answer.headers(), Json.NULL, "", false, null);
    }

    /** The connector drops an OAuth token that is refused, so the next call has a new one. */
    private static boolean refusesToken(int status, @Nullable Secret token) {
        return status == HttpURLConnection.HTTP_UNAUTHORIZED && token != null;
    }

    /** @param send is told whether this is the last try */
    private Delivery.Finished limited(
            GuardCaller caller, Request request, BiFunction<OutboundCall, Boolean, Delivery.Finished> send) {
        Destination destination = caller.guard().destination();
        Limiter limiter = limiters.of(destination.name());
        admit(limiter, caller.guard());
        recorder.guarded(caller.guard().name(), "read");
        Answer answer = null;
        try {
            Delivery.Finished finished = send.apply(callOf(caller, request), false);
            if (finished.result() instanceof CallResult.Response response
                    && refusesToken(response.status(), finished.token())) {
                finished = send.apply(callOf(caller, request), true);
            }
            answer = new OutcomeReader(destination, clock.instant()).ofPassedRead(finished.result());
            if (finished.result() instanceof CallResult.Fault fault && request instanceof Request.Http) {
                throw failure(caller, fault.reason());
            }
            return finished;
        } finally {
            limiter.leave(destination.limits(), answer, false, clock.instant());
        }
    }

    private OutboundCall callOf(GuardCaller caller, Request request) {
        Destination destination = caller.guard().destination();
        return OutboundCall.outsideARun(
                request,
                destination,
                destination.timeout(),
                clock.instant(),
                caller.trace(),
                new AnswerRoom(memory.current()));
    }

    /** A read waits for a busy destination as long as a write would. It does not wait for one that is known to stay closed. */
    private void admit(Limiter limiter, Guard guard) {
        Destination destination = guard.destination();
        Instant limit = clock.instant().plus(guard.settings().patience());
        while (true) {
            Limiter.Admission admission =
                    limiter.enterOutsideTheQueue(destination.limits(), destination.timeout(), clock);
            if (admission instanceof Limiter.Admission.Admitted admitted) {
                Uninterruptibles.sleepUninterruptibly(Duration.between(clock.instant(), admitted.at()));
                return;
            }
            Instant until = ((Limiter.Admission.Held) admission).until();
            if (limiter.pausedAsAWhole()) {
                throw Failures.unavailable(guard.name() + " takes no calls now: it is paused");
            }
            if (limiter.state().pausedBy() != null
                    || Times.later(clock.instant(), until).isAfter(limit)) {
                throw Failures.unavailable(destination.name() + " takes no calls now: it is "
                        + limiter.state()
                                .status(destination.limits(), clock.instant())
                                .word()
                                .replace("flowing", "busy"));
            }
            Uninterruptibles.sleepUninterruptibly(UNTIL_THERE_IS_ROOM);
        }
    }

    private static Refusal failure(GuardCaller caller, String reason) {
        return Refusal.Kind.BAD_GATEWAY.because(
                "the request to " + caller.guard().name() + " " + reason);
    }
}
