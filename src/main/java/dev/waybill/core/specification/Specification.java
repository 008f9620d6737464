package dev.waybill.core.specification;

import dev.waybill.core.run.OperationKey;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.workflow.Workflow;
import java.util.List;
import java.util.Optional;

/**
 * What Waybill does about each failure of each action of a workflow, under a home's destinations and policies.
 *
 * @param worstCase of its steps
 * @param worstUndoing of all its undos
 * @param cancellation of a run that has completed
 * @param actions in the file's order, each undo after its step
 */
public record Specification(
        String workflow,
        String file,
        String description,
        String owner,
        List<Fact> facts,
        WorstCase worstCase,
        WorstCase worstUndoing,
        RunOutcomes cancellation,
        List<ActionSpecification> actions,
        List<Warning> warnings) {
    public static Specification of(Workflow workflow, Setup setup) {
        String file = setup.workflowFiles().getOrDefault(workflow.name(), workflow.name());
        return new SpecificationBuilder(workflow, file, setup).specification();
    }

    public ActionSpecification action(OperationKey key) {
        return actions.stream()
                .filter(action -> action.action().equals(key))
                .findFirst()
                .orElseThrow();
    }

    /** The first action before this one whose failures all go the same way, so that they need telling only once. */
    public Optional<ActionSpecification> precedentOf(ActionSpecification action) {
        return actions.stream()
                .takeWhile(earlier -> !earlier.action().equals(action.action()))
                .filter(earlier -> earlier.recoveries().equals(action.recoveries()))
                .findFirst();
    }
}
