package dev.waybill.core.answer;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.request.Origin;
import dev.waybill.core.request.Request;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.Pages;
import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Value;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.support.text.Counts;
import dev.waybill.support.text.Ids;
import java.util.HashSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The way through the pages of one list. */
final class Paging {
    /** One link of a {@code Link} header, by RFC 8288: its target, and its parameters. */
    private static final Pattern LINK = Pattern.compile("<([^>]*+)>((?:[^,\"<]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+)");

    private static final Pattern PARAMETER =
            Pattern.compile(";\\s*+([^=;\\s]++)\\s*+=\\s*+(\"(?:[^\"\\\\]++|\\\\.)*+\"|[^;]*+)");
    private static final Pattern BETWEEN_RELATIONS = Pattern.compile("[\"'\\s]+");

    /** What follows a page. */
    enum Sequel {
        NEXT_PAGE,
        END,
        /** There is more, and no way to get it. */
        DEAD_END
    }

    private final Pages pages;
    private final @Nullable Condition partial;
    private final boolean usualSignsCount;
    private final @Nullable Destination destination;
    private final Request first;
    private final Set<String> followed = new HashSet<>();
    private Request request;
    private int pagesRead;
    private long itemsRead;

    /** @param partial the destination's if null, or else the usual signs */
    Paging(Pages pages, @Nullable Condition partial, @Nullable Destination destination, Request first) {
        this.pages = pages;
        this.partial = partial != null || destination == null
                ? partial
                : destination.conventions().partial();
        this.usualSignsCount = partial == null
                && !(first instanceof Request.Sql)
                && (destination == null
                        || this.partial == null
                        || destination.conventions().partialOfPreset());
        this.destination = destination;
        this.first = first;
        this.request = first;
    }

    /** For the page that is to be read now. */
    Request request() {
        return request;
    }

    int pagesRead() {
        return pagesRead;
    }

    /**
     * Takes a page, and turns to the next if there is one.
     *
     * @param records how many the page has, where that is known better than from its longest list
     * @throws EvaluationException if the list has no end within reach
     */
    Sequel turn(CallResult.Response response, Scope seen, OptionalInt records) throws EvaluationException {
        var signs = new PageSigns(response);
        pagesRead++;
        itemsRead += pages.items() == null
                ? records.orElse(signs.items())
                : items(seen).size();
        String next = pages.next() == null ? linked(response) : declared(pages.next(), seen);
        if (next == null) {
            return isPartial(signs, seen) ? Sequel.DEAD_END : Sequel.END;
        }
        Request following = request instanceof Request.Http http ? following(asAnswered(http, response), next) : null;
        if (following == null) {
            return Sequel.DEAD_END;
        }
        if (!followed.add(Ids.digest(next))) {
            throw new EvaluationException("its pages go round in a circle");
        }
        if (pagesRead >= pages.max()) {
            throw new EvaluationException("its list has more than " + Counts.of(pages.max(), "page"));
        }
        request = following;
        return Sequel.NEXT_PAGE;
    }

    JsonNode items(Scope seen) throws EvaluationException {
        JsonNode items = requireNonNull(pages.items()).evaluate(seen);
        if (!items.isArray()) {
            throw new EvaluationException("items is no list");
        }
        return items;
    }

    private boolean isPartial(PageSigns signs, Scope seen) throws EvaluationException {
        return (usualSignsCount && signs.partial(itemsRead, pagesRead))
                || (partial != null && partial.holdsUnlessMissing(seen));
    }

    /** The address of the next page is relative to that of this one. */
    private static Request.Http asAnswered(Request.Http request, CallResult.Response response) {
        return response.redirectedTo() == null
                ? request
                : new Request.Http(Method.GET, response.redirectedTo(), "", request.headers(), null, null);
    }

    private @Nullable Request following(Request.Http present, String next) {
        if (pages.query() != null) {
            var original = (Request.Http) first;
            String name = pages.query();
            String query = Stream.concat(
                            Stream.of(original.query().split("&"))
                                    .filter(pair -> !pair.isEmpty()
                                            && !UrlEncoding.decode(pair).has(name)),
                            Stream.of(UrlEncoding.escape(name) + "=" + UrlEncoding.escape(next)))
                    .collect(Collectors.joining("&"));
            return original.withQuery(query);
        }
        return destination == null
                ? null
                : Origin.resolve(destination, present, next)
                        .map(url -> new Request.Http(Method.GET, url, "", present.headers(), null, null))
                        .orElse(null);
    }

    private static @Nullable String declared(Value next, Scope seen) throws EvaluationException {
        try {
            JsonNode value = next.evaluate(seen);
            boolean none = value.isNull()
                    || (value.isBoolean() && !value.booleanValue())
                    || (value.isContainer() && value.isEmpty())
                    || Json.asText(value).isBlank();
            return none ? null : Json.asText(value);
        } catch (EvaluationException e) {
            if (e.missing()) {
                return null;
            }
            throw e;
        }
    }

    private static @Nullable String linked(CallResult.Response response) {
        return LINK.matcher(response.headers().getOrDefault("link", ""))
                .results()
                .filter(link -> isNext(link.group(2)))
                .map(link -> link.group(1).strip())
                .findFirst()
                .orElse(null);
    }

    private static boolean isNext(String parameters) {
        return PARAMETER
                .matcher(parameters)
                .results()
                .filter(parameter -> parameter.group(1).equalsIgnoreCase("rel"))
                .limit(1)
                .flatMap(rel -> BETWEEN_RELATIONS.splitAsStream(rel.group(2)))
                .anyMatch("next"::equalsIgnoreCase);
    }
}
