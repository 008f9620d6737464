package dev.waybill.definition.parser;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.workflow.Each;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stage's {@code each}, and the condition that is left to ask for the stage itself or for each item. */
record Repetition(@Nullable Each each, @Nullable Condition when) {
    private static final int MAX_LISTS = 3;

    static Repetition read(Fields fields, Setting setting, @Nullable Condition own) {
        Condition all = Condition.both(setting.when(), own);
        if (!fields.has("each")) {
            fields.forbid(
                    "concurrency", "this says how many items of a list go at once; add \"each\", or leave it out");
            return new Repetition(null, all);
        }
        if (setting.around().concurrent()) {
            fields.forbid("concurrency", "it stands in a list whose items go at once already; keep one of them");
        }
        if (setting.around().lists() >= MAX_LISTS) {
            fields.forbid("each", "this is a list within " + MAX_LISTS + " others; flatten them with one expression");
        }
        boolean perItem = own != null
                && Stream.of(Variable.ITEM, Variable.INDEX, Variable.OP).anyMatch(own::reads);
        Value items = fields.computed("each", setting.vocabulary());
        int concurrency =
                requireNonNullElse(fields.text("concurrency", text -> Scalars.whole(text, 1, Each.MAX_CONCURRENCY)), 1);
        return new Repetition(
                items == null ? null : new Each(items, perItem ? setting.when() : all, concurrency),
                perItem ? own : null);
    }
}
