package dev.waybill.service.deadletters;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.audit.AuditAction;
import dev.waybill.core.audit.AuditRecord;
import dev.waybill.core.mask.Mentions;
import dev.waybill.core.report.RunSubjects;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.source.Source;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.outbox.DeadLetterStore;
import dev.waybill.ledger.outbox.DeadLetterStore.Letter;
import dev.waybill.ledger.search.AuditTrail;
import dev.waybill.service.Document;
import dev.waybill.service.Refusal;
import dev.waybill.service.runs.SourceMessage;
import dev.waybill.service.runs.Submission;
import dev.waybill.service.runs.TriggerEvent;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.JsonCost;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Encoding;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Takes a subject out of the dead letters. A copy on the broker goes first, since only its letter leads to it. */
@Component
public record LetterErasure(
        DeadLetterStore store,
        DeadLetterQueue queue,
        AuditTrail audit,
        LiveSetup setup,
        InstantSource clock,
        Memory memory) {
    private static final int AT_A_TIME = 50;
    private static final int SHORT_BYTES = 16 << 10;
    private static final Instant END_OF_TIME = Instant.parse("9999-01-01T00:00:00Z");

    /**
     * The reports of these runs from when they were exhausted.
     *
     * @param others further letters that hold them, if they exist
     */
    public void ofRuns(List<String> runs, List<UUID> others) {
        for (UUID letter : store.reporting(runs, others)) {
            queue.removeCopy(letter);
            store.delete(letter);
        }
    }

    /** The subject's refused requests. Each could have been replayed, so each is on record as discarded. */
    public void ofSubject(String subject, Client admin) {
        List<Letter> page = store.before(END_OF_TIME, new UUID(0, 0), AT_A_TIME, SHORT_BYTES);
        while (!page.isEmpty()) {
            page.stream()
                    .filter(start -> start.envelope().run() == null)
                    .filter(start -> memory.briefly(() -> holds(whole(start), subject)))
                    .forEach(letter -> discard(letter, admin));
            Letter last = page.get(page.size() - 1);
            page = store.before(last.at(), last.id(), AT_A_TIME, SHORT_BYTES);
        }
    }

    private Letter whole(Letter start) {
        Letter letter = start.body() == null || start.body().length < SHORT_BYTES
                ? start
                : store.find(start.id()).orElse(start);
        memory.current().admit(letter.id(), letter.body() == null ? 0 : 2 * JsonCost.of(letter.body()));
        return letter;
    }

    /** A request that says whose it is goes by that, and any other by its text. */
    private boolean holds(Letter letter, String subject) {
        byte[] body = requireNonNullElse(letter.body(), new byte[0]);
        Set<String> named = subjectsOf(letter, body);
        return named.isEmpty()
                ? new Mentions(subject).areIn(Encoding.readable(body) + "\n" + Json.write(letter.envelope()))
                : named.contains(subject);
    }

    private Set<String> subjectsOf(Letter letter, byte[] body) {
        Setup live = setup.get();
        String from = letter.envelope().source();
        Source source = from == null ? null : live.sources().get(from);
        try {
            Submission request = source == null
                    ? TriggerEvent.inLetter(requireNonNullElse(letter.envelope().client(), ""), body)
                            .flatMap(event -> event.requestIn(live))
                            .orElseGet(() -> Submission.of(Document.read(body)))
                    : new SourceMessage(
                                    body, requireNonNullElse(letter.envelope().headers(), Map.of()))
                            .requestAt(source);
            Workflow workflow = live.workflows().get(request.workflow());
            return workflow == null || workflow.subject() == null
                    ? Set.of()
                    : RunSubjects.in(workflow.subject(), request.input());
        } catch (Refusal | EvaluationException unreadable) {
            return Set.of();
        }
    }

    private void discard(Letter letter, Client admin) {
        queue.removeCopy(letter.id());
        audit.addWith(
                AuditRecord.of(clock.instant(), admin.name(), AuditAction.DISCARD, DeadLetters.nameOf(letter)),
                () -> store.delete(letter.id()));
    }
}
