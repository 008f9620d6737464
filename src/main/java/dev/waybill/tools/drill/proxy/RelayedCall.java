package dev.waybill.tools.drill.proxy;

import static java.util.Objects.requireNonNull;

import dev.waybill.connector.AnswerRoom;
import dev.waybill.connector.OutboundCall;
import dev.waybill.connector.Trace;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.request.Request;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.json.Json;
import dev.waybill.tools.sandbox.Reply;
import dev.waybill.tools.sandbox.Visit;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A call that is not HTTP, as JSON, on its way from a scratch node through the drill to the node that really makes it. */
record RelayedCall(
        String kind,
        String destination,
        Request request,
        UUID operation,
        boolean reads,
        boolean judged,
        Duration timeout,
        Trace trace) {
    /** Marks a real result, as against an answer that the drill has made up. */
    private static final String REAL = "waybill-drill-result";

    /** One of the two is null. */
    private record Result(
            CallResult.@Nullable Fault fault, @Nullable Answered answer) {}

    private record Answered(
            int status,
            Map<String, String> headers,
            JsonNode body,
            String text,
            boolean brokenJson,
            @Nullable Outcome stated) {}

    static RelayedCall of(String kind, OutboundCall call) {
        return new RelayedCall(
                kind,
                call.destination() == null ? "" : call.destination().name(),
                call.request(),
                call.operation(),
                call.reads(),
                call.judged(),
                call.timeout(),
                call.trace());
    }

    static RelayedCall in(Visit visit) {
        return Json.MAPPER.readValue(visit.text(), RelayedCall.class);
    }

    /** The HTTP call that takes it there. */
    OutboundCall to(String url, String node, Instant deadline, AnswerRoom room) {
        var post = new Request.Http(Method.POST, url, "", Map.of(FaultProxy.NODE_HEADER, node), Json.write(this), null);
        return new OutboundCall(post, null, operation, false, false, false, timeout, deadline, trace, room);
    }

    static Reply replyOf(CallResult result) {
        Result sent = result instanceof CallResult.Response response
                ? new Result(
                        null,
                        new Answered(
                                response.status(),
                                response.headers(),
                                response.body(),
                                response.text(),
                                response.brokenJson(),
                                response.stated()))
                : new Result((CallResult.Fault) result, null);
        return Reply.of(200, Json.write(sent)).with(REAL, "true");
    }

    /** The real result, or else the fault that the drill has put in its place. */
    static CallResult resultOf(CallResult carried) {
        if (!(carried instanceof CallResult.Response response)) {
            return carried;
        }
        if (!response.headers().containsKey(REAL)) {
            // A route's bare status would not say that nothing was done.
            return response.status() == InjectedAnswers.GATE.status()
                    ? new CallResult.Response(
                            response.status(),
                            response.headers(),
                            response.body(),
                            response.text(),
                            false,
                            Outcome.DENIED)
                    : response;
        }
        Result result = Json.MAPPER.readValue(response.text(), Result.class);
        Answered answer = result.answer();
        return answer == null
                ? requireNonNull(result.fault())
                : new CallResult.Response(
                        answer.status(),
                        answer.headers(),
                        answer.body(),
                        answer.text(),
                        answer.brokenJson(),
                        answer.stated());
    }
}
