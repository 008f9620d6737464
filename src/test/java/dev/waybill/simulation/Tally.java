package dev.waybill.simulation;

import static java.util.stream.Collectors.joining;

import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What many seeds came to. Threads may share one. */
final class Tally {
    /** Cases that a workflow asks for even when nothing goes wrong. */
    private static final Set<CaseKind> PLANNED = EnumSet.of(CaseKind.APPROVAL, CaseKind.VALIDATION);

    private final Map<Double, LongSummaryStatistics> unaidedByFaultRate = new TreeMap<>();
    private final Map<String, Long> fallbacks = new TreeMap<>();
    private final Map<String, Long> limits = new TreeMap<>();
    private final Map<RunState, Long> ends = new EnumMap<>(RunState.class);
    private final Map<RunState, Long> children = new EnumMap<>(RunState.class);
    private final Map<CaseKind, Long> cases = new EnumMap<>(CaseKind.class);
    private final Map<CaseAction, Long> actions = new EnumMap<>(CaseAction.class);
    private final Map<Attempt.Kind, Long> attempts = new EnumMap<>(Attempt.Kind.class);

    synchronized void add(double faultRate, Run run) {
        boolean unaided = run.cases().stream()
                .allMatch(found ->
                        PLANNED.contains(found.kind()) || found.resolution().action() == CaseAction.EVIDENCE);
        unaidedByFaultRate
                .computeIfAbsent(faultRate, rate -> new LongSummaryStatistics())
                .accept(unaided ? 1 : 0);
        run.fallbacks().values().forEach(fell -> fallbacks.merge(fell.outcome(), 1L, Long::sum));
        if (run.family().origin() != null) {
            children.merge(run.state(), 1L, Long::sum);
        }
        run.tally()
                .counts()
                .values()
                .forEach(counted -> limits.merge(counted.excess() == null ? "within" : "past", 1L, Long::sum));
        ends.merge(run.state(), 1L, Long::sum);
        for (Case found : run.cases()) {
            cases.merge(found.kind(), 1L, Long::sum);
            actions.merge(found.resolution().action(), 1L, Long::sum);
        }
        for (Operation operation : run.operations().values()) {
            operation.attempts().forEach(attempt -> attempts.merge(attempt.kind(), 1L, Long::sum));
        }
    }

    /** The share of runs that ended with no person's help, but for the approvals that their workflows ask for. */
    synchronized double unaided() {
        var all = new LongSummaryStatistics();
        unaidedByFaultRate.values().forEach(all::combine);
        return all.getAverage();
    }

    synchronized boolean hasFallbacksAndChildren() {
        return !fallbacks.isEmpty() && !children.isEmpty();
    }

    synchronized boolean hasRunsWithinAndPastLimits() {
        return limits.size() == 2;
    }

    synchronized Set<CaseKind> caseKinds() {
        return Set.copyOf(cases.keySet());
    }

    synchronized Set<CaseAction> actions() {
        return Set.copyOf(actions.keySet());
    }

    @Override
    public synchronized String toString() {
        String byRate = unaidedByFaultRate.entrySet().stream()
                .map(rate -> percent(rate.getValue().getAverage()) + " at a fault rate of " + rate.getKey())
                .collect(joining(", "));
        return "unaided:  %s (%s)%nends:     %s%nattempts: %s%ncases:    %s%nactions:  %s%nfallbacks: %s%nchildren: %s%nlimits:   %s"
                .formatted(percent(unaided()), byRate, ends, attempts, cases, actions, fallbacks, children, limits);
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
