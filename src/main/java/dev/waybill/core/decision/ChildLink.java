package dev.waybill.core.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.report.RunLabels;
import dev.waybill.core.report.StandingWrites;
import dev.waybill.core.request.Request;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.Decline;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Finding;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What passes between an operation and its child. All of it follows from the two runs as they are, so it is harmless to work out again, on any node.
 *
 * @param operation the step's undo once that has begun, and else the step's own
 */
public record ChildLink(Run parent, Operation operation) {
    private static final String CANCELLER = Entry.Cancelled.BY_PARENT;

    /** Nothing unless the step waits for its child, or relies on what that has done. */
    public static Optional<ChildLink> of(Run parent, OperationKey step) {
        return parent.find(step.undo())
                .or(() -> parent.find(step))
                .filter(operation -> operation.knowledge() instanceof Knowledge.Pending
                        ? !ChildSteps.isInDoubt(operation)
                        : operation.confirmed() && !operation.key().undoes() && !parent.halted())
                .map(operation -> new ChildLink(parent, operation));
    }

    /** The id under which the child is requested. It is another name for the run that holds its key, if one does. */
    public String childId() {
        return start().id().toString();
    }

    public Request.ChildRun request() {
        return (Request.ChildRun) requireNonNull(start().frozen().request());
    }

    /** Whether a child that does not exist is to be started. */
    public boolean starts() {
        return !operation.confirmed() && !operation.key().undoes();
    }

    /** Whether the run that has the child's id is known to be the right one. A client who sees the id before the child starts can take it for any run. */
    public boolean recognises(Run run) {
        return !starts() || owns(run) || tellsParent(run);
    }

    /** What follows a new child's acceptance. One whose parent has halted is still started, but cancelled, so that no other node can start it for real. */
    public List<Entry> opening(Instant now) {
        var holders = new HashMap<>(parent.family().lockHolders());
        parent.lockValue()
                .ifPresent(lock -> holders.put(
                        Ids.digest(lock),
                        Stream.concat(Stream.of(parent.id()), parent.family().holdersOf(lock).stream())
                                .toList()));
        var inherited = new Entry.ChildOf.Inherited(
                RunLabels.of(parent),
                RunLabels.maskedIn(parent),
                StandingWrites.approversOf(parent, start()),
                revisers());
        var origin = new Entry.ChildOf(
                now,
                parent.id(),
                operation.key(),
                requireNonNullElse(parent.family().root(), parent.id()),
                Gap.openSince(parent),
                parent.spentWithChildren()
                        .leftOf(
                                parent.budget(),
                                Duration.between(parent.accepted().at(), now)),
                holders,
                parent.accepted().declined(),
                parent.accepted().tenant(),
                inherited.equals(Entry.ChildOf.Inherited.NOTHING) ? null : inherited);
        return parent.halted() || parent.ended() != null
                ? List.of(origin, new Entry.Cancelled(now, CANCELLER))
                : List.of(origin);
    }

    /** A cancellation, or for a run that only shares its key, a request to hear of its end. */
    public List<Entry> toChild(Run child, Instant now) {
        if (!owns(child)) {
            return isGone(child) || tellsParent(child)
                    ? List.of()
                    : List.of(new Entry.ReplyRequested(now, address(), true));
        }
        if (operation.key().undoes()) {
            return child.state().beyondCancelling() || wasKept(child)
                    ? List.of()
                    : RunRules.cancel(child, CANCELLER, now);
        }
        if (!parent.halted() || child.ended() != null) {
            return List.of();
        }
        // Within a cancelled task, it waits for its parent's turn, even if a person has stopped the parent meanwhile.
        Entry.Cancelled cause = parent.cancelled();
        String obstacle = cause == null || parent.stopped() != null ? null : cause.obstacle();
        return RunRules.cancel(child, new Entry.Cancelled(now, CANCELLER, cause != null && cause.queued(), obstacle));
    }

    /** What the parent learns from the child as it is. */
    public List<Entry> toParent(Run child, Instant now) {
        Optional<Answer> news = operation.key().undoes()
                ? afterCancelling(child)
                : operation.confirmed() ? afterAll(child) : afterStarting(child);
        if (news.isEmpty()) {
            return List.of();
        }
        Entry word = ChildSteps.word(operation, news.get(), now);
        return starts() && owns(child)
                ? List.of(word, new Entry.ChildEnded(now, child.spentWithChildren(), Decline.firstIn(child)))
                : List.of(word);
    }

    /** What the parent learns if there can be no child. */
    public List<Entry> refused(String reason, Instant now) {
        return operation.confirmed() ? List.of() : List.of(ChildSteps.word(operation, couldNotStart(reason), now));
    }

    /** The same if that is because another run is in its way. */
    public List<Entry> blocked(String reason, Instant now) {
        return List.of(ChildSteps.word(operation, couldNotStart(reason).marked(Answer.Mark.KEY_TAKEN), now));
    }

    /** What a closed parent is left with if Waybill cannot find out how its child has ended. */
    public List<Entry> outOfTouch(Instant now) {
        return List.of(ChildSteps.word(
                operation, Answer.of(Outcome.UNKNOWN, "could not hear from its child, for a defect in Waybill"), now));
    }

    private Answer couldNotStart(String reason) {
        return failed("could not start " + request().workflow() + ": " + reason);
    }

