package dev.waybill.service.runs;

import static dev.waybill.service.Refusal.Kind.INVALID;
import static dev.waybill.service.Refusal.Kind.UNREADABLE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.core.mask.Mask;
import dev.waybill.core.report.RunLabels;
import dev.waybill.core.report.RunSubjects;
import dev.waybill.core.run.InputKey;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Spelling;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a request has to satisfy before it can start a run. Its methods throw the {@code Refusal} that says why not. */
public final class Requirements {

    private static final int MAX_TENANT_LENGTH = 100;
    private static final int MAX_VIOLATIONS_TOLD = 10;

    public static Workflow workflowOf(Submission request, Client client, Setup live) {
        Workflow workflow = live.workflows().get(request.workflow());
        if (workflow == null) {
            throw INVALID.because("there is no workflow " + Json.write(request.workflow())
                    + advice(request.workflow(), client, live));
        }
        if (request.id() == null && workflow.key() == null) {
            throw UNREADABLE.because("the request has no \"id\", and " + workflow.name()
                    + " has no key, so a repeat could not be recognised");
        }
        List<String> violations =
                workflow.input() == null ? List.of() : workflow.input().violations(request.input());
        if (!violations.isEmpty()) {
            throw INVALID.because("the input does not fit " + workflow.name() + ": "
                    + Mask.of(workflow.mask(), request.input())
                            .sentence(violations.stream()
                                    .limit(MAX_VIOLATIONS_TOLD)
                                    .collect(joining("; "))));
        }
        if (workflow.lock() != null) {
            requireLock(
                    workflow.lock(),
                    workflow.input() == null
                            ? request.input()
                            : workflow.input().normalized(request.input()));
        }
        requireLabels(workflow, request.input());
        if (workflow.subject() != null) {
            RunSubjects.flawIn(workflow, request.withDefaultsOf(workflow).input())
                    .ifPresent(flaw -> {
                        throw INVALID.because(flaw);
                    });
        }
        return workflow;
    }

    /** For an input that fits the workflow's schema. */
    public static void requireLabels(Workflow workflow, JsonNode input) {
        if (!workflow.labels().isEmpty()) {
            RunLabels.flawIn(
                            workflow,
                            workflow.input() == null ? input : workflow.input().normalized(input))
                    .ifPresent(flaw -> {
                        throw INVALID.because(flaw);
                    });
        }
    }

    private static void requireLock(Value lock, JsonNode input) {
        try {
            if (InputKey.of(lock, input).isBlank()) {
                throw INVALID.because("the input gives no usable lock: it is null or empty");
            }
        } catch (EvaluationException e) {
            throw INVALID.because("the input gives no lock: " + e.reason());
        }
    }

    /** @param inherited a parent's, for a workflow that names none */
    public static @Nullable String tenantOf(Submission request, Workflow workflow, @Nullable String inherited) {
        try {
            return workflow.tenant() == null
                    ? inherited
                    : tenant(InputKey.of(
                            workflow.tenant(), request.withDefaultsOf(workflow).input()));
        } catch (EvaluationException e) {
            throw INVALID.because("the input gives no tenant: " + e.reason());
        }
    }

    public static String tenant(String name) {
        if (name.isBlank() || name.length() > MAX_TENANT_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw INVALID.because("a tenant's name is one line of 1 to " + MAX_TENANT_LENGTH + " characters");
        }
        return name;
    }

    public static @Nullable String keyOf(Submission request, Workflow workflow, @Nullable String tenant) {
        if (workflow.key() == null) {
            return null;
        }
        try {
            String key =
                    InputKey.of(workflow.key(), request.withDefaultsOf(workflow).input());
            if (!InputKey.usable(key)) {
                throw INVALID.because("the input gives no usable key: it must have 1 to " + InputKey.MAX_LENGTH
                        + " characters, none of them NUL");
            }
            return InputKey.within(tenant, key);
        } catch (EvaluationException e) {
            throw INVALID.because("the input gives no key: " + e.reason());
        }
    }

    /** The key as ledger format 1 stored it: with the values as they were spelt, and no defaults. */
    static Optional<String> keyAsSpelt(Submission request, Workflow workflow) {
        try {
            JsonNode value =
                    requireNonNull(workflow.key()).evaluate(Scope.EMPTY.with(Variable.INPUT, request.inputAsSent()));
            return Optional.of(value.isString() ? value.stringValue() : Json.canonical(value))
                    .filter(InputKey::usable);
        } catch (EvaluationException none) {
            return Optional.empty();
        }
    }

    private static String advice(String name, Client client, Setup live) {
        List<String> allowed =
                live.workflows().keySet().stream().filter(client::maySubmit).toList();
        return Spelling.nearest(name, allowed).isPresent()
                ? Spelling.advice(name, allowed)
                : "; GET /v1/workflows lists them";
    }
}
