package dev.waybill.simulation;

import dev.waybill.core.decision.ChildSteps;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.ledger.log.Append;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What has really become of the children of each step: their ends, and their own books. */
final class Families {
    private record Origin(String parent, OperationKey step) {}

    private final Function<String, Books> books;
    private final Map<String, Origin> origins = new LinkedHashMap<>();
    private final Map<String, Run> firstEnds = new HashMap<>();

    /** The runs that have ended with nothing left for a cancellation to do. */
    private final Set<String> givenUp = new HashSet<>();

    Families(Function<String, Books> books) {
        this.books = books;
    }

    void note(Append append) {
        Run run = append.after();
        Entry.ChildOf origin = run.family().origin();
        if (origin != null) {
            origins.put(run.id(), new Origin(origin.parent(), origin.step()));
            if (!ChildSteps.isAtWork(run)) {
                firstEnds.putIfAbsent(run.id(), run);
            }
            if (run.state().beyondCancelling()) {
                givenUp.add(run.id());
            }
        }
    }

    boolean isAtWork(String parent, OperationKey step) {
        return childrenOf(parent, step).anyMatch(child -> !firstEnds.containsKey(child));
    }

    boolean wasClosedWithWrites(String parent, OperationKey step) {
        return childrenOf(parent, step)
                .map(firstEnds::get)
                .anyMatch(end -> end != null
                        && end.state() == RunState.CLOSED
                        && !end.standing().isEmpty());
    }

    boolean hasCompleted(String child) {
        return firstEnds.containsKey(child) && firstEnds.get(child).state() == RunState.COMPLETED;
    }

    boolean isGivenUp(String child) {
        return givenUp.contains(child);
    }

    /** Whether a write stands that a child of the step, or any run below that, has made. */
    boolean stands(String parent, OperationKey step) {
        return below(parent, step).anyMatch(run -> books.apply(run).anyStands());
    }

    /** Whether a write stands that the run, or any below it, has made. */
    boolean standsWithin(String run) {
        return withDescendants(run).anyMatch(one -> books.apply(one).anyStands());
    }

    /** Whether nothing of the step stands, and nothing can change that. */
    boolean didNotHappen(String parent, OperationKey step) {
        return !stands(parent, step)
                && below(parent, step)
                        .allMatch(run ->
                                firstEnds.containsKey(run) && books.apply(run).isStill());
    }

    private Stream<String> childrenOf(String parent, OperationKey step) {
        return where(new Origin(parent, step)::equals);
    }

    private Stream<String> below(String parent, OperationKey step) {
        return childrenOf(parent, step).flatMap(this::withDescendants);
    }

    private Stream<String> withDescendants(String run) {
        return Stream.concat(
                Stream.of(run), where(origin -> origin.parent().equals(run)).flatMap(this::withDescendants));
    }

    private Stream<String> where(Predicate<Origin> wanted) {
        return origins.keySet().stream().filter(child -> wanted.test(origins.get(child)));
    }
}
