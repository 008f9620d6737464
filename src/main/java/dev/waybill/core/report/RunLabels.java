package dev.waybill.core.report;

import dev.waybill.core.mask.Mask;
import dev.waybill.core.run.Run;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** A run's labels. They are worked out from its input as it is now, so they follow a revision, and go with a purge. */
public final class RunLabels {
    private static final int MAX_LENGTH = 500;

    private RunLabels() {}

    /** Unmasked. A child has those of its parent, unless it has its own of that name. */
    public static Map<String, String> of(Run run) {
        Map<String, String> inherited = run.family().inherited().labels();
        if (run.purged() != null || run.unreadable() || run.workflow().labels().isEmpty()) {
            return inherited;
        }
        var labels = new LinkedHashMap<>(inherited);
        run.workflow().labels().forEach((name, value) -> {
            try {
                textOf(value, run.accepted().input()).ifPresent(text -> labels.put(name, text));
            } catch (EvaluationException unusable) {
                // A run that has moved to another version was not checked against that one's labels.
            }
        });
        return labels;
    }

    /** Why the workflow cannot label a run with this input. It holds none of the input. */
    public static Optional<String> flawIn(Workflow workflow, JsonNode input) {
        for (Map.Entry<String, Value> label : workflow.labels().entrySet()) {
            try {
                textOf(label.getValue(), input);
            } catch (EvaluationException e) {
                return Optional.of("the input gives no usable label " + Json.write(label.getKey()) + ": " + e.reason());
            }
        }
        return Optional.empty();
    }

    /** The names of those that reports hide, wholly or in part. */
    public static List<String> maskedIn(Run run) {
        Map<String, String> labels = of(run);
        Map<String, String> shown = labels.isEmpty() ? labels : shown(run, Mask.of(run));
        return labels.keySet().stream()
                .filter(name -> !Objects.equals(labels.get(name), shown.get(name)))
                .toList();
    }

    static Map<String, String> shown(Run run, Mask mask) {
        Map<String, String> labels = of(run);
        return labels.isEmpty() ? labels : mask.headers(labels);
    }

    /** Nothing if the input lacks it, or has it as null or empty. */
    private static Optional<String> textOf(Value label, JsonNode input) throws EvaluationException {
        JsonNode value;
        try {
            value = label.evaluate(Scope.EMPTY.with(Variable.INPUT, input));
        } catch (EvaluationException e) {
            if (e.missing()) {
                return Optional.empty();
            }
            throw e;
        }
        if (value.isContainer()) {
            throw new EvaluationException("it must be text, a number or a truth value, and not a list or an object");
        }
        String text = value.isNull() ? "" : value.isString() ? value.stringValue() : Json.canonical(value);
        if (text.codePointCount(0, text.length()) > MAX_LENGTH) {
            throw new EvaluationException("it is longer than " + MAX_LENGTH + " characters");
        }
        return Optional.of(text).filter(Predicate.not(String::isEmpty));
    }
}
