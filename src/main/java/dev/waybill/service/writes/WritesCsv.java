package dev.waybill.service.writes;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.waybill.core.report.WriteRow;
import dev.waybill.support.text.Csv;
import dev.waybill.support.text.TimeRange;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report as CSV, with a column for each label. */
public record WritesCsv(List<String> labels) {
    private record Column(String name, Function<WriteRow, @Nullable Object> value) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("run", WriteRow::run),
            new Column("step", WriteRow::step),
            new Column("destination", WriteRow::destination),
            new Column("at", WriteRow::at),
            new Column("state", row -> row.state().word()),
            new Column("reference", WriteRow::reference),
            new Column("approvedBy", WriteRow::approvedBy),
            new Column("workflow", WriteRow::workflow),
            new Column("runState", row -> row.runState().word()),
            new Column("client", WriteRow::client),
            new Column("tenant", WriteRow::tenant),
            new Column("correlationId", WriteRow::correlationId),
            new Column("operationId", WriteRow::operationId),
            new Column("purged", WriteRow::purged));

    public static Csv.Sheet sheetOf(Writes.Whole report, TimeRange period) {
        var csv = new WritesCsv(report.labels());
        return new Csv.Sheet(
                "writes",
                period,
                csv.heading(),
                Iterators.transform(report.batches(), rows -> Lists.transform(rows, csv::line)));
    }

    public String heading() {
        return Csv.line(Stream.concat(
                COLUMNS.stream().map(Column::name), labels.stream().map(name -> "labels." + name)));
    }

    public String line(WriteRow row) {
        return Csv.line(Stream.concat(
                COLUMNS.stream().map(column -> Objects.toString(column.value().apply(row), "")),
                labels.stream().map(name -> row.labels().getOrDefault(name, ""))));
    }
}
