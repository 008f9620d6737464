package dev.waybill.entry.guard;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.request.Request;
import dev.waybill.core.run.RepeatMarker;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.guard.Guard;
import dev.waybill.definition.parser.Scalars;
import dev.waybill.entry.admission.Handover;
import dev.waybill.entry.mcp.Revisions;
import dev.waybill.service.Document;
import dev.waybill.service.Refusal;
import dev.waybill.service.guard.GuardCaller;
import dev.waybill.service.guard.GuardedReads;
import dev.waybill.service.guard.GuardedWrites;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.Share;
import dev.waybill.support.memory.Spool;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands in for an MCP server, over Streamable HTTP, in whichever revision its caller speaks. */
record McpGuard(GuardedReads reads, GuardedWrites writes, Memory memory) {
    /** What only reads, by the specification, besides the list of tools. */
    private static final Set<String> OTHER_READS = Set.of(
            "resources/list",
            "resources/templates/list",
            "resources/read",
            "prompts/list",
            "prompts/get",
            "completion/complete");

    private static final int SERVER_ERROR = -32000;

    /** The answer to a message, which for a write has yet to come. */
    private record Pending(GuardedWrites.@Nullable Ticket write, Supplier<Reply> reply) {
        static Pending of(Reply reply) {
            return new Pending(null, () -> reply);
        }
    }

    /** The messages of one request. */
    private record Taken(List<Pending> messages, boolean batch) {
        static Taken of(Reply reply) {
            return new Taken(List.of(Pending.of(reply)), false);
        }

        Stream<GuardedWrites.Ticket> tickets() {
            return messages.stream().flatMap(message -> Stream.ofNullable(message.write()));
        }
    }

    void serve(Visit visit, Handover caller) throws IOException {
        if (!visit.path().matches("/?|/mcp/?")) {
            throw Refusal.Kind.NOT_FOUND.because(visit.guard().name() + " is an MCP server, and has no paths");
        }
        if (visit.headers().containsKey("origin")
                && !visit.base().startsWith(visit.headers().get("origin"))) {
            throw Refusal.Kind.FORBIDDEN.because("a page of another origin may not call Waybill");
        }
        Taken taken;
        try (Share share = memory.open(Memory.Claimant.CALLER)) {
            taken = visit.method().equals("POST")
                    ? take(visit, caller)
                    : Taken.of(Reply.of(405, Map.of("Allow", "POST"), new byte[0], memory));
        }
        taken.tickets().forEach(write -> write.rest().join());
        Reply reply = taken.batch()
                ? joined(taken.messages())
                : memory.briefly(taken.messages().get(0).reply());
        try (Spool body = reply.body()) {
            caller.answer(reply::writeTo);
        }
        caller.close(); // so that its connection's next request need not wait for the ledger
        taken.tickets().forEach(writes::reported);
    }

    private Reply joined(List<Pending> messages) throws IOException {
        Spool all = memory.spool();
        for (Pending message : messages) {
            try (Spool one = memory.briefly(message.reply()).body()) {
                if (one.length() > 0) {
                    all.write(all.length() == 0 ? '[' : ',');
                    one.read().transferTo(all);
                }
            } catch (IOException | RuntimeException failed) {
                all.close();
                throw failed;
            }
        }
        if (all.length() == 0) {
            return new Reply(202, Map.of(), all);
        }
        all.write(']');
        return new Reply(200, Map.of("content-type", "application/json"), all);
    }

    private Taken take(Visit visit, Handover caller) throws IOException {
        JsonNode message;
        try {
            message = Document.readEnvelope(caller.body());
        } catch (Refusal unreadable) {
            return Taken.of(error(
                    400, Json.NULL, ErrorCodes.PARSE_ERROR, unreadable.problem().detail()));
        }
        var headers = new HttpHeaders();
        visit.headers().forEach(headers::add);
        if (!message.isArray()) {
            return new Taken(List.of(take(visit, caller, message, headers)), false);
        }
        try {
            Revisions.requireBatch(message, headers);
        } catch (McpException invalid) {
            return Taken.of(error(
                    400, Json.NULL, invalid.error().code(), invalid.error().message()));
        }
        return new Taken(
                IntStream.range(0, message.size())
                        .mapToObj(place -> take(visit.ofMember(place), caller, message.get(place), headers))
                        .toList(),
                true);
    }

    private Pending take(Visit visit, Handover caller, JsonNode message, HttpHeaders headers) {
        JsonNode id = message.get("id");
        if (id == null || !message.has("method")) {
            return Pending.of(Reply.of(202, Map.of(), new byte[0], memory));
        }

        try {
            boolean current = !Revisions.shakesHands(message, headers);
            if (current) {
                Revisions.requireCurrent(message, headers);
            }
            return answer(visit, caller, message, current);
        } catch (McpException invalid) {
            return Pending.of(
                    Reply.json(400, envelope(id).set("error", Json.MAPPER.valueToTree(invalid.error())), memory));
        } catch (Refusal refusal) {
            if (refusal.kind() == Refusal.Kind.UNAVAILABLE) {
                throw refusal;
            }
            String detail = refusal.problem().detail();
            return Pending.of(
                    message.path("method").asString("").equals("tools/call")
                            ? reply(id, ToolResults.refused(detail), true)
                            : error(200, id, SERVER_ERROR, detail));
        }
    }

