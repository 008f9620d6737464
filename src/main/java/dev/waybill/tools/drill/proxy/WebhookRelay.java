package dev.waybill.tools.drill.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.definition.config.Settings;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Webhook;
import dev.waybill.service.webhooks.ReceivedWebhook;
import dev.waybill.service.webhooks.WebhookEvents;
import dev.waybill.tools.drill.NodeApi;
import dev.waybill.tools.sandbox.LoopbackServer;
import dev.waybill.tools.sandbox.Reply;
import dev.waybill.tools.sandbox.Visit;
import dev.waybill.tools.scratch.ScratchException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the destinations' own webhooks, passes them to the first node with their signatures, and keeps a copy. */
public final class WebhookRelay implements AutoCloseable {
    private static final String PATH = "/v1/webhooks/";

    private record Topic(String destination, String correlation) {}

    private final Settings settings;
    private final NodeApi node;
    private final Map<Topic, List<Visit>> heard = new HashMap<>();
    private final @Nullable LoopbackServer door;

    /** @param port null if no webhooks come */
    public WebhookRelay(@Nullable Integer port, Settings settings, NodeApi node) {
        this.settings = settings;
        this.node = node;
        try {
            door = port == null ? null : new LoopbackServer(port, visit -> Optional.of(take(visit)));
        } catch (UncheckedIOException e) {
            throw new ScratchException("Port " + port + " cannot take the webhooks", requireNonNull(e.getCause()));
        }
    }

    public boolean listens() {
        return door != null;
    }

    /** Those that the node has stored under a correlation, as soon as there are any, or else none at {@code limit}. */
    public synchronized List<Visit> await(String destination, String correlation, Instant limit)
            throws InterruptedException {
        var topic = new Topic(destination, correlation);
        for (Instant now = Instant.now(); !heard.containsKey(topic) && now.isBefore(limit); now = Instant.now()) {
            wait(Duration.between(now, limit).toMillis() + 1);
        }
        return List.copyOf(heard.getOrDefault(topic, List.of()));
    }

    @Override
    public void close() {
        if (door != null) {
            door.close();
        }
    }

    private Reply take(Visit visit) throws InterruptedException {
        String name = visit.path().startsWith(PATH) ? visit.path().substring(PATH.length()) : "";
        Destination destination =
                Destination.sendingWebhooksAs(name, settings.destinations()).orElse(null);
        if (destination == null || destination.webhook() == null) {
            return Reply.of(404, "{\"drill\": \"no destination takes webhooks here\"}");
        }
        Reply reply = node.webhook(visit);
        if (reply.status() / 100 == 2) {
            keep(Destination.baseOf(name), destination.webhook(), visit);
        }
        return reply;
    }

    private synchronized void keep(String destination, Webhook webhook, Visit visit) {
        var received = new ReceivedWebhook(
                visit.rawQuery(), visit::header, visit.text().getBytes(UTF_8));
        WebhookEvents.in(webhook, received).stream()
                .flatMap(event -> event.correlation(webhook).stream())
                .distinct()
                .forEach(correlation -> heard.computeIfAbsent(
                                new Topic(destination, correlation), first -> new ArrayList<>())
                        .add(visit));
        notifyAll();
    }
}
