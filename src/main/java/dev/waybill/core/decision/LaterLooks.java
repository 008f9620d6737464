package dev.waybill.core.decision;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * When a write's lookup runs again after its run has gone on: at doubling intervals once it was taken to be absent, and once
 * to audit a success. That is how a destination that breaks what was declared of it is found out.
 */
public final class LaterLooks {
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(5);

    /** A look that fails is made again so often, before the next one that is due takes its place. */
    private static final int RETRIES = 5;

    private static final Comparator<Due> SOONEST_FIRST =
            Comparator.comparing(Due::at).thenComparing(due -> due.key().toString());

    /** @param id of the revision to look for */
    public record Due(OperationKey key, UUID id, Instant at) {}

    private LaterLooks() {}

    /** The next look of each write that has one to come, the soonest first. */
    public static List<Due> of(Run run) {
        if (run.stuck()) {
            return List.of();
        }
        var looks = new ArrayList<Due>();
        for (Operation write : run.operations().values()) {
            of(run, write).ifPresent(looks::add);
        }
        looks.sort(SOONEST_FIRST);
        return List.copyOf(looks);
    }

    public static Optional<Instant> first(Run run) {
        return of(run).stream().findFirst().map(Due::at);
    }

    public static Optional<Due> of(Run run, Operation write) {
        Lookup lookup = write.action().lookup();
        if (lookup == null || !write.risk().writes()) {
            return Optional.empty();
        }
        var due = new ArrayList<Due>();
        absences(write)
                .forEach((id, since) -> next(write, id, since, lookup.watch()).ifPresent(due::add));
        Instant confirmedAt = write.watched().confirmedAt();
        if (confirmedAt != null && audited(write, lookup)) {
            next(write, write.id(), confirmedAt, Duration.ZERO).ifPresent(due::add);
        }
        return due.isEmpty() || !isQuiet(run, write)
                ? Optional.empty()
                : Optional.of(Collections.min(due, SOONEST_FIRST));
    }

    static Map<UUID, Instant> absences(Operation write) {
        Lookup lookup = write.action().lookup();
        return lookup == null || lookup.watch().isZero()
                ? Map.of()
                : write.watched().absentSince();
    }

    /** The later looks for one revision that began at that time or after it, oldest first. */
    static List<Attempt> since(Operation write, UUID id, Instant time) {
        return write.attempts().stream()
                .filter(look -> look.role() == Attempt.Role.LATER
                        && look.operation().equals(id)
                        && !look.at().isBefore(time))
                .toList();
    }

    public static Duration interval(Operation write) {
        Duration settle = requireNonNull(write.action().lookup()).settle();
        return settle == null || settle.compareTo(SHORTEST_INTERVAL) < 0 ? SHORTEST_INTERVAL : settle;
    }

    private static Optional<Due> next(Operation write, UUID id, Instant since, Duration length) {
        Duration interval = interval(write);
        Instant end = Times.later(since.plus(length), since.plus(interval));
        List<Attempt> looks = since(write, id, since.plus(interval));
        if (looks.isEmpty()) {
            return Optional.of(new Due(write.key(), id, since.plus(interval)));
        }
        Attempt last = Attempt.last(looks);
        Instant planned = since;
        for (Duration step = interval; !planned.isAfter(last.at()); step = step.multipliedBy(2)) {
            planned = planned.plus(step);
        }
        int failures = Attempt.lastInARow(looks, look -> look.known().finding() == null);
        Instant retry = failures == 0 || failures > RETRIES
                ? null
                : last.endedAt().plus(SHORTEST_INTERVAL.multipliedBy(1L << (2 * failures - 2)));
        Instant at = last.at().isBefore(end) ? Times.earlier(Times.earlier(planned, end), retry) : retry;
        return Optional.ofNullable(at)
                .map(time ->
                        new Due(write.key(), id, Times.later(time, last.known().retryAt())));
    }

    /** The share is drawn from the operation's id, so that every node picks the same writes. */
    private static boolean audited(Operation write, Lookup lookup) {
        if (write.risk() != Risk.IRREVERSIBLE
                && (write.frozen().keyed() || write.action().harmless())) {
            return false;
        }
        return write.risk() != Risk.WRITE
                || new SplittableRandom(write.id().getLeastSignificantBits()).nextDouble() < lookup.audit();
    }

    /** While the write or its undo is at work, its own lookups see to it, and the count of its records may be changing. */
    private static boolean isQuiet(Run run, Operation write) {
        OperationKey key = write.key();
        if (write.contradiction() != null) {
            return false;
        }
        if (run.ended() != null) {
            return write.confirmed() || !write.awaitsWord();
        }
        return !write.awaitsWord()
                && (key.undoes()
                        || run.find(key.undo()).filter(Operation::awaitsWord).isEmpty())
                && (RunRules.settled(run, key) || run.hasOpenCase(key));
    }
}
