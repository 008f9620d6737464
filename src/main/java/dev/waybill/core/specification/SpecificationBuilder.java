package dev.waybill.core.specification;

import com.google.common.math.IntMath;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.specification.model.Histories;
import dev.waybill.core.specification.model.ModelAction;
import dev.waybill.core.specification.model.ModelRun;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.workflow.Control;
import dev.waybill.definition.workflow.Each;
import dev.waybill.definition.workflow.Parallel;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Step;
import dev.waybill.definition.workflow.Switch;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.definition.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes a model run through a workflow, and tries each action on the way. */
final class SpecificationBuilder {
    private final Workflow workflow;
    private final String file;
    private final Settings settings;
    private final Map<String, Workflow> others;
    private final Source source;
    private final Warnings warnings;
    private final List<ActionSpecification> actions = new ArrayList<>();
    private WorstCase undoing = WorstCase.NONE;

    SpecificationBuilder(Workflow workflow, String file, Setup setup) {
        this.workflow = workflow;
        this.file = file;
        this.settings = setup.settings();
        this.others = setup.workflows();
        this.source = new Source(workflow.source());
        this.warnings = new Warnings(file, source);
    }

    Specification specification() {
        Run run = ModelRun.start(workflow);
        WorstCase worst = WorstCase.NONE;
        for (Stage stage : workflow.stages()) {
            worst = worst.then(stage(stage, run));
            run = ModelRun.past(run, stage, settings);
        }
        if (workflow.key() == null
                && workflow.triggers().isEmpty()
                && !run.confirmedWrites().isEmpty()) {
            warnings.noKey(workflow);
        }
        if (workflow.input() != null) {
            warnings.input(workflow, workflow.input());
        }
        warnings.followsASubject(workflow, others);
        if (settings.oidc() == null) { // otherwise only the issuer knows who is in a team
            warnings.ownersWithoutReviewer(workflow, settings.clients().values());
        }
        RunOutcomes cancellation = RunOutcomes.ofCancellation(run, settings);
        return new Specification(
                workflow.name(),
                file,
                workflow.description(),
                workflow.owner(),
                new WorkflowFacts(workflow, source, settings).list(worst, undoing, cancellation),
                worst,
                undoing,
                cancellation,
                List.copyOf(actions),
                // The guard's workflow has no file in which to accept one. "waybill recipes" says what it lacks.
                workflow.guarded() ? List.of() : warnings.list());
    }

    private WorstCase stage(Stage stage, Run before) {
        WorstCase once;
        if (stage instanceof Parallel) {
            once = stage.children().stream()
                    .map(branch -> stage(branch, before))
                    .reduce(WorstCase.NONE, WorstCase::beside);
        } else if (stage instanceof Switch choice) {
            once = choice.branches().stream()
                    .map(branch -> inOrder(branch.steps(), before))
                    .reduce(WorstCase.NONE, WorstCase::or);
        } else {
            WorstCase own = stage instanceof Step step
                    ? step(step, before)
                    : stage instanceof Control control
                            ? new WorstCase(
                                    0, WorkflowFacts.fixedLength(control).orElse(Duration.ZERO))
                            : WorstCase.NONE;
            once = own.then(inOrder(stage.children(), before));
        }
        Each each = stage.each();
        return each == null ? once : once.times(Each.MAX_ITEMS, each.concurrency());
    }

    private WorstCase inOrder(List<Stage> stages, Run before) {
        return stages.stream().map(stage -> stage(stage, before)).reduce(WorstCase.NONE, WorstCase::then);
    }

    private WorstCase step(Step step, Run before) {
        int items =
                IntMath.pow(Each.MAX_ITEMS, workflow.plan().listsOf(step.id()).size());
        OperationKey call = OperationKey.call(step.id());
        WorstCase worst = action(call, RunOutcomes.ofRejection(before, step, settings));
        if (step.undo() instanceof Undo.By) {
            undoing = undoing.then(action(call.undo(), null).times(items));
        }
        return worst;
    }

    private WorstCase action(OperationKey key, @Nullable RunOutcomes rejection) {
        var subject = new ModelAction(workflow, key, settings);
        List<Histories> histories = Histories.of(subject);
        warnings.examine(subject, histories);
        ActionSpecification action = ActionSpecification.of(subject, source, histories, rejection);
        actions.add(action);
        return action.worstCase();
    }
}
