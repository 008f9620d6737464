package dev.waybill.core.specification;

import dev.waybill.support.text.Worded;

/**
 * Something in a valid workflow that is likely to hurt.
 *
 * @param accepted whether a comment in the file says that its author knows
 */
public record Warning(Rule rule, String file, int line, String cause, String suggestion, boolean accepted) {
    public enum Rule implements Worded {
        TIMEOUT_NEEDS_PERSON,
        NO_LOOKUP,
        BLIND_LOOKUP,
        NO_KEY,
        LOOSE_KEY,
        UNKNOWN_INPUT,
        UNFIT_DEFAULT,
        SHORT_RETENTION,
        UNSETTLED_WORK,
        NO_REVIEWER,
        NO_SUBJECT
    }

    /** {@code file:line: cause; suggestion [rule]} */
    @Override
    public String toString() {
        return "%s:%s: %s; %s [%s]".formatted(file, line, cause, suggestion, rule.word());
    }
}
