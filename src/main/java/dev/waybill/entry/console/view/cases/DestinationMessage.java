package dev.waybill.entry.console.view.cases;

import static java.util.stream.Collectors.joining;

import dev.waybill.core.report.AttemptReport;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.workflow.Call;
import dev.waybill.entry.console.view.JsonText;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Excerpts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a destination has said in its own words, where its answer has any. */
final class DestinationMessage {
    /** Where APIs put the sentence that is meant for people, the likeliest first. */
    private static final List<String> FIELDS = List.of(
            "message",
            "Message",
            "errorMessage",
            "error_description",
            "detail",
            "description",
            "errors",
            "error",
            "reason",
            "title");

    private static final int MOST = 3;
    private static final int LONGEST = 500;

    private DestinationMessage() {}

    static Optional<String> of(AttemptReport attempt, Call call) {
        String response = attempt.response();
        // Without a status, the text is that of a network's error, unless a database or a route has refused the call.
        boolean spoke = attempt.status() != null
                || attempt.outcome() == Outcome.REJECTED
                || attempt.outcome() == Outcome.DENIED
                || call instanceof Call.Route;
        if (response == null
                || !spoke
                || attempt.outcome() == Outcome.CONFIRMED
                || attempt.outcome() == Outcome.ACCEPTED) {
            return Optional.empty();
        }
        String text = Json.parse(response)
                .map(body -> body.isString()
                        ? plain(body.stringValue())
                        : sentences(body, false).distinct().limit(MOST).collect(joining("; ")))
                .orElseGet(() -> plain(response));
        return Optional.of(JsonText.visible(Excerpts.of(text, LONGEST))).filter(said -> !said.isBlank());
    }

    /** Its first line, unless it is markup, or JSON that has been cut short. */
    private static String plain(String text) {
        return text.lines()
                .findFirst()
                .map(String::strip)
                .filter(line -> !line.matches("[<{\\[].*"))
                .orElse("")
                .replaceFirst("^ERROR: ", "")
                .replaceFirst(" \\(SQLSTATE \\w+\\)$", "");
    }

    /** @param named whether it is within one of the fields, so that any text in it is a message */
    private static Stream<String> sentences(JsonNode value, boolean named) {
        if (value.isString()) {
            return named ? Stream.of(value.stringValue()) : Stream.empty();
        }
        return FIELDS.stream()
                .filter(value::has)
                .map(field -> sentences(value.path(field), true).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .map(List::stream)
                .orElseGet(() -> value.isObject() && named
                        ? value.propertyStream()
                                .flatMap(field ->
                                        sentences(field.getValue(), true).map(text -> field.getKey() + ": " + text))
                        : value.valueStream().flatMap(inner -> sentences(inner, named)));
    }
}
