package dev.waybill.service.triggers;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.outbox.DeadLetterStore.Envelope;
import dev.waybill.ledger.outbox.DeadLetterStore.Letter;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.service.Refusal;
import dev.waybill.service.deadletters.DeadLetterQueue;
import dev.waybill.service.deadletters.RefusedRequests;
import dev.waybill.service.runs.Intake;
import dev.waybill.service.runs.Submission;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Ids;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Starts a trigger's run, or keeps its request as a dead letter. Either is harmless to repeat, on any node. */
@Component
record TriggeredRuns(
        Intake intake,
        RefusedRequests refused,
        DeadLetterQueue copies,
        DuplicateIndex duplicateIndex,
        Ledger ledger,
        LiveSetup setup,
        InstantSource clock,
        Memory memory) {
    private static final Logger log = LoggerFactory.getLogger(TriggeredRuns.class);
    private static final int DEFECTS_BORNE = 5;

    /** For the end of a run's id, so that nobody who lacks the ledger's identity can take that id beforehand. */
    String digest(String occasion) {
        return Ids.digest(ledger.identity() + "trigger " + occasion);
    }

    /** Gives {@code start} the id for an event. The event may be its own id, so an encrypted ledger keys that digest. */
    void withIdFor(String workflow, String event, Consumer<String> start) {
        ledger.encryption().steadily(() -> {
            Digests digests = ledger.encryption().digests();
            String plain = digest(workflow + " " + event);
            String former = workflow + "-" + plain.substring(0, 24);
            boolean known = digests.mixed()
                    && (duplicateIndex.byId(former, Json.NULL).isPresent() || refused.has(letterIdOf(former)));
            String id = known ? former : workflow + "-" + digests.stored(plain).substring(0, 24);
            start.accept(id);
            return id;
        });
    }

    /**
     * Returns once the run or the letter is durable.
     *
     * @param letter what is kept if there can be no run; it has the run's {@code id}
     * @param request gives nothing if no run is wanted, and may refuse
     */
    void start(String client, JsonNode letter, Supplier<Optional<Submission>> request) {
        for (int defects = 1; ; defects++) {
            try {
                memory.briefly(() -> request.get()
                        .map(wanted -> intake.submit(wanted, setup.settings().senderNamed(client))));
                return;
            } catch (Refusal refusal) {
                if (refusal.kind() == Refusal.Kind.UNAVAILABLE) {
                    throw refusal;
                }
                refuse(client, letter, refusal);
                return;
            } catch (DataAccessException later) {
                throw later;
            } catch (RuntimeException defect) {
                log.error("starting run {} met a defect in Waybill", letter.path("id"), defect);
                if (defects == DEFECTS_BORNE) {
                    refuse(
                            client,
                            letter,
                            Refusal.Kind.INVALID.because("starting its run failed inside Waybill " + defects
                                    + " times running; the log has the cause"));
                    return;
                }
            }
        }
    }

    void refuse(String client, JsonNode request, Refusal refusal) {
        String id = request.path("id").asString();
        // It has its run already, from before an edit to the workflow or from a replay.
        if (duplicateIndex.byId(id, Json.NULL).isEmpty()) {
            var letter = new Letter(
                    letterIdOf(id),
                    clock.instant().truncatedTo(ChronoUnit.MILLIS),
                    new Envelope(refusal.problem().detail(), client, null, null),
                    Json.MAPPER.writeValueAsBytes(request));
            if (refused.keep(letter, refusal, null)) {
                copies.copy(letter);
            }
        }
    }

    UUID letterIdOf(String run) {
        return Ids.derive(ledger.identity(), "letter " + run);
    }
}
