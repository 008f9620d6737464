package dev.waybill.service.cases;

import dev.waybill.core.guard.Forwarding;
import dev.waybill.core.mask.Mask;
import dev.waybill.core.report.CaseReport;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.support.json.Json;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A case in a list for people.
 *
 * @param about a few facts of the run's input, masked, if the workflow's {@code review} shows none
 * @param permitted those of its actions that the client who asked may take
 */
public record CaseRow(
        CaseReport report,
        String requester,
        JsonNode about,
        @Nullable Escalation escalation,
        List<CaseAction> permitted) {
    private static final int FACTS = 4;

    /** The fields that tell one case from the next, the most telling first. Any others follow in their order. */
    private static final List<Pattern> TELLING = Stream.of(
                    "amount|total|price", "currency", "customer|supplier|name|email", "invoice|order")
            .map(names -> Pattern.compile(names, Pattern.CASE_INSENSITIVE))
            .toList();

    static CaseRow of(Run run, Case found, Client client) {
        CaseReport report = CaseReport.of(run, found, RunReport.BRIEF);
        boolean shows = report.review() != null && !report.review().show().isEmpty();
        return new CaseRow(
                report,
                run.accepted().client(),
                shows
                        ? Json.object()
                        : Mask.of(run)
                                .json(mainFacts(Forwarding.gistOf(
                                        report.workflow(), run.accepted().input()))),
                Escalation.of(found),
                CaseView.permitted(report, run, found, client));
    }

    /** They stay within their objects, whose names may mask them. */
    private static JsonNode mainFacts(JsonNode input) {
        ObjectNode facts = Json.object();
        input.propertyStream()
                .flatMap(field -> field.getValue().isObject() && !field.getKey().equals("headers")
                        ? field.getValue().propertyNames().stream().map(inner -> List.of(field.getKey(), inner))
                        : Stream.of(List.of(field.getKey())))
                .filter(path -> at(input, path).isString() || at(input, path).isNumber())
                .sorted(Comparator.comparingLong(path -> TELLING.stream()
                        .takeWhile(names -> !names.matcher(path.toString()).find())
                        .count()))
                .limit(FACTS)
                .forEach(path -> (path.size() == 1 ? facts : facts.withObjectProperty(path.get(0)))
                        .set(path.get(path.size() - 1), at(input, path)));
        return facts;
    }

    private static JsonNode at(JsonNode input, List<String> path) {
        return path.size() == 1
                ? input.path(path.get(0))
                : input.path(path.get(0)).path(path.get(1));
    }
}