    private Pending answer(Visit visit, Handover caller, JsonNode message, boolean current) {
        JsonNode id = message.get("id");
        String method = message.path("method").asString("");
        ObjectNode params = message.path("params") instanceof ObjectNode given ? given : Json.object();
        JsonNode meta = requireNonNullElse(params.remove("_meta"), Json.NULL);
        JsonNode repeat = method.equals("tools/call") && params.path("arguments") instanceof ObjectNode arguments
                ? arguments.remove(RepeatMarker.ARGUMENT)
                : null;
        GuardCaller who = visit.caller(
                text(meta.get("waybill/id")),
                text(repeat != null ? repeat : meta.get("waybill/repeat")),
                text(meta.get("waybill/correlationId")));
        Guard guard = visit.guard();
        if (visit.client().tokens().stream().map(Secret::reveal).anyMatch(Json.write(params)::contains)) {
            throw Refusal.Kind.UNREADABLE.because(
                    "the request holds your Waybill token, which must not reach the destination");
        }
        if (method.equals("tools/call")) {
            return call(who, caller, id, params, current);
        }
        return Pending.of(
                switch (method) {
                    case "initialize", "server/discover" -> reply(id, result(greeting(who, method, params)), current);
                    case "ping" -> {
                        reads.keepServer(guard);
                        yield reply(id, result(Json.object()), current);
                    }
                    case "tools/list" ->
                        reply(
                                id,
                                cacheable(
                                        ToolResults.listed(
                                                reads.ask(who, method, params),
                                                guard.settings()::allows,
                                                tool -> reads.onlyReads(guard, tool)),
                                        current),
                                current);
                    default ->
                        OTHER_READS.contains(method) && guard.settings().tools().isEmpty()
                                ? reply(id, cacheable(reads.ask(who, method, params), current), current)
                                : error(
                                        current ? 404 : 200,
                                        id,
                                        ErrorCodes.METHOD_NOT_FOUND,
                                        "the guard does not serve " + method);
                });
    }

    private Pending call(GuardCaller who, Handover caller, JsonNode id, ObjectNode params, boolean current) {
        Guard guard = who.guard();
        String tool = params.path("name").stringValue("");
        JsonNode arguments = params.hasNonNull("arguments") ? params.get("arguments") : Json.object();
        if (!tool.matches(Scalars.TOOL_NAME) || !arguments.isObject()) {
            return Pending.of(error(
                    200,
                    id,
                    ErrorCodes.INVALID_PARAMS,
                    "a call needs the \"name\" of a tool, and an object as its \"arguments\""));
        }
        if (!guard.settings().allows(tool)) {
            return Pending.of(error(
                    403,
                    id,
                    ErrorCodes.INVALID_PARAMS,
                    "the tool " + tool + " is not among the guard.allow of " + guard.name()));
        }
        if (reads.onlyReads(guard, tool)) {
            return Pending.of(reply(
                    id,
                    reads.ask(who, "tools/call", Json.object().put("name", tool).set("arguments", arguments)),
                    current));
        }
        GuardedWrites.Ticket ticket =
                writes.submit(who, new Request.Mcp(tool, Json.write(arguments)), guard.match(tool));
        return new Pending(
                ticket, () -> reply(id, ToolResults.of(writes.report(ticket, caller::callerListens)), current));
    }

    /** The server's own name and instructions, with those of its capabilities that the guard serves. */
    private JsonNode greeting(GuardCaller who, String method, JsonNode params) {
        JsonNode own = reads.greeting(who);
        ObjectNode greeting = Json.object();
        ObjectNode capabilities = greeting.putObject("capabilities");
        Stream.of("tools", "resources", "prompts", "completions")
                .filter(name -> name.equals("tools")
                        || (own.path("capabilities").has(name)
                                && who.guard().settings().tools().isEmpty()))
                .forEach(capabilities::putObject);
        own.path("instructions").stringValueOpt().ifPresent(instructions -> greeting.put("instructions", instructions));
        JsonNode identity = Stream.of(own.path("serverInfo"), own.path("_meta").path(MetaKeys.SERVER_INFO))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElseGet(() -> Json.object().put("name", who.guard().name()).put("version", "0"));
        if (method.equals("initialize")) {
            return greeting.put(
                            "protocolVersion",
                            Revisions.agreed(params.path("protocolVersion").stringValue("")))
                    .set("serverInfo", identity);
        }
        Revisions.all().forEach(greeting.putArray("supportedVersions")::add);
        greeting.putObject("_meta").set(MetaKeys.SERVER_INFO, identity);
        return greeting.put("ttlMs", 0).put("cacheScope", "private");
    }

    /** The current revision wants to be told how long a list may be kept. */
    private static JsonNode cacheable(JsonNode reply, boolean current) {
        if (current && reply.path("result") instanceof ObjectNode result) {
            result.put("ttlMs", 0).put("cacheScope", "private");
        }
        return reply;
    }

    /** @param outcome has a {@code result} or an {@code error} */
    private Reply reply(JsonNode id, JsonNode outcome, boolean current) {
        if (!(outcome.path("result") instanceof ObjectNode result)) {
            return Reply.json(200, envelope(id).set("error", outcome.path("error")), memory);
        }
        if (current && !result.has("resultType")) {
            result.put("resultType", "complete");
        }
        return Reply.json(200, envelope(id).set("result", result), memory);
    }

    private Reply error(int status, JsonNode id, int code, String message) {
        return Reply.json(
                status,
                envelope(id).set("error", Json.object().put("code", code).put("message", message)),
                memory);
    }

    private static JsonNode result(JsonNode result) {
        return Json.object().set("result", result);
    }

    private static ObjectNode envelope(JsonNode id) {
        return Json.object().put("jsonrpc", "2.0").set("id", id);
    }

    private static @Nullable String text(@Nullable JsonNode value) {
        return value == null || value.isNull() ? null : Json.asText(value);
    }
}
