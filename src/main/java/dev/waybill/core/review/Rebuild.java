package dev.waybill.core.review;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.decision.RunRules;
import dev.waybill.core.request.Freezing;
import dev.waybill.core.request.Scopes;
import dev.waybill.core.request.Unredacted;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.InputKey;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Each;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * What follows an amendment. Whatever the run has only computed is computed again: its {@code set} steps, and its lists. Then the stopped step is built
 * anew. Calls that have been sent, and conditions that have been asked, stay as they are.
 */
final class Rebuild {
    private final Run before;
    private final OperationKey stopped;
    private final boolean corrected;
    private final Instant now;

    /** Whether it only looks at the way that written items would have gone, and its entries are dropped. */
    private final boolean trial;

    private final List<Entry> entries = new ArrayList<>();
    private final List<OperationKey> unsent = new ArrayList<>();
    private Run run;

    private Rebuild(Run run, Entry.Amendment amendment) {
        this.before = run;
        this.run = run;
        this.stopped = amendment.key();
        this.corrected = amendment instanceof Entry.Corrected;
        this.now = amendment.at();
        this.trial = false;
    }

    /** A trial that goes on from where the other is. */
    private Rebuild(Rebuild other) {
        this.before = other.before;
        this.run = other.run;
        this.stopped = other.stopped;
        this.corrected = other.corrected;
        this.now = other.now;
        this.trial = true;
    }

    /** The amendment, and the entries that follow from it. */
    static List<Entry> of(Run run, Entry.Amendment amendment, Map<String, Destination> destinations)
            throws EvaluationException {
        var rebuild = new Rebuild(run, amendment);
        rebuild.add(amendment);
        Workflow amended = rebuild.run.workflow();
        JsonNode input = rebuild.run.accepted().input();
        String tenant = run.accepted().tenant();
        if (amended.tenant() != null && !InputKey.of(amended.tenant(), input).equals(tenant)) {
            throw new EvaluationException("the run would act for another tenant; stop it, and start a new one");
        }
        if (!run.lockValue()
                .equals(
                        amended.lock() == null
                                ? Optional.empty()
                                : Optional.of(InputKey.within(tenant, InputKey.of(amended.lock(), input))))) {
            throw new EvaluationException("the run would need another lock than it has; stop it, and start a new one");
        }
        rebuild.refresh(rebuild.run.workflow().stages(), List.of());
        for (OperationKey key : rebuild.unsent) {
            rebuild.buildAnew(key, destinations);
        }
        rebuild.buildAnew(rebuild.stopped, destinations);
        return rebuild.entries;
    }

    private void buildAnew(OperationKey key, Map<String, Destination> destinations) throws EvaluationException {
        Entry first = key.isAListIn(run.workflow().plan())
                ? Freezing.listAnew(run, key, now)
                : Freezing.again(run, run.operation(key), destinations, now, corrected);
        if (first instanceof Entry.Frozen frozen && frozen.flaw() != null) {
            throw new EvaluationException("even so, " + key.name() + " " + frozen.flaw());
        }
        add(first);
    }

    private void refresh(List<Stage> stages, List<Integer> items) throws EvaluationException {
        for (Stage stage : stages) {
            OperationKey key = OperationKey.at(stage.id(), items);
            if (stage.each() == null) {
                refreshOnce(stage, key);
            } else {
                refreshList(stage, key);
            }
        }
    }

