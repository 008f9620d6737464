package dev.waybill.service.admin;

import static dev.waybill.service.Refusal.Kind.UNREADABLE;

import dev.waybill.core.audit.AuditAction;
import dev.waybill.core.audit.AuditRecord;
import dev.waybill.core.mask.Mentions;
import dev.waybill.core.report.RunSubjects;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.ledger.queue.Inbox;
import dev.waybill.ledger.retention.ErasureQueue;
import dev.waybill.ledger.retention.SubjectBackfill;
import dev.waybill.ledger.search.AuditTrail;
import dev.waybill.service.Document;
import dev.waybill.service.Failures;
import dev.waybill.service.Rights;
import dev.waybill.service.deadletters.LetterErasure;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Counts;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Takes all that is readable of one subject out of the ledger. Asking again is harmless, and says what is still pending. */
@Component
public record Erasures(
        SubjectBackfill backfill,
        ErasureQueue queue,
        ErasureSweep sweep,
        LetterErasure letters,
        Inbox inbox,
        AuditTrail audit,
        LiveSetup setup,
        InstantSource clock) {
    private static final Logger log = LoggerFactory.getLogger(Erasures.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /**
     * @param erased the runs that this request has purged
     * @param pending those that will be, once they have ended
     */
    public record Report(long erased, long pending) {}

    /** @param request read only once the client is known to have the right */
    public Report erase(Supplier<Document> request, Client client) {
        Rights.requireAdmin(client, "erase a subject");
        String subject = subjectIn(request.get());
        requireEarlierRunsIndexed();
        var found = new AtomicLong();
        Instant now = clock.instant();
        audit.addWith(
                AuditRecord.of(now, client.name(), AuditAction.ERASE, "subject " + queue.digestOf(subject)), () -> {
                    found.set(queue.add(subject, now));
                    return true;
                });
        sweep.begin(subject, PATIENCE);
        long pending = queue.pending(subject);
        eraseOutsideRuns(subject, pending, client);
        var report = new Report(Math.max(0, found.get() - pending), pending);
        log.info(
                "{} erased a subject: {} purged, {} pending",
                client.name(),
                Counts.of(report.erased(), "run"),
                pending);
        return report;
    }

    /** All this takes the subject's text, which is kept nowhere, so only the request can do it. */
    private void eraseOutsideRuns(String subject, long pending, Client client) {
        letters.ofSubject(subject, client);
        var mentions = new Mentions(subject);
        // An open run may yet come to wait for an event that has arrived early.
        if (pending == 0 && mentions.distinctive()) {
            inbox.dropUnclaimed(mentions::areIn);
        }
        List<Destination> reachable = setup.settings().destinations().values().stream()
                .filter(destination -> destination.forTenant(subject) != null)
                .toList();
        queue.eraseTenant(
                subject,
                reachable.stream()
                        .map(destination -> Destination.nameOf(destination.name(), subject))
                        .toList(),
                reachable.stream()
                        .filter(destination -> !destination.tenants().isEmpty())
                        .map(destination -> Destination.nameOf(destination.name(), subject))
                        .toList());
    }

    private void requireEarlierRunsIndexed() {
        long began = System.nanoTime();
        for (Optional<String> unfinished = backfill.advance();
                unfinished.isPresent();
                unfinished = backfill.advance()) {
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw Failures.unavailable("the subjects of the earlier runs of " + unfinished.get()
                        + " are still being found, so an erasure could miss some");
            }
        }
    }

    private static String subjectIn(Document request) {
        request.allowOnly(List.of("subject"));
        try {
            return RunSubjects.textOf(request.given("subject").orElse(Json.NULL))
                    .orElseThrow(() -> UNREADABLE.because("say with \"subject\" whose data is to be erased"));
        } catch (EvaluationException e) {
            throw UNREADABLE.because("\"subject\" is not usable: " + e.reason());
        }
    }
}
