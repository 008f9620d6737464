package dev.waybill.engine;

import dev.waybill.recovery.Operation;
import dev.waybill.recovery.Run;
import dev.waybill.recovery.TaskAccount;
import dev.waybill.recovery.Terms;
import dev.waybill.recovery.Version;
import dev.waybill.workflow.Call;
import dev.waybill.workflow.Destination;
import dev.waybill.workflow.Policy;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;

/**
 * The terms of an operation on this node, now.
 *
 * @param broker tells this node's broker from any other
 * @param accounts what the other runs of a run's task have spent
 */
record LiveTerms(Function<Version, Policy> policies, String broker, Function<Run, TaskAccount> accounts) {
    Terms of(Run run, Operation operation, Map<String, Destination> destinations, Instant now) {
        Terms terms = Terms.of(run, operation, policies.apply(run.policyOf(operation.key())), destinations, now);
        if (terms.overBudget() == null && TaskAccount.bearsOn(run, operation)) {
            terms = accounts.apply(run)
                    .refuses(run, operation, now)
                    .map(terms::overBudget)
                    .orElse(terms);
        }
        // A message's id means nothing to a broker that has not seen it, such as another node's own.
        return operation.action().call() instanceof Call.Jms ? terms.at(broker + terms.site()) : terms;
    }
}