    /** What has been written for an item stays with the values that it was written with. */
    private void refreshList(Stage stage, OperationKey key) throws EvaluationException {
        Each each = requireNonNull(stage.each());
        if (corrected) {
            new Conditions(before, run).requireSameAtList(each.when(), key);
        }
        List<OperationKey> places = run.places().of(stage, key.items());
        boolean finished = RunRules.settled(run, places);
        JsonNode listed = run.lists().get(key.name());
        if (listed == null || (finished && !corrected)) {
            return;
        }
        JsonNode items = Freezing.itemsOf(each, Scopes.at(run, key));
        if (finished && items.size() != listed.size()) {
            throw Conditions.anotherWayAt(key);
        }
        if (finished && hasWritten(places) && !trial) {
            new Rebuild(this).refreshList(stage, key);
            return;
        }
        if (!trial) {
            requireBegunItemsStay(stage, key, listed, items);
        }
        if (!items.equals(listed)) {
            add(new Entry.Listed(now, key.name(), items));
        }
        for (OperationKey item : requireNonNull(run.places().itemsOf(key))) {
            List<OperationKey> own = run.places().ofItem(stage, item);
            if (trial || !RunRules.settled(run, own) || (corrected && !hasWritten(own))) {
                refreshOnce(stage, item);
            } else if (corrected) {
                new Rebuild(this).refreshOnce(stage, item);
            }
        }
    }

    private void refreshOnce(Stage stage, OperationKey key) throws EvaluationException {
        if (corrected && stage instanceof Stage.Single single && !key.equals(stopped)) {
            new Conditions(before, run).requireSameAt(single, key);
            run.find(key).filter(this::waitsWithItsOldRequest).ifPresent(sibling -> unsent.add(key));
        }
        Operation done = run.find(key).filter(Operation::confirmed).orElse(null);
        if (done != null
                && stage instanceof Stage.Single single
                && single.action().call() instanceof Call.Local work
                && work.type() == Call.Local.Type.SET) {
            JsonNode value = Unredacted.evaluate(run, key, Scopes.at(run, key), work.value()::evaluate);
            if (!value.equals(done.result())) {
                add(new Entry.Waited(now, key, value.deepCopy(), null));
            }
        }
        refresh(requireNonNullElse(run.places().takenWithin(stage, key), List.of()), key.items());
    }

    /** As behind a pause or a budget. One that any other case is about is for that case's reviewer. */
    private boolean waitsWithItsOldRequest(Operation sibling) {
        return sibling.frozen().request() != null
                && sibling.attempts().isEmpty()
                && sibling.knowledge() instanceof Knowledge.Unapplied
                && !run.skipped().contains(sibling.key())
                && run.cases().stream()
                        .noneMatch(found -> found.key().equals(sibling.key()) && found.kind() != CaseKind.BUDGET);
    }

    private boolean hasWritten(List<OperationKey> places) {
        return places.stream()
                .flatMap(place -> run.find(place).stream())
                .anyMatch(operation -> operation.risk().writes() && (operation.confirmed() || operation.uncertain()));
    }

    /**
     * An operation is known by its index, so an item that has begun may be corrected, but has to keep its place. One that is written cannot be
     * corrected, since that looks the same as another item in its place.
     */
    private void requireBegunItemsStay(Stage stage, OperationKey key, JsonNode old, JsonNode after)
            throws EvaluationException {
        Set<JsonNode> arrived = IntStream.range(0, after.size())
                .filter(i -> !after.get(i).equals(old.get(i)))
                .mapToObj(after::get)
                .collect(Collectors.toSet());
        for (int i = 0; i < old.size(); i++) {
            List<OperationKey> places = run.places().ofItem(stage, key.withItem(i));
            boolean moved =
                    !old.get(i).equals(after.get(i)) && (old.size() != after.size() || arrived.contains(old.get(i)));
            if (moved
                    && places.stream()
                            .anyMatch(place -> place.equals(stopped)
                                    ? !after.has(stopped.items().get(key.items().size()))
                                    : hasBegun(place))) {
                throw new EvaluationException(key.withItem(i).name()
                        + " has begun, so it has to keep its place in the list; skip an item that is not wanted");
            }
            if (corrected && !old.get(i).equals(after.get(i)) && hasWritten(places) && RunRules.settled(run, places)) {
                throw new EvaluationException(
                        key.withItem(i).name() + " is done, and would not be sent again, so it has to stay as it was");
            }
        }
    }

    private boolean hasBegun(OperationKey place) {
        return run.find(place).isPresent() || run.skipped().contains(place);
    }

    private void add(Entry entry) {
        entries.add(entry);
        run = run.after(List.of(entry));
    }
}
