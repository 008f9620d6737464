package dev.waybill.service.admin;

import dev.waybill.core.run.Run;
import dev.waybill.ledger.log.Detail;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.outbox.WebhookQueue;
import dev.waybill.ledger.retention.ErasureQueue;
import dev.waybill.ledger.retention.Purges;
import dev.waybill.service.deadletters.LetterErasure;
import dev.waybill.service.triggers.EndedTriggers;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.NoRoomException;
import dev.waybill.support.threads.Chores;
import dev.waybill.support.threads.Loop;
import dev.waybill.support.threads.ThrottledWarning;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Erases the queued runs whose turn has come. Each step is harmless to repeat, on any node. */
@Component
public class ErasureSweep {
    private static final Logger log = LoggerFactory.getLogger(ErasureSweep.class);
    private static final Duration WHILE_PENDING = Duration.ofSeconds(1);
    /** How often it looks for what a node that has died left behind. */
    private static final Duration IDLE = Duration.ofSeconds(15);
    /** A sweep in the background pauses this often, so that the node can stop. */
    private static final Duration TURN = Duration.ofSeconds(5);

    private final ErasureQueue queue;
    private final Purges purges;
    private final ResultPurges results;
    private final LetterErasure letters;
    private final EndedTriggers followers;
    private final WebhookQueue webhooks;
    private final Ledger ledger;
    private final InstantSource clock;
    private final Memory memory;
    private final Loop loop;
    private final ThrottledWarning defects =
            new ThrottledWarning(log, "a run met a defect in Waybill, and is not erased for now");

    ErasureSweep(
            ErasureQueue queue,
            Purges purges,
            ResultPurges results,
            LetterErasure letters,
            EndedTriggers followers,
            WebhookQueue webhooks,
            Ledger ledger,
            InstantSource clock,
            Memory memory,
            Chores chores) {
        this.queue = queue;
        this.purges = purges;
        this.results = results;
        this.letters = letters;
        this.followers = followers;
        this.webhooks = webhooks;
        this.ledger = ledger;
        this.clock = clock;
        this.memory = memory;
        this.loop = chores.add("erasing subjects", this::runOnce);
    }

    public Duration runOnce() {
        if (queue.isEmpty()) {
            return IDLE;
        }
        sweep(null, TURN);
        return WHILE_PENDING;
    }

    /** Does what is due of one subject, for about so long, and leaves the rest to the background. */
    void begin(String subject, Duration patience) {
        try {
            sweep(subject, patience);
        } finally {
            loop.signal();
        }
    }

    private void sweep(@Nullable String subject, Duration patience) {
        long began = System.nanoTime();
        List<String> due = queue.due(subject, "", clock.instant());
        while (!due.isEmpty()) {
            erase(due);
            due = System.nanoTime() - began > patience.toNanos()
                    ? List.of()
                    : queue.due(subject, due.get(due.size() - 1), clock.instant());
        }
    }

    private void erase(List<String> ids) {
        if (purge(ids) > 0) {
            results.purgeSome();
        }
        webhooks.fetchNew(clock.instant());
        List<String> erased = queue.erased(ids);
        while (erased.size() < ids.size() && purges.purgeOutbox()) {
            erased = queue.erased(ids);
        }
        purges.purgeWebhooks(erased);
        letters.ofRuns(erased, followers.lettersOf(erased));
        queue.remove(erased);
    }

    /** A run that is too large or defective holds up no other. */
    private int purge(List<String> ids) {
        try {
            return memory.briefly(() -> purges.erase(
                    ledger.loadAll(ids, Detail.STATES).stream()
                            .filter(stored -> erasable(stored.run()))
                            .toList(),
                    clock.instant()));
        } catch (RuntimeException failure) {
            if (failure instanceof DataAccessException && !(failure instanceof NoRoomException)) {
                throw failure;
            }
            if (ids.size() > 1) {
                return ids.stream().mapToInt(id -> purge(List.of(id))).sum();
            }
            if (!(failure instanceof NoRoomException)) {
                defects.make(new IllegalStateException("run " + ids.get(0) + ": " + failure, failure));
            }
            return 0;
        }
    }

    /** It may have been cancelled, contradicted or erased since it was found. */
    private static boolean erasable(Run run) {
        return run.ended() != null
                && run.openCases().isEmpty()
                && (run.purged() == null || run.accepted().tenant() != null);
    }
}
