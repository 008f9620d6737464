package dev.waybill.connector.sql;

import dev.waybill.support.json.Json;
import dev.waybill.support.text.Moments;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** JSON values as the parameters of a statement. */
final class SqlParameters {
    /** @param type PostgreSQL's name for what the statement takes there, such as {@code _int4}; empty if that is not known */
    record Typed(JsonNode value, String type) {}

    static void bind(PreparedStatement statement, List<Typed> parameters) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            bind(statement, i + 1, parameters.get(i));
        }
    }

    private static void bind(PreparedStatement statement, int index, Typed parameter) throws SQLException {
        JsonNode value = parameter.value();
        boolean spelt = parameter.type().matches("jsonb?|bytea|(var)?bit|float4|_.*");
        if (value.isNull()) {
            statement.setNull(index, Types.NULL);
        } else if (spelt || !(value.isBoolean() || value.isNumber())) {
            statement.setString(index, text(value, parameter.type()));
        } else if (value.isBoolean()) {
            statement.setBoolean(index, value.booleanValue());
        } else if (value.isIntegralNumber() && value.canConvertToInt()) {
            statement.setInt(index, value.intValue());
        } else if (value.isIntegralNumber() && value.canConvertToLong()) {
            statement.setLong(index, value.longValue());
        } else {
            statement.setBigDecimal(index, value.decimalValue());
        }
    }

    /** An object or a list that is for neither an array nor JSON is bound as its JSON text. */
    private static String text(JsonNode value, String type) {
        if (type.startsWith("_") && value.isArray()) {
            return array(value, type.substring(1));
        }
        return switch (type) {
            case "json", "jsonb" ->
                value.stringValueOpt()
                        .filter(text ->
                                Json.parse(text).filter(JsonNode::isContainer).isPresent())
                        .orElseGet(() -> Json.write(value));
            // PostgreSQL would ignore an offset here.
            case "timestamp" ->
                Moments.parse(Json.asText(value)).map(Instant::toString).orElseGet(() -> Json.asText(value));
            case "bytea" -> bytes(Json.asText(value));
            case "bit", "varbit" -> value.isBoolean() ? (value.booleanValue() ? "1" : "0") : Json.asText(value);
            default -> Json.asText(value);
        };
    }

    private static String array(JsonNode items, String type) {
        return items.valueStream()
                .map(item -> item.isNull()
                        ? "NULL"
                        : item.isArray() && !type.startsWith("json")
                                ? array(item, type)
                                : '"' + text(item, type).replaceAll("[\\\\\"]", "\\\\$0") + '"')
                .collect(Collectors.joining(type.equals("box") ? ";" : ",", "{", "}"));
    }

    private static String bytes(String text) {
        try {
            return text.startsWith("\\x")
                    ? text
                    : "\\x" + HexFormat.of().formatHex(Base64.getDecoder().decode(text));
        } catch (IllegalArgumentException other) {
            throw new RefusedResultException("gives a bytea text that is neither base64 nor \\x and hexadecimal");
        }
    }
}
