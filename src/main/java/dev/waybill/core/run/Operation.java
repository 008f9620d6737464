package dev.waybill.core.run;

import static java.util.Objects.requireNonNull;

import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One call that a run has to get done, and all that has happened to it.
 *
 * @param attempts of every revision, oldest first
 * @param contradiction evidence that it happened more often than the ledger says, or not at all
 */
public record Operation(
        Action action,
        Entry.Frozen frozen,
        List<Attempt> attempts,
        Knowledge knowledge,
        Round round,
        @Nullable String contradiction,
        Watched watched) {
    /**
     * The stretch of automation since the operation was frozen, or since a person last had it.
     *
     * @param since when its deadline began
     * @param firstAttempt the index of the first attempt that counts against the policy
     * @param recheckFrom if a person asked for another look, the index from which attempts are that look
     */
    public record Round(
            Instant since, int firstAttempt, @Nullable Integer recheckFrom, boolean approved) {}

    static Operation of(Action action, Entry.Frozen frozen, List<Attempt> earlier, Watched watched) {
        Knowledge knowledge = frozen.flaw() == null ? new Knowledge.Unapplied() : new Knowledge.Failed(frozen.flaw());
        var round =
                new Round(Times.later(frozen.at(), frozen.notBefore()), earlier.size(), null, !frozen.needsApproval());
        return new Operation(action, frozen, earlier, knowledge, round, null, watched);
    }

    public OperationKey key() {
        return frozen.key();
    }

    /** The variable {@code op.id}. */
    public UUID id() {
        return frozen.id();
    }

    public Risk risk() {
        return frozen.risk();
    }

    public boolean confirmed() {
        return knowledge instanceof Knowledge.Confirmed;
    }

    /** Its result, which is null until it is confirmed. */
    public JsonNode result() {
        return knowledge instanceof Knowledge.Confirmed confirmed ? confirmed.result() : Json.NULL;
    }

    public @Nullable String reference() {
        if (knowledge instanceof Knowledge.Pending pending) {
            return pending.work().reference();
        }
        return knowledge instanceof Knowledge.Confirmed confirmed ? confirmed.reference() : null;
    }

    /** Where its pending work is polled, if anywhere. */
    public @Nullable String pollUrl() {
        return knowledge instanceof Knowledge.Pending pending ? pending.work().pollUrl() : null;
    }

    public boolean inFlight() {
        for (Attempt attempt : attempts) {
            if (attempt.inFlight()) {
                return true;
            }
        }
        return false;
    }

    /** Whether it is a write of which nobody can say yet how often it happened. */
    public boolean uncertain() {
        return risk().writes() && (contradiction != null || awaitsWord());
    }

    /** Whether it has been sent, and what came of that is still to be heard. */
    public boolean awaitsWord() {
        return knowledge instanceof Knowledge.InDoubt || knowledge instanceof Knowledge.Pending || inFlight();
    }

    public boolean isMarked(Answer.Mark mark) {
        return attempts.stream().anyMatch(attempt -> attempt.known().allMarks().contains(mark));
    }

    public boolean endedInAToolsError() {
        return isMarked(Answer.Mark.TOOLS_ERROR);
    }

    /** Whether it starts or cancels a child. */
    public boolean isOfChild() {
        return action.call() instanceof Call.ChildRun;
    }

    /** Whether an earlier answer stands in for its own. */
    public boolean stale() {
        return attempts.stream().anyMatch(attempt -> attempt.kind() == Attempt.Kind.STALE);
    }

    /** Whether it calls nothing. */
    public boolean isLocal() {
        return action.call() instanceof Call.Local;
    }

    /** Why it will not happen, if that is certain. */
    public Optional<String> rejection() {
        if (confirmed() || contradiction != null || awaitsWord()) {
            return Optional.empty();
        }
        return knowledge instanceof Knowledge.Failed failed
                ? Optional.of(failed.reason())
                : lastCall()
                        .filter(call -> call.outcome() == Outcome.REJECTED)
                        .map(call -> call.known().reason());
    }

    Spend spent() {
        Spend sum = Spend.NOTHING;
        for (Attempt attempt : attempts) {
            sum = sum.plus(attempt.spend());
        }
        return sum;
    }

    /** The calls of its present revision, oldest first. */
    public List<Attempt> sends() {
        return attempts.stream()
                .filter(attempt -> attempt.sends() && attempt.operation().equals(id()))
                .toList();
    }

    /** What its workflow says that the attempt calls. */
    public Call templateOf(Attempt attempt) {
        return attempt.kind() == Attempt.Kind.LOOKUP && action.lookup() != null
                ? action.lookup().call()
                : action.call();
    }

    /** The calls that it has made in this round, oldest first. */
    public List<Attempt> calls() {
        return ofRound().filter(call -> call.sends() && !call.lost()).toList();
    }

    /** The calls of this round that may have been applied without Waybill hearing of it. */
    public List<Attempt> suspects() {
        return ofRound().filter(call -> call.sends() && call.known().suspect()).toList();
    }

    /** Whether all of those went to this account, as far as that is known. */
    public boolean sentUnder(@Nullable String account) {
        return account == null
                || suspects().stream()
                        .map(call -> requireNonNull(call.sent()).account())
                        .allMatch(used -> used == null || used.equals(account));
    }

    /** The latest look of this round that found only some of its records. */
    public Optional<Attempt> partOfABatch() {
        return ofRound()
                .filter(look -> look.known().finding() instanceof Finding.Fewer)
                .reduce((earlier, later) -> later);
    }

    /** No record that the revision made is older. */
    public Instant startedAt(UUID revision) {
        Instant start = revision.equals(id()) ? frozen.at() : Instant.MAX;
        return attempts.stream()
                .filter(call -> call.sends() && call.operation().equals(revision))
                .map(Attempt::at)
                .reduce(start, Times::earlier);
    }

    private Stream<Attempt> ofRound() {
        return attempts.subList(round.firstAttempt(), attempts.size()).stream();
    }

    public Optional<Attempt> lastCall() {
        for (int i = attempts.size() - 1; i >= round.firstAttempt(); i--) {
            if (attempts.get(i).sends()) {
                return Optional.of(attempts.get(i));
            }
        }
        return Optional.empty();
    }

    /** Its last call of any round, for an operation that is known to have been sent. */
    public Attempt latestCall() {
        return Attempt.last(attempts.stream().filter(Attempt::sends).toList());
    }

    /** The lookups and polls that began after the last call, oldest first. */
    public List<Attempt> looks() {
        Instant lastSent = lastCall().map(Attempt::at).orElse(Instant.MIN);
        int from = attempts.size();
        while (from > round.firstAttempt() && !attempts.get(from - 1).sends()) {
            from--;
        }
        return attempts.subList(from, attempts.size()).stream()
                .filter(look -> look.kind() != Attempt.Kind.EVENT
                        && look.role() == Attempt.Role.USUAL
                        && !look.at().isBefore(lastSent))
                .toList();
    }

    Operation with(List<Attempt> newAttempts) {
        return new Operation(action, frozen, List.copyOf(newAttempts), knowledge, round, contradiction, watched);
    }

    Operation with(Action newAction) {
        return new Operation(newAction, frozen, attempts, knowledge, round, contradiction, watched);
    }

    Operation with(Knowledge newKnowledge) {
        return new Operation(action, frozen, attempts, newKnowledge, round, contradiction, watched);
    }

    Operation with(Round newRound) {
        return new Operation(action, frozen, attempts, knowledge, newRound, contradiction, watched);
    }

    Operation contradictedBy(@Nullable String evidence) {
        return new Operation(action, frozen, attempts, knowledge, round, evidence, watched);
    }

    Operation with(Watched newWatched) {
        return new Operation(action, frozen, attempts, knowledge, round, contradiction, newWatched);
    }
}
