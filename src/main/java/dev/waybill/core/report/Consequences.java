package dev.waybill.core.report;

import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.review.Review;

/** What each action on a case will do, and what it leaves alone, for the person who has to choose. */
public final class Consequences {
    /** What else closing means, for a run that may have children. */
    public static final String CHILDREN_GO_ON = " A child run that is at work goes on.";

    private Consequences() {}

    /** Whether the action overrules doubt, and so needs the person's word that the write did not happen. */
    public static boolean needsDidNotHappen(CaseReport found, CaseAction action) {
        return Review.needsDidNotHappen(found.kind(), found.unchecked() != null, found.leftStanding() != null, action);
    }

    /** @param undoes false if it is known that stopping the run undoes nothing */
    public static String of(CaseReport found, CaseAction action, boolean undoes) {
        return of(found.kind(), found.step(), found.undo(), action, undoes);
    }

    /** @param undo whether the case is about the step's undo rather than its call */
    public static String of(CaseKind kind, String id, boolean undo, CaseAction action) {
        return of(kind, id, undo, action, true) + (action == CaseAction.CLOSE ? CHILDREN_GO_ON : "");
    }

    private static String of(CaseKind kind, String id, boolean undo, CaseAction action, boolean undoes) {
        String step = "step “" + id + "”";
        String subject = (undo ? "the undo of " : "") + step;
        String undoing = undoes ? ", and undo what it has done, newest first." : ". Nothing is undone.";
        return switch (action) {
            case RECHECK ->
                "Ask the destination again whether " + subject
                        + " happened. If that settles nothing, a new case opens.";
            case CONFIRM ->
                undo
                        ? "Record that " + step + " is undone, without sending anything. Undoing goes on."
                        : "Record that " + step
                                + " happened, with the result that you found, without sending it again. The run goes on.";
            case APPROVE ->
                kind == CaseKind.VALIDATION
                        ? "Accept the result of " + subject
                                + ", as it is or corrected, without sending it again. The run goes on."
                        : "Send " + subject + " exactly as it is shown. The approval covers this request and no other.";
            case DECLINE ->
                undo && kind == CaseKind.APPROVAL
                        ? "Do not undo " + step + ": what it did stays. Undoing goes on with the earlier steps."
                        : (kind == CaseKind.APPROVAL ? "Never send " : "Refuse the result of ")
                                + subject
                                + (undoes ? ", stop the run" : ", and stop the run")
                                + undoing;
            case EXTEND -> "Replace the limits that you name, and go on with " + subject + ". What is done is kept.";
            case RESEND ->
                kind == CaseKind.STUCK
                        ? "Let Waybill try again from where the run stands. What is done, or in doubt, is not sent again for it."
                        : "Send " + subject + " again, exactly as it was. The steps that are done do not run again.";
            case REVISE ->
                "Send " + subject + " as a new request, with your changes. The destination will not see it as a repeat."
                        + (undo
                                ? ""
                                : " A corrected input reaches the later steps too. A changed request does not: they, and this step's undo, still read the old input.");
            case MIGRATE ->
                "Move the run to its workflow's present version, and build " + subject
                        + " anew from that. Confirmed steps do not run again.";
            case KEEP -> "Withdraw the cancellation. Nothing is undone, and the run is completed again.";
            case SKIP ->
                undo
                        ? "Give up undoing " + step + ": what it did stays. Undoing goes on with the earlier steps."
                        : "Leave " + step + " out, and go on without it. A later step that needs its result may fail.";
            case COMPENSATE -> "Stop the run at " + subject + undoing;
            case CLOSE -> "End the run as it stands. Nothing more is sent, and nothing is undone.";
            case CANCEL -> "The run was cancelled.";
            case EVIDENCE -> "Evidence arrived while the case was open.";
        };
    }
}
