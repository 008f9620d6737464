package dev.waybill.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.support.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;

/** An MCP server of a revision with a handshake, as a program or over HTTP. Its tools are named for what they do. */
public final class NoteServer {
    private final List<JsonNode> notes = new CopyOnWriteArrayList<>();

    public static void main(String[] arguments) {
        var server = new NoteServer();
        System.out.println("Some servers print a banner.");
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .map(Json.MAPPER::readTree)
                .forEach(message -> {
                    if (message.at("/params/name").asString("").equals("die")) {
                        System.err.println("out of luck");
                        System.exit(1);
                    }
                    server.reply(message).ifPresent(System.out::println);
                });
    }

    public List<JsonNode> notes() {
        return notes;
    }

    /** It answers in a stream of events, and forgets its session when that is changed. */
    public Served overHttp(AtomicReference<String> session) throws IOException {
        return new Served(exchange -> {
            JsonNode message = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            if (!message.path("method").asString().equals("initialize")
                    && !session.get().equals(exchange.getRequestHeaders().getFirst("Mcp-Session-Id"))) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            Optional<String> reply = reply(message);
            exchange.getResponseHeaders().add("Mcp-Session-Id", session.get());
            exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(reply.isPresent() ? 200 : 202, 0);
            exchange.getResponseBody()
                    .write(
                            ": hello\r\nid: 1\r\nretry: 1\r\ndata:\r\n\r\ndata: {\"method\": \"notifications/progress\"}\r\n\r\n"
                                    .getBytes(UTF_8));
            if (reply.isPresent() && !message.at("/params/arguments/lose").asBoolean(false)) {
                exchange.getResponseBody()
                        .write(("event: message\ndata: " + reply.get().replaceFirst(",", ",\ndata: ") + "\n\n")
                                .getBytes(UTF_8));
            }
        });
    }

    private Optional<String> reply(JsonNode message) {
        String outcome = switch (message.path("method").asString()) {
            case "initialize" ->
                "\"result\": {\"protocolVersion\": \"2025-06-18\", \"capabilities\": {\"tools\": {}, \"prompts\": {}}, \"serverInfo\": {\"name\": \"notes\", \"version\": \"1\"}}";
            case "prompts/list" -> "\"result\": {\"prompts\": [{\"name\": \"greet\"}]}";
            case "tools/list" ->
                message.at("/params/cursor").isMissingNode()
                        ? "\"result\": {\"nextCursor\": \"2\", \"tools\": [{\"name\": \"create\", \"inputSchema\": {\"type\": \"object\"}, \"outputSchema\": {\"type\": \"object\"}}]}"
                        : "\"result\": {\"tools\": [{\"name\": \"find\", \"inputSchema\": {\"type\": \"object\"}, \"annotations\": {\"readOnlyHint\": true}}]}";
            default -> call(message.at("/params/name").asString(""), message.at("/params/arguments"));
        };
        return Optional.ofNullable(message.get("id"))
                .map(id -> "{" + outcome + ", \"jsonrpc\": \"2.0\", \"id\": " + id + "}");
    }

    private String call(String tool, JsonNode arguments) {
        return switch (tool) {
            case "create" -> {
                notes.add(arguments);
                yield text(Json.object().put("id", notes.size()));
            }
            case "find" ->
                text(Json.object()
                        .set(
                                "notes",
                                Json.array()
                                        .addAll(notes.stream()
                                                .filter(note -> note.path("op").equals(arguments.path("op")))
                                                .toList())));
            case "environment" -> text(Json.MAPPER.valueToTree(System.getenv()));
            case "huge" -> text(Json.string("x".repeat(9 << 20)));
            case "fail" ->
                "\"result\": {\"isError\": true, \"content\": [{\"type\": \"text\", \"text\": \"half way\"}]}";
            case "ask" -> "\"result\": {\"resultType\": \"input_required\"}";
            case "crash" -> "\"error\": {\"code\": -32603, \"message\": \"internal\"}";
            case "misshapen" -> "\"error\": {\"code\": -32602, \"message\": \"Invalid tools/call result: no text\"}";
            default -> "\"error\": {\"code\": -32602, \"message\": \"no such tool\"}";
        };
    }

    private static String text(JsonNode value) {
        return "\"result\": {\"content\": [{\"type\": \"text\", \"text\": " + Json.write(Json.write(value)) + "}]}";
    }
}
