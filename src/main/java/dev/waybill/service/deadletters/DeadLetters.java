package dev.waybill.service.deadletters;

import static dev.waybill.service.Refusal.Kind.INVALID;
import static dev.waybill.service.Refusal.Kind.NOT_FOUND;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.audit.AuditAction;
import dev.waybill.core.audit.AuditRecord;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.source.Source;
import dev.waybill.definition.trigger.Trigger;
import dev.waybill.ledger.log.Definitions;
import dev.waybill.ledger.outbox.DeadLetterStore;
import dev.waybill.ledger.outbox.DeadLetterStore.Letter;
import dev.waybill.ledger.search.AuditTrail;
import dev.waybill.ledger.search.OpenCounts;
import dev.waybill.ledger.search.Page;
import dev.waybill.service.Document;
import dev.waybill.service.Rights;
import dev.waybill.service.runs.Intake;
import dev.waybill.service.runs.Receipt;
import dev.waybill.service.runs.Signal;
import dev.waybill.service.runs.Signalling;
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
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** What an admin can do with dead letters: list, read, replay and discard them. */
@Component
public record DeadLetters(
        DeadLetterStore store,
        DeadLetterQueue queue,
        Intake intake,
        Signalling signalling,
        LiveSetup setup,
        Definitions definitions,
        OpenCounts open,
        AuditTrail audit,
        InstantSource clock,
        Memory memory) {
    private static final Logger log = LoggerFactory.getLogger(DeadLetters.class);

    /** {@link UUID#fromString} takes more than this. */
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final Pattern CURSOR = Pattern.compile("([0-9]{1,14})_(" + ID + ")");
    private static final String FIRST_PAGE = "99999999999999_" + new UUID(0, 0);
    private static final int LISTED_CHARACTERS = 200;
    private static final int LISTED_BYTES = 1000;

    /** Newest first, each with only the start of its body. */
    public Page<DeadLetter> find(@Nullable String cursor, int size, Client client) {
        requireAdmin(client);
        Matcher place = CURSOR.matcher(requireNonNullElse(cursor, FIRST_PAGE));
        if (!place.matches()) {
            throw new Page.InvalidCursorException();
        }
        Set<String> masked = maskedFields();
        List<DeadLetter> letters = store
                .before(
                        Instant.ofEpochMilli(Long.parseLong(place.group(1))),
                        UUID.fromString(place.group(2)),
                        size + 1,
                        LISTED_BYTES)
                .stream()
                // A value may come before the field that masks it, so the whole body is read, one at a time.
                .map(start -> memory.briefly(() -> DeadLetter.of(
                        masked.isEmpty() || start.body() == null || start.body().length < LISTED_BYTES
                                ? start
                                : charged(store.find(start.id()).orElse(start)),
                        LISTED_CHARACTERS,
                        masked)))
                .toList();
        return Page.of(letters, size, letter -> letter.at().toEpochMilli() + "_" + letter.id());
    }

    public DeadLetter show(String id, Client client) {
        requireAdmin(client);
        return DeadLetter.of(charged(fetch(id, store::find)), Document.MAX_BYTES, maskedFields());
    }

    /**
     * Submits a refused request again, as its sender, whose reply address gets the run. The letter is gone once the run is
     * durable, and stays if the request is refused again.
     *
     * @param corrected the request to submit in place of the letter's own; what it leaves masked gets its value back
     */
    public Receipt replay(String id, byte @Nullable [] corrected, Client client) {
        requireAdmin(client);
        Letter letter = fetch(id, store::claim);
        Receipt receipt;
        try {

            if (letter.envelope().run() != null) {
                throw INVALID.because(
                        "this letter reports the exhausted run %s, which is never replayed; resolve its case"
                                .formatted(Json.write(letter.envelope().run())));
            }
            String sender = requireNonNull(letter.envelope().client());
            // The users of an external broker need not be clients, so there a sender is never gone.
            boolean gone = setup.settings().broker() instanceof Settings.Broker.Embedded
                    && !setup.settings().clients().containsKey(sender)
                    && !sender.startsWith(Trigger.CLIENT);
            receipt = submit(
                    charged(letter), corrected, gone ? client : setup.settings().senderNamed(sender));
        } catch (RuntimeException refused) {
            store.release(letter.id());
            throw refused;
        }
        remove(
                letter,
                AuditRecord.onRun(clock.instant(), client.name(), AuditAction.REPLAY, nameOf(letter), receipt.run()));
        log.info(
                "{} replayed the dead letter {} as the run {}",
                client.name(),
                letter.id(),
                receipt.run().id());
        return receipt;
    }

    /** Those of the letters that report a run whose case has been resolved since. */
    public Set<UUID> dealtWith(List<DeadLetter> letters) {
        Set<String> waiting = open.stillExhausted(letters.stream()
                .flatMap(letter -> Stream.ofNullable(letter.run()))
                .toList());
        return letters.stream()
                .filter(letter -> letter.run() != null && !waiting.contains(letter.run()))
                .map(DeadLetter::id)
                .collect(Collectors.toSet());
    }

    /** An exhausted run keeps its case. Returns the letter as it was listed. */
    public DeadLetter discard(String id, Client client) {
        requireAdmin(client);
        Letter letter = fetch(id, store::claim);
        DeadLetter listed = DeadLetter.of(charged(letter), LISTED_CHARACTERS, maskedFields());
        remove(letter, AuditRecord.of(clock.instant(), client.name(), AuditAction.DISCARD, nameOf(letter)));
        log.info("{} discarded the dead letter {}", client.name(), letter.id());
        return listed;
    }

    private Receipt submit(Letter letter, byte @Nullable [] corrected, Client sender) {
        byte[] body = requireNonNullElse(letter.body(), new byte[0]);
        byte[] message = corrected == null
                ? body
                : new MaskedRequest(Encoding.readable(body), maskedFields()).restore(corrected);
        Optional<TriggerEvent> event =
                TriggerEvent.inLetter(requireNonNull(letter.envelope().client()), message);
        if (event.isPresent()) {
            return intake.submit(
                    event.get()
                            .requestIn(setup.get())
                            .orElseThrow(() -> INVALID.because(
                                    "no trigger of " + Json.write(event.get().workflow())
                                            + " takes this event now; discard the letter")),
                    sender);
        }
        String from = letter.envelope().source();
        Source source = from == null ? null : setup.get().sources().get(from);
        if (from != null && source == null && corrected == null) {
            throw INVALID.because("the source " + from
                    + " is gone; declare it again, or replay the letter with a whole request in its place");
        }
        if (source == null && Signal.isIn(Document.read(message))) {
            return signalling.signal(
                    Signal.of(Document.read(message)), letter.envelope().replyTo(), sender);
        }
        Submission request = source == null
                ? Submission.of(Document.read(message))
                : new SourceMessage(
                                message, requireNonNullElse(letter.envelope().headers(), Map.of()))
                        .requestAt(source);
        return intake.submit(request.replyingTo(letter.envelope().replyTo()), sender);
    }

    /** To mask it parses it twice. */
    private Letter charged(Letter letter) {
        memory.current().admit(letter.id(), letter.body() == null ? 0 : 2 * JsonCost.of(letter.body()));
        return letter;
    }

    static String nameOf(Letter letter) {
        return "dead letter " + letter.id();
    }

    private void remove(Letter letter, AuditRecord record) {
        audit.addWith(record, () -> store.delete(letter.id()));
        queue.removeCopy(letter.id());
    }

    /** That its workflow is gone may be the very reason why a request was refused. */
    private Set<String> maskedFields() {
        return Stream.concat(
                        setup.get().workflows().values().stream(),
                        definitions.latest().stream().map(definitions::workflow))
                .flatMap(workflow -> workflow.mask().stream())
                .collect(Collectors.toSet());
    }

    private static Letter fetch(String id, Function<UUID, Optional<Letter>> source) {
        return Optional.of(id)
                .filter(ID.asMatchPredicate())
                .map(UUID::fromString)
                .flatMap(source)
                .orElseThrow(() -> NOT_FOUND.because(
                        "there is no dead letter " + Json.write(id) + "; it may have been replayed or discarded"));
    }

    private static void requireAdmin(Client client) {
        Rights.requireAdmin(client, "handle dead letters");
    }
}
