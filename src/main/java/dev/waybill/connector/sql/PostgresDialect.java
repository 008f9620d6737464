package dev.waybill.connector.sql;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.definition.sql.SqlText;
import dev.waybill.ledger.database.StandbyEviction;
import dev.waybill.support.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.DecimalNode;

final class PostgresDialect implements Dialect {
    private static final Pattern MONEY_FRACTION = Pattern.compile("[.,]([0-9]{1,2})[^0-9]*$");
    private static final Pattern USUAL_YEAR = Pattern.compile("[0-9]{4}-.*(?<! BC)");

    /** By the statement's text. A column may be altered, so they are asked for again now and then. */
    private final Cache<String, List<String>> parameterTypes = Caffeine.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    @Override
    public void configure(HikariDataSource pool, Duration silence, long largestResult) {
        pool.addDataSourceProperty("socketTimeout", Long.toString(silence.toSeconds()));
        // In binary, the driver would give some values in a text of its own.
        pool.addDataSourceProperty("binaryTransfer", "false");
        // JSON has no dates or UUIDs, so text has to take the type of its column.
        pool.addDataSourceProperty("stringtype", "unspecified");
        pool.addDataSourceProperty("maxResultBuffer", Long.toString(largestResult));
        // The driver gives the session the node's zone.
        pool.setConnectionInitSql("SET TIME ZONE 'UTC'");
        pool.setExceptionOverride(new StandbyEviction());
    }

    @Override
    public boolean mayCreateMarkers(JdbcTemplate jdbc) {
        return Boolean.TRUE.equals(
                jdbc.queryForObject("SELECT has_schema_privilege(current_schema(), 'CREATE')", Boolean.class));
    }

    @Override
    public boolean explains() {
        return true;
    }

    @Override
    public String mark() {
        return """
                INSERT INTO waybill_operations (id)
                SELECT ? FROM set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)
                """;
    }

    @Override
    public List<String> parameterTypes(JdbcTemplate jdbc, SqlText statement) {
        return statement.names().isEmpty()
                ? List.of()
                : parameterTypes.get(statement.jdbc(), text -> describe(jdbc, text));
    }

    /** A {@code RAISE} may give any state, so it is known by the part of the server that reports it. */
    @Override
    public boolean rejects(SQLException failure) {
        ServerErrorMessage error = failure instanceof PSQLException own ? own.getServerErrorMessage() : null;
        return Dialect.super.rejects(failure)
                || String.valueOf(failure.getSQLState()).startsWith("P0")
                || (error != null && "exec_stmt_raise".equals(error.getRoutine()));
    }

    @Override
    public JsonNode valueAt(ResultSet row, int column) throws SQLException {
        // The driver's own objects lose digits, zones and infinities, and PostgreSQL's text loses nothing.
        String text = row.getString(column);
        if (text == null) {
            return Json.NULL;
        }
        if (row.getMetaData().getColumnType(column) == Types.ARRAY) {
            return SqlRows.items(row.getArray(column), this);
        }
        return switch (row.getMetaData().getColumnTypeName(column)) {
            case "int2",
                    "int4",
                    "int8",
                    "smallserial",
                    "serial",
                    "bigserial",
                    "oid",
                    "numeric",
                    "float4",
                    "float8",
                    "bool",
                    "bit",
                    "bytea",
                    "hstore" -> SqlRows.json(row.getObject(column), this);
            case "json", "jsonb" -> SqlRows.parsed(text);
            case "money" -> money(text);
            case "timestamp" ->
                Json.string(
                        USUAL_YEAR.matcher(text).matches()
                                ? row.getObject(column, LocalDateTime.class)
                                        .toInstant(ZoneOffset.UTC)
                                        .toString()
                                : text);
            case "timestamptz" ->
                Json.string(
                        USUAL_YEAR.matcher(text).matches()
                                ? row.getObject(column, OffsetDateTime.class)
                                        .toInstant()
                                        .toString()
                                : text);
            default -> Json.string(text);
        };
    }

    /** It is written as the server's locale has it: $1,000.00, or -1.000,00 €. */
    private static JsonNode money(String text) {
        Matcher fraction = MONEY_FRACTION.matcher(text);
        var amount = new BigDecimal(
                new BigInteger(text.replaceAll("[^0-9]", "")),
                fraction.find() ? fraction.group(1).length() : 0);
        return DecimalNode.valueOf(text.contains("-") || text.contains("(") ? amount.negate() : amount);
    }

    /** A value is bound as for the type beneath its domain, or beneath that of its array's items. */
    private static String baseOf(Connection connection, String type) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("""
                WITH RECURSIVE beneath (oid, list, depth) AS (
                    SELECT to_regtype(?)::oid, false, 0
                    UNION ALL
                    SELECT CASE WHEN typtype = 'd' THEN typbasetype ELSE typelem END, list OR typtype <> 'd', depth + 1
                    FROM beneath JOIN pg_catalog.pg_type USING (oid) WHERE typtype = 'd' OR typcategory = 'A')
                SELECT CASE WHEN list THEN '_' ELSE '' END || typname
                FROM beneath JOIN pg_catalog.pg_type USING (oid) ORDER BY depth DESC LIMIT 1
                """)) {
            // The driver quotes only a name that is outside the search path.
            query.setString(1, type.startsWith("\"") ? type : '"' + type + '"');
            try (ResultSet base = query.executeQuery()) {
                return base.next() ? base.getString(1) : type;
            }
        }
    }

    private static List<String> describe(JdbcTemplate jdbc, String statement) {
        try {
            return requireNonNull(jdbc.execute(statement, (PreparedStatement prepared) -> {
                ParameterMetaData parameters = prepared.getParameterMetaData();
                var types = new ArrayList<String>();
                for (int i = 1; i <= parameters.getParameterCount(); i++) {
                    String name = parameters.getParameterTypeName(i);
                    int kind = parameters.getParameterType(i);
                    types.add(
                            kind == Types.DISTINCT || kind == Types.ARRAY
                                    ? baseOf(prepared.getConnection(), name)
                                    : name);
                }
                return types;
            }));
        } catch (BadSqlGrammarException ambiguous) {
            // The values' own types may settle it. If not, running it says why.
            return List.of();
        }
    }
}
