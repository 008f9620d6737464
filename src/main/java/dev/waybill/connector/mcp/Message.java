package dev.waybill.connector.mcp;

import dev.waybill.connector.AnswerRoom;
import dev.waybill.connector.Bodies;
import dev.waybill.connector.OutboundCall;
import dev.waybill.core.answer.CallResult;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Spool;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One JSON-RPC message from a server. It costs no memory until it is read.
 *
 * @param id null for a notification, and for what is no message at all
 * @param method null for a reply
 */
record Message(Spool bytes, @Nullable JsonNode id, @Nullable String method) implements AutoCloseable {
    static Message of(Spool bytes) throws IOException {
        JsonNode id = null;
        String method = null;
        try (JsonParser parser = Json.MAPPER.createParser(CloseShieldInputStream.wrap(bytes.read()))) {
            parser.nextToken();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                JsonToken value = parser.nextToken();
                if (name.equals("id") && value.isScalarValue()) {
                    id = value.isNumeric()
                            ? Json.MAPPER.getNodeFactory().numberNode(parser.getLongValue())
                            : Json.string(parser.getString());
                } else if (name.equals("method")) {
                    method = parser.getString();
                }
                parser.skipChildren();
            }
        } catch (JacksonException other) {
            // A server may print anything, and a reply that is cut short is still known if its id came first.
        }
        return new Message(bytes, id, method);
    }

    boolean repliesTo(JsonNode request) {
        return method == null && id != null && Json.asText(id).equals(Json.asText(request));
    }

    /** What Waybill says to it, if it is a request. */
    Optional<ObjectNode> answer() {
        if (id == null || method == null) {
            return Optional.empty();
        }
        ObjectNode answer = Json.object().put("jsonrpc", "2.0").set("id", id);
        if (method.equals("ping")) {
            answer.putObject("result");
        } else {
            answer.putObject("error")
                    .put("code", Replies.NO_SUCH_METHOD)
                    .put("message", "Waybill takes no requests from a server");
        }
        return Optional.of(answer);
    }

    /** Waits for room, and closes it. */
    CallResult read(int status, Map<String, String> headers, AnswerRoom room) throws IOException {
        if (bytes.length() > OutboundCall.MAX_ANSWER_BYTES) {
            close();
            return CallResult.Fault.unknown(OutboundCall.OVER_THE_LIMIT);
        }
        return Bodies.response(status, headers, room.fetch(bytes));
    }

    @Override
    public void close() {
        bytes.close();
    }
}
