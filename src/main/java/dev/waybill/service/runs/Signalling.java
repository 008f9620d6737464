package dev.waybill.service.runs;

import dev.waybill.core.decision.Signals;
import dev.waybill.core.review.Unreadable;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.engine.session.OutboxMessages;
import dev.waybill.engine.session.RunJournal;
import dev.waybill.ledger.outbox.Outbox;
import dev.waybill.service.Refusal;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Spelling;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Gives a run a signal, by whichever door it comes. */
@Component
public record Signalling(RunJournal journal, Outbox outbox, Memory memory, InstantSource clock) {
    /** For a message. Its reply is the run as it is with the signal. */
    public Receipt signal(Signal signal, @Nullable ReplyAddress replyTo, Client client) {
        Receipt receipt = signal(signal.id(), signal.name(), signal.body(), client);
        if (replyTo != null) {
            outbox.post(
                    receipt.run().id(),
                    OutboxMessages.replyTo(
                            receipt.run(),
                            new Entry.ReplyRequested(clock.instant(), replyTo, receipt.duplicate()),
                            memory.largestMessage()));
        }
        return receipt;
    }

    /** Returns once the signal is durable. Its receipt is a duplicate if the run had the same one already. */
    public Receipt signal(String id, String name, JsonNode body, Client client) {
        var copy = new AtomicBoolean();
        Run signalled = journal.amend(id, run -> {
                    List<Entry> entries = entriesFor(Runs.visible(run, id, client), name, body, client);
                    copy.set(entries.isEmpty());
                    return entries;
                })
                .orElseThrow(() -> Runs.notFound(id));
        return new Receipt(signalled, copy.get());
    }

    private List<Entry> entriesFor(Run run, String name, JsonNode body, Client client) {
        if (!client.actsFor(run.accepted().client())) {
            throw Refusal.Kind.FORBIDDEN.because("only its requester or an admin may signal a run");
        }
        if (run.unreadable()) {
            throw Refusal.Kind.CONFLICT.because(Unreadable.REASON + ", so it takes no signal now");
        }
        List<String> names = Signals.namesIn(run.workflow());
        if (!names.contains(name)) {
            throw Refusal.Kind.NOT_FOUND.because(
                    names.isEmpty()
                            ? run.workflow().name() + " waits for no signal"
                            : Spelling.unknown("signal", name, names));
        }
        Entry.Signalled first = run.signals().get(name);
        if (first != null && Json.canonical(first.body()).equals(Json.canonical(body))) {
            return List.of();
        }
        Instant now = clock.instant();
        if (first != null || !Signals.isAwaited(run, name, now)) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    first != null
                            ? "the run has had this signal, with another body"
                            : "the run no longer waits for this signal",
                    run.id());
        }
        return List.of(new Entry.Signalled(now, name, body, client.name()));
    }
}
