package dev.waybill.support.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Objects as queries and forms. Nested objects read {@code a[b]}, and a null is left out. */
public final class UrlEncoding {
    /** A name with this ending is repeated for a list, and never numbered. */
    private static final String REPEATED = "[]";

    private UrlEncoding() {}

    /** In a query, a list repeats its name: {@code tag=a&tag=b}. */
    public static String query(JsonNode fields) {
        return encode(fields, false);
    }

    /** In a form, a list is numbered: {@code tag[0]=a&tag[1]=b}. */
    public static String form(JsonNode fields) {
        return encode(fields, true);
    }

    /** Every character but RFC 3986's unreserved ones is escaped, so the text is safe in any part of a URL. */
    public static String escape(String text) {
        return escape(text, UTF_8);
    }

    public static String escape(String text, Charset charset) {
        return URLEncoder.encode(text, charset).replace("+", "%20").replace("*", "%2A");
    }

    /** For a part of a path, where {@code +} stands for itself. */
    public static String unescape(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    /** The fields of a query or form, for showing. A repeated name becomes a list. */
    public static ObjectNode decode(String encoded) {
        return decode(encoded, UTF_8);
    }

    public static ObjectNode decode(String encoded, Charset charset) {
        ObjectNode fields = Json.object();
        for (String pair : encoded.split("&", -1)) {
            if (pair.isEmpty()) {
                continue;
            }
            String[] parts = pair.split("=", 2);
            String name = URLDecoder.decode(parts[0], charset);
            JsonNode value = Json.string(parts.length < 2 ? "" : URLDecoder.decode(parts[1], charset));
            JsonNode earlier = fields.get(name);
            if (earlier instanceof ArrayNode list) {
                list.add(value);
            } else {
                fields.set(
                        name,
                        earlier == null ? value : Json.array().add(earlier).add(value));
            }
        }
        return fields;
    }

    /** The form with the pairs of {@code added} in place of those of the same names. The others stay as they were spelt. */
    public static String replacing(String form, String added) {
        JsonNode replaced = decode(added);
        String kept = without(form, (name, value) -> replaced.has(name));
        return kept.isEmpty() || added.isEmpty() ? kept + added : kept + "&" + added;
    }

    /**
     * The query or form with these fields in place of its own, and in UTF-8. What stays keeps its place and its spelling, and a repeated name stays repeated.
     *
     * @param encoding for what is new
     */
    public static String revised(
            String encoded, Charset charset, JsonNode fields, Function<JsonNode, String> encoding) {
        JsonNode before = decode(encoded, charset);
        var unused = new LinkedHashMap<String, Deque<JsonNode>>();
        fields.forEachEntry((name, value) -> unused.put(
                name,
                new ArrayDeque<>(
                        before.path(name).isArray()
                                        && value.isArray()
                                        && value.valueStream().noneMatch(JsonNode::isContainer)
                                ? value.valueStream().toList()
                                : List.of(value))));
        var pairs = new ArrayList<String>();
        for (String pair : encoded.split("&", -1)) {
            decode(pair, charset).forEachEntry((name, old) -> {
                JsonNode value = unused.containsKey(name) ? unused.get(name).poll() : null;
                if (value != null) {
                    pairs.add(
                            value.equals(old) && charset.equals(UTF_8)
                                    ? pair
                                    : encoding.apply(Json.object().set(name, value)));
                }
            });
        }
        unused.forEach((name, values) ->
                values.forEach(value -> pairs.add(encoding.apply(Json.object().set(name, value)))));
        return pairs.stream().filter(pair -> !pair.isEmpty()).collect(Collectors.joining("&"));
    }

    /** @param unwanted is given each name and value, decoded */
    public static String without(String form, BiPredicate<String, String> unwanted) {
        return Stream.of(form.split("&", -1))
                .filter(pair -> decode(pair)
                        .propertyStream()
                        .noneMatch(field ->
                                unwanted.test(field.getKey(), field.getValue().stringValue())))
                .collect(Collectors.joining("&"));
    }

    private static String encode(JsonNode fields, boolean numbered) {
        var pairs = new StringJoiner("&");
        fields.forEachEntry((name, value) -> add(pairs, name, value, numbered));
        return pairs.toString();
    }

    private static void add(StringJoiner pairs, String name, JsonNode value, boolean numbered) {
        if (value.isObject()) {
            value.forEachEntry((field, inner) -> add(
                    pairs,
                    field.endsWith(REPEATED)
                            ? name + "[" + field.substring(0, field.length() - REPEATED.length()) + "]" + REPEATED
                            : name + "[" + field + "]",
                    inner,
                    numbered));
        } else if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                JsonNode item = value.get(i);
                add(
                        pairs,
                        (numbered || item.isContainer()) && !name.endsWith(REPEATED) ? name + "[" + i + "]" : name,
                        item,
                        numbered);
            }
        } else if (!value.isNull()) {
            pairs.add(escape(name) + "=" + escape(Json.asText(value)));
        }
    }
}
