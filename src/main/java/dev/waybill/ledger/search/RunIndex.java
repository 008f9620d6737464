package dev.waybill.ledger.search;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.waybill.core.run.InputKey;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.log.Ledger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds runs, newest first. */
@Component
public record RunIndex(JdbcClient jdbc, Ledger ledger) {
    /** How many numbers a {@link #sweep} covers. */
    public static final int STRETCH = 5000;

    public record Found(String id, long number) {
        static Found in(ResultSet row, int place) throws SQLException {
            return new Found(row.getString("id"), row.getLong("number"));
        }

        public String cursor() {
            return Long.toString(number);
        }
    }

    public Page<Found> find(RunSearch search, @Nullable String cursor, int size) {
        long before = cursor == null ? Long.MAX_VALUE : numberAt(cursor);
        String[] teams = search.teamNames();
        int limit = size + 1;
        List<Found> rows;
        if (search.filter().indexed()) {
            rows = lookUp(search, search.readable(), before, limit);
        } else if (teams == null) {
            rows = new Shelves(jdbc, search.shelves()).newest(search.onAShelf(), before, limit);
        } else {
            Where ofTheTeams = search.shelves()
                    .and("workflow IN (SELECT name FROM definitions WHERE owner = ANY (?::text[]))", teams);
            List<Found> owned =
                    new Shelves(jdbc, ofTheTeams).newest(search.onAShelf().and(RunSearch.OWNED, teams), before, limit);
            List<Found> withACase = lookUp(
                    search,
                    new Where().and("id = ANY (ARRAY (SELECT run FROM cases WHERE owner = ANY (?::text[])))", teams),
                    before,
                    limit);
            rows = Stream.concat(owned.stream(), withACase.stream())
                    .distinct()
                    .sorted(Comparator.comparingLong(Found::number).reversed())
                    .limit(limit)
                    .toList();
        }
        return Page.of(rows, size, Found::cursor);
    }

    /** The cursor before which lie all the runs that there are now. */
    public String top() {
        return jdbc.sql("SELECT (last_value + 1)::text FROM runs_number_seq")
                .query(String.class)
                .single();
    }

    /**
     * For whoever reads all that match. It takes a stretch of numbers from every shelf, which reads no run twice however many shelves there are.
     * So a page may be empty, and still have a next.
     */
    public Page<Found> sweep(RunSearch search, String cursor) {
        if (search.filter().indexed()) {
            return find(search, cursor, STRETCH);
        }
        long before = numberAt(cursor);
        long from = before - STRETCH;
        Where each = search.onAShelf().and(search.readable());
        return new Page<>(
                new Shelves(jdbc, search.shelves()).stretch(each, from, before), from > 0 ? Long.toString(from) : null);
    }

    /** Of every label that a run which matches can have, by its own workflow or by one above it. */
    public List<String> labelNames(RunSearch search) {
        Where readable = search.shelves().and("""
                workflow IN (SELECT name FROM definitions WHERE owner = ANY (?::text[])
                             UNION SELECT workflow FROM cases WHERE owner = ANY (?::text[]))
                """, search.teamNames());
        return new Shelves(jdbc, readable).labelNames();
    }

    private static List<Found> read(JdbcClient.StatementSpec query) {
        return query.query(Found::in).list();
    }

    /** Those of the runs that have ended or need review. */
    public List<String> atRest(Collection<String> ids) {
        return jdbc.sql("""
                SELECT asked.id FROM unnest(?::text[]) AS asked (id)
                CROSS JOIN LATERAL (SELECT state FROM runs WHERE id = asked.id LIMIT 1) AS run
                WHERE run.state NOT IN ('running', 'compensating')
                """)
                .param((Object) ids.toArray(String[]::new))
                .query((row, n) -> row.getString("id"))
                .list();
    }

