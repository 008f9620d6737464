package dev.waybill.ledger.log;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** The common table expressions of one statement, with their parameters. */
final class CommonTables {
    @FunctionalInterface
    interface Parameter {
        void bind(PreparedStatement statement, int index) throws SQLException;
    }

    record Table(String sql, List<Parameter> parameters) {}

    private final StringJoiner parts = new StringJoiner(", ", "WITH ", " ");
    private final List<Parameter> parameters = new ArrayList<>();
    private final boolean forOneRun;

    /** @param forOneRun only then may a part do without arrays, or every mix of one row and several would be another statement to plan */
    CommonTables(boolean forOneRun) {
        this.forOneRun = forOneRun;
    }

    static <T> void ifAny(List<T> rows, Consumer<List<T>> part) {
        if (!rows.isEmpty()) {
            part.accept(rows);
        }
    }

    void add(String part) {
        parts.add(part);
    }

    /** The rows stand where the part has {@code %s}. */
    void add(String part, ColumnArrays<?> rows) {
        Table table = forOneRun ? rows.plainIfSingle() : rows.asArrays();
        parts.add(part.replace("%s", table.sql()));
        parameters.addAll(table.parameters());
    }

    void bind(Object parameter) {
        parameters.add((statement, index) -> statement.setObject(index, parameter));
    }

    /** Ends the statement with a query, and returns the first column of that. */
    Set<String> execute(Connection connection, String query) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(parts + query)) {
            for (int i = 0; i < parameters.size(); i++) {
                parameters.get(i).bind(statement, i + 1);
            }
            var found = new HashSet<String>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    found.add(rows.getString(1));
                }
            }
            return found;
        }
    }
}
