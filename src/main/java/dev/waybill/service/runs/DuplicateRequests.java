package dev.waybill.service.runs;

import static dev.waybill.service.Refusal.Kind.CONFLICT;
import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.Entry;
import dev.waybill.core.run.InputKey;
import dev.waybill.core.run.RepeatMarker;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.engine.session.OutboxMessages;
import dev.waybill.engine.session.RunJournal;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.outbox.Outbox;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.service.Refusal;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Worded;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Recognises a request as a copy of an earlier one: a duplicate, which gets the first run, or else a conflict. */
@Component
public class DuplicateRequests {
    /** What a request has in common with an earlier one. */
    enum Shared implements Worded {
        ID,
        KEY
    }

    /** How many earlier runs with equal input one request puts aside. */
    private static final int MAX_EXPIRED = 100;

    private static final int MAX_REPLY_ADDRESSES = 1000;

    private final Ledger ledger;
    private final RunJournal journal;
    private final Outbox outbox;
    private final DuplicateIndex duplicateIndex;
    private final InstantSource clock;
    private final Memory memory;
    private final List<Consumer<Run>> repeatListeners = new CopyOnWriteArrayList<>();

    DuplicateRequests(
            Ledger ledger,
            RunJournal journal,
            Outbox outbox,
            DuplicateIndex duplicateIndex,
            InstantSource clock,
            Memory memory) {
        this.outbox = outbox;
        this.ledger = ledger;
        this.journal = journal;
        this.duplicateIndex = duplicateIndex;
        this.clock = clock;
        this.memory = memory;
    }

    /** The listener hears of each request that starts nothing because it is a copy, which the ledger does not record. */
    public void onRepeat(Consumer<Run> listener) {
        repeatListeners.add(listener);
    }

    /** The run that has the request's id or holds its key, if there is one. */
    Optional<Receipt> find(Submission request, Client client, @Nullable String key) {
        String id = request.id();
        Optional<DuplicateIndex.Original> named =
                id == null ? Optional.empty() : duplicateIndex.byId(id, request.essence());
        if (named.isPresent()) {
            return Optional.of(duplicate(request, client, named.get(), Shared.ID));
        }
        DuplicateIndex.Original keyed = request.workflow().indexOf(0) >= 0
                ? null
                : duplicateIndex
                        .byKey(request.workflow(), key, request.essence())
                        .orElse(null);
        if (keyed == null || (id != null && !keyed.holdsKey())) {
            return Optional.empty();
        }
        Instant now = clock.instant();
        if (keyed.windowPassed(now)) {
            duplicateIndex.expireKey(keyed.run(), now);
            return Optional.empty();
        }
        requireSame(request, client, keyed, Shared.KEY);
        boolean raced = id != null && !duplicateIndex.alias(id, keyed.run(), request.essence());
        return raced ? find(request, client, key) : Optional.of(duplicate(request, client, keyed, Shared.KEY));
    }

    /** The run that a model's request repeats, under whatever id. */
    Optional<Receipt> findRetry(Submission request, Client client, RepeatMarker occasion) {
        String id = requireNonNull(request.id());
        for (int expired = 0; expired < MAX_EXPIRED; expired++) {
            DuplicateIndex.Original equal = duplicateIndex
                    .byOccasion(request.workflow(), client.name(), occasion, request.essence())
                    .orElse(null);
            if (equal == null) {
                break;
            }
            if (RepeatMarker.lasts(ledger.load(equal.run()).orElseThrow().run(), clock.instant())) {
                duplicateIndex.alias(id, equal.run(), request.essence()); // an id that is taken keeps its meaning
                return find(request, client, null);
            }
            duplicateIndex.forgetOccasion(equal.run());
        }
        return Optional.empty();
    }

    Receipt duplicate(Submission request, Client client, DuplicateIndex.Original original, Shared shared) {
        requireSame(request, client, original, shared);
        List<Entry> asked = request.replyEntries(clock.instant(), true);
        Run first = journal.amend(
                        original.run(),
                        run -> asked.stream()
                                .filter(entry -> isOwedLater(run, entry))
                                .toList())
                .orElseThrow();
        for (Entry entry : asked) {
            // One that was appended has had its reply, or will.
            if (entry instanceof Entry.ReplyRequested reply
                    && !first.replies().contains(reply)
                    && (first.state().atRest() || first.replies().size() >= MAX_REPLY_ADDRESSES)) {
                outbox.post(first.id(), OutboxMessages.replyTo(first, reply, memory.largestMessage()));
            }
        }
        repeatListeners.forEach(listener -> listener.accept(first));
        return new Receipt(first, true);
    }

    /** Only a new address of a run that has yet to end is recorded, so that copies cannot make a run grow without bound. */
    private static boolean isOwedLater(Run run, Entry entry) {
        return run.ended() == null
                && run.replies().size() < MAX_REPLY_ADDRESSES
                && entry instanceof Entry.ReplyRequested reply
                && run.replies().stream().noneMatch(known -> known.address().equals(reply.address()));
    }

    /** The first run may have had other defaults than its workflow has now, or none. */
    private boolean sameAsSent(Submission request, String run) {
        JsonNode sent = request.inputAsSent();
        Predicate<JsonNode> isItsInput = input -> duplicateIndex
                .byId(run, InputKey.essence(request.inheritedTenant(), input))
                .filter(DuplicateIndex.Original::sameInput)
                .isPresent();
        return isItsInput.test(sent)
                || ledger.load(run)
                        .map(first -> first.run().workflow().input())
                        .filter(schema ->
                                schema.violations(sent).isEmpty() && isItsInput.test(schema.withDefaults(sent)))
                        .isPresent();
    }

    private void requireSame(Submission request, Client client, DuplicateIndex.Original original, Shared shared) {
        String difference = !client.is(original.client())
                ? "from another client"
                : !original.workflow().equals(request.workflow())
                        ? "for another workflow"
                        : original.sameInput() || sameAsSent(request, original.run()) ? null : "with another input";
        if (difference != null) {
            String advice = shared == Shared.ID || !original.holdsKey() ? "; new work needs a new id" : "";
            throw new Refusal(
                    CONFLICT,
                    "the run %s has this %s, %s%s"
                            .formatted(Json.write(original.run()), shared.word(), difference, advice),
                    original.run());
        }
    }
}