    /** Few runs have any one text, so they are fetched by it and then sorted. Most runs may have one label or tenant, so those indexes have them in order. */
    private List<Found> lookUp(RunSearch search, Where rights, long before, int limit) {
        RunFilter filter = search.filter();
        Digests digests = ledger.encryption().digests();
        Where where = search.shelves().and(search.onAShelf()).and(rights);
        String[] spellings = spellingsOf(filter.text(), filter.tenant());
        if (spellings != null) {
            String[] keys = Stream.of(spellings)
                    .map(key -> requireNonNull(DuplicateIndex.keyDigest(ledger.identity(), key)))
                    .flatMap(key -> Stream.of(digests.sought(key)))
                    .toArray(String[]::new);
            String[] references = Stream.of(spellings)
                    .flatMap(reference -> Reference.sought(reference, digests))
                    .toArray(String[]::new);
            where.andWith("""
                    id = ANY (ARRAY (
                        SELECT coalesce(alias_of, id) FROM runs
                        WHERE id = ANY (?::text[]) OR (id <> lower(id) AND lower(id) = ANY (?::text[]))
                           OR correlation_id = ANY (?::text[])
                           OR (correlation_id <> lower(correlation_id) AND lower(correlation_id) = ANY (?::text[]))
                           OR key = ANY (?::text[])
                        UNION SELECT run FROM run_references
                        WHERE reference = ANY (?::text[]) OR (reference <> lower(reference) AND lower(reference) = ANY (?::text[]))))
                    """, List.of(spellings, spellings, spellings, spellings, keys, references, references));
        }
        where.and("tenant = ?", filter.tenant())
                .and("correlation_id = ?", filter.correlationId())
                .and("held_by IS NOT NULL AND ? IN (held_by, split_part(held_by, '@', 1))", filter.waitingFor());
        if (!filter.labels().isEmpty()) {
            return labelled(search, where, before, limit);
        }
        return read(where.and("alias_of IS NULL AND number < ?", before)
                .between(jdbc, "SELECT id, number FROM runs", "ORDER BY number DESC LIMIT " + limit));
    }

    /**
     * It goes through the runs of the rarest label. If even those are many, it goes through the shelves instead, where these hold few runs, or
     * let it pass over those after a date.
     */
    private List<Found> labelled(RunSearch search, Where where, long before, int limit) {
        List<LabelledRuns> labels = search.filter().labels().stream()
                .map(label -> LabelledRuns.of(label, jdbc, ledger))
                .sorted(Comparator.comparingInt(LabelledRuns::count))
                .toList();
        LabelledRuns rarest = labels.get(0);
        labels.subList(1, labels.size()).forEach(other -> other.addTo(where));
        var shelves = new Shelves(jdbc, search.shelves());
        if (rarest.areMany() && (search.filter().period().until() != null || shelves.holdFewRuns())) {
            return shelves.newest(rarest.addTo(where), before, limit);
        }
        // The index has each form of a label in order, but not two of them together.
        return rarest.forms().stream()
                .flatMap(form -> read(new Where()
                                .and("label = ?::uuid", form)
                                .and("run_number < ?", before)
                                .and(where)
                                .between(
                                        jdbc,
                                        "SELECT id, number FROM runs JOIN run_labels ON run = id",
                                        "ORDER BY run_number DESC LIMIT " + limit))
                        .stream())
                .distinct()
                .sorted(Comparator.comparingLong(Found::number).reversed())
                .limit(limit)
                .toList();
    }

    /** As it was typed, and without what copying adds round it; and each as the key of the tenant. The ledger's {@code lower} folds only ASCII. */
    private static String @Nullable [] spellingsOf(@Nullable String text, @Nullable String tenant) {
        if (text == null) {
            return null;
        }
        String bare = CharMatcher.whitespace()
                .or(CharMatcher.forPredicate(c -> Character.getType(c) == Character.FORMAT))
                .trimFrom(text);
        return Stream.of(
                        text,
                        bare,
                        Ascii.toLowerCase(bare),
                        bare.toLowerCase(Locale.ROOT),
                        bare.toUpperCase(Locale.ROOT))
                .flatMap(spelling -> Stream.of(spelling, InputKey.within(tenant, spelling)))
                .filter(spelling -> spelling.indexOf(0) < 0)
                .distinct()
                .toArray(String[]::new);
    }

    private static long numberAt(String cursor) {
        try {
            return Long.parseLong(cursor);
        } catch (NumberFormatException e) {
            throw new Page.InvalidCursorException();
        }
    }
}
