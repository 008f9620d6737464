package dev.waybill.definition.parser;

import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.definition.workflow.Each;
import dev.waybill.definition.workflow.OnRejected;
import org.jspecify.annotations.Nullable;

/**
 * What a step takes from what it stands in.
 *
 * @param when a {@code parallel} leaves its condition to its branches
 * @param around the stages that it stands in
 */
record Setting(
        Vocabulary vocabulary,
        ActionReader.Inherited inherited,
        @Nullable OnRejected onRejected,
        @Nullable Condition when,
        Nesting around) {
    record Nesting(int depth, int lists, boolean concurrent) {
        Nesting within(@Nullable Each each) {
            return new Nesting(
                    depth + 1, lists + (each == null ? 0 : 1), concurrent || (each != null && each.concurrency() > 1));
        }
    }

    Setting seeing(Vocabulary other) {
        return new Setting(other, inherited, onRejected, when, around);
    }

    /** For the steps within a stage. */
    Setting within(Fields stage, Vocabulary seen, @Nullable Each each) {
        return new Setting(seen, inherited.overriddenBy(stage), onRejected, null, around.within(each));
    }

    /** The stage's own condition, and the one that it was left. */
    @Nullable
    Condition conditionOf(Fields stage) {
        return Condition.both(when, stage.condition("when", vocabulary));
    }

    /** A stage that has {@code each} may mention its item too. */
    Vocabulary vocabularyOf(Fields stage) {
        return stage.has("each") ? vocabulary.with(Variable.ITEM, Variable.INDEX) : vocabulary;
    }
}
