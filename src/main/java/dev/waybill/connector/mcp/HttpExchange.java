package dev.waybill.connector.mcp;

import dev.waybill.connector.Delivery;
import dev.waybill.connector.OutboundCall;
import dev.waybill.connector.http.OpenAnswer;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.request.Request;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import tools.jackson.databind.node.ObjectNode;

/** One message to a server over HTTP, followed until its reply. */
final class HttpExchange {
    private static final String EVENTS = "text/event-stream";

    /** A server ends its stream after the reply. To see that end lets the connection be used again. */
    private static final Duration FOR_THE_END = Duration.ofMillis(50);

    private static final CallResult.Fault CUT_SHORT =
            CallResult.Fault.unknown("got no complete answer (its stream ended before the reply)");

    private final HttpChannel channel;
    private final ObjectNode message;
    private final Map<String, String> headers;
    private final OutboundCall call;
    private final Bookmark bookmark = new Bookmark();

    /** Whether the last request got a stream, and no reply in it. */
    private boolean interrupted;

    HttpExchange(HttpChannel channel, ObjectNode message, Map<String, String> headers, OutboundCall call) {
        this.channel = channel;
        this.message = message;
        this.headers = new HashMap<>(headers);
        this.call = call;
        this.headers.put("Accept", "application/json, " + EVENTS);
    }

    Delivery.Finished make() {
        Delivery.Finished last = post(
                message,
                answer -> isAStream(answer) && message.has("id") ? replyIn(answer) : answer.whole(call.room()));
        while (interrupted && bookmark.lastEvent() != null && paused()) {
            interrupted = false;
            Delivery.Finished resumed = resume(bookmark.lastEvent());
            // The message has left, so a failure to resume says nothing about it.
            if (resumed.result() instanceof CallResult.Fault fault && fault.outcome() != Outcome.UNKNOWN) {
                break;
            }
            last = resumed;
        }
        return last;
    }

    private Delivery.Finished resume(String lastEvent) {
        var resuming = new HashMap<>(headers);
        resuming.put("Last-Event-ID", lastEvent);
        return channel.http()
                .send(
                        call.as(new Request.Http(Method.GET, channel.url(), "", resuming, null, null)),
                        answer -> answer.status() == 200 && isAStream(answer) ? replyIn(answer) : () -> CUT_SHORT);
    }

    /** Returns false if the call has no time for that. */
    private boolean paused() {
        if (!channel.clock().instant().plus(bookmark.pause()).isBefore(call.deadline())) {
            return false;
        }
        try {
            Thread.sleep(bookmark.pause().toMillis());
            return true;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private IOSupplier<CallResult> replyIn(OpenAnswer answer) throws IOException {
        interrupted = true;
        // The handshake's stream begins with the session's id, which all that follows on it needs.
        Optional.ofNullable(answer.headers().get(McpSession.SESSION))
                .ifPresent(id -> headers.putIfAbsent(McpSession.SESSION, id));
        var events = new MessageReader(answer.body(), call.room()::spool);
        for (Message next = events.nextEvent(bookmark); next != null; next = events.nextEvent(bookmark)) {
            if (next.repliesTo(message.get("id"))) {
                interrupted = false;
                answer.deadline().accept(FOR_THE_END);
                try {
                    IOUtils.consume(answer.body());
                } catch (IOException keptOpen) {
                    // Only the connection is lost.
                }
                Message reply = next;
                var head = new HashMap<>(answer.headers());
                head.computeIfAbsent(McpSession.SESSION, headers::get);
                return () -> reply.read(answer.status(), head, call.room());
            }
            next.close();
            next.answer().ifPresent(own -> post(own, taken -> () -> CallResult.Response.ok(Json.NULL)));
        }
        return () -> CUT_SHORT;
    }

    private Delivery.Finished post(ObjectNode body, OpenAnswer.Reader reader) {
        return channel.http()
                .send(
                        call.as(new Request.Http(Method.POST, channel.url(), "", headers, Json.write(body), null)),
                        reader);
    }

    private static boolean isAStream(OpenAnswer answer) {
        return answer.headers().getOrDefault("content-type", "").startsWith(EVENTS);
    }
}
