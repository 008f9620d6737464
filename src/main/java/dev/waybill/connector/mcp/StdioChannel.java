package dev.waybill.connector.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.connector.Delivery;
import dev.waybill.connector.OutboundCall;
import dev.waybill.core.answer.CallResult;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.NoRoomException;
import dev.waybill.support.threads.Threads;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A server that is a program: one message to a line, on its standard input and output. */
final class StdioChannel implements Channel {
    private static final List<String> INHERITED = List.of("PATH", "HOME");
    private static final Duration TO_EXIT = Duration.ofSeconds(2);
    private static final int KEPT_OF_ITS_ERRORS = 1000;

    /** A program that says nothing at all through so many timeouts in a row is taken to hang. */
    private static final int SILENCES = 3;

    private final Process process;
    private final InstantSource clock;

    /** A program that does not read would block whoever writes to it. */
    private final ExecutorService writer = Executors.newSingleThreadExecutor(Threads.named("waybill-mcp-in"));

    private final Map<String, CompletableFuture<Message>> awaited = new ConcurrentHashMap<>();
    private final CompletableFuture<String> lastErrors = new CompletableFuture<>();
    private final AtomicInteger silences = new AtomicInteger();
    private volatile Instant lastSilence = Instant.EPOCH;
    private volatile boolean ended;

    StdioChannel(Address.McpOverStdio program, Memory memory, InstantSource clock) throws IOException {
        this.clock = clock;
        // Java would look for the command on its own PATH, and not on the program's.
        var builder = new ProcessBuilder(Stream.concat(Stream.of("/usr/bin/env"), program.command().stream())
                        .toList())
                .directory(program.directory().toFile());
        builder.environment().keySet().retainAll(INHERITED);
        program.environment().forEach((name, value) -> builder.environment().put(name, value.reveal()));
        process = builder.start();
        Threads.named("waybill-mcp-out").newThread(() -> listen(memory)).start();
        Threads.named("waybill-mcp-err").newThread(this::keepErrors).start();
    }

    @Override
    public Delivery.Finished exchange(ObjectNode message, Map<String, String> headers, OutboundCall call) {
        String id = Json.asText(message.path("id"));
        var reply = new CompletableFuture<Message>();
        awaited.put(id, reply);
        try {
            return new Delivery.Finished(await(message, reply, call), null);
        } finally {
            awaited.remove(id);
        }
    }

    @Override
    public boolean ended() {
        return ended || !process.isAlive();
    }

    /** The end of its input asks it to exit. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public synchronized void close() {
        ended = true;
        awaited.values().forEach(reply -> reply.completeExceptionally(new EOFException()));
        if (!writer.isShutdown()) {
            List<ProcessHandle> family = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                    .toList();
            writer.execute(() -> IOUtils.closeQuietly(process.getOutputStream()));
            writer.shutdown();
            try {
                process.waitFor(TO_EXIT.toMillis(), TimeUnit.MILLISECONDS);
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
            family.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private CallResult await(ObjectNode message, CompletableFuture<Message> reply, OutboundCall call) {
        // Whoever takes this first decides whether the message leaves: the writer, or the deadline.
        var undecided = new AtomicBoolean(true);
        Duration cutShort = call.timeout();
        try {
            Instant left = writer.submit(
                            () -> ended() || remaining(call) < 0 || !undecided.getAndSet(false) ? null : write(message))
                    .get(remaining(call), TimeUnit.MILLISECONDS);
            if (left == null) {
                return ended() ? gone(Outcome.TRANSIENT, "was not sent: its server has ended") : call.tooLate();
            }
            cutShort = call.timeout().minus(Duration.between(left, call.deadline()));
            return message.has("id")
                    ? reply.get(remaining(call), TimeUnit.MILLISECONDS).read(200, Map.of(), call.room())
                    : CallResult.Response.ok(Json.NULL);
        } catch (ExecutionException | RejectedExecutionException | IOException broken) {
            return undecided.getAndSet(false)
                    ? gone(Outcome.TRANSIENT, "was not sent: its server has ended")
                    : gone(Outcome.UNKNOWN, "got no answer before its server ended");
        } catch (TimeoutException | InterruptedException late) {
            if (late instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            noteSilence(call);
            return undecided.getAndSet(false) ? call.tooLate() : call.timedOut(cutShort);
        }
    }

    /** Calls that time out together count as one. */
    private void noteSilence(OutboundCall call) {
        if (call.deadline().minus(call.timeout()).isAfter(lastSilence)) {
            lastSilence = clock.instant();
            if (silences.incrementAndGet() >= SILENCES) {
                ended = true;
            }
        }
    }

    private Instant write(JsonNode message) throws IOException {
        OutputStream in = process.getOutputStream();
        in.write(Json.MAPPER.writeValueAsBytes(message));
        in.write('\n');
        in.flush();
        return clock.instant();
    }

    private long remaining(OutboundCall call) {
        return Duration.between(clock.instant(), call.deadline()).toMillis();
    }

    private CallResult gone(Outcome outcome, String reason) {
        return new CallResult.Fault(
                outcome,
                reason,
                null,
                lastErrors
                        .copy()
                        .completeOnTimeout("", 200, TimeUnit.MILLISECONDS)
                        .join());
    }

    private void listen(Memory memory) {
        try (InputStream out = process.getInputStream()) {
            var lines = new MessageReader(out, memory::spool);
            for (Message next = lines.nextLine(); next != null; next = lines.nextLine()) {
                hear(next);
            }
        } catch (IOException | NoRoomException | RejectedExecutionException lost) {
            // Those who wait are told below.
        } finally {
            close();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a server that is not answered has ended
    private void hear(Message message) {
        silences.set(0);
        JsonNode id = message.id();
        CompletableFuture<Message> reply = id == null || message.method() != null ? null : awaited.get(Json.asText(id));
        if (reply == null || !reply.complete(message)) {
            message.close();
        }
        message.answer().ifPresent(answer -> writer.submit(() -> write(answer)));
    }

    /** Its errors may quote payloads, so they are not logged. Their end says why it stopped. */
    private void keepErrors() {
        var end = new StringBuilder();
        try (var errors = new InputStreamReader(process.getErrorStream(), UTF_8)) {
            char[] chunk = new char[KEPT_OF_ITS_ERRORS];
            for (int count = errors.read(chunk); count >= 0; count = errors.read(chunk)) {
                end.append(chunk, 0, count).delete(0, Math.max(0, end.length() - KEPT_OF_ITS_ERRORS));
            }
        } catch (IOException closed) {
            // It has ended.
        }
        lastErrors.complete(end.toString().strip());
    }
}
