package dev.waybill.service.admin;

import com.google.common.collect.Comparators;
import dev.waybill.core.decision.ChildSteps;
import dev.waybill.core.run.Run;
import dev.waybill.ledger.log.Detail;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.outbox.DeadLetterStore;
import dev.waybill.ledger.outbox.SentMessages;
import dev.waybill.ledger.outbox.WebhookQueue;
import dev.waybill.ledger.retention.Forgetting;
import dev.waybill.ledger.retention.Purges;
import dev.waybill.ledger.retention.Retentions;
import dev.waybill.ledger.search.AuditTrail;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.NoRoomException;
import dev.waybill.support.text.Times;
import dev.waybill.support.threads.Chores;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/**
 * Purges runs once they have been ended for {@code waybill.retention}, and drops whatever else has had its time. Every node does so, and needs no lock for it: of two
 * that reach the same runs, one collides and leaves the rest of the sweep to the other.
 */
@Component
public class Retention {
    private static final Logger log = LoggerFactory.getLogger(Retention.class);

    private static final Duration LONGEST_REST = Duration.ofSeconds(15);
    private static final Duration SHORTEST_REST = Duration.ofSeconds(1);

    private final Purges purges;
    private final Ledger ledger;
    private final Retentions retentions;
    private final ResultPurges results;
    private final SentMessages sentMessages;
    private final DeadLetterStore deadLetters;
    private final WebhookQueue webhooks;
    private final AuditTrail audit;
    private final Forgetting forgetting;
    private final InstantSource clock;
    private final Memory memory;

    /** How far this sweep has come. A run that it could not purge waits for the next, and holds up no other. */
    private Purges.Due reached = Purges.Due.FIRST;

    Retention(
            Purges purges,
            Ledger ledger,
            Retentions retentions,
            ResultPurges results,
            SentMessages sentMessages,
            DeadLetterStore deadLetters,
            WebhookQueue webhooks,
            AuditTrail audit,
            Forgetting forgetting,
            InstantSource clock,
            Memory memory,
            Chores chores) {
        this.purges = purges;
        this.ledger = ledger;
        this.retentions = retentions;
        this.results = results;
        this.sentMessages = sentMessages;
        this.deadLetters = deadLetters;
        this.webhooks = webhooks;
        this.audit = audit;
        this.forgetting = forgetting;
        this.clock = clock;
        this.memory = memory;
        chores.add("purging ended runs", this::runOnce);
    }

    public synchronized Duration runOnce() {
        long began = System.nanoTime();
        Duration retention = retentions.inForce();
        Instant endedBy = ago(retention);
        Instant from = reached.endedAt();
        boolean more = purgeBatch(endedBy);
        if (!more) {
            reached = Purges.Due.FIRST;
        }
        if (more) {
            return restAfter(Duration.ofNanos(System.nanoTime() - began), Duration.between(from, reached.endedAt()));
        }
        if (purges.purgeOutbox()
                || results.purgeSome()
                || forgetSome(retention)
                || audit.trim(ago(retentions.ofAudit()))) {
            return Duration.ofNanos(System.nanoTime() - began);
        }
        sentMessages.trim(clock.instant());
        deadLetters.purge(endedBy);
        webhooks.trim(endedBy);
        return retention.compareTo(LONGEST_REST) < 0 ? SHORTEST_REST : LONGEST_REST;
    }

    /**
     * As long as the batch took, which leaves half of a connection to others. But runs are purged twice as fast as they ended
     * where that takes more, or a busy node would never catch up.
     *
     * @param span the time in which the batch's runs ended
     */
    static Duration restAfter(Duration took, Duration span) {
        return Comparators.max(
                Duration.ZERO, Comparators.min(took, span.dividedBy(2).minus(took)));
    }

    /** An erased run is purged early, but is a duplicate for as long as any other. */
    private boolean forgetSome(Duration retention) {
        return retentions
                .ofIds()
                .filter(time -> forgetting.forgetSome(ago(Comparators.max(time, retention))))
                .isPresent();
    }

    private Instant ago(Duration time) {
        return Times.later(Instant.EPOCH, clock.instant().minus(time));
    }

    /** Returns whether the sweep goes on. */
    private boolean purgeBatch(Instant endedBy) {
        List<Purges.Due> due = purges.due(reached, endedBy);
        if (due.isEmpty()) {
            return false;
        }
        boolean alone = purge(due.stream().map(Purges.Due::run).toList(), endedBy);
        reached = due.get(due.size() - 1);
        return alone;
    }

    /** Returns false if someone else got to all of them first. */
    private boolean purge(List<String> ids, Instant endedBy) {
        try {
            return memory.briefly(() -> {
                List<StoredRun> ended = ledger.loadAll(ids, Detail.STATES).stream()
                        .filter(stored -> expired(stored.run(), endedBy))
                        .toList();
                return !ended.isEmpty()
                        && (purges.purge(ended, clock.instant()) > 0
                                || ended.stream().map(StoredRun::run).anyMatch(ChildSteps::isAtWork));
            });
        } catch (NoRoomException untilTheNextSweep) {
            return true;
        } catch (DataAccessException unreachable) {
            throw unreachable;
        } catch (RuntimeException defect) {
            if (ids.size() > 1) {
                ids.forEach(id -> purge(List.of(id), endedBy));
            } else {
                log.error("run {} met a defect in Waybill, and keeps its payloads for now", ids.get(0), defect);
            }
            return true;
        }
    }

    /** It may have been cancelled or contradicted since it was found. */
    private static boolean expired(Run run, Instant endedBy) {
        return run.ended() != null
                && !run.ended().at().isAfter(endedBy)
                && run.openCases().isEmpty();
    }
}
