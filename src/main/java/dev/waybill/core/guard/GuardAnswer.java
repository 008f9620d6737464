package dev.waybill.core.guard;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.mask.Mask;
import dev.waybill.core.request.Scopes;
import dev.waybill.core.review.Case;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Finding;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.guard.GuardWorkflows;
import dev.waybill.definition.recipe.AppliedRecipe;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What the caller of a guarded write is told of its run. */
public sealed interface GuardAnswer {
    OperationKey WRITE = OperationKey.call(GuardWorkflows.STEP);

    /** The destination's own answer, whether it did the write or refused it. */
    record Own(Verbatim verbatim) implements GuardAnswer {}

    /** That answer was lost, and a lookup or a person has found the write. */
    record Found(int status, JsonNode body) implements GuardAnswer {}

    /**
     * There is no answer to give.
     *
     * @param words for a model
     * @param didNotHappen whether that is final
     * @param lastAnswer the start of what the destination last said, if anything
     */
    record Withheld(
            String words, boolean didNotHappen, @Nullable String lastAnswer) implements GuardAnswer {}

    static GuardAnswer of(Run run) {
        Operation write = run.find(WRITE).orElse(null);
        Answer last = write == null || write.sends().isEmpty()
                ? null
                : write.latestCall().known();
        Verbatim own = last == null ? null : last.verbatim();
        if (write != null && write.confirmed() && run.state() == RunState.COMPLETED) {
            return own != null && requireNonNull(last).outcome() == Outcome.CONFIRMED && !isCorrected(write, last)
                    ? new Own(own)
                    : found(run, write);
        }
        if (own != null
                && run.state() == RunState.FAILED
                && requireNonNull(last).outcome() == Outcome.REJECTED) {
            return new Own(own);
        }
        return new Withheld(
                words(run, write),
                (run.state() == RunState.FAILED || run.state() == RunState.COMPLETED)
                        && run.standing().isEmpty(),
                last == null || last.status() == null ? null : Mask.of(run).textOrNull(last.response()));
    }

    /** Whether a person has given another result than the answer's. */
    private static boolean isCorrected(Operation write, Answer answer) {
        return answer.finding() instanceof Finding.Done done && !done.result().equals(write.result());
    }

    private static Found found(Run run, Operation write) {
        AppliedRecipe recipe = run.workflow().steps().get(0).recipe();
        int status = recipe == null ? AppliedRecipe.USUAL_STATUS : recipe.foundStatus();
        try {
            return new Found(
                    status,
                    recipe == null || recipe.foundBody() == null
                            ? write.result()
                            : recipe.foundBody().evaluate(Scopes.of(run, write).with(Variable.RESULT, write.result())));
        } catch (EvaluationException ofAnotherShape) {
            return new Found(status, write.result());
        }
    }

    private static String words(Run run, @Nullable Operation write) {
        String later =
                " Do not repeat it in other words or by another way, and do not say that it succeeded or failed. The same request, unchanged, is safe to send later, and gets the final answer.";
        boolean mayStand = !run.standing().isEmpty();
        if (run.unreadable()) {
            return "Waybill's record of this write is damaged. It may have happened: do not repeat it unless a person asks you to.";
        }
        if (run.purged() != null) {
            return "This write was made long ago, and its answer is no longer kept. "
                    + (mayStand ? "It stands, or may stand: do not repeat it." : "Nothing of it stands.");
        }
        return switch (run.state()) {
                    case RUNNING ->
                        (mayStand
                                        ? "This write may have happened, and Waybill is finding out."
                                        : "This write is waiting to be sent, and may happen at any moment.")
                                + later;
                    case NEEDS_REVIEW ->
                        (write != null && write.confirmed() && !write.endedInAToolsError()
                                        ? "This write was made, but a person has yet to decide whether it stands."
                                        : mayStand
                                                ? "This write may have happened, and a person is checking it."
                                                : "This write is waiting for a person's decision, and may yet happen.")
                                + later;
                    case COMPENSATING -> "This write has been cancelled, and is being undone." + later;
                    case COMPENSATED ->
                        mayStand
                                ? "This write was cancelled, but could not be undone, and stands. Do not repeat it."
                                : "This write was made, and has since been undone.";
                    case CLOSED ->
                        "A person has closed this write as it stood. "
                                + (mayStand ? "It stands, or may stand" : "It did not happen")
                                + "; do not repeat it unless a person asks you to.";
                    case COMPLETED, FAILED -> "This write did not happen. " + whyNot(run, write);
                }
                + messages(run);
    }

    private static String whyNot(Run run, @Nullable Operation write) {
        if (write != null && write.frozen().flaw() != null) {
            return Mask.of(run).sentence("It " + write.frozen().flaw() + ".");
        }
        if (write != null && write.knowledge() instanceof Knowledge.Failed) {
            return "Its answer was lost, and the destination shows that it failed.";
        }
        return run.cancelled() != null
                ? "It was cancelled."
                : "A person decided against it; do not ask again unless a person asks you to.";
    }

    /** What reviewers have written for the agent. */
    private static String messages(Run run) {
        return run.cases().stream()
                .map(Case::resolution)
                .filter(resolved -> resolved != null && resolved.message() != null)
                .map(resolved -> " A person says: " + Mask.of(run).textOrNull(resolved.message()))
                .collect(Collectors.joining());
    }
}
