package dev.waybill.entry.console.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.definition.destination.Destination;
import dev.waybill.service.runs.Receipt;
import dev.waybill.service.runs.RunDetails;
import dev.waybill.support.json.UrlEncoding;
import jakarta.servlet.http.HttpServletRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** The console's addresses. Whatever goes into one is percent-encoded, since a run's id is any text. */
public final class Links {
    public static final String SIGN_IN = "/sign-in";
    public static final String TO_ISSUER = SIGN_IN + "/oidc";
    public static final String FROM_ISSUER = SIGN_IN + "/callback";
    public static final String WRITES = "/writes.csv";

    /** A longer address would not fit among the headers of a redirect. */
    private static final int MAX_RETURN_LENGTH = 4000;

    private Links() {}

    public static String run(String id) {
        return "/runs/" + UrlEncoding.escape(id);
    }

    /** The run's page says so if the request started nothing. */
    public static String run(Receipt receipt) {
        return run(receipt.run().id()) + (receipt.duplicate() ? "?duplicate=true" : "");
    }

    /** The report of writes, under the filters of a list of runs. */
    public static String writes(Form filter) {
        return page(WRITES, filter, "");
    }

    public static String labelled(String name, String value) {
        return with("/runs", Map.of("label", name + ":" + value));
    }

    public static String task(String client, String correlationId) {
        return "/tasks/" + UrlEncoding.escape(client) + "/" + UrlEncoding.escape(correlationId);
    }

    public static String aCase(UUID id) {
        return "/cases/" + id;
    }

    public static String workflow(String name) {
        return "/workflows/" + UrlEncoding.escape(name);
    }

    public static String start(String workflow) {
        return workflow(workflow) + "/start";
    }

    /** The id for a copy of a start form. It is derived, so that making the copy twice leads to one run. */
    public static String idAfter(String id) {
        return UUID.nameUUIDFromBytes(id.getBytes(UTF_8)).toString();
    }

    public static String destination(String name) {
        return "/destinations#destination-" + UrlEncoding.escape(Destination.baseOf(name));
    }

    /** The run's page, at a list that is opened from that item on. An empty item folds it. */
    static String item(RunDetails run, String item, String list) {
        return with(run(run.report().id()), Map.of("item", item, "revealed", run.revealed() ? "true" : "")) + "#step-"
                + UrlEncoding.escape(list);
    }

    /** The runs that the destination holds back. */
    public static String waitingFor(String destination) {
        return with("/runs", Map.of("waitingFor", destination));
    }

    /** Empty values are left out. */
    public static String with(String path, Map<String, String> parameters) {
        String query = new TreeMap<>(parameters)
                .entrySet().stream()
                        .filter(parameter -> !parameter.getValue().isEmpty())
                        .map(parameter ->
                                UrlEncoding.escape(parameter.getKey()) + "=" + UrlEncoding.escape(parameter.getValue()))
                        .collect(joining("&"));
        return query.isEmpty() ? path : path + "?" + query;
    }

    /** The same list from another cursor; from an empty one, its first page. */
    public static String page(String path, Form filter, String cursor) {
        var parameters = new HashMap<>(filter.fields());
        parameters.put("cursor", cursor);
        return with(path, parameters);
    }

    /** The sign-in that leads back to the page of this request. A form is posted to its own page's address. */
    public static String signInFor(HttpServletRequest request) {
        String next = addressOf(request);
        String link = with(SIGN_IN, Map.of("next", next));
        return next.equals("/") || link.length() > MAX_RETURN_LENGTH ? SIGN_IN : link;
    }

    public static String addressOf(HttpServletRequest request) {
        String query = request.getQueryString();
        return request.getRequestURI() + (query == null ? "" : "?" + query);
    }
}
