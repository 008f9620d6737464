package dev.waybill.core.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.waybill.core.guard.Forwarding;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.review.Unreadable;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.OnRejected;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.definition.workflow.Workflow;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import tools.jackson.databind.JsonNode;

/**
 * What a run's entries add up to. It is immutable: {@link #after} gives the next one.
 *
 * @param accepted with the input, the version and the policies that it has now
 * @param operations persistent, like the other collections that grow with a list, so that the next run shares them
 * @param lists the items of each list that has begun, by the name of its place
 * @param rejected the calls that will not happen, and that the run has not gone on without
 * @param fallbacks the operations for which their fallback stands in. They are among the skipped too.
 * @param signals by name
 * @param marks of its answers. Those about spending go when a person extends a budget.
 * @param replies who waits for a reply
 * @param reopenedAt when a cancellation or late evidence last took it up again after it had ended
 * @param unreadable whether this only stands in for the run, as {@link Unreadable} says
 */
public record Run(
        Workflow workflow,
        Entry.Accepted accepted,
        PMap<OperationKey, Operation> operations,
        PMap<String, JsonNode> lists,
        PSet<OperationKey> skipped,
        PSet<OperationKey> rejected,
        PMap<OperationKey, Entry.FellBack> fallbacks,
        PMap<String, Entry.Signalled> signals,
        Spend spent,
        PSet<Answer.Mark> marks,
        List<Case> cases,
        List<Entry.ReplyRequested> replies,
        Budget budget,
        @Nullable Instant reopenedAt,
        Entry.@Nullable Cancelled cancelled,
        Entry.@Nullable Stopped stopped,
        Entry.@Nullable Ended ended,
        Entry.@Nullable Purged purged,
        Entry.@Nullable OfLock lock,
        Family family,
        RunHistory history,
        Tally tally,
        boolean unreadable) {
    public static Run start(Workflow workflow, Entry.Accepted accepted) {
        return new Run(
                accepted.guarded() == null
                        ? workflow
                        : Forwarding.workflowOf(workflow, accepted.guarded(), accepted.input()),
                accepted,
                HashTreePMap.empty(),
                HashTreePMap.empty(),
                HashTreePSet.empty(),
                HashTreePSet.empty(),
                HashTreePMap.empty(),
                HashTreePMap.empty(),
                Spend.NOTHING,
                HashTreePSet.empty(),
                List.of(),
                List.of(),
                workflow.budget(),
                null,
                null,
                null,
                null,
                null,
                null,
                Family.NONE,
                RunHistory.NONE,
                Tally.NONE,
                false);
    }

    public Run after(List<? extends Entry> entries) {
        var fold = new RunFold(this);
        entries.forEach(fold::apply);
        return fold.run();
    }

    public Run asUnreadable() {
        return new RunFold(this).unreadable();
    }

    /** The run with the workflow and the input that the call at {@code key} was built from, which are those of its undo too. */
    public Run asOf(OperationKey key) {
        return history.amendments().isEmpty()
                ? this
                : find(key.call()).map(call -> asOf(call.id())).orElse(this);
    }

    /** The same for one revision of a call. */
    public Run asOf(UUID operation) {
        RunHistory.Basis basis = history.builtOn().get(operation);
        return basis == null ? this : new RunFold(this).on(basis);
    }

    public Action actionOf(OperationKey key) {
        return find(key)
                .map(Operation::action)
                .orElseGet(() -> key.actionIn(asOf(key).workflow()));
    }

    /** After a tool's error, an undo could take away what the call had only found there, so a person decides. */
    public Undo undoOf(OperationKey call) {
        Undo undo = asOf(call).workflow().plan().single(call.step()).undo();
        return undo instanceof Undo.By
                        && find(call).filter(Operation::endedInAToolsError).isPresent()
                ? new Undo.Missing()
                : undo;
    }

    /** Whether a person has withdrawn a cancellation at that time or after it. */
    public boolean keptSince(Instant time) {
        return cases.stream()
                .map(Case::resolution)
                .anyMatch(resolved -> resolved != null
                        && resolved.action() == CaseAction.KEEP
                        && !resolved.at().isBefore(time));
    }

    public String id() {
        return accepted.id();
    }

    public RunState state() {
        if (ended != null) {
            return ended.state();
        }
        if (hasOpenCase(any -> true)) {
            return RunState.NEEDS_REVIEW;
        }
        return halted() ? RunState.COMPENSATING : RunState.RUNNING;
    }

    /**
     * Whether it may not go on before it has its lock. One that is reopened needs that again, unless it has nothing to undo, or first has to
     * ask a person about a contradiction.
     */
    public boolean needsLock() {
        return workflow.lock() != null
                && ended == null
                && !(lock instanceof Entry.LockTaken)
                && !(halted() && standing().isEmpty())
                && operations.values().stream().allMatch(operation -> operation.contradiction() == null);
    }

    /** The value of its workflow's lock, if that has one. */
    public Optional<String> lockValue() {
        Value value = workflow.lock();
        try {
            return value == null
                    ? Optional.empty()
                    : Optional.of(InputKey.within(accepted.tenant(), InputKey.of(value, accepted.input())));
        } catch (EvaluationException e) {
            throw new IllegalStateException("run " + id() + " was accepted with an input that gives no lock", e);
        }
    }

    /** What a copy of its request would have in common with it, if this were its input. */
    public JsonNode essenceOf(JsonNode input) {
        return accepted.guarded() != null
                ? accepted.guarded().essence()
                : InputKey.essence(workflow.tenant() == null ? accepted.tenant() : null, input);
    }

    /** The destinations as its tenant has them. */
    public Map<String, Destination> reaching(Map<String, Destination> all) {
        return Destination.allFor(accepted.tenant(), all);
    }

    /** What counts against its own budget. */
    public Spend spentWithChildren() {
        return spent.plus(family.spentBelow());
    }

    /** The run just ahead of it in the queue for its lock. */
    public @Nullable String waitsFor() {
        return lock instanceof Entry.LockAwaited awaited && needsLock() ? awaited.behind() : null;
    }

    /** Whether it is to send nothing new. */
    public boolean halted() {
        return cancelled != null || stopped != null;
    }

    /** Whether late evidence has reopened it after a person closed it. It is then open for that evidence's cases alone. */
    public boolean reopenedAfterClose() {
        return reopenedAt != null
                && cases.stream()
                        .anyMatch(found ->
                                found.resolution() != null && found.resolution().action() == CaseAction.CLOSE);
    }

    /** Whether the operation is to send nothing new: the run is halted, or the rejection of a sibling may yet stop it. */
    public boolean holdsBack(OperationKey key) {
        if (key.undoes()) {
            return false;
        }
        return halted()
                || reopenedAfterClose()
                || (!rejected.isEmpty()
                        && !rejected.contains(key)
                        && !stoppers(workflow.plan().around(key.step())).isEmpty());
    }

    /** The rejected operations of a stage that the run cannot simply go on without. */
    public List<OperationKey> stoppers(Stage stage) {
        return stage.all()
                .flatMap(inner -> rejected.stream()
                        .filter(key -> key.step().equals(inner.id()))
                        .sorted(Comparator.comparing(
                                OperationKey::items, Comparators.lexicographical(Comparator.<Integer>naturalOrder()))))
                .filter(key -> workflow.plan().single(key.step()).onRejected() != OnRejected.SKIP && !hasFallback(key))
                .toList();
    }

    /** Whether steps would stand in for the operation. None do for one that could not be built, as its very condition may be unknown, nor for a child of which a write stands, or whose key another run holds. */
    public boolean hasFallback(OperationKey key) {
        return !key.undoes()
                && !workflow.plan().single(key.step()).fallback().isEmpty()
                && operation(key).frozen().flaw() == null
                && !leftStanding(key)
                && !operation(key).isMarked(Answer.Mark.KEY_TAKEN);
    }

    /** The places of the operations of a stage that stands in no list, in order. */
    public List<OperationKey> keysOf(Stage stage) {
        return places().of(stage, List.of());
    }

    public Places places() {
        return new Places(this);
    }

    public Optional<Operation> find(OperationKey key) {
        return Optional.ofNullable(operations.get(key));
    }

    public Operation operation(OperationKey key) {
        return requireNonNull(operations.get(key), key::toString);
    }

    public Optional<Case> findCase(UUID id) {
        return cases.stream().filter(found -> found.id().equals(id)).findFirst();
    }

    public List<Case> openCases() {
        return cases.isEmpty() ? List.of() : cases.stream().filter(Case::open).toList();
    }

    /** Whether Waybill is to leave it alone until a person has resolved a {@link CaseKind#STUCK} case. */
    public boolean stuck() {
        return hasOpenCase(found -> found.kind() == CaseKind.STUCK);
    }

    public boolean asksAboutLostWrites() {
        return hasOpenCase(Case::isAboutLostWrites);
    }

    public boolean hasOpenCase(OperationKey key) {
        return hasOpenCase(found -> found.key().equals(key));
    }

    /** A loop, since every step of every route asks. */
    private boolean hasOpenCase(Predicate<Case> wanted) {
        for (Case found : cases) {
            if (found.open() && wanted.test(found)) {
                return true;
            }
        }
        return false;
    }

    public Version policyOf(OperationKey key) {
        return requireNonNull(asOf(key).accepted.policies().get(key.declared()), key::toString);
    }

    /** Whether the ledger has yet to hear this. */
    public boolean isNews(Entry.Observation observation) {
        return find(observation.key())
                .filter(operation -> OperationFold.isNews(operation, observation))
                .isPresent();
    }

    /** Its confirmed writes, in the order of the file, whether or not they have been undone since. */
    public List<Operation> confirmedWrites() {
        return writes().filter(Operation::confirmed).toList();
    }

    public boolean undone(OperationKey call) {
        return find(call.undo()).filter(Operation::confirmed).isPresent();
    }

    /** The names of the writes that stand, or may stand. */
    public List<String> standing() {
        if (purged != null) {
            return purged.standing();
        }
        if (unreadable) {
            return Unreadable.standing(this);
        }
        Stream<String> known = writes().filter(write -> write.uncertain()
                        || (write.confirmed() && !surelyUndone(write.key()))
                        || leftStanding(write.key())
                        || leftStanding(write.key().undo()))
                .map(write -> write.key().name());
        return Stream.concat(known, unchecked().stream()).distinct().toList();
    }

    /** Those of them that may have happened in the time that a restored ledger has lost. */
    public List<String> unchecked() {
        return cases.stream().flatMap(found -> found.unchecked().stream()).toList();
    }

    private boolean leftStanding(OperationKey key) {
        return marks.contains(Answer.Mark.LEFT_STANDING)
                && find(key)
                        .filter(operation -> operation.isMarked(Answer.Mark.LEFT_STANDING))
                        .isPresent();
    }

    private boolean surelyUndone(OperationKey call) {
        return undone(call) && operation(call.undo()).contradiction() == null;
    }

    private Stream<Operation> writes() {
        return places().all().stream()
                .map(operations::get)
                .filter(operation -> operation != null && operation.risk().writes());
    }
}
