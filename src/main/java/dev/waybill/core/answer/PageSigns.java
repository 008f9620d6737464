package dev.waybill.core.answer;

import dev.waybill.support.json.Json;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What one answer says about the rest of its list: in its headers, and in its body outside the records. */
final class PageSigns {
    private static final Signs.Partial SIGNS = Signs.USUAL.partial();
    private static final int MAX_DEPTH = 8;
    private static final Pattern WHOLE = Pattern.compile("\\s*[0-9]{1,18}\\s*");
    private static final Pattern CONTENT_RANGE = Pattern.compile(".*/");

    private boolean more;
    private boolean last;
    private boolean cursor;
    private long total;
    private long pages;
    private int longestList = -1;

    PageSigns(CallResult.Response response) {
        more = SIGNS.statuses().contains(response.status());
        response.headers().forEach((name, value) -> read(Signs.plain(name), Json.string(value)));
        total = Math.max(
                total,
                count(Json.string(CONTENT_RANGE
                        .matcher(response.headers().getOrDefault("content-range", ""))
                        .replaceFirst(""))));
        String text = response.body().isString() ? response.text() : "";
        if (text.stripLeading().startsWith("<")) {
            longestList = 1; // a lone record does not show as a list
            walk(XmlOutline.of(text, MAX_DEPTH), 0);
        } else if (!text.isEmpty()) {
            longestList = (int) text.lines().count();
        } else {
            walk(response.body(), 0);
        }
    }

    /** The length of what is most likely the page's list. */
    int items() {
        return Math.max(0, longestList);
    }

    /** @param itemsRead on all pages so far */
    boolean partial(long itemsRead, int pagesRead) {
        return more || (cursor && !last) || (longestList >= 0 && total > itemsRead) || pages > pagesRead;
    }

    private void walk(JsonNode node, int depth) {
        if (node.isArray()) {
            longestList = Math.max(longestList, node.size());
        } else if (depth < MAX_DEPTH) {
            node.forEachEntry((field, value) -> {
                String name = Signs.plain(field);
                if (value.isArray() && (name.equals("links") || name.equals("link"))) {
                    cursor |= value.valueStream()
                            .anyMatch(link -> Stream.of("rel", "relation")
                                    .anyMatch(key -> link.path(key).equals(Json.string("next"))));
                } else {
                    read(name, value);
                    walk(value, depth + 1);
                }
            });
        }
    }

    private void read(String name, JsonNode value) {
        if (SIGNS.moreFlags().contains(name) || SIGNS.lastFlags().contains(name)) {
            boolean meansMore = SIGNS.moreFlags().contains(name);
            more |= meansMore ? isSet(value) : Signs.is(value, false);
            last |= Signs.is(value, !meansMore);
        }
        more |= SIGNS.cutFlags().contains(name) && isSet(value);
        cursor |= SIGNS.textCursors().contains(name) && value.isString() && leadsOn(value) && !isWhole(value);
        cursor |= SIGNS.cursors().contains(name) && leadsOn(value);
        if (SIGNS.totals().contains(name)) {
            total = Math.max(total, count(value.isObject() ? value.path("value") : value));
        }
        if (SIGNS.pageCounts().contains(name)) {
            pages = Math.max(pages, count(value));
        }
    }

    private static boolean isSet(JsonNode flag) {
        return Signs.is(flag, true) || count(flag) == 1;
    }

    private static boolean isWhole(JsonNode value) {
        return value.isString() && WHOLE.matcher(value.stringValue()).matches();
    }

    /** A link may be an object, such as {@code {"href": null}}. */
    private static boolean leadsOn(JsonNode value) {
        return value.isObject() ? value.valueStream().anyMatch(Signs::filled) : Signs.filled(value);
    }

    private static long count(JsonNode value) {
        if (value.isNumber()) {
            return (long) value.decimalValue().doubleValue();
        }
        return isWhole(value) ? Long.parseLong(value.stringValue().strip()) : 0;
    }
}
