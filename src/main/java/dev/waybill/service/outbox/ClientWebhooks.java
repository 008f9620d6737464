package dev.waybill.service.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.waybill.connector.AnswerRoom;
import dev.waybill.connector.OutboundCall;
import dev.waybill.connector.Trace;
import dev.waybill.connector.http.HttpConnector;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.request.Request;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.Policy;
import dev.waybill.ledger.outbox.Outbox;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.ledger.outbox.WebhookQueue;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Times;
import dev.waybill.support.threads.Chores;
import dev.waybill.support.threads.Threads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Posts runs to their clients' webhooks, until each gets a 2xx. Every client has threads of its own, so a dead webhook holds up no other. */
@Component
class ClientWebhooks {
    private static final Logger log = LoggerFactory.getLogger(ClientWebhooks.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration IDLE = Duration.ofSeconds(1);
    private static final Duration UNUSED = Duration.ofMinutes(1);
    private static final int AT_ONCE = 8;

    /** When that many posts have all failed, so that a long backlog does not flood a webhook that is down. */
    private static final Duration PAUSE = Duration.ofSeconds(5);

    /** As bytes and as text, in the row and in the request. */
    private static final int COPIES = 6;

    private static final Policy RETRIES =
            new Policy(Integer.MAX_VALUE, Duration.ofSeconds(1), 2, Duration.ofMinutes(10), 0.5, Duration.ZERO);

    private final WebhookQueue queue;
    private final LiveSetup setup;
    private final HttpConnector http;
    private final InstantSource clock;
    private final Memory memory;
    private final ExecutorService posters = Executors.newCachedThreadPool(Threads.named("waybill-client-webhook"));

    /** Until when each client is left alone: for ever while a thread is at work on it. */
    private final Map<String, Instant> busy = new ConcurrentHashMap<>();

    ClientWebhooks(
            Outbox outbox,
            WebhookQueue queue,
            LiveSetup setup,
            HttpConnector http,
            InstantSource clock,
            Memory memory,
            Chores chores) {
        this.queue = queue;
        this.setup = setup;
        this.http = http;
        this.clock = clock;
        this.memory = memory;
        outbox.listenFor(ReplyAddress.WEBHOOKS, chores.add("posting to clients' webhooks", this::dispatch)::signal);
    }

    private Duration dispatch() {
        Instant now = clock.instant();
        boolean more = queue.fetchNew(now);
        List<String> clients = setup.settings().clientsWithWebhooks();
        busy.values().removeIf(until -> !until.isAfter(now));
        for (String client : queue.dueAmong(clients, now)) {
            if (busy.putIfAbsent(client, Instant.MAX) == null) {
                posters.execute(() -> serve(client));
            }
        }
        return more ? Duration.ZERO : clients.isEmpty() ? UNUSED : IDLE;
    }

    private void serve(String client) {
        Duration rest = PAUSE;
        try {
            List<Boolean> taken;
            do {
                taken = postSome(client);
            } while (taken.contains(true));
            rest = taken.size() < AT_ONCE ? Duration.ZERO : PAUSE;
        } catch (RuntimeException failure) {
            log.warn("posting to the webhook of {} failed, and is tried again: {}", client, failure.toString());
        } finally {
            busy.put(client, rest.isZero() ? Instant.MIN : clock.instant().plus(rest));
        }
    }

    /** Returns for each whether it was taken. */
    private List<Boolean> postSome(String client) {
        Client.Hook hook = setup.settings().senderNamed(client).webhook();
        if (hook == null) {
            return List.of();
        }
        Instant now = clock.instant();
        return queue.take(client, AT_ONCE, now, now.plus(TIMEOUT.multipliedBy(3))).stream()
                .map(taken -> CompletableFuture.supplyAsync(
                        () -> memory.briefly(() -> deliver(client, hook, taken)), posters))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }

    private boolean deliver(String client, Client.Hook hook, WebhookQueue.Taken taken) {
        memory.current().admit(this, COPIES * taken.bytes());
        Optional<CallResult> failure = queue.read(taken.id())
                .map(message -> post(hook, message))
                .filter(result -> !(result instanceof CallResult.Response response && response.successful()));
        if (failure.isEmpty()) {
            queue.remove(taken);
            return true;
        }
        Instant now = clock.instant();
        CallResult.Response answer = failure.get() instanceof CallResult.Response response ? response : null;
        Instant again = Times.later(
                now.plus(RETRIES.backOff(
                        taken.tries(), ThreadLocalRandom.current().nextDouble())),
                answer == null ? null : answer.retryAt(now).orElse(null));
        queue.postpone(taken, again);
        log.warn(
                "a post to the webhook of {} {}; posting it again at {}",
                client,
                answer == null ? ((CallResult.Fault) failure.get()).reason() : "got " + answer.status(),
                again);
        return false;
    }

    private CallResult post(Client.Hook hook, Outgoing.Message message) {
        String id = requireNonNull(message.to().correlationId());
        Instant now = clock.instant();
        String time = Long.toString(now.getEpochSecond());
        String signatures = hook.secrets().stream()
                .map(secret -> Hashing.hmacSha256(Client.Hook.keyOf(secret))
                        .newHasher()
                        .putString(id + "." + time + ".", UTF_8)
                        .putString(message.body(), UTF_8)
                        .hash())
                .map(mac -> "v1," + Base64.getEncoder().encodeToString(mac.asBytes()))
                .collect(Collectors.joining(" "));
        var request = new Request.Http(
                Method.POST,
                hook.url().reveal(),
                "",
                Map.of("webhook-id", id, "webhook-timestamp", time, "webhook-signature", signatures),
                message.body(),
                null);
        UUID operation = UUID.fromString(id);
        return http.send(new OutboundCall(
                        request,
                        null,
                        operation,
                        false,
                        false,
                        true,
                        TIMEOUT,
                        now.plus(TIMEOUT),
                        Trace.of(id, operation),
                        new AnswerRoom(memory.current())))
                .result();
    }
}
