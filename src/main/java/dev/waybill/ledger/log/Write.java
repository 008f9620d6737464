package dev.waybill.ledger.log;

import dev.waybill.core.audit.AuditRecord;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.RepeatMarker;
import dev.waybill.definition.config.QueueNames;
import dev.waybill.ledger.budget.Charge;
import dev.waybill.ledger.limits.CounterChange;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.support.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An append on its way to the database. Its bytes are prepared by its caller's thread, so that the one writer has only
 * to send them.
 *
 * @param committed false if it collided
 */
public record Write(
        Append append,
        Bytes bytes,
        @Nullable String keyDigest,
        List<Letter> letters,
        @Nullable Charge charge,
        @Nullable LockMove lockMove,
        @Nullable CounterChange counters,
        List<LastAnswers.Row> answers,
        List<LabelChange> labels,
        List<AuditRecord> audit,
        CompletableFuture<Boolean> committed) {
    /** @param inputDigest only for a new run */
    @SuppressWarnings("ArrayRecordComponent") // handed to the driver as they are, and never compared
    record Bytes(byte[] entries, long weight, byte @Nullable [] brief, byte @Nullable [] inputDigest) {}

    /**
     * A row of the outbox.
     *
     * @param reports whether it holds the run, as replies and dead letters do, and so has to be purged with it
     * @param line the same for messages that must keep their order
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Letter(
            String run,
            @Nullable String team,
            @Nullable String broker,
            boolean reports,
            byte[] body,
            @Nullable Long line) {}

    static Write of(Append append, List<Outgoing> news, UUID ledger) {
        byte[] digest = append.starts()
                ? DuplicateIndex.digestOf(
                        append.after().essenceOf(append.after().accepted().input()))
                : null;
        List<Letter> letters =
                news.stream().map(outgoing -> letter(append.run(), outgoing)).toList();
        return new Write(
                append,
                new Bytes(
                        EntryFormat.write(append.entries()),
                        append.weight(),
                        EntryFormat.brief(append.entries(), append.weight()),
                        digest),
                append.starts()
                        ? DuplicateIndex.keyDigest(
                                ledger, append.after().accepted().key())
                        : null,
                letters,
                Charge.of(append),
                LockMove.of(append, ledger),
                CounterChange.of(append, ledger),
                LastAnswers.in(append, ledger),
                LabelChange.of(append, ledger),
                AuditRecord.in(append.before().run(), append.entries(), append.after()),
                new CompletableFuture<>());
    }

    Entry.Accepted accepted() {
        return append.after().accepted();
    }

    Optional<RepeatMarker> occasion() {
        return Optional.ofNullable(accepted().occasion());
    }

    int size() {
        return bytes.entries().length
                + letters.stream().mapToInt(letter -> letter.body().length).sum();
    }

    public static Letter letter(String run, Outgoing outgoing) {
        byte[] body = Json.MAPPER.writeValueAsBytes(outgoing);
        return outgoing instanceof Outgoing.Message message
                ? new Letter(
                        run,
                        null,
                        message.to().broker(),
                        !message.to().name().equals(QueueNames.EVENTS),
                        body,
                        message.lineOf(run))
                : new Letter(run, ((Outgoing.ForTeam) outgoing).team(), null, false, body, null);
    }
}
