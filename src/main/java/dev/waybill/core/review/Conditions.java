package dev.waybill.core.review;

import dev.waybill.core.request.Scopes;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.support.json.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;

/**
 * A condition that a run has asked is not asked again, so a corrected input must not change its answer. Otherwise an amount could be raised on the
 * branch that is meant for small ones, or be paid on both branches, or on neither.
 *
 * @param before the run without the correction
 */
record Conditions(Run before, Run after) {
    /** The {@code when} of a step or a block, and the branch of a switch. */
    void requireSameAt(Stage.Single stage, OperationKey key) throws EvaluationException {
        Call.Local choice =
                stage.action().call() instanceof Call.Local work && work.type() == Call.Local.Type.CHOICE ? work : null;
        if (before.find(key).isPresent() || before.skipped().contains(key)) {
            requireSame(key, stage.action().when(), choice);
        }
    }

    /** The {@code when} of a whole list. */
    void requireSameAtList(@Nullable Condition when, OperationKey key) throws EvaluationException {
        if (before.lists().containsKey(key.name()) || before.skipped().contains(key)) {
            requireSame(key, when, null);
        }
    }

    static EvaluationException anotherWayAt(OperationKey key) {
        return new EvaluationException("with this input the run would have gone another way at " + key.name()
                + "; stop it, and start a new one");
    }

    private void requireSame(OperationKey key, @Nullable Condition when, Call.@Nullable Local choice)
            throws EvaluationException {
        if ((when != null || choice != null)
                && !wayOf(before, key, when, choice).equals(wayOf(after, key, when, choice))) {
            throw anotherWayAt(key);
        }
    }

    /** Nothing if it cannot be evaluated. */
    private static Optional<JsonNode> wayOf(
            Run run, OperationKey key, @Nullable Condition when, Call.@Nullable Local choice) {
        Scope scope = Scopes.at(run, key);
        try {
            return Optional.of(
                    when != null && !when.evaluate(scope)
                            ? Json.NULL
                            : choice == null ? BooleanNode.TRUE : choice.value().evaluate(scope));
        } catch (EvaluationException unevaluable) {
            return Optional.empty();
        }
    }
}
