package dev.waybill.entry.guard;

import dev.waybill.service.Refusal;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.Spool;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A whole answer. Its body waits in a spool, so that a slow caller holds no memory. */
record Reply(int status, Map<String, String> headers, Spool body) {
    static final Map<String, String> JSON = Map.of("content-type", "application/json");

    static Reply of(int status, Map<String, String> headers, byte[] bytes, Memory memory) {
        Spool body = memory.spool();
        body.write(bytes, 0, bytes.length);
        return new Reply(status, headers, body);
    }

    static Reply json(int status, JsonNode value, Memory memory) {
        return of(status, JSON, Json.MAPPER.writeValueAsBytes(value), memory);
    }

    /**
     * An RFC 9457 problem that SDKs also understand. They show {@code message} or {@code error.message}. Stripe's for Node takes any
     * answer without {@code error} for a success, and Octokit reads none of this type that names no charset.
     *
     * <p>Slack's for Node retries every status but 200 for half an hour, and so would outlast the window. It gets a refusal as Slack gives one.
     */
    static Reply problem(Refusal refusal, ObjectNode more, @Nullable String userAgent, Memory memory) {
        Refusal.Problem problem = refusal.problem();
        ObjectNode body =
                Json.MAPPER.<ObjectNode>valueToTree(problem).setAll(more).put("message", problem.detail());
        if (userAgent != null && userAgent.contains("@slack:web-api") && problem.status() < 500) {
            return json(200, body.put("ok", false).put("error", problem.detail()), memory);
        }
        body.putObject("error").put("type", "waybill").put("message", problem.detail());
        Reply reply = of(
                problem.status(),
                Map.of("content-type", MediaType.APPLICATION_PROBLEM_JSON_VALUE + ";charset=utf-8"),
                Json.MAPPER.writeValueAsBytes(body),
                memory);
        return refusal.kind() == Refusal.Kind.UNAVAILABLE ? reply.with("Retry-After", "2") : reply;
    }

    Reply with(String header, String value) {
        var more = new LinkedHashMap<>(headers);
        more.put(header, value);
        return new Reply(status, more, body);
    }

    void writeTo(HttpServletResponse response) throws IOException {
        try (body) {
            response.setStatus(status);
            headers.forEach(response::setHeader);
            response.setContentLengthLong(body.length());
            body.read().transferTo(response.getOutputStream());
            response.flushBuffer();
        }
    }
}
