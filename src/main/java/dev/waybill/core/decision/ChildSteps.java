package dev.waybill.core.decision;

import dev.waybill.core.request.Freezing;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Finding;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.json.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an operation that starts or cancels a child needs next. From the moment that it asks for that until the child has ended, it is pending. So nothing
 * is undone round a child that is at work or in doubt, and no fallback stands in for one.
 */
public final class ChildSteps {
    private ChildSteps() {}

    public static Next next(Run run, Operation operation, Instant now) {
        Knowledge knowledge = operation.knowledge();
        if (operation.contradiction() != null) {
            return Next.Ask.ofContradiction(operation);
        }
        if (knowledge instanceof Knowledge.Pending) {
            return isInDoubt(operation)
                    ? Next.Ask.about(
                            operation,
                            CaseKind.UNKNOWN_OUTCOME,
                            lastWord(operation).reason())
                    : new Next.WaitUntil(now.plus(Decision.FOR_EVER));
        }
        if (run.holdsBack(operation.key())) {
            return new Next.Done();
        }
        if (knowledge instanceof Knowledge.Confirmed confirmed) {
            return confirmed.unvalidated()
                    ? Next.Ask.about(
                            operation, CaseKind.VALIDATION, lastWord(operation).reason())
                    : new Next.Done();
        }
        if (knowledge instanceof Knowledge.Failed failed) {
            return Decision.refusal(operation, failed.reason());
        }
        return operation.round().approved()
                ? new Next.TimeIsUp()
                : Next.Ask.about(operation, CaseKind.APPROVAL, "needs approval before it is started");
    }

    /** The entry whose commit has the child started or cancelled. A run ends only once, so an operation that a person sends again first takes a new id. */
    public static Entry ask(Run run, Operation operation, Instant now) {
        Entry.Frozen frozen = operation.frozen();
        OperationKey key = operation.key();
        if (!key.undoes()
                && operation.attempts().stream()
                        .anyMatch(word -> word.operation().equals(operation.id()))) {
            int revision = frozen.revision() + 1;
            return new Entry.Frozen(
                    now,
                    key,
                    Freezing.idOf(run, key, revision),
                    revision,
                    frozen.request(),
                    null,
                    frozen.risk(),
                    false,
                    false,
                    null);
        }
        String child = run.operation(key.call()).id().toString();
        return word(
                operation,
                Answer.of(Outcome.ACCEPTED, "")
                        .showing(
                                new Finding.Underway(child, null, null),
                                (key.undoes() ? "cancels" : "starts") + " the run " + Json.write(child)),
                now);
    }

    /** The steps whose children have to be started, cancelled or heard from, once these entries of the run are committed. */
    public static List<OperationKey> touchedBy(List<Entry> entries, Run after) {
        if (entries.stream().anyMatch(entry -> endsBeingStuck(entry, after))) {
            // Any of them may have been dropped meanwhile.
            return stepsOf(after.operations().values().stream().filter(Operation::isOfChild));
        }
        Stream<Operation> touched = entries.stream().anyMatch(ChildSteps::halts)
                ? after.operations().values().stream()
                : entries.stream()
                        .flatMap(entry -> entry instanceof Entry.Looked word
                                ? Stream.of(after.operation(word.key()))
                                : Stream.empty());
        return pendingAmong(touched);
    }

    private static boolean halts(Entry entry) {
        return entry instanceof Entry.Cancelled
                || entry instanceof Entry.Stopped
                || (entry instanceof Entry.Ended end && end.state() == RunState.CLOSED);
    }

    private static boolean endsBeingStuck(Entry entry, Run run) {
        return entry instanceof Entry.CaseResolved resolved
                && run.findCase(resolved.id()).orElseThrow().kind() == CaseKind.STUCK;
    }

    /** Whether the run is open, or a person has closed it while a child went on of whose end it has yet to hear. */
    public static boolean isAtWork(Run run) {
        return run.ended() == null
                || (run.state() == RunState.CLOSED
                        && run.operations().values().stream()
                                .anyMatch(operation -> isPending(operation) && !isInDoubt(operation)));
    }

    /** The steps that wait for their children. */
    public static List<OperationKey> pendingIn(Run run) {
        return pendingAmong(run.operations().values().stream());
    }

    private static List<OperationKey> pendingAmong(Stream<Operation> operations) {
        return stepsOf(operations.filter(ChildSteps::isPending));
    }

    private static boolean isPending(Operation operation) {
        return operation.isOfChild() && operation.knowledge() instanceof Knowledge.Pending;
    }

    private static List<OperationKey> stepsOf(Stream<Operation> operations) {
        return operations
                .map(operation -> operation.key().call())
                .distinct()
                .sorted(Comparator.comparing(OperationKey::toString))
                .toList();
    }

    /** Whether its child has ended in a way that leaves a person to say what stands. */
    static boolean isInDoubt(Operation pending) {
        return lastWord(pending).finding() == null;
    }

    static Entry word(Operation operation, Answer answer, Instant now) {
        return new Entry.Looked(now, operation.key(), operation.id(), Attempt.Kind.EVENT, now, answer);
    }

    private static Answer lastWord(Operation operation) {
        return Attempt.last(operation.attempts()).known();
    }
}
