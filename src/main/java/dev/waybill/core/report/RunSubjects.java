package dev.waybill.core.report;

import dev.waybill.core.run.InputKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.workflow.Subject;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Whose data a run holds. Like a key, a subject is canonical text, so 7041, 7041.0 and "7041" are one. */
public final class RunSubjects {
    private static final int MOST = 100;

    private RunSubjects() {}

    /** Those that the expression gives for the run's present input, which need not have been checked against it. */
    public static Set<String> of(Run run, @Nullable Subject expression) {
        try {
            return expression == null || run.purged() != null
                    ? Set.of()
                    : in(expression, run.accepted().input());
        } catch (EvaluationException unusable) {
            return Set.of();
        }
    }

    /** Why a run with this input could not be found by an erasure. It holds none of the input. */
    public static Optional<String> flawIn(Workflow workflow, JsonNode input) {
        try {
            if (workflow.subject() != null) {
                in(workflow.subject(), input);
            }
            return Optional.empty();
        } catch (EvaluationException e) {
            return Optional.of("the input gives no usable subject: " + e.reason());
        }
    }

    public static Set<String> in(Subject expression, JsonNode input) throws EvaluationException {
        JsonNode value = expression
                .value()
                .evaluate(Scope.EMPTY.with(Variable.INPUT, Json.MAPPER.readTree(Json.canonical(input))));
        var subjects = new LinkedHashSet<String>();
        for (JsonNode one : value.isArray() ? value : List.of(value)) {
            textOf(one).ifPresent(subjects::add);
        }
        if (subjects.size() > MOST) {
            throw new EvaluationException("a run may have at most " + MOST);
        }
        return subjects;
    }

    /** Nothing if it is null or blank. Spaces round it do not count. */
    public static Optional<String> textOf(JsonNode subject) throws EvaluationException {
        if (subject.isContainer() || subject.isBoolean()) {
            throw new EvaluationException("it must be text or a number");
        }
        String text = subject.isNull()
                ? ""
                : subject.isString() ? subject.stringValue().strip() : Json.canonical(subject);
        if (!text.isEmpty() && !InputKey.usable(text)) {
            throw new EvaluationException("it may have up to " + InputKey.MAX_LENGTH + " characters, none of them NUL");
        }
        return Optional.of(text).filter(Predicate.not(String::isEmpty));
    }
}
