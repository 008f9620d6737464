package dev.waybill.tools.drill;

import dev.waybill.core.answer.CallResult;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Finding;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.workflow.Callback;
import dev.waybill.support.text.Durations;
import dev.waybill.tools.drill.checks.Ending;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiPredicate;

/** Notices when waiting for a trial's run is of no use. Waybill itself would carry on until its deadline. */
public final class Stalls {
    /** So many calls that cannot leave, or lookups in a row that settle nothing. */
    private static final int HOPELESS = 4;

    private static final int MOST_CASES = 30;
    private static final Duration LONGEST_VAIN_WAIT = Duration.ofMinutes(1);

    private final DrillPlan plan;
    private final BiPredicate<Run, OperationKey> delivered;
    private final Instant limit;
    private final List<String> unreachable = new CopyOnWriteArrayList<>();

    /** @param delivered whether the proxy has passed an operation on */
    Stalls(DrillPlan plan, BiPredicate<Run, OperationKey> delivered) {
        this.plan = plan;
        this.delivered = delivered;
        this.limit = Instant.now().plus(plan.limit());
    }

    /** What came of a real call. */
    public void note(String destination, CallResult signal) {
        if (signal instanceof CallResult.Fault fault && fault.outcome() == Outcome.TRANSIENT) {
            unreachable.add("a call to " + destination + " " + fault.reason());
        }
    }

    /** Why the run will not get anywhere, if that is so. */
    Optional<String> in(Run run) {
        if (unreachable.size() >= HOPELESS) {
            return Optional.of(unreachable.get(0));
        }
        if (run.cases().size() > MOST_CASES + run.operations().size() * 2) {
            return Optional.of(
                    "the run keeps opening cases: " + RunReport.of(run).summary());
        }
        if (Instant.now().isAfter(limit)) {
            return Optional.of("the run was still at work after " + Durations.format(plan.limit())
                    + ", which --timeout extends: " + RunReport.of(run).summary());
        }
        return run.operations().values().stream()
                .filter(Operation::uncertain)
                .flatMap(operation -> uselessLookups(operation).or(() -> vainWait(run, operation)).stream())
                .findFirst();
    }

    private static Optional<String> uselessLookups(Operation operation) {
        List<Attempt> attempts = operation.attempts();
        List<Attempt> latest = attempts.subList(Math.max(0, attempts.size() - HOPELESS), attempts.size());
        return latest.size() == HOPELESS && latest.stream().allMatch(Stalls::isUselessLookup)
                ? Optional.of("the lookup of " + operation.key().describe() + " settles nothing: it "
                        + latest.get(0).known().reason())
                : Optional.empty();
    }

    private static boolean isUselessLookup(Attempt attempt) {
        Answer answer = attempt.known();
        boolean unusableMatch = answer.finding() instanceof Finding.Underway && answer.outcome() != Outcome.ACCEPTED;
        return attempt.kind() == Attempt.Kind.LOOKUP
                && (unusableMatch || (answer.finding() == null && answer.outcome() != Outcome.THROTTLED));
    }

    /** Before it asks a person, Waybill waits for the webhook, even one that the drill knows will never count. */
    private Optional<String> vainWait(Run run, Operation operation) {
        Callback callback = operation.action().callback();
        if (callback == null || !(operation.knowledge() instanceof Knowledge.InDoubt)) {
            return Optional.empty();
        }
        var write = new DrilledWrite(operation.key(), run.workflow(), plan.settings());
        Ending due = delivered.test(run, write.key()) ? write.afterLostReply() : write.afterLostRequest();
        boolean brief = callback.within() != null && callback.within().compareTo(LONGEST_VAIN_WAIT) <= 0;
        return due == Ending.PERSON && !brief
                ? Optional.of(write.key().describe()
                        + " stays in doubt until the wait for its webhook ends, which the drill does not sit out")
                : Optional.empty();
    }
}
