package dev.waybill.engine.routes;

import static java.util.Objects.requireNonNull;

import dev.waybill.connector.Connectors;
import dev.waybill.core.decision.Decision;
import dev.waybill.core.decision.DecisionContext;
import dev.waybill.core.decision.Gap;
import dev.waybill.core.decision.TaskAccount;
import dev.waybill.core.guardrail.Approvals;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Version;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Policy;
import dev.waybill.definition.expression.Mention;
import dev.waybill.definition.workflow.Lookup;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Gathers what bears on a decision besides the operation's own history, as this node knows it now.
 *
 * @param taskAccounts what the other runs of a run's task have spent
 * @param succeeded whether another run has taken a run's key
 */
public record DecisionContexts(
        Function<Version, Policy> policies,
        Connectors connectors,
        Function<Run, TaskAccount> taskAccounts,
        Supplier<List<Gap>> gaps,
        Predicate<Run> succeeded) {
    DecisionContext of(Run run, Operation operation, Map<String, Destination> all, Instant now) {
        Map<String, Destination> destinations = run.reaching(all);
        Gap gap = Gap.of(run, gaps.get());
        DecisionContext context = DecisionContext.of(
                        run, operation, policies.apply(run.policyOf(operation.key())), destinations, now)
                .after(gap);

        if (context.overBudget() == null && TaskAccount.bearsOn(run, operation)) {
            context = taskAccounts
                    .apply(run)
                    .refuses(run, operation, now)
                    .map(context::overBudget)
                    .orElse(context);
        }
        if (Approvals.lackedInDoubt(run, operation, operation.action().call().destinationIn(destinations))) {
            context = context.withoutApproval();
        }
        return connectors.inform(context, operation, destinations);
    }

    /**
     * What has to be recorded before an approval is declined. Its case may be older than a gap in the ledger, in which the
     * write was approved and sent.
     */
    public List<Entry> beforeDeclining(Run run, Case open, Map<String, Destination> all, Instant now) {
        if (open.kind() != CaseKind.APPROVAL || open.key().undoes()) {
            return List.of();
        }
        Operation write = run.operation(open.key());
        return write.isOfChild() || write.isLocal()
                ? List.of()
                : Decision.doubt(write, of(run, write, all, now), now).stream().toList();
    }

    /** A write that these entries build anew, under a new id, though it may have been sent under its old one in a gap of the ledger. */
    public Optional<OperationKey> forgottenAmong(
            List<Entry> entries, Run run, Map<String, Destination> all, Instant now) {
        return entries.stream()
                .flatMap(entry -> entry instanceof Entry.Frozen anew ? run.find(anew.key()).stream() : Stream.empty())
                .filter(write -> !write.isOfChild() && !write.isLocal())
                .filter(write ->
                        Decision.doubt(write, of(run, write, all, now), now).isPresent())
                .map(Operation::key)
                .findFirst();
    }

    /** Whether the write's lookup would also find what a later run with the same key has written. */
    boolean keyTaken(Run run, Operation write) {
        Lookup lookup = requireNonNull(write.action().lookup());
        return run.accepted().key() != null
                && !lookup.searchesOperationId()
                && lookup.mentions().noneMatch(Mention::isRunId)
                && succeeded.test(run);
    }
}
