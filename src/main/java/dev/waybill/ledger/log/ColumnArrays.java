package dev.waybill.ledger.log;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows that a statement takes as one array for each column, so that its text is the same however many there are. */
final class ColumnArrays<T> {
    @FunctionalInterface
    interface Column<T> {
        @Nullable
        Object of(T row);
    }

    private final List<T> rows;
    private final StringJoiner names = new StringJoiner(", ");
    private final List<String> types = new ArrayList<>();
    private final List<CommonTables.Parameter> arrays = new ArrayList<>();
    private final List<CommonTables.Parameter> firstRow = new ArrayList<>();

    ColumnArrays(List<T> rows) {
        this.rows = rows;
    }

    ColumnArrays<T> text(String name, Column<T> column) {
        return as("text", name, column);
    }

    ColumnArrays<T> time(String name, Column<T> column) {
        return as("timestamptz", name, column);
    }

    /** The values go as text, and the statement casts them. */
    ColumnArrays<T> as(String type, String name, Column<T> column) {
        var values = new String[rows.size()];
        Arrays.setAll(values, i -> Objects.toString(column.of(rows.get(i)), null));
        return add(type, name, values, (statement, index) -> statement.setString(index, values[0]));
    }

    ColumnArrays<T> bytes(String name, Function<T, byte @Nullable []> column) {
        byte[][] values = rows.stream().map(column).toArray(byte[][]::new);
        return add("bytea", name, values, (statement, index) -> statement.setBytes(index, values[0]));
    }

    /** A table named {@code new}, with these columns and each row's {@code place}. */
    CommonTables.Table asArrays() {
        return new CommonTables.Table(
                "unnest(?::" + String.join("[], ?::", types) + "[]) WITH ORDINALITY AS new (" + names + ", place)",
                arrays);
    }

    /** The same without arrays if there is one row. PostgreSQL takes longer to unnest a column than to write it. */
    CommonTables.Table plainIfSingle() {
        return rows.size() == 1
                ? new CommonTables.Table(
                        "(SELECT ?::" + String.join(", ?::", types) + ", 1) AS new (" + names + ", place)", firstRow)
                : asArrays();
    }

    private ColumnArrays<T> add(String type, String name, Object[] values, CommonTables.Parameter first) {
        names.add(name);
        types.add(type);
        arrays.add((statement, index) -> statement.setObject(index, values));
        firstRow.add(first);
        return this;
    }
}
