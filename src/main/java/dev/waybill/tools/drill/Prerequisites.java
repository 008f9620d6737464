package dev.waybill.tools.drill;

import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.schema.InputSchema;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.service.Refusal;
import dev.waybill.service.runs.Requirements;
import dev.waybill.service.runs.Submission;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Spelling;
import dev.waybill.tools.scratch.ScratchException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a plan has to meet before anything is started or sent. */
record Prerequisites(DrillPlan plan) {
    /** @throws ScratchException for the first that it does not meet */
    void require() {
        requireSteps();
        requireInput();
        requireWebhooks();
    }

    /** The one tenant that the input names, if a destination has tenants. */
    Optional<String> tenant() {
        List<Destination> shared = plan.destinations().stream()
                .filter(destination -> !destination.tenants().isEmpty())
                .toList();
        if (shared.isEmpty()) {
            return Optional.empty();
        }
        String tenant = tenantOf(0);
        for (Destination destination : shared) {
            if (destination.forTenant(tenant) == null || !Objects.equals(tenant, tenantOf(1))) {
                throw new ScratchException("A drill of " + plan.workflow().name() + " acts for one tenant of "
                        + destination.name() + ", which its \"tenant\" has to give for this input.");
            }
        }
        return Optional.ofNullable(tenant);
    }

    private @Nullable String tenantOf(int trial) {
        Workflow workflow = plan.workflow();
        try {
            return Requirements.tenantOf(
                    new Submission(workflow.name(), null, plan.inputs().of(trial), null, null, null, null),
                    workflow,
                    null);
        } catch (Refusal none) {
            return null;
        }
    }

    private void requireSteps() {
        Workflow workflow = plan.workflow();
        List<String> ids =
                plan.allSteps().stream().flatMap(DrilledStep::names).distinct().toList();
        for (String step : plan.options().steps()) {
            if (!ids.contains(step)) {
                throw new ScratchException(workflow.name() + " has an " + Spelling.unknown("step", step, ids));
            }
        }
        if (plan.runs() == 1) {
            throw new ScratchException(
                    "There is nothing to drill: no chosen check applies to a chosen write of " + workflow.name() + ".");
        }
    }

    private void requireInput() {
        Workflow workflow = plan.workflow();
        List<String> violations = workflow.input() == null
                ? List.of()
                : workflow.input().violations(plan.inputs().of(0));
        if (!violations.isEmpty()) {
            throw new ScratchException(
                    "The input does not fit " + workflow.name() + ": " + String.join("; ", violations));
        }
        if (workflow.key() != null && keyOf(workflow.key(), 0).equals(keyOf(workflow.key(), 1))) {
            throw new ScratchException(
                    "%s makes one run for each key, and this input gives every trial the same key. Put %s in a field that the key reads, or \"%s\" where it takes a number."
                            .formatted(workflow.name(), Inputs.TEXT, Inputs.NUMBER));
        }
    }

    private JsonNode keyOf(Value key, int trial) {
        InputSchema schema = plan.workflow().input();
        JsonNode input = plan.inputs().of(trial);
        try {
            return key.evaluate(Scope.EMPTY
                    .with(Variable.INPUT, schema == null ? input : schema.withDefaults(input))
                    .with(Variable.RUN, Json.object().put("id", plan.inputs().id(trial))));
        } catch (EvaluationException e) {
            throw new ScratchException("The input gives " + plan.workflow().name() + " no key: " + e.reason());
        }
    }

    private void requireWebhooks() {
        for (DrilledStep drilled : plan.allSteps()) {
            drilled.actions().forEach((name, action) -> {
                boolean onlyWebhook = action.callback() != null && action.poll() == null && action.lookup() == null;
                if (onlyWebhook && plan.options().webhookPort() == null) {
                    throw new ScratchException(
                            "Only a webhook settles %s. Give --webhook-port PORT, and have its destination send to http://127.0.0.1:PORT/v1/webhooks/%s."
                                    .formatted(name, action.call().destination().orElseThrow()));
                }
            });
        }
    }
}
