package dev.waybill.ledger.search;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.waybill.core.run.InputKey;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.log.Ledger;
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
    /**
     * A shelf is the runs of one state, workflow and client, which the index keeps in their order. This hops from each
     * shelf to the next, so a list costs by the number of shelves, not of runs. With an index for each filter, two that are
     * common but seldom go together would make PostgreSQL read the whole table.
     */
    private static final String SHELVES = """
            WITH RECURSIVE shelves AS (
                (SELECT state, workflow, client FROM runs ORDER BY state, workflow, client LIMIT 1)
                UNION ALL
                SELECT next.* FROM shelves AS shelf, LATERAL (
                    SELECT state, workflow, client FROM runs
                    WHERE (state, workflow, client) > (shelf.state, shelf.workflow, shelf.client)
                    ORDER BY state, workflow, client LIMIT 1) AS next
            ), wanted AS (SELECT * FROM shelves
            """;

    /** A page of N runs can only come from the N shelves whose newest runs are the newest. */
    private static final String NEWEST_OF_THE_SHELVES = """
            ), foremost AS (
                SELECT shelf.* FROM wanted AS shelf, LATERAL (
                    SELECT number FROM runs
                    WHERE (state, workflow, client) = (shelf.state, shelf.workflow, shelf.client) AND %1$s AND number < ?
                    ORDER BY number DESC LIMIT 1) AS newest
                ORDER BY number DESC LIMIT ?
            )
            SELECT id, number FROM foremost AS shelf, LATERAL (
                SELECT id, number FROM runs
                WHERE (state, workflow, client) = (shelf.state, shelf.workflow, shelf.client) AND %1$s AND number < ?
                ORDER BY number DESC LIMIT ?) AS page
            ORDER BY number DESC LIMIT ?
            """;

    private static final String STRETCH_OF_THE_SHELVES = """
            )
            SELECT id, number FROM wanted AS shelf, LATERAL (
                SELECT id, number FROM runs
                WHERE (state, workflow, client) = (shelf.state, shelf.workflow, shelf.client) AND %s AND number >= ? AND number < ?
                OFFSET 0) AS stretch
            ORDER BY number DESC
            """;

    private static final String COUNT_OF_THE_SHELVES = """
            )
            SELECT count(*) FROM (
                SELECT FROM wanted AS shelf, LATERAL (
                    SELECT FROM runs WHERE (state, workflow, client) = (shelf.state, shelf.workflow, shelf.client)
                    ORDER BY number DESC LIMIT %1$d) AS run
                LIMIT %1$d) AS counted
            """.formatted(LabelledRuns.MANY);

    private static final String LABELS_OF_THE_SHELVES = """
            ), labelling AS (
                SELECT workflow FROM wanted
                UNION
                SELECT name COLLATE "C" FROM definitions JOIN labelling ON workflow = ANY (children)
            )
            SELECT DISTINCT unnest(labels) AS label FROM definitions WHERE name IN (SELECT workflow FROM labelling) ORDER BY label
            """;

    /** How many numbers a {@link #sweep} covers. */
    public static final int STRETCH = 5000;

    public record Found(String id, long number) {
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
            rows = newest(search.shelves(), search.onAShelf(), before, limit);
        } else {
            List<Found> owned = newest(
                    search.shelves()
                            .and("workflow IN (SELECT name FROM definitions WHERE owner = ANY (?::text[]))", teams),
                    search.onAShelf().and(RunSearch.OWNED, teams),
                    before,
                    limit);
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
                read(search.shelves()
                        .between(jdbc, SHELVES, STRETCH_OF_THE_SHELVES.formatted(each.sql()))
                        .params(each.parameters())
                        .params(from, before)),
                from > 0 ? Long.toString(from) : null);
    }

    /** Of every label that a run which matches can have, by its own workflow or by one above it. */
    public List<String> labelNames(RunSearch search) {
        return search.shelves()
                .and("""
                workflow IN (SELECT name FROM definitions WHERE owner = ANY (?::text[])
                             UNION SELECT workflow FROM cases WHERE owner = ANY (?::text[]))
                """, search.teamNames())
                .between(jdbc, SHELVES, LABELS_OF_THE_SHELVES)
                .query((row, n) -> row.getString("label"))
                .list();
    }

    private List<Found> newest(Where shelves, Where each, long before, int limit) {
        return read(shelves.between(jdbc, SHELVES, NEWEST_OF_THE_SHELVES.formatted(each.sql()))
                .params(each.parameters())
                .params(before, limit)
                .params(each.parameters())
                .params(before, limit, limit));
    }

    private static List<Found> read(JdbcClient.StatementSpec query) {
        return query.query((row, n) -> new Found(row.getString("id"), row.getLong("number")))
                .list();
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
        if (rarest.areMany() && (search.filter().period().until() != null || holdFewRuns(search.shelves()))) {
            return newest(search.shelves(), rarest.addTo(where), before, limit);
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

    private boolean holdFewRuns(Where shelves) {
        return shelves.between(jdbc, SHELVES, COUNT_OF_THE_SHELVES)
                        .query(Integer.class)
                        .single()
                < LabelledRuns.MANY;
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
