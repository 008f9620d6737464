package dev.waybill.ledger.search;

import dev.waybill.support.text.Worded;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A WHERE clause of only the conditions that were asked for, so that the planner can pick the index that fits them. */
final class Where {
    private final StringJoiner conditions = new StringJoiner(" AND ").setEmptyValue("true");
    private final List<Object> parameters = new ArrayList<>();

    /** Adds the condition if there is a value, which stands for each of its {@code ?}. */
    Where and(String condition, @Nullable Object value) {
        return value == null
                ? this
                : andWith(condition, Collections.nCopies(StringUtils.countMatches(condition, '?'), value));
    }

    /** With a value for each of its {@code ?}. */
    Where andWith(String condition, List<?> values) {
        if (values.stream().anyMatch(value -> value instanceof String text && text.indexOf(0) >= 0)) {
            conditions.add("false"); // PostgreSQL's text cannot hold NUL, so nothing stored equals this
        } else {
            conditions.add(condition);
            values.forEach(value -> parameters.add(value instanceof Worded worded ? worded.word() : value));
        }
        return this;
    }

    Where and(Where others) {
        conditions.merge(others.conditions);
        parameters.addAll(others.parameters);
        return this;
    }

    /** Without the word WHERE. */
    String sql() {
        return conditions.toString();
    }

    List<Object> parameters() {
        return parameters;
    }

    JdbcClient.StatementSpec between(JdbcClient jdbc, String select, String order) {
        return jdbc.sql(select + " WHERE " + sql() + " " + order).params(parameters);
    }
}
