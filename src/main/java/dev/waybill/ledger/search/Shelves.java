package dev.waybill.ledger.search;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A shelf is the runs of one state, workflow and client, which the index keeps in their order. These queries hop from each
 * shelf to the next, so a list costs by the number of shelves, not of runs. With an index for each filter, two that are
 * common but seldom go together would make PostgreSQL read the whole table.
 *
 * @param wanted which shelves
 */
record Shelves(JdbcClient jdbc, Where wanted) {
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
    private static final String NEWEST = """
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

    private static final String STRETCH = """
            )
            SELECT id, number FROM wanted AS shelf, LATERAL (
                SELECT id, number FROM runs
                WHERE (state, workflow, client) = (shelf.state, shelf.workflow, shelf.client) AND %s AND number >= ? AND number < ?
                OFFSET 0) AS stretch
            ORDER BY number DESC
            """;

    private static final String COUNT = """
            )
            SELECT count(*) FROM (
                SELECT FROM wanted AS shelf, LATERAL (
                    SELECT FROM runs WHERE (state, workflow, client) = (shelf.state, shelf.workflow, shelf.client)
                    ORDER BY number DESC LIMIT %1$d) AS run
                LIMIT %1$d) AS counted
            """.formatted(LabelledRuns.MANY);

    private static final String LABELS = """
            ), labelling AS (
                SELECT workflow FROM wanted
                UNION
                SELECT name COLLATE "C" FROM definitions JOIN labelling ON workflow = ANY (children)
            )
            SELECT DISTINCT unnest(labels) AS label FROM definitions WHERE name IN (SELECT workflow FROM labelling) ORDER BY label
            """;

    List<RunIndex.Found> newest(Where each, long before, int limit) {
        return wanted.between(jdbc, SHELVES, NEWEST.formatted(each.sql()))
                .params(each.parameters())
                .params(before, limit)
                .params(each.parameters())
                .params(before, limit, limit)
                .query(RunIndex.Found::in)
                .list();
    }

    List<RunIndex.Found> stretch(Where each, long from, long before) {
        return wanted.between(jdbc, SHELVES, STRETCH.formatted(each.sql()))
                .params(each.parameters())
                .params(from, before)
                .query(RunIndex.Found::in)
                .list();
    }

    boolean holdFewRuns() {
        return wanted.between(jdbc, SHELVES, COUNT).query(Integer.class).single() < LabelledRuns.MANY;
    }

    List<String> labelNames() {
        return wanted.between(jdbc, SHELVES, LABELS)
                .query((row, n) -> row.getString("label"))
                .list();
    }
}
