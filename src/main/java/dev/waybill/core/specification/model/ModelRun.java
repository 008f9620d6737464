package dev.waybill.core.specification.model;

import dev.waybill.core.request.Request;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Spend;
import dev.waybill.core.run.Version;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.workflow.Parallel;
import dev.waybill.definition.workflow.Plan;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Switch;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The entries that put a run where a model history begins. It has no input, so its requests are placeholders. */
public final class ModelRun {
    public static final Instant START = Instant.EPOCH;

    private static final UUID SEED = new UUID(0, 0);
    private static final Request PLACEHOLDER = new Request.Route("", null);

    private ModelRun() {}

    public static Run start(Workflow workflow) {
        var version = new Version(workflow.name(), 1);
        return Run.start(
                workflow, Entry.Accepted.plain(START, "", SEED, version, Map.of(), "", "", 0, Json.NULL, null));
    }

    /** The run once all of the stage is confirmed. */
    public static Run past(Run before, Stage stage, Settings settings) {
        return through(before, stage, "", settings);
    }

    /**
     * The run when the step's last operation is ready, and its siblings and its earlier items are all done. Each list has two items, so that one
     * can follow another. A switch takes the branch that has the step, or else the one that is hardest to undo.
     */
    public static Run through(Run before, Stage stage, String step, Settings settings) {
        Plan plan = before.workflow().plan();
        Run run = before;
        var seen = new HashSet<OperationKey>();
        boolean reached = false;
        for (Deque<OperationKey> keys = new ArrayDeque<>(run.keysOf(stage)); !keys.isEmpty(); ) {
            OperationKey key = keys.remove();
            if (!seen.add(key) || (reached && !runBeside(plan, step, key.step()))) {
                continue;
            }
            Stage.Single single = plan.single(key.step());
            reached |= isLast(key, step, plan);
            run = run.after(entriesOf(new ModelAction(run.workflow(), key, settings), single, step));
            if (single.each() != null || !single.children().isEmpty()) {
                keys = new ArrayDeque<>(run.keysOf(stage));
            }
        }
        return run;
    }

    public static boolean isLast(OperationKey key, String step, Plan plan) {
        return key.step().equals(step) && !key.isAListIn(plan) && !key.items().contains(0);
    }

    private static List<Entry> entriesOf(ModelAction subject, Stage.Single single, String step) {
        OperationKey key = subject.key();
        Plan plan = subject.workflow().plan();
        if (key.isAListIn(plan)) {
            return List.of(
                    new Entry.Listed(START, key.name(), Json.array().addNull().addNull()));
        }
        if (isLast(key, step, plan)) {
            return List.of(frozen(subject, null));
        }
        if (single instanceof Switch choice) {
            int branch = IntStream.range(0, choice.branches().size())
                    .boxed()
                    .max(Comparator.comparing(
                            index -> weight(choice.branches().get(index).steps(), step, subject)))
                    .orElseThrow();
            return List.of(frozen(subject, null), new Entry.Waited(START, key, null, branch));
        }
        return has(single.fallback(), step)
                ? List.of(frozen(subject, null), new Entry.FellBack(START, key, "", ""))
                : confirmed(subject);
    }

    private static long weight(List<Stage> branch, String step, ModelAction near) {
        return has(branch, step)
                ? Long.MAX_VALUE
                : branch.stream()
                        .flatMap(Stage::all)
                        .mapToLong(stage -> stage instanceof Stage.Single write
                                        && near.at(OperationKey.call(write.id()))
                                                .risk()
                                                .writes()
                                ? (write.undo() instanceof Undo.Missing ? Integer.MAX_VALUE : 1)
                                : 0)
                        .sum();
    }

    private static boolean has(List<Stage> stages, String step) {
        return stages.stream().flatMap(Stage::all).anyMatch(stage -> stage.id().equals(step));
    }

    /** Whether the innermost stage that has them both is a {@code parallel}. */
    private static boolean runBeside(Plan plan, String one, String other) {
        return plan.lineage(one).stream()
                .filter(outer ->
                        plan.lineage(other).stream().anyMatch(its -> its.id().equals(outer.id())))
                .reduce((outer, inner) -> inner)
                .filter(Parallel.class::isInstance)
                .isPresent();
    }

    /** The operation is ready, with any approval given. */
    public static Entry.Frozen frozen(ModelAction subject, @Nullable Instant notBefore) {
        return new Entry.Frozen(
                START,
                subject.key(),
                SEED,
                0,
                PLACEHOLDER,
                null,
                subject.risk(),
                subject.keyRetention() != null,
                false,
                notBefore);
    }

    public static List<Entry> confirmed(ModelAction subject) {
        return List.of(frozen(subject, null), vouched(subject));
    }

    /** Confirmed, after an attempt that has just timed out and may still be on its way. */
    static List<Entry> confirmedAfterTimeout(ModelAction subject) {
        OperationKey key = subject.key();
        return List.of(
                frozen(subject, null),
                new Entry.Sent(START.minus(subject.timeout()), key, 0, subject.timeout(), "", null, Spend.NOTHING),
                new Entry.TakenOver(START, key),
                vouched(subject));
    }

    private static Entry vouched(ModelAction subject) {
        return new Entry.Vouched(START, subject.key(), Json.NULL, null);
    }
}
