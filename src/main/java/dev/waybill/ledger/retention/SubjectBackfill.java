package dev.waybill.ledger.retention;

import com.google.common.primitives.Ints;
import dev.waybill.core.run.Version;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.workflow.Subject;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.log.Definitions;
import dev.waybill.ledger.log.Detail;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.log.SubjectRow;
import dev.waybill.ledger.search.Page;
import dev.waybill.ledger.search.RunFilter;
import dev.waybill.ledger.search.RunIndex;
import dev.waybill.ledger.search.RunSearch;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Ids;
import dev.waybill.support.text.TimeRange;
import dev.waybill.support.threads.Chores;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Applies a workflow's {@code subject} to the runs of its earlier versions, which had another or none, so that an erasure
 * finds those too. It goes through the runs in the order of their numbers, and so also meets those that a node starts which has
 * yet to be reloaded.
 */
@Component
public class SubjectBackfill {
    private static final Duration IDLE = Duration.ofSeconds(30);

    private final JdbcClient jdbc;
    private final Ledger ledger;
    private final RunIndex index;
    private final Definitions definitions;
    private final LiveSetup setup;
    private final Memory memory;
    /** For a version in force, the earlier ones whose subject differs. */
    private final Map<Version, List<Integer>> differing = new HashMap<>();

    SubjectBackfill(
            JdbcClient jdbc,
            Ledger ledger,
            RunIndex index,
            Definitions definitions,
            LiveSetup setup,
            Memory memory,
            Chores chores) {
        this.jdbc = jdbc;
        this.ledger = ledger;
        this.index = index;
        this.definitions = definitions;
        this.setup = setup;
        this.memory = memory;
        chores.add("finding the subjects of earlier runs", () -> advance().isPresent() ? Duration.ZERO : IDLE);
    }

    /** Does one stretch of runs for each workflow, and returns the name of one that has more. */
    public synchronized Optional<String> advance() {
        String unfinished = null;
        for (Workflow workflow : setup.get().workflows().values()) {
            Subject subject = workflow.subject();
            if (subject != null && advance(definitions.versionOf(workflow), subject)) {
                unfinished = workflow.name();
            }
        }
        return Optional.ofNullable(unfinished);
    }

    private boolean advance(Version present, Subject subject) {
        List<Integer> versions = differing.computeIfAbsent(present, same -> differingBefore(present, subject));
        if (versions.isEmpty()) {
            return false;
        }
        String expression = Ids.digest(subject.source());
        long from = jdbc.sql(
                        "SELECT coalesce(max(next_number), 0) FROM subject_backfills WHERE workflow = ? AND expression = ?")
                .params(present.name(), expression)
                .query(Long.class)
                .single();
        long top = Long.parseLong(index.top());
        if (from >= top) {
            return false;
        }
        long until = Math.min(top, from + RunIndex.STRETCH);
        List<String> left = unpurged(present.name(), versions, from, until);
        while (!left.isEmpty()) {
            List<String> page = left.subList(0, Math.min(left.size(), Page.MAX_SIZE));
            left = left.subList(Math.max(1, memory.briefly(() -> index(page, subject))), left.size());
        }
        jdbc.sql("""
                        INSERT INTO subject_backfills AS earlier (workflow, expression, next_number) VALUES (?, ?, ?)
                        ON CONFLICT (workflow, expression) DO UPDATE SET next_number = greatest(earlier.next_number, excluded.next_number)
                        """).params(present.name(), expression, until).update();
        return until < top;
    }

    private List<Integer> differingBefore(Version present, Subject subject) {
        return IntStream.range(1, present.number())
                .filter(number -> {
                    Subject earlier = definitions
                            .workflow(new Version(present.name(), number))
                            .subject();
                    return earlier == null || !earlier.source().equals(subject.source());
                })
                .boxed()
                .toList();
    }

    private List<String> unpurged(String workflow, List<Integer> versions, long from, long until) {
        var all = new RunFilter(
                workflow, null, null, null, null, null, null, List.of(), new TimeRange(null, null, null), null, null);
        String[] ids = index.sweep(new RunSearch(all, null, null, false), Long.toString(until)).items().stream()
                .filter(run -> run.number() >= from)
                .map(RunIndex.Found::id)
                .toArray(String[]::new);
        return jdbc.sql("SELECT id FROM runs WHERE id = ANY (?::text[]) AND version = ANY (?::int4[]) AND NOT purged")
                .params(ids, Ints.toArray(versions))
                .query((row, n) -> row.getString("id"))
                .list();
    }

    /** Returns how many of the first runs it has dealt with. */
    private int index(List<String> ids, Subject subject) {
        List<StoredRun> runs = ledger.loadPage(ids, Detail.WHOLE);
        Digests digests = ledger.encryption().digests();
        List<SubjectRow> rows = runs.stream()
                .flatMap(stored -> SubjectRow.of(stored.run(), subject, ledger.identity(), digests).stream())
                .toList();
        jdbc.sql(
                        "INSERT INTO run_subjects (subject, run) SELECT * FROM unnest(?::uuid[], ?::text[]) ORDER BY 1, 2 ON CONFLICT DO NOTHING")
                .params(
                        rows.stream().map(SubjectRow::subject).toArray(String[]::new),
                        rows.stream().map(SubjectRow::run).toArray(String[]::new))
                .update();
        return runs.size();
    }
}
