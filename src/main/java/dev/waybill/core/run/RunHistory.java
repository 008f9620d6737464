package dev.waybill.core.run;

import com.google.common.collect.Maps;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Workflow;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import tools.jackson.databind.JsonNode;

/**
 * What a run was before people corrected its input, migrated it or cancelled it.
 *
 * @param bases what it went by before each of its amendments
 * @param builtOn by an operation's id. One that is missing goes by the run as it is now.
 * @param completion how it last completed
 */
public record RunHistory(
        List<Entry.Amendment> amendments,
        List<Basis> bases,
        PMap<UUID, Basis> builtOn,
        Entry.@Nullable Ended completion) {
    static final RunHistory NONE = new RunHistory(List.of(), List.of(), HashTreePMap.empty(), null);

    /**
     * All that an amendment can change, and that the lookup or the undo of an earlier write may read.
     *
     * @param sets the operations of the {@code set} steps
     */
    public record Basis(
            Workflow workflow,
            Entry.Accepted accepted,
            PMap<String, JsonNode> lists,
            Map<OperationKey, Operation> sets) {}

    /** The workflows that the run has been migrated from. */
    public Map<Version, Workflow> earlierVersions() {
        var versions = new LinkedHashMap<Version, Workflow>();
        for (int i = 0; i < amendments.size(); i++) {
            if (amendments.get(i) instanceof Entry.Migrated migrated
                    && !migrated.version().equals(bases.get(i).accepted().workflow())) {
                versions.put(bases.get(i).accepted().workflow(), bases.get(i).workflow());
            }
        }
        return versions;
    }

    RunHistory after(Entry.Amendment amendment, Run before) {
        var basis = new Basis(
                before.workflow(),
                before.accepted(),
                before.lists(),
                Map.copyOf(Maps.filterValues(
                        before.operations(),
                        operation -> operation.action().call() instanceof Call.Local work
                                && work.type() == Call.Local.Type.SET)));
        Map<UUID, Basis> begun = new HashMap<>();
        for (Operation operation : before.operations().values()) {
            Stream.concat(
                            Stream.of(operation.id()),
                            operation.attempts().stream().map(Attempt::operation))
                    .filter(id -> !builtOn.containsKey(id))
                    .forEach(id -> begun.put(id, basis));
        }
        return new RunHistory(plus(amendments, amendment), plus(bases, basis), builtOn.plusAll(begun), completion);
    }

    /** A request that a person has changed by hand rests on what the one before it did. */
    RunHistory after(Entry.Frozen revision, Operation before) {
        Basis basis = builtOn.get(before.id());
        return basis == null || isRebuilt(revision, before)
                ? this
                : new RunHistory(amendments, bases, builtOn.plus(revision.id(), basis), completion);
    }

    RunHistory after(Entry.Ended end) {
        return new RunHistory(amendments, bases, builtOn, end.state() == RunState.COMPLETED ? end : null);
    }

    /** Whether it follows from the last amendment: as its stopped step, or as a sibling that was never sent. */
    private boolean isRebuilt(Entry.Frozen revision, Operation before) {
        Entry.Amendment last = amendments.get(amendments.size() - 1);
        return last.key().equals(revision.key())
                || (last.at().equals(revision.at()) && before.attempts().isEmpty());
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
