package dev.waybill.definition.parser;

import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.definition.yaml.Yaml;
import org.jspecify.annotations.Nullable;

/** Reads the undo of a call. */
final class UndoReader {
    private UndoReader() {}

    static Undo read(Fields step, Vocabulary vocabulary, ActionReader.Inherited fromStep) {
        if (step.find("undo").orElse(null) instanceof Yaml.Scalar word) {
            if (!word.text().strip().equalsIgnoreCase("none")) {
                step.mistake(
                        "undo",
                        "undo: this is a call, such as \"http: DELETE /things/${result.id}\" on the line beneath, or the word none");
            }
            return new Undo.None();
        }
        Action action = step.nested("undo", Level.UNDO, fields -> undoAction(fields, vocabulary, fromStep));
        return action == null ? new Undo.Missing() : new Undo.By(action);
    }

    private static @Nullable Action undoAction(Fields fields, Vocabulary vocabulary, ActionReader.Inherited fromStep) {
        var reader = new ActionReader(fields, vocabulary.with(Variable.RESULT, Variable.REQUEST), fromStep);
        Action action = reader.read(reader.condition(), null);
        if (action != null) {
            reader.expectWrite(action, "risk", "undo: a read undoes nothing");
        }
        return action;
    }
}
