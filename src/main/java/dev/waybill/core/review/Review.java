package dev.waybill.core.review;

import static dev.waybill.core.review.CaseAction.APPROVE;
import static dev.waybill.core.review.CaseAction.CLOSE;
import static dev.waybill.core.review.CaseAction.COMPENSATE;
import static dev.waybill.core.review.CaseAction.CONFIRM;
import static dev.waybill.core.review.CaseAction.DECLINE;
import static dev.waybill.core.review.CaseAction.EXTEND;
import static dev.waybill.core.review.CaseAction.KEEP;
import static dev.waybill.core.review.CaseAction.MIGRATE;
import static dev.waybill.core.review.CaseAction.RECHECK;
import static dev.waybill.core.review.CaseAction.RESEND;
import static dev.waybill.core.review.CaseAction.REVISE;
import static dev.waybill.core.review.CaseAction.SKIP;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.core.decision.RunRules;
import dev.waybill.core.mask.Mask;
import dev.waybill.core.request.Freezing;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Actors;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a person may do about a case, and what each choice writes in the ledger.
 *
 * @param migration where {@code migrate} takes the run; null if its workflow is gone
 */
public record Review(Run run, Case open, @Nullable Migration migration) {
    public Review(Run run, Case open) {
        this(run, open, null);
    }

    /** A choice that cannot be carried out. The message says why. */
    public static final class InvalidChoiceException extends Exception {
        InvalidChoiceException(String message) {
            super(message);
        }
    }

    /** The actions that apply, the safest first. */
    public List<CaseAction> offered() {
        if (!open.open() || open.overtaken()) {
            return List.of();
        }
        List<CaseAction> ofKind = switch (open.kind()) {
            case UNKNOWN_OUTCOME -> List.of(RECHECK, CONFIRM, RESEND, REVISE, SKIP, COMPENSATE, CLOSE);
            case DUPLICATE -> List.of(CONFIRM, CLOSE);
            case REJECTED, EXHAUSTED, DENIED -> List.of(RESEND, REVISE, MIGRATE, KEEP, SKIP, COMPENSATE, CLOSE);
            case APPROVAL -> List.of(APPROVE, MIGRATE, KEEP, DECLINE);
            case VALIDATION -> List.of(APPROVE, DECLINE);
            case BUDGET -> List.of(EXTEND, MIGRATE, KEEP, SKIP, COMPENSATE, CLOSE);
            case COMPENSATION_FAILED -> List.of(RESEND, CONFIRM, KEEP, SKIP, CLOSE);
            case STUCK -> List.of(RESEND, CLOSE);
        };
        return open.kind() == CaseKind.STUCK
                ? ofKind
                : ofKind.stream().filter(this::applies).toList();
    }

    /** Whether the action overrules doubt, or repeats what stands, and so needs the person's word that the write is not there. */
    public boolean needsDidNotHappen(CaseAction action) {
        return needsDidNotHappen(open.kind(), open.isAboutLostWrites(), childLeftStanding(), action);
    }

    public static boolean needsDidNotHappen(
            CaseKind kind, boolean aboutLostWrites, boolean childLeftStanding, CaseAction action) {
        if (aboutLostWrites) {
            return action == COMPENSATE;
        }
        return kind == CaseKind.UNKNOWN_OUTCOME
                ? List.of(RESEND, REVISE, SKIP, COMPENSATE).contains(action)
                : childLeftStanding && List.of(RESEND, REVISE, MIGRATE).contains(action);
    }

    /** Whether the case is about a child that has failed with writes standing, which a new child would make again. */
    public boolean childLeftStanding() {
        return open.kind() == CaseKind.REJECTED
                && !open.key().undoes()
                && run.find(open.key())
                        .filter(start -> start.isMarked(Answer.Mark.LEFT_STANDING))
                        .isPresent();
    }

    public List<Entry> resolve(Choice choice, String by, Map<String, Destination> destinations, Instant now)
            throws InvalidChoiceException {
        CaseAction action = choice.action();
        Optional<String> obstacle =
                action == MIGRATE ? obstacleToMigrating() : action == KEEP ? obstacleToKeeping() : Optional.empty();
        if (obstacle.isPresent()) {
            throw new InvalidChoiceException("cannot " + action.word() + ": " + obstacle.get());
        }
        if (!offered().contains(action)) {
            throw new InvalidChoiceException("this %s case does not offer %s; it offers %s"
                    .formatted(
                            open.kind().word(),
                            action.word(),
                            offered().stream().map(CaseAction::word).collect(joining(", "))));
        }
        if (needsDidNotHappen(action) && !choice.didNotHappen()) {
            throw new InvalidChoiceException(
                    "%s may have happened; check at the destination, and %s only with \"didNotHappen\": true"
                            .formatted(
                                    open.isAboutLostWrites()
                                            ? String.join(", ", open.unchecked())
                                            : (childLeftStanding() ? "a part of " : "")
                                                    + open.key().describe(),
                                    action.word()));
        }
        try {
            var entries = new ArrayList<Entry>();
            entries.add(new Entry.CaseResolved(
                    now, open.id(), action, by, choice.note(), choice.message(), editIn(choice)));
            if ((needsDidNotHappen(action) && open.kind() == CaseKind.UNKNOWN_OUTCOME)
                    || (action == RESEND && open.kind() != CaseKind.STUCK)) {
                entries.add(new Entry.Ruled(now, open.key(), Entry.Ruled.Ruling.DID_NOT_HAPPEN));
            }
            entries.addAll(consequences(choice, by, run.after(entries), destinations, now));
            return entries;
        } catch (EvaluationException e) {
            throw new InvalidChoiceException(
                    "cannot " + action.word() + ": " + Mask.of(run).sentence(e.reason()));
        }
    }

