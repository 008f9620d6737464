package dev.waybill.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.waybill.core.mask.Mask;
import dev.waybill.core.request.Request;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.review.Decline;
import dev.waybill.core.review.Edit;
import dev.waybill.core.review.Guidance;
import dev.waybill.core.review.Review;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Records;
import dev.waybill.core.run.Run;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Times;
import dev.waybill.support.text.Worded;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * @param undo whether it is about the step's undo rather than its call
 * @param review what the workflow's author says of it, which is for people alone
 * @param request the operation's frozen request; null if it could not be built
 * @param records what its lookup found, if that is too many or too few
 * @param actions those that apply now
 * @param declinedBefore for an approval, the first case that was declined under the same key
 * @param unchecked after a restore, the writes that may have happened and that the run has not got to
 * @param leftStanding true if its child has failed with writes standing, which a new child would make again
 */
public record CaseReport(
        UUID id,
        String run,
        String workflow,
        String step,
        boolean undo,
        @Nullable String destination,
        CaseKind kind,
        State state,
        String owner,
        Instant openedAt,
        Instant dueAt,
        String reason,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ReviewText review,
        @Nullable JsonNode request,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<JsonNode> records,
        List<CaseAction> actions,
        @Nullable Resolution resolution,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Decline declinedBefore,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> unchecked,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean leftStanding) {
    public enum State implements Worded {
        OPEN,
        RESOLVED
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record ReviewText(
            @Nullable String title,
            @Nullable String instructions,
            @Nullable String link,
            JsonNode show) {
        static ReviewText of(Guidance review, Mask mask) {
            return new ReviewText(
                    mask.textOrNull(review.title()),
                    mask.textOrNull(review.instructions()),
                    mask.textOrNull(review.link()),
                    mask.json(review.show()));
        }
    }

    /**
     * An agent gets only its action, its message and its time.
     *
     * @param changes the first hundred values that the person changed; left out of a brief report
     * @param override left out unless they stood by a result that does not pass its {@code validate}
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Resolution(
            CaseAction action,
            @Nullable String by,
            @Nullable String note,
            @Nullable String message,
            Instant at,
            @Nullable List<Edit.Change> changes,
            @Nullable Boolean override) {
        static Resolution of(Entry.CaseResolved resolved, Payloads payloads) {
            Mask mask = payloads.mask();
            Edit edit = payloads.forPeople() ? resolved.edit() : null;
            return new Resolution(
                    resolved.action(),
                    payloads.forPeople() ? resolved.by() : null,
                    payloads.forPeople() ? mask.text(resolved.note()) : null,
                    mask.textOrNull(resolved.message()),
                    resolved.at(),
                    edit == null
                                    || !payloads.fits(
                                            () -> Json.write(edit.changes()).length())
                            ? null
                            : edit.changes().stream()
                                    .map(change -> change.masked(mask))
                                    .toList(),
                    (edit != null && edit.override()) ? true : null);
        }
    }

    /** @param room for its request and its records, as in a {@link RunReport} */
    public static CaseReport of(Run run, Case found, long room) {
        return of(run, found, new Payloads(run, Mask.of(run), Audience.PEOPLE, room));
    }

    static CaseReport of(Run run, Case found, Payloads payloads) {
        Mask mask = payloads.mask();
        Entry.CaseResolved resolved = found.resolution();
        Request request = found.request();
        Guidance review = found.opened().review();
        Decline declined = found.kind() == CaseKind.APPROVAL && !found.key().undoes()
                ? run.accepted().declined()
                : null;
        String reason = found.opened().reason()
                + (declined == null
                        ? ""
                        : "; a person declined the run %s, which had the same key, in case %s"
                                .formatted(Json.write(declined.run()), declined.about()));
        return new CaseReport(
                found.id(),
                run.id(),
                run.workflow().name(),
                found.key().name(),
                found.key().undoes(),
                run.actionOf(found.key()).call().destination().orElse(null),
                found.kind(),
                found.open() ? State.OPEN : State.RESOLVED,
                found.owner(),
                found.opened().at(),
                found.dueAt(),
                mask.sentence(reason),
                review == null || !payloads.forPeople() ? null : ReviewText.of(review, mask),
                request == null ? null : payloads.ifItFits(() -> shown(request, mask)),
                recordsOf(run, found)
                        .filter(any -> payloads.withResults())
                        .map(listed ->
                                listed.shown().stream().map(payloads::json).toList())
                        .orElse(null),
                new Review(run, found).offered(),
                resolved == null ? null : Resolution.of(resolved, payloads),
                declined,
                found.opened().unchecked(),
                new Review(run, found).childLeftStanding() ? true : null);
    }

    /** Those of the last look between the case before this one and its own opening. */
    public static Optional<Records> recordsOf(Run run, Case found) {
        Instant since = run.cases().stream()
                .takeWhile(earlier -> !earlier.id().equals(found.id()))
                .filter(earlier -> earlier.key().equals(found.key()))
                .map(earlier -> earlier.opened().at())
                .reduce(Instant.MIN, Times::later);
        return run.find(found.key()).stream()
                .flatMap(operation -> operation.attempts().stream())
                .filter(look -> found.kind().ofDoubt()
                        && look.endedAt().isAfter(since)
                        && !look.endedAt().isAfter(found.opened().at()))
                .flatMap(look -> Stream.ofNullable(look.known().finding()))
                .flatMap(finding -> Stream.ofNullable(finding.questioned()))
                .reduce((earlier, later) -> later);
    }

    /** A frozen request, in the words of a workflow file. It never holds a destination's credentials. */
    private static JsonNode shown(Request request, Mask mask) {
        ObjectNode fields =
                Json.object().put(request.line().getKey(), request.line().getValue());
        if (request instanceof Request.Http http) {
            mask.headers(http.headers())
                    .forEach(fields.put("path", mask.text(http.path())).putObject("headers")::put);
        }
        request.parts().forEach((name, part) -> fields.set(name, mask.json(part)));
        return fields;
    }
}
