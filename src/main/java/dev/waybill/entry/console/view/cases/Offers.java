package dev.waybill.entry.console.view.cases;

import dev.waybill.core.report.CaseReport;
import dev.waybill.core.report.Consequences;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.workflow.Child;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.entry.console.view.forms.Editor;
import java.util.List;
import java.util.stream.Stream;

/** Offers the actions of one case: each with its {@link Consequences scope}, and with what that means for this run. */
final class Offers {
    private final CaseFile file;
    private final CaseReport found;

    Offers(CaseFile file) {
        this.file = file;
        this.found = file.report();
    }

    Stream<Offer> of(CaseAction action) {
        String scope = Consequences.of(found, action, undoes());
        return switch (action) {
            case RECHECK -> offer(action, "Look again", scope);
            case CONFIRM -> confirmations(scope);
            case APPROVE ->
                found.kind() == CaseKind.APPROVAL
                        ? offer(action, "Approve and send", scope)
                        : Stream.of(offer(
                                "approve",
                                action,
                                found.undo() ? "Accept the result" : "Correct or accept the result",
                                scope,
                                "",
                                found.undo() ? List.of() : List.of(Subjects.result(file))));
            case EXTEND ->
                Stream.of(offer(
                        "extend", action, "Raise the budget", scope, "", List.of(Subjects.budget(file.allowance()))));
            case RESEND ->
                Stream.of(offer(
                        "resend",
                        action,
                        found.kind() == CaseKind.STUCK ? "Try again" : "Send the same request again",
                        scope,
                        riskOfResending(),
                        List.of()));
            case REVISE -> revisions();
            case MIGRATE -> offer(action, "Move to the present version", scope);
            case KEEP -> offer(action, "Keep the run", scope);
            case SKIP -> offer(action, found.undo() ? "Give up this undo" : "Skip this step", scope);
            case DECLINE -> offer(action, "Decline", scope + (found.undo() ? "" : undoing()));
            case COMPENSATE -> offer(action, undoes() ? "Stop and undo the run" : "Stop the run", scope + undoing());
            case CLOSE ->
                offer(
                        action,
                        "Close the run",
                        scope
                                + (startsChildren() ? Consequences.CHILDREN_GO_ON : "")
                                + naming("Left as it is", file.run().standing()));
            case CANCEL, EVIDENCE -> Stream.empty();
        };
    }

    private Stream<Offer> confirmations(String scope) {
        if (found.undo()) {
            return offer(CaseAction.CONFIRM, "Confirm that it is undone", scope);
        }
        boolean duplicate = found.kind() == CaseKind.DUPLICATE;
        Lookup lookup = file.view().action().lookup();
        boolean choosing = duplicate
                && found.records() != null
                && !found.records().isEmpty()
                && lookup != null
                && lookup.expect() == null;
        Offer typed = offer(
                "confirm",
                CaseAction.CONFIRM,
                choosing
                        ? "Keep another record"
                        : duplicate ? "Confirm the record to keep" : "Confirm that it happened",
                scope,
                "",
                List.of(Subjects.result(file)));
        return choosing
                ? Stream.of(
                        offer(
                                Offer.CHOOSE_RECORD,
                                CaseAction.CONFIRM,
                                "Keep one of the records found",
                                "The run goes on with the record that you choose. Nothing is sent, and no record is removed.",
                                "",
                                List.of()),
                        typed)
                : Stream.of(typed);
    }

    /** Correcting the input comes first, since it is the one that mends the whole run. */
    private Stream<Offer> revisions() {
        String approval = file.view().action().approval() == null ? "" : " It needs someone else's approval first.";
        Stream.Builder<Offer> offers = Stream.builder();
        if (file.view().takesInput()) {
            offers.add(offer(
                    "correct",
                    CaseAction.REVISE,
                    "Correct the run's input",
                    "Send " + file.subject()
                            + " anew with your corrections. Later steps use them too. The steps that are done stay as they are."
                            + approval,
                    "",
                    List.of(Editor.Subject.input(
                            file.outline().workflow(), file.run().input()))));
        }
        if (file.view().takesParts()) {
            offers.add(offer(
                    "revise",
                    CaseAction.REVISE,
                    file.view().takesInput() ? "Change only this request" : "Send a changed request",
                    "Send " + file.subject() + " as a new request, with your changes." + approval,
                    file.view().takesInput()
                            ? "Later steps, and this step's undo, may still use the old values. To mend those too, correct the run's input instead."
                            : "",
                    RequestParts.editable(file)));
        }
        return offers.build();
    }

    private Stream<Offer> offer(CaseAction action, String title, String scope) {
        return Stream.of(offer(action.word(), action, title, scope, "", List.of()));
    }

    private Offer offer(
            String id, CaseAction action, String title, String scope, String warning, List<Editor.Subject> values) {
        return new Offer(id, action, title, scope, warning, Consequences.needsDidNotHappen(found, action), values);
    }

    private String riskOfResending() {
        if (found.kind() == CaseKind.UNKNOWN_OUTCOME) {
            return absorbsRepeats()
                    ? ""
                    : "If it did happen, it happens twice: " + file.destination() + " would not see it as a repeat.";
        }
        boolean refused = found.kind() != CaseKind.STUCK
                && found.destination() != null
                && file.lastSend()
                        .filter(sent -> sent.outcome() == Outcome.REJECTED)
                        .isPresent();
        return refused
                ? "It was refused as it is, so this helps only if something has changed at " + file.destination() + "."
                : "";
    }

    private boolean startsChildren() {
        return file.outline().workflow().stages().stream().flatMap(Stage::all).anyMatch(Child.class::isInstance);
    }

    private boolean absorbsRepeats() {
        return file.outline().keyed(file.view().action())
                || file.view().action().harmless();
    }

    /** Whether stopping the run may undo anything. */
    private boolean undoes() {
        return !file.standing(true).isEmpty() || !file.unsettled().isEmpty();
    }

    private String undoing() {
        return naming("To be undone", file.standing(true))
                + naming("Not settled yet", file.unsettled())
                + naming("Left standing", file.standing(false));
    }

    private static String naming(String label, List<String> steps) {
        return steps.isEmpty() ? "" : " " + label + ": " + CaseFile.quoted(steps) + ".";
    }
}
