package dev.waybill.entry.console.view.cases;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.waybill.core.report.AttemptReport;
import dev.waybill.core.report.CaseReport;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.report.StepReport;
import dev.waybill.core.report.StepState;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.run.Attempt;
import dev.waybill.entry.console.view.AttemptList;
import dev.waybill.entry.console.view.Words;
import dev.waybill.service.cases.Allowance;
import dev.waybill.service.cases.CaseView;
import dev.waybill.service.runs.Outline;
import dev.waybill.support.text.Excerpts;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A case, with its run and the version of the workflow that the run keeps.
 *
 * @param allowance null unless a budget holds it back
 */
public record CaseFile(
        CaseView view, Outline outline, @Nullable Allowance allowance) {
    private static final int STEPS_NAMED = 6;

    public CaseReport report() {
        return view.report();
    }

    public RunReport run() {
        return view.run();
    }

    public List<Offer> offers() {
        return view.permitted().stream().flatMap(new Offers(this)::of).toList();
    }

    /** How often people have revised the run. A form that saw fewer revisions may hold an input that is out of date. */
    public long revisions() {
        return run().cases().stream().filter(CaseFile::wasRevised).count();
    }

    /** Whether a person revised its request before this case, so that the request may differ from what was asked for. */
    boolean revisedEarlier() {
        return run().cases().stream()
                .takeWhile(other -> !other.id().equals(report().id()))
                .filter(other -> other.step().equals(report().step()) && other.undo() == report().undo())
                .anyMatch(CaseFile::wasRevised);
    }

    private static boolean wasRevised(CaseReport found) {
        return found.resolution() != null && found.resolution().action() == CaseAction.REVISE;
    }

    boolean open() {
        return report().resolution() == null;
    }

    StepReport step() {
        return run().steps().stream()
                .filter(step -> step.id().equals(report().step()))
                .findFirst()
                .orElseThrow();
    }

    String subject() {
        return CaseTitles.subject(report());
    }

    String destination() {
        return requireNonNullElse(report().destination(), "the destination");
    }

    /** Whether the destination can be searched for the operation's id. */
    boolean sendsOperationId() {
        return !report().undo()
                && view.action()
                        .sendsOperationId(outline.setup()
                                .settings()
                                .destinationOf(view.action().call()));
    }

    /** The confirmed writes that stand, newest first. */
    List<StepReport> standing() {
        Set<String> standing = Set.copyOf(run().standing());
        return Lists.reverse(run().steps().stream()
                .filter(step -> step.state() == StepState.CONFIRMED && standing.contains(step.id()))
                .toList());
    }

    /** Those of them that have an undo, or that have none. */
    List<String> standing(boolean undoable) {
        return standing().stream()
                .map(StepReport::id)
                .filter(step -> view.undoable().contains(step) == undoable)
                .toList();
    }

    /** The writes of other steps that may have happened, or are still under way. */
    List<String> unsettled() {
        Set<String> standing = Sets.difference(
                Set.copyOf(run().standing()), Set.copyOf(requireNonNullElse(report().unchecked(), List.of())));
        return run().steps().stream()
                .filter(step -> step.state() != StepState.CONFIRMED && standing.contains(step.id()))
                .map(StepReport::id)
                .filter(step -> !step.equals(report().step()))
                .toList();
    }

    /** For a case about an undo: why the run is being undone. */
    String whyUndone() {
        if (view.cancelledBy() != null) {
            return view.cancelledBy() + " cancelled the run.";
        }
        for (CaseReport other : Lists.reverse(run().cases())) {
            CaseReport.Resolution resolution = other.resolution();
            if (resolution != null
                    && !other.undo()
                    && List.of(CaseAction.DECLINE, CaseAction.COMPENSATE).contains(resolution.action())) {
                return resolution.by() + " stopped the run at " + CaseTitles.subject(other) + ".";
            }
        }
        return view.rejected().isEmpty()
                ? "The run was stopped."
                : "The run stopped at "
                        + listed(view.rejected().stream()
                                .map(step -> "step “" + step + "”")
                                .toList())
                        + ", which did not succeed.";
    }

    String doneSoFar() {
        return listed(Lists.reverse(standing()).stream()
                .map(step -> "step “" + step.id() + "”"
                        + (step.reference() == null ? "" : " (" + Excerpts.of(step.reference(), 200) + ")"))
                .toList());
    }

    static String quoted(List<String> steps) {
        return listed(steps.stream().map(step -> "“" + step + "”").toList());
    }

    static String listed(List<String> items) {
        return Words.list(
                items.size() <= STEPS_NAMED
                        ? items
                        : Stream.concat(
                                        items.stream().limit(STEPS_NAMED - 1),
                                        Stream.of(items.size() - STEPS_NAMED + 1 + " more"))
                                .toList());
    }

    /** The run's other cases that still need a person. */
    List<CaseReport> otherOpenCases() {
        return run().cases().stream()
                .filter(other -> other.resolution() == null && !other.id().equals(report().id()))
                .toList();
    }

    AttemptList attempts() {
        return AttemptList.of(step(), report().undo());
    }

    /** The last time that it was sent before the case opened. */
    Optional<AttemptReport> lastSend() {
        List<AttemptReport> sends = step().attempts().stream()
                .filter(attempt -> attempt.kind() == (report().undo() ? Attempt.Kind.UNDO : Attempt.Kind.CALL))
                .filter(attempt -> open()
                        || attempt.at()
                                .isBefore(requireNonNull(report().resolution()).at()))
                .toList();
        return sends.stream().reduce((earlier, later) -> later);
    }

    Optional<String> message() {
        return lastSend()
                .flatMap(attempt -> DestinationMessage.of(attempt, view.action().call()));
    }

    /** The last that was heard from the destination. */
    Optional<AttemptReport> evidence() {
        return attempts().shown().stream()
                .filter(attempt -> attempt.response() != null)
                .max(Comparator.comparing(attempt -> requireNonNullElse(attempt.endedAt(), attempt.at())));
    }
}
