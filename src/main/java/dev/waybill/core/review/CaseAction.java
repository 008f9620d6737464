package dev.waybill.core.review;

import dev.waybill.support.text.Worded;

/** How a case was resolved. All but the last two are a person's choices. */
public enum CaseAction implements Worded {
    RECHECK,
    CONFIRM,
    APPROVE,
    DECLINE,
    EXTEND,
    RESEND,
    REVISE,
    MIGRATE,
    KEEP,
    SKIP,
    COMPENSATE,
    CLOSE,
    /** The run was cancelled. */
    CANCEL,
    /** Evidence arrived while the case was open. */
    EVIDENCE;

    /** Whether a person has chosen it. */
    public boolean chosen() {
        return this != CANCEL && this != EVIDENCE;
    }
}
