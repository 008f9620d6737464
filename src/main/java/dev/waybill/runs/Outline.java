package dev.waybill.runs;

import dev.waybill.home.Setup;
import dev.waybill.recovery.Terms;
import dev.waybill.specification.Specification;
import dev.waybill.workflow.Action;
import dev.waybill.workflow.Risk;
import dev.waybill.workflow.Workflow;

/** One version of a workflow, with what its steps inherit from the destinations in force. */
public final class Outline {
    private final Workflow workflow;
    private final int version;
    private final Setup setup;

    Outline(Workflow workflow, int version, Setup setup) {
        this.workflow = workflow;
        this.version = version;
        this.setup = setup;
    }

    public Workflow workflow() {
        return workflow;
    }

    public int version() {
        return version;
    }

    public Risk risk(Action action) {
        return action.riskAt(setup.settings().destinationOf(action.call()));
    }

    /** Whether a repeat under the same operation id is absorbed. */
    public boolean keyed(Action action) {
        return Terms.keyRetentionOf(action, setup.settings().destinationOf(action.call())) != null;
    }

    public Specification specification() {
        return Specification.of(workflow, setup);
    }
}
