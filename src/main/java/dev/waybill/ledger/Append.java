package dev.waybill.ledger;

import dev.waybill.recovery.Awaited;
import dev.waybill.recovery.Case;
import dev.waybill.recovery.Entry;
import dev.waybill.recovery.Operation;
import dev.waybill.recovery.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Entries for one run, to be committed wholly at the place after {@code before}, or not at all. */
public record Append(Stored before, List<Entry> entries, Run after, Custody custody) {
    /** A longer reference is stored and shown, but cannot be searched for. */
    private static final int SEARCHABLE = 500;

    public static Append of(Stored before, List<Entry> entries, Custody custody) {
        return new Append(before, entries, before.run().after(entries), custody);
    }

    String run() {
        return after.id();
    }

    int seq() {
        return before.next();
    }

    boolean starts() {
        return seq() == 0;
    }

    /** Most appends change nothing that is indexed, and leave the run's row alone. */
    boolean reindexes() {
        return !starts()
                && (!(custody instanceof Custody.Unchanged) || before.run().state() != after.state());
    }

    boolean freesKey() {
        return after.ended() != null
                && after.accepted().key() != null
                && after.standing().isEmpty();
    }

    @Nullable
    Instant endedAt() {
        return after.ended() == null ? null : after.ended().at();
    }

    @Nullable
    Instant keyUntil() {
        Duration window = after.workflow().keyWindow();
        return after.ended() == null || window == null
                ? null
                : after.ended().at().plus(window);
    }

    private Stream<Operation> touched() {
        return entries.stream()
                .filter(Entry.OfOperation.class::isInstance)
                .map(entry -> ((Entry.OfOperation) entry).key())
                .distinct()
                .map(after::operation);
    }

    Stream<Case> changedCases() {
        List<Case> old = before.run().cases();
        return IntStream.range(0, after.cases().size())
                .filter(i -> i >= old.size() || !old.get(i).equals(after.cases().get(i)))
                .mapToObj(after.cases()::get);
    }

    /** The waits for webhooks that begin with it. */
    public Stream<Awaited> newWaits() {
        return touched()
                .flatMap(operation -> Awaited.of(after, operation)
                        .filter(wait -> !before.run()
                                .find(wait.key())
                                .flatMap(earlier -> Awaited.of(before.run(), earlier))
                                .equals(Optional.of(wait)))
                        .stream());
    }

    Stream<String> newReferences() {
        return touched()
                .flatMap(operation -> Stream.ofNullable(operation.reference())
                        .filter(reference -> !reference.equals(before.run()
                                .find(operation.key())
                                .map(Operation::reference)
                                .orElse(null))))
                .filter(Append::searchable);
    }

    static boolean searchable(String reference) {
        return reference.length() <= SEARCHABLE && reference.indexOf(0) < 0;
    }
}