    /** Whether this person has had a hand in the request that the case is about: by changing it, or the input that it was built from. */
    public boolean revisedBy(String person) {
        return run.cases().stream()
                        .anyMatch(earlier -> earlier.key().equals(open.key())
                                && earlier.resolution() != null
                                && earlier.resolution().action() == REVISE
                                && Actors.same(earlier.resolution().by(), person))
                || (!open.key().undoes()
                        && run.family().inherited().revisedBy().stream().anyMatch(by -> Actors.same(by, person)))
                || (!open.key().undoes()
                        && run.history().amendments().stream()
                                .anyMatch(made -> made instanceof Entry.Corrected corrected
                                        && Actors.same(corrected.by(), person)
                                        // Any approval lets the run past its limits, also that of an older request.
                                        && (open.kind() == CaseKind.APPROVAL
                                                || !corrected
                                                        .at()
                                                        .isAfter(operation()
                                                                .frozen()
                                                                .at()))));
    }

    private @Nullable Edit editIn(Choice choice) throws EvaluationException {
        JsonNode result = choice.action() == CONFIRM || choice.action() == APPROVE ? choice.result() : null;
        if (result != null && open.kind() == CaseKind.APPROVAL) {
            throw new EvaluationException("nothing has been sent, so it takes no \"result\"");
        }
        if (choice.budget() != null) {
            return Edit.ofLimits(
                    Boolean.TRUE.equals(open.opened().taskBudget()) ? Budget.NONE : run.budget(), choice.budget());
        }
        Map<String, JsonNode> parts =
                result != null ? Map.of("result", result) : choice.revision().given();
        if (parts.isEmpty()) {
            return null;
        }
        var typed = new Replacement(run, operation(), parts);
        typed.requireNoMaskedValue();
        return typed.edit(result != null && failsValidation(result));
    }

    /** Whether a person who gives this result needs {@code override}. */
    public boolean failsValidation(JsonNode result) {
        return new GivenResult(run, operation(), result).failsValidation();
    }

    private Optional<String> obstacleToMigrating() {
        return Migration.obstacle(run, open)
                .or(() -> Optional.ofNullable(
                        migration == null
                                ? "there is no workflow " + run.workflow().name() + " any more"
                                : run.asOf(open.key()).workflow().superseded()
                                                && migration.version().number()
                                                        >= run.accepted()
                                                                .workflow()
                                                                .number()
                                        ? null
                                        : "the run has its workflow's present version; mend that and reload first"));
    }

    private Optional<String> obstacleToKeeping() {
        if (run.cancelled() == null || run.history().completion() == null) {
            return Optional.of("only a run that was cancelled after it had completed can be kept");
        }
        return run.operations().values().stream()
                .flatMap(operation ->
                        obstacleToKeeping(operation).map(operation.key().describe()::concat).stream())
                .findFirst();
    }

    private static Optional<String> obstacleToKeeping(Operation operation) {
        if (operation.uncertain()) {
            return Optional.of(" is in doubt");
        }
        if (operation.key().undoes() && operation.confirmed()) {
            return Optional.of(" is done");
        }
        return operation.isMarked(Answer.Mark.PARTLY_UNDONE) ? Optional.of(" is done in part") : Optional.empty();
    }

    private List<Entry> keep(Choice choice, String by, Instant now) {
        Entry.Ended completion = requireNonNull(run.history().completion());
        return Stream.concat(
                        withOthers(kind -> true, choice, by, new Entry.Kept(now)).stream(),
                        Stream.of(new Entry.Ended(now, RunState.COMPLETED, completion.output(), completion.note())))
                .toList();
    }

