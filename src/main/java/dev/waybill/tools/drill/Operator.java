package dev.waybill.tools.drill;

import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.Review;
import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Call;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Durations;
import dev.waybill.tools.drill.checks.BaselineCheck;
import dev.waybill.tools.drill.proxy.InjectedAnswers;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Resolves a trial's case as a person would who has looked at the destination: by what it answered the proxy. */
record Operator(Trial trial, Run run, Case open) {
    void resolve(NodeApi node) throws InterruptedException {
        List<CaseAction> offered = new Review(run, open).offered();
        if (offered.isEmpty()) {
            return; // evidence has just come, and resolves it
        }
        CaseAction action =
                preferences().stream().filter(offered::contains).findFirst().orElse(CaseAction.CLOSE);
        ObjectNode fields = Json.object();
        if (action == CaseAction.CONFIRM) {
            fields.set("result", result().orElseThrow());
        } else if (action == CaseAction.EXTEND) {
            fields.set("budget", doubled(run.budget()));
        } else if (new Review(run, open).needsDidNotHappen(action)) {
            fields.put("didNotHappen", true);
        }
        node.resolve(open, action, fields);
    }

    List<CaseAction> preferences() {
        List<CaseAction> giveUp = List.of(CaseAction.COMPENSATE, CaseAction.SKIP);
        return switch (open.kind()) {
            case APPROVAL, VALIDATION -> List.of(CaseAction.APPROVE);
            // The faults spend a run's budget, but an input that passes it unaided is not to be run many times.
            case BUDGET -> trial.exercise() instanceof BaselineCheck ? giveUp : List.of(CaseAction.EXTEND);
            case DENIED -> deniedByTheDrill() ? List.of(CaseAction.RESEND) : giveUp;
            case STUCK -> List.of(CaseAction.CLOSE);
            case UNKNOWN_OUTCOME, DUPLICATE -> inDoubt();
            case EXHAUSTED, REJECTED, COMPENSATION_FAILED -> giveUp;
        };
    }

    private List<CaseAction> inDoubt() {
        if (operation().isOfChild()) {
            return List.of(); // its child was closed, and another would write again
        }
        if (operation().action().call() instanceof Call.Jms) {
            // Its node was struck, and the other has a broker of its own. No message leaves the drill.
            return List.of(CaseAction.RESEND);
        }
        if (result().isPresent()) {
            return List.of(CaseAction.CONFIRM);
        }
        boolean neverArrived =
                new DrilledWrite(open.key(), run.workflow(), trial.rig().plan().settings()).seen()
                        && trial.deliveries(run, open.key()).stream()
                                .allMatch(delivery -> delivery.answer().outcome() == Outcome.TRANSIENT);
        return neverArrived ? List.of(CaseAction.RESEND, CaseAction.SKIP) : List.of();
    }

    private boolean deniedByTheDrill() {
        return operation()
                .lastCall()
                .map(Attempt::known)
                .filter(InjectedAnswers::isDenial)
                .isPresent();
    }

    private Optional<JsonNode> result() {
        return trial.deliveries(run, open.key()).stream()
                .flatMap(delivery -> delivery.result().stream())
                .findFirst();
    }

    private Operation operation() {
        return run.operation(open.key());
    }

    private static JsonNode doubled(Budget budget) {
        ObjectNode limits = Json.object();
        Optional.ofNullable(budget.calls()).ifPresent(calls -> limits.put("calls", calls * 2));
        Optional.ofNullable(budget.cost()).ifPresent(cost -> limits.put("cost", cost.add(cost)));
        Optional.ofNullable(budget.tokens()).ifPresent(tokens -> limits.put("tokens", tokens.add(tokens)));
        Optional.ofNullable(budget.time()).ifPresent(time -> limits.put("time", Durations.format(time.plus(time))));
        return limits;
    }
}
