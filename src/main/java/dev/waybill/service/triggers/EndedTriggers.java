package dev.waybill.service.triggers;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.ReplyAddress;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.trigger.Trigger;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.outbox.Outbox;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.ledger.retention.ErasureQueue;
import dev.waybill.service.Refusal;
import dev.waybill.service.runs.TriggerEvent;
import dev.waybill.support.json.Json;
import dev.waybill.support.threads.Chores;
import dev.waybill.support.threads.Threads;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Starts one run of each workflow that has a trigger for another's end. That end leaves a message in the outbox, which stays until there is a run or a dead letter. */
@Component
public class EndedTriggers {
    private static final Logger log = LoggerFactory.getLogger(EndedTriggers.class);

    /** How often it looks for what a node that has died left behind. */
    private static final Duration IDLE = Duration.ofSeconds(2);

    private static final Duration UNUSED = Duration.ofMinutes(1);
    private static final int AT_ONCE = 8;

    private final Outbox outbox;
    private final TriggeredRuns runs;
    private final ErasureQueue erasures;
    private final LiveSetup setup;

    /** The loop's own thread is in the outbox's transaction, which a new run must not have to wait for. */
    private final ExecutorService workers = Executors.newFixedThreadPool(AT_ONCE, Threads.named("waybill-ended"));

    EndedTriggers(Outbox outbox, TriggeredRuns runs, ErasureQueue erasures, LiveSetup setup, Chores chores) {
        this.outbox = outbox;
        this.runs = runs;
        this.erasures = erasures;
        this.setup = setup;
        outbox.listenFor(
                ReplyAddress.TRIGGERS, chores.add("starting the runs that follow ended ones", this::relay)::signal);
    }

    /** The ids of the dead letters that the ends of these runs may have become. */
    public List<UUID> lettersOf(List<String> ended) {
        return setup.get().workflows().values().stream()
                .filter(workflow -> !workflow.followed().isEmpty())
                .flatMap(follower -> ended.stream().map(run -> runs.letterIdOf(idOf(follower.name(), run))))
                .toList();
    }

    private String idOf(String follower, String ended) {
        return follower + "-" + runs.digest("ended " + follower + " " + ended).substring(0, 24);
    }

    private Duration relay() {
        if (outbox.relayOnly(ReplyAddress.TRIGGERS, this::deliver)) {
            return Duration.ZERO;
        }
        return setup.get().workflows().values().stream()
                        .allMatch(workflow -> workflow.followed().isEmpty())
                ? UNUSED
                : IDLE;
    }

    /** Returns the messages that have to wait. A run may have ended twice, and its first end then goes first. */
    private List<Outgoing.Message> deliver(List<Outgoing.Message> messages) {
        return messages.stream().collect(Collectors.groupingBy(Outgoing.Message::to)).values().stream()
                .map(ends -> CompletableFuture.supplyAsync(
                        () -> ends.stream().dropWhile(this::fire).toList(), workers))
                .toList()
                .stream()
                .flatMap(left -> left.join().stream())
                .toList();
    }

    /** It throws while the ledger is away, so that the whole batch is tried again soon. */
    private boolean fire(Outgoing.Message message) {
        String name = message.to().name();
        JsonNode ended = Json.MAPPER.readTree(message.body());
        String source = ended.path("workflow").asString();
        var event = new TriggerEvent(
                Trigger.Origin.ENDED,
                source,
                name,
                idOf(name, requireNonNull(message.to().correlationId())),
                ended);
        Setup live = setup.get();
        Workflow follower = live.workflows().get(name);
        try {
            runs.start(event.client(), event.letter(), () -> {
                // The node that ended the run had the trigger, and this one may not have been reloaded yet.
                if (follower == null || !follower.followed().contains(source)) {
                    throw Refusal.Kind.INVALID.because(
                            "this node has no workflow " + name + " with a trigger for the end of " + source);
                }
                return event.requestIn(live);
            });
            if (follower != null && follower.subject() != null) {
                erasures.follow(requireNonNull(message.to().correlationId()), event.id());
            }
            return true;
        } catch (DataAccessException unreachable) {
            throw unreachable;
        } catch (RuntimeException later) {
            log.warn(
                    "the run of {} that follows run {} could not start yet, and is tried again: {}",
                    name,
                    message.to().correlationId(),
                    later.toString());
            return false;
        }
    }
}
