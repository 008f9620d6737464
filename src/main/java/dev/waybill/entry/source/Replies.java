package dev.waybill.entry.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.run.ReplyAddress;
import dev.waybill.ledger.outbox.Outbox;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.support.text.Excerpts;
import dev.waybill.support.text.Ids;
import dev.waybill.support.threads.Loop;
import dev.waybill.support.threads.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.jms.JmsEndpoint;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** Takes one source's replies from the outbox to its {@code reply-to}, at least once. */
final class Replies {
    /** Each reply waits for its broker's disk, so several are sent at once. Those of one run stay in order. */
    static final int LANES = 16;

    /** A batch's rows are locked while it is sent, so no reply is begun later than this. */
    private static final Duration BATCH_TIME = Duration.ofSeconds(5);

    /** Under load, replies gather this long for each one of the last batch, and then share the work of the ledger. */
    private static final Duration GATHER_FOR_A_REPLY = Duration.ofMillis(2);

    private static final Duration LONGEST_GATHER = Duration.ofMillis(25);

    /** How often it looks for what another node left behind. */
    private static final Duration IDLE = Duration.ofSeconds(2);

    private final String broker;
    private final Endpoint endpoint;
    private final Outbox outbox;
    private final SourceTrouble trouble;
    private final Loop relaying;
    private final ExecutorService senders = Executors.newCachedThreadPool(Threads.named("waybill-reply"));
    private @Nullable ProducerTemplate producer;
    private int lastBatch;
    private Runnable stopListening = () -> {};

    Replies(String source, Endpoint endpoint, Outbox outbox, SourceTrouble trouble) {
        this.broker = ReplyAddress.brokerOf(source);
        this.endpoint = endpoint;
        this.outbox = outbox;
        this.trouble = trouble;
        this.relaying = new Loop("replying for the source " + source, this::relay);
    }

    void start() {
        producer = endpoint.getCamelContext().createProducerTemplate();
        stopListening = outbox.listenFor(broker, relaying::signal);
        relaying.start();
    }

    void stop() {
        stopListening.run();
        relaying.close();
        senders.shutdown();
        ServiceHelper.stopService(producer);
        if (endpoint instanceof JmsEndpoint jms && jms.getEndpointUri().startsWith("amqp:")) {
            AmqpEndpoints.close(jms);
        }
    }

    private Duration relay() throws InterruptedException {
        if (outbox.relayOnly(broker, this::deliver)) {
            return Duration.ZERO;
        }
        Thread.sleep(Math.min(LONGEST_GATHER.toMillis(), lastBatch * GATHER_FOR_A_REPLY.toMillis()));
        return IDLE;
    }

    /** Returns those that have to wait. */
    private List<Outgoing.Message> deliver(List<Outgoing.Message> replies) {
        lastBatch = replies.size();
        long deadline = System.nanoTime() + BATCH_TIME.toNanos();
        // Replies that a URI sends to one file must not be written at once.
        int lanes = endpoint instanceof FileEndpoint folder && folder.getFileName() != null ? 1 : LANES;
        return replies.stream()
                .collect(Collectors.groupingBy(
                        reply -> Math.floorMod(Objects.hashCode(reply.to().correlationId()), lanes)))
                .values()
                .stream()
                .map(lane -> CompletableFuture.supplyAsync(() -> sendInOrder(lane, deadline), senders))
                .toList()
                .stream()
                .flatMap(lane -> lane.join().stream())
                .toList();
    }

    /** Returns those that have to wait: each that fails, and the later ones about the same. */
    private List<Outgoing.Message> sendInOrder(List<Outgoing.Message> lane, long deadline) {
        var left = new ArrayList<Outgoing.Message>();
        for (Outgoing.Message reply : lane) {
            boolean behindAFailure = reply.to().correlationId() != null
                    && left.stream().anyMatch(earlier -> earlier.to().equals(reply.to()));
            if (behindAFailure || System.nanoTime() - deadline > 0 || !send(reply)) {
                left.add(reply);
            }
        }
        return left;
    }

    private boolean send(Outgoing.Message reply) {
        SourceEndpoints.seeAddedClasses(endpoint.getCamelContext());
        try {
            ServiceHelper.startService(endpoint);
            requireNonNull(producer).sendBodyAndHeaders(endpoint, reply.body(), headersOf(reply));
            return true;
        } catch (RuntimeException failure) {
            trouble.report(failure);
            return false;
        }
    }

    private Map<String, Object> headersOf(Outgoing.Message reply) {
        var headers = new HashMap<String, Object>(Map.of(Outgoing.CLIENT_HEADER, requireNonNull(reply.client())));
        String about = reply.to().correlationId();
        if (endpoint instanceof FileEndpoint) {
            // An id is anyone's text, and must name no other folder. The digest makes a reply that is sent again the
            // same file.
            String name = Excerpts.startOf(requireNonNullElse(about, "reply").replaceAll("[^\\w-]", "_"), 100);
            headers.put(
                    Exchange.FILE_NAME,
                    name + "." + Ids.digest(about + reply.body()).substring(0, 12) + ".json");
        } else if (about != null) {
            headers.put(endpoint.getEndpointUri().startsWith("kafka:") ? "CamelKafkaKey" : "JMSCorrelationID", about);
        }
        return headers;
    }
}
