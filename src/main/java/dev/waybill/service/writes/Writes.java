package dev.waybill.service.writes;

import com.google.common.collect.AbstractIterator;
import dev.waybill.core.report.Audience;
import dev.waybill.core.report.WriteRow;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.ledger.log.Detail;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.search.Page;
import dev.waybill.ledger.search.RunFilter;
import dev.waybill.ledger.search.RunIndex;
import dev.waybill.ledger.search.RunSearch;
import dev.waybill.service.Rights;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Csv;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Lists writes, those of the newest run first. It holds a few runs at a time, and no connection in between. */
@Component
public record Writes(RunIndex index, Ledger ledger, Memory memory) {
    private static final int RUNS_AT_A_TIME = 200;

    /** A page ends after so many runs, also if few of them had a write that matches. */
    private static final int MOST_RUNS_FOR_A_PAGE = 5000;

    /** The number of a run, and the last of its steps that has been listed, unless all have. */
    private static final Pattern CURSOR = Pattern.compile("([0-9]{1,18})(?::([^\\[\\]]+(?:\\[[0-9]{1,9}]){0,100}))?");

    /** The writes of one run that match. */
    private record OfRun(RunIndex.Found run, List<WriteRow> rows) {}

    /**
     * All the writes that match, of the runs that there were when it began.
     *
     * @param labels the names of all that its rows can have
     * @param batches each is read when it is asked for, and may be empty
     */
    public record Whole(List<String> labels, Iterator<List<WriteRow>> batches) {}

    public Page<WriteRow> find(RunFilter filter, @Nullable String cursor, int size, Client client) {
        RunSearch search = Rights.search(filter, client, /* forWrites= */ true);
        String before = null;
        Resumed resumed = null;
        if (cursor != null) {
            Matcher parts = CURSOR.matcher(cursor);
            if (!parts.matches()) {
                throw new Page.InvalidCursorException();
            }
            long number = Long.parseLong(parts.group(1));
            resumed = parts.group(2) == null ? null : new Resumed(number, OperationKey.parse(parts.group(2)));
            before = Long.toString(resumed == null ? number : number + 1);
        }
        var rows = new ArrayList<WriteRow>();
        String last = null;
        for (int read = 0; read < MOST_RUNS_FOR_A_PAGE; ) {
            Page<RunIndex.Found> found = index.find(search, before, read == 0 ? size + 1 : RUNS_AT_A_TIME);
            List<OfRun> runs = read(found.items(), filter, resumed, client);
            for (OfRun run : runs) {
                for (WriteRow row : run.rows()) {
                    if (rows.size() == size) {
                        return new Page<>(rows, last);
                    }
                    rows.add(row);
                    last = run.run().cursor() + ":" + row.step();
                }
            }
            read += runs.size();
            before = found.first(runs.size(), RunIndex.Found::cursor).next();
            if (before == null) {
                break;
            }
        }
        return new Page<>(rows, before);
    }

    public Csv.Sheet export(RunFilter filter, Client client) {
        return WritesCsv.sheetOf(whole(filter, client), filter.period());
    }

    public Whole whole(RunFilter filter, Client client) {
        RunSearch search = Rights.search(filter, client, /* forWrites= */ true);
        String top = index.top();
        return new Whole(index.labelNames(search), new AbstractIterator<>() {
            private Page<RunIndex.Found> left = new Page<>(List.of(), top);

            @Override
            protected @Nullable List<WriteRow> computeNext() {
                if (left.items().isEmpty()) {
                    if (left.next() == null) {
                        return endOfData();
                    }
                    left = index.sweep(search, left.next());
                }
                List<RunIndex.Found> found = left.items();
                List<OfRun> runs = read(found.subList(0, Math.min(RUNS_AT_A_TIME, found.size())), filter, null, client);
                left = new Page<>(List.copyOf(found.subList(runs.size(), found.size())), left.next());
                return runs.stream().flatMap(run -> run.rows().stream()).toList();
            }
        });
    }

    /** Where a page has ended within a run. */
    private record Resumed(long run, OperationKey after) {}

    /** Of as many of the first runs as are light enough together. */
    private List<OfRun> read(List<RunIndex.Found> found, RunFilter filter, @Nullable Resumed resumed, Client client) {
        if (found.isEmpty()) {
            return List.of();
        }
        return memory.briefly(() -> {
            Map<String, Run> loaded =
                    ledger.loadPage(found.stream().map(RunIndex.Found::id).toList(), Detail.SUMMARY).stream()
                            .map(StoredRun::run)
                            .collect(Collectors.toMap(Run::id, run -> run));
            return found.stream()
                    .limit(Math.max(1, loaded.size()))
                    .map(run -> {
                        OperationKey after = resumed != null && resumed.run() == run.number() ? resumed.after() : null;
                        return new OfRun(
                                run,
                                Stream.ofNullable(loaded.get(run.id()))
                                        .flatMap(stored -> WriteRow.allOf(stored, after, Audience.of(client)).stream())
                                        .filter(row -> filter.period().contains(row.at())
                                                && (filter.destination() == null
                                                        || filter.destination().equals(row.destination())))
                                        .toList());
                    })
                    .toList();
        });
    }
}