    private Optional<Answer> afterStarting(Run child) {
        Entry.Ended end = child.ended();

        if (end == null || ChildSteps.isAtWork(child)) {
            if (owns(child) || (!parent.halted() && parent.ended() == null)) {
                return Optional.empty();
            }
            String reason = "no longer waits for " + named(child) + ", which only shares its key, and goes on";
            return Optional.of(parent.halted() ? failed(reason) : Answer.of(Outcome.UNKNOWN, reason));
        }
        if (end.state() == RunState.COMPLETED) {
            return Optional.of(completed(child, end));
        }
        return Optional.of(
                end.state() == RunState.CLOSED && !child.standing().isEmpty()
                        ? Answer.of(Outcome.UNKNOWN, "started " + endOf(child))
                        : withStanding(failed("started " + endOf(child) + cause(child)), child));
    }

    private Optional<Answer> afterCancelling(Run child) {
        if (!owns(child) || child.state() == RunState.COMPLETED) {
            return owns(child) && !isGone(child) && !wasKept(child)
                    ? Optional.empty()
                    : Optional.of(failed("could not cancel " + named(child)
                            + (!owns(child)
                                    ? ", which only shares its key"
                                    : isGone(child) ? ", which is " + fateOf(child) : ", which a person has kept")));
        }
        if (ChildSteps.isAtWork(child)) {
            return Optional.empty();
        }
        return Optional.of(
                child.state() == RunState.CLOSED && !child.standing().isEmpty()
                        ? withUndone(failed("cancelled " + endOf(child)), child)
                        : withStanding(
                                done("cancelled " + endOf(child), new Finding.Done(Json.NULL, child.id(), false)),
                                child));
    }

    /** Someone has undone the child behind its parent's back. That is told once. */
    private Optional<Answer> afterAll(Run child) {
        boolean told = operation.attempts().stream()
                .anyMatch(word ->
                        word.operation().equals(operation.id()) && word.known().finding() instanceof Finding.Failed);
        return !told && (child.state() == RunState.FAILED || child.state() == RunState.COMPENSATED)
                ? Optional.of(failed("started " + endOf(child)))
                : Optional.empty();
    }

    private Answer completed(Run child, Entry.Ended end) {
        String lack = isGone(child)
                ? "its output is " + fateOf(child)
                : end.outputError() == null ? null : "its output could not be evaluated";
        Answer answer = done(
                "started " + endOf(child) + (lack == null ? "" : ", but " + lack),
                new Finding.Done(end.output(), child.id(), lack != null));
        answer = child.marks().contains(Answer.Mark.REDACTED) ? answer.marked(Answer.Mark.REDACTED) : answer;
        return owns(child) ? answer : answer.marked(Answer.Mark.SHARED);
    }

    /** Whether a person has let the child complete again since it was to be cancelled. */
    private boolean wasKept(Run child) {
        return child.state() == RunState.COMPLETED
                && child.keptSince(((Knowledge.Pending) operation.knowledge()).since());
    }

    private Operation start() {
        return parent.operation(operation.key().call());
    }

    private boolean owns(Run child) {
        return child.id().equals(childId())
                && (child.purged() != null
                        || child.unreadable()
                        || parent.id().equals(child.family().parent()));
    }

    private ReplyAddress address() {
        return ReplyAddress.ofParent(parent.id(), operation.key());
    }

    private boolean tellsParent(Run run) {
        ReplyAddress address = address();
        return run.replies().stream().anyMatch(reply -> reply.address().equals(address));
    }

    /** Those who have had a hand in the child's input. */
    private Set<String> revisers() {
        var people = new HashSet<>(parent.family().inherited().revisedBy());
        for (Entry.Amendment made : parent.history().amendments()) {
            if (made instanceof Entry.Corrected corrected) {
                people.add(corrected.by());
            }
        }
        for (Case found : parent.cases()) {
            Entry.CaseResolved resolved = found.resolution();
            if (resolved != null
                    && resolved.action() == CaseAction.REVISE
                    && found.key().equals(operation.key())) {
                people.add(resolved.by());
            }
        }
        return people;
    }

    /** Whether it has ended, and nothing is known but how. */
    private static boolean isGone(Run child) {
        return child.purged() != null || (child.unreadable() && child.ended() != null);
    }

    private static String fateOf(Run child) {
        return child.unreadable() ? "damaged" : "purged";
    }

    private static String named(Run child) {
        return "the run " + Json.write(child.id());
    }

    private static String endOf(Run child) {
        List<String> standing = child.state() == RunState.COMPLETED ? List.of() : child.standing();
        return named(child) + ", which ended as " + child.state().word()
                + (standing.isEmpty() ? "" : " while " + String.join(", ", standing) + " may stand");
    }

    /** An agent is not told who resolved a case, so a person's reason stays with the child. */
    private static String cause(Run child) {
        boolean byAPerson = child.cases().stream().anyMatch(found -> !found.open());
        return child.stopped() == null || byAPerson
                ? ""
                : " because " + child.stopped().reason();
    }

    private static Answer withStanding(Answer answer, Run child) {
        return child.standing().isEmpty() ? answer : answer.marked(Answer.Mark.LEFT_STANDING);
    }

    private static Answer withUndone(Answer answer, Run child) {
        return child.operations().values().stream()
                        .anyMatch(undo -> undo.key().undoes()
                                && (undo.confirmed() || undo.uncertain() || undo.isMarked(Answer.Mark.PARTLY_UNDONE)))
                ? answer.marked(Answer.Mark.PARTLY_UNDONE)
                : answer;
    }

    private static Answer done(String reason, Finding.Done finding) {
        return Answer.of(Outcome.CONFIRMED, reason).showing(finding, reason);
    }

    private static Answer failed(String reason) {
        return Answer.of(Outcome.REJECTED, reason).showing(new Finding.Failed(Json.NULL, null), reason);
    }
}
