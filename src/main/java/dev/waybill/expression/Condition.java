package dev.waybill.expression;

import org.jspecify.annotations.Nullable;

/** A bare expression that is true or false. */
public interface Condition {
    boolean evaluate(Scope scope) throws EvaluationException;

    /** As the author wrote it. */
    String source();

    boolean reads(Variable variable);

    /** Null is the condition that always holds. */
    static @Nullable Condition both(@Nullable Condition first, @Nullable Condition second) {
        return first == null ? second : second == null ? first : new Both(first, second);
    }

    /** A condition that cannot be evaluated does not hold. */
    default boolean holds(Scope scope) {
        try {
            return evaluate(scope);
        } catch (EvaluationException unevaluable) {
            return false;
        }
    }
}