    private boolean applies(CaseAction action) {
        boolean undoes = open.key().undoes();
        boolean goesOn = undoes || !run.halted();
        return switch (action) {
            case RECHECK -> canLookAgain();
            case RESEND -> goesOn && operation().frozen().request() != null;
            case REVISE -> goesOn && (Revision.takesInput(run, open.key()) || Revision.takesParts(run, open.key()));
            case MIGRATE ->
                run.asOf(open.key()).workflow().superseded()
                        && Migration.obstacle(run, open).isEmpty();
            case KEEP -> obstacleToKeeping().isEmpty();
            case SKIP -> (goesOn || !open.isAboutLostWrites()) && !operation().confirmed();
            case COMPENSATE -> !undoes;
            default -> true;
        };
    }

    private boolean canLookAgain() {
        return operation().action().lookup() != null || operation().pollUrl() != null;
    }

    private List<Entry> consequences(
            Choice choice, String by, Run resolved, Map<String, Destination> destinations, Instant now)
            throws EvaluationException {
        OperationKey key = open.key();
        return switch (choice.action()) {
            case RESEND, CANCEL, EVIDENCE -> List.of();
            case RECHECK -> List.of(new Entry.Ruled(now, key, Entry.Ruled.Ruling.LOOK_AGAIN));
            case CONFIRM -> confirm(choice, by, destinations, now);
            case APPROVE ->
                List.of(
                        open.kind() == CaseKind.APPROVAL
                                ? new Entry.Ruled(now, key, Entry.Ruled.Ruling.APPROVED)
                                : vouch(choice, now));
            case DECLINE ->
                key.undoes()
                        ? List.of(new Entry.Skipped(now, key))
                        : RunRules.stop(resolved, by + " declined " + key.name(), by, now);
            case EXTEND -> withOthers(CaseKind.BUDGET::equals, choice, by, extend(choice.budget(), now));
            case REVISE -> choice.revision().entries(resolved, operation(), by, destinations, now);
            case MIGRATE -> requireNonNull(migration).of(resolved, key, destinations, now);
            case KEEP -> keep(choice, by, now);
            case SKIP -> List.of(new Entry.Skipped(now, key));
            case COMPENSATE -> RunRules.stop(resolved, by + " chose to undo it at " + key.name(), by, now);
            case CLOSE -> withOthers(kind -> true, choice, by, closure(by, now));
        };
    }

    private List<Entry> confirm(Choice choice, String by, Map<String, Destination> destinations, Instant now)
            throws EvaluationException {
        Entry vouched = vouch(choice, now);
        if (closesAgain()) {
            return List.of(vouched, closure(by, now));
        }
        // An undo that has yet to be sent was built from the result that this one replaces.
        OperationKey undo = open.key().undo();
        boolean stale = choice.result() != null
                && !open.key().undoes()
                && run.find(undo)
                        .filter(unsent -> unsent.attempts().isEmpty() && !unsent.confirmed() && !run.hasOpenCase(undo))
                        .isPresent();
        return stale
                ? List.of(vouched, Freezing.begin(run.after(List.of(vouched)), undo, destinations, now))
                : List.of(vouched);
    }

    private Entry vouch(Choice choice, Instant now) throws EvaluationException {
        if (choice.result() != null) {
            return new GivenResult(run, operation(), choice.result()).vouched(choice.override(), now);
        }
        if (!open.key().undoes() && !operation().confirmed()) {
            throw new EvaluationException("it needs the \"result\" that you found at the destination");
        }
        return new Entry.Vouched(
                now, open.key(), operation().result(), operation().reference());
    }

    /** Extends the budget that held the step back. */
    private Entry extend(@Nullable Budget limits, Instant now) throws EvaluationException {
        if (limits == null || limits.equals(Budget.NONE)) {
            throw new EvaluationException("it needs a \"budget\" with a new limit for calls, cost, tokens or time");
        }
        return new Entry.BudgetExtended(
                now, limits, Boolean.TRUE.equals(open.opened().taskBudget()));
    }

    /** A choice that answers the cases of sibling branches too resolves those as well. */
    private List<Entry> withOthers(Predicate<CaseKind> answered, Choice choice, String by, Entry consequence) {
        var entries = new ArrayList<Entry>();
        run.openCases().stream()
                .filter(other -> !other.id().equals(open.id()) && answered.test(other.kind()))
                .forEach(other -> entries.add(new Entry.CaseResolved(
                        consequence.at(), other.id(), choice.action(), by, choice.note(), choice.message(), null)));
        entries.add(consequence);
        return entries;
    }

    /** A closed run that late evidence has reopened is closed again with the last of that evidence's cases. */
    private boolean closesAgain() {
        return run.reopenedAfterClose()
                && run.operations().values().stream()
                        .noneMatch(other ->
                                other.contradiction() != null && !other.key().equals(open.key()));
    }

    private Operation operation() {
        return run.operation(open.key());
    }

    private static Entry closure(String by, Instant now) {
        return new Entry.Ended(now, RunState.CLOSED, Json.NULL, by + " closed the run as it stood");
    }
}
