package dev.waybill.entry.console.view.cases;

import dev.waybill.core.report.CaseReport;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.definition.guard.GuardWorkflows;
import dev.waybill.entry.console.view.JsonText;
import dev.waybill.entry.console.view.Words;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What can be said of a case without its run. */
public final class CaseTitles {
    private CaseTitles() {}

    /** The workflow's own title, or else what the case asks. */
    public static String of(CaseReport found) {
        return authors(found).orElseGet(() -> question(found));
    }

    static Optional<String> authors(CaseReport found) {
        return Optional.ofNullable(found.review())
                .map(CaseReport.ReviewText::title)
                .filter(title -> !title.isBlank())
                .map(JsonText::visible);
    }

    static String question(CaseReport found) {
        String it = subject(found);
        String there = found.destination() == null ? "" : " at " + found.destination();
        return Words.capital(
                switch (found.kind()) {
                    case UNKNOWN_OUTCOME -> "what became of " + it + there + "?";
                    case DUPLICATE -> "did " + it + " happen more than once" + there + "?";
                    case REJECTED ->
                        found.unchecked() == null
                                ? "the run stopped at " + it
                                : "did " + steps(found.unchecked()) + " happen before the restore?";
                    case EXHAUSTED -> it + " could not get through" + there;
                    case DENIED -> it + " was denied access" + there;
                    case APPROVAL ->
                        "may " + it + " be sent" + (found.destination() == null ? "" : " to " + found.destination())
                                + "?";
                    case VALIDATION -> "is the result of " + it + " right?";
                    case BUDGET -> "the budget ran out at " + it;
                    case STUCK -> "Waybill got stuck at " + it;
                    case COMPENSATION_FAILED -> it + " failed" + there;
                });
    }

    /** {@code step “charge”}, or {@code the undo of step “charge”} */
    static String subject(CaseReport found) {
        return (found.undo() ? "the undo of " : "") + step(found);
    }

    /** A guarded run's one step has no name that anyone chose. */
    static String step(CaseReport found) {
        return found.workflow().startsWith(GuardWorkflows.PREFIX) ? "the write" : "step “" + found.step() + "”";
    }

    /** {@code step “pay”}, or {@code steps “pay” and “mail”} */
    static String steps(List<String> names) {
        return (names.size() == 1 ? "step " : "steps ") + CaseFile.quoted(names);
    }

    /** The heading of its request. A resolved case keeps the one that it was about, though another may have been sent since. */
    static String request(CaseReport found) {
        CaseReport.Resolution resolution = found.resolution();
        if (resolution == null) {
            return found.kind() == CaseKind.APPROVAL ? "Exactly what will be sent" : "The request";
        }
        return resolution.action() == CaseAction.REVISE || resolution.action() == CaseAction.MIGRATE
                ? "The request, before it was changed"
                : "The request";
    }

    static List<Fact> facts(CaseReport found, JsonNode otherwise, int most) {
        CaseReport.ReviewText review = found.review();
        return review != null && !review.show().isEmpty()
                ? Fact.labelled(review.show()).stream().limit(most).toList()
                : otherwise.isEmpty() ? List.of() : Fact.of(otherwise, most);
    }

    public static String decision(CaseReport found, CaseAction action) {
        return switch (action) {
            case RECHECK -> "Looked up again";
            case CONFIRM -> "Confirmed";
            case APPROVE -> found.kind() == CaseKind.VALIDATION ? "Accepted" : "Approved";
            case DECLINE -> "Declined";
            case EXTEND -> "Budget raised";
            case RESEND -> "Tried again";
            case REVISE -> "Corrected";
            case MIGRATE -> "Moved to a newer version";
            case KEEP -> "Run kept";
            case SKIP -> found.undo() ? "Undo given up" : "Skipped";
            case COMPENSATE -> "Run stopped";
            case CLOSE -> "Run closed";
            case CANCEL -> "Ended with the run";
            case EVIDENCE -> "Settled by new evidence";
        };
    }
}
