package dev.waybill.ledger.log;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.answer.LastAnswer;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.encryption.RowId;
import dev.waybill.support.memory.Share;
import dev.waybill.support.text.Ids;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the last answer to a read with {@code stale}. Its table only points into the entries, so an answer goes when its run is purged. */
@Component
public record LastAnswers(JdbcClient jdbc, Ledger ledger) {
    /**
     * Where an answer is.
     *
     * @param question a digest
     */
    record Row(String question, Instant at, String run, int seq, String key) {}

    private record Place(String run, int seq, String key, long weight) {}

    static List<Row> in(Append append, UUID ledger, Digests digests) {
        var rows = new ArrayList<Row>();
        for (Entry entry : append.entries()) {
            if (entry instanceof Entry.Answered answered && LastAnswer.isOne(answered.answer())) {
                Operation read = append.after().operation(answered.key());
                // A late answer may be to a request that a person has revised since.
                if (LastAnswer.appliesTo(read)) {
                    read.sends().stream()
                            .map(call -> requireNonNull(call.sent()))
                            .filter(sent -> sent.attempt() == answered.attempt())
                            .map(sent -> digest(
                                    ledger, LastAnswer.question(append.after(), read, sent.site(), sent.account())))
                            .forEach(question -> rows.add(new Row(
                                    digests.stored(question),
                                    answered.at(),
                                    append.run(),
                                    append.seq(),
                                    read.key().toString())));
                }
            }
        }
        return rows;
    }

    /** @param share is charged for it under {@code part}, which the caller releases */
    public Optional<LastAnswer> find(String question, Share share, Object part) {
        return jdbc.sql("""
        SELECT run, seq, key, weight
        FROM (SELECT * FROM last_answers WHERE question = ? ORDER BY at DESC LIMIT 1) AS last JOIN entries USING (run, seq)
        """)
                .param(ledger.encryption().digests().stored(digest(ledger.identity(), question)))
                .query(Place.class)
                .optional()
                .flatMap(place -> {
                    share.insist(part, place.weight() + Weights.inTransit(place.weight()));
                    return read(place);
                });
    }

    private Optional<LastAnswer> read(Place place) {
        return jdbc
                .sql("SELECT body FROM entries WHERE run = ? AND seq = ?")
                .params(place.run(), place.seq())
                .query((row, n) -> EntryFormat.read(
                                row.getBytes("body"), RowId.ofEntries(place.run(), place.seq()), ledger.encryption())
                        .orElse(List.of()))
                .list()
                .stream()
                .flatMap(List::stream)
                .flatMap(entry -> entry instanceof Entry.Answered answered
                                && answered.key().toString().equals(place.key())
                                && LastAnswer.isOne(answered.answer())
                        ? Stream.of(new LastAnswer(place.run(), answered))
                        : Stream.empty())
                .findFirst();
    }

    private static String digest(UUID ledger, String question) {
        return Ids.digest(ledger + "read " + question);
    }
}
