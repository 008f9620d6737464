package dev.waybill.core.specification;

import dev.waybill.support.text.Worded;

/** One line of a specification. */
public record Fact(Topic topic, Phrase text) {
    public enum Topic implements Worded {
        TRIGGER,
        TENANT,
        SUBJECT,
        LOCK,
        LIMIT,
        KEY,
        ORDER,
        BUDGET,
        CONDITION,
        LIST,
        APPROVAL,
        TIMEOUT,
        REPEATS,
        EVIDENCE,
        ABSENCE,
        RULES,
        VALIDATION,
        OUTAGE,

        WORST_CASE,
        IF_REJECTED,
        IF_CANCELLED,
        CASES
    }

    /** {@code Worst case} */
    public String label() {
        return topic.name().charAt(0) + topic.word().substring(1).replace('-', ' ');
    }
}
