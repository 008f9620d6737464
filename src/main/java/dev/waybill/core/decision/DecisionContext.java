package dev.waybill.core.decision;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Spend;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Idempotency;
import dev.waybill.definition.destination.Limits;
import dev.waybill.definition.destination.Policy;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Idempotent;
import dev.waybill.support.text.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that bears on an operation besides its own history.
 *
 * @param site a digest of where its call and its lookup go now; empty for Waybill's own Camel and broker
 * @param account stands for the credentials that they go under now
 * @param keyRetention how long its key protects it; null if it has none
 * @param refreshable whether a 401 may be cured by a new token
 * @param freshFor how long a look that found nothing allows a send
 * @param undone for an undo, the write that it takes back
 * @param halted whether the run is to send nothing new
 * @param overBudget why the run cannot afford another send
 * @param heldUntil when the destination takes calls again
 * @param gap what the ledger may have lost of the run
 * @param unapproved whether it is in doubt only for that gap, and lacks an approval that its first send would need
 */
public record DecisionContext(
        Policy policy,
        Duration timeout,
        String site,
        @Nullable String account,
        @Nullable Duration keyRetention,
        boolean sendsOperationId,
        boolean refreshable,
        Duration freshFor,
        @Nullable Operation undone,
        boolean halted,
        @Nullable String overBudget,
        @Nullable Instant heldUntil,
        @Nullable Gap gap,
        boolean unapproved) {
    /** How long a node may take from a look to the send that it allows. */
    private static final Duration FRESH = Duration.ofSeconds(2);

    /** Every decision needs one, and a destination lasts until the next reload. */
    private static final LoadingCache<Destination, String> URL_DIGESTS = Caffeine.newBuilder()
            .weakKeys()
            .build(destination -> Ids.digest(destination.address().place()).substring(0, 12));

    public static DecisionContext of(
            Run run, Operation operation, Policy policy, Map<String, Destination> destinations, Instant now) {
        Action action = operation.action();
        Destination destination = action.call().destinationIn(destinations);
        Destination searched =
                action.lookup() == null ? null : action.lookup().call().destinationIn(destinations);
        Address.Http http = destination == null || action.call() instanceof Call.Internal
                ? null
                : destination.address().overHttp();
        boolean forward = !operation.key().undoes();
        return new DecisionContext(
                policy,
                timeoutOf(action, destination),
                urlDigest(destination) + urlDigest(searched),
                null,
                operation.frozen().keyed() ? keyRetentionOf(action, destination) : null,
                action.lookup() == null || operation.frozen().keyed() || action.sendsOperationId(destination),
                http != null && http.credentials().refreshable(),
                Objects.equals(destination, searched) ? patienceAt(destination) : FRESH,
                forward ? null : run.operation(operation.key().call()),
                run.holdsBack(operation.key()),
                forward ? overBudget(run, operation, now) : null,
                null,
                null,
                false);
    }

    public DecisionContext at(String otherSite) {
        return with(otherSite, account, keyRetention, overBudget, heldUntil, gap, unapproved);
    }

    public DecisionContext under(String otherAccount) {
        return with(site, otherAccount, keyRetention, overBudget, heldUntil, gap, unapproved);
    }

    public DecisionContext withoutKey() {
        return with(site, account, null, overBudget, heldUntil, gap, unapproved);
    }

    public DecisionContext overBudget(@Nullable String why) {
        return with(site, account, keyRetention, why, heldUntil, gap, unapproved);
    }

    public DecisionContext heldUntil(Instant time) {
        return with(site, account, keyRetention, overBudget, time, gap, unapproved);
    }

    public DecisionContext after(@Nullable Gap lost) {
        return with(site, account, keyRetention, overBudget, heldUntil, lost, unapproved);
    }

    public DecisionContext withoutApproval() {
        return with(site, account, keyRetention, overBudget, heldUntil, gap, true);
    }

    private DecisionContext with(
            String site,
            @Nullable String account,
            @Nullable Duration keyRetention,
            @Nullable String overBudget,
            @Nullable Instant heldUntil,
            @Nullable Gap gap,
            boolean unapproved) {
        return new DecisionContext(
                policy,
                timeout,
                site,
                account,
                keyRetention,
                sendsOperationId,
                refreshable,
                freshFor,
                undone,
                halted,
                overBudget,
                heldUntil,
                gap,
                unapproved);
    }

    /** How long a call that follows directly on another may wait for room: for its own place in the rate limit, and one more. */
    public static Duration patienceAt(@Nullable Destination destination) {
        Limits.Rate rate = destination == null ? null : destination.limits().rate();
        return rate == null ? FRESH : FRESH.plus(rate.pace().multipliedBy(2));
    }

    public static Duration timeoutOf(Action action, @Nullable Destination destination) {
        if (action.timeout() != null) {
            return action.timeout();
        }
        return destination == null ? Destination.DEFAULT_TIMEOUT : destination.timeout();
    }

    /** How long a repeat of this action is absorbed under its key; null if it is not. */
    public static @Nullable Duration keyRetentionOf(Action action, @Nullable Destination destination) {
        if (action.idempotent() == Idempotent.FALSE) {
            return null;
        }
        if (action.call().ownKeyRetention() != null) {
            return action.call().ownKeyRetention();
        }
        Idempotency idempotency = destination == null ? null : destination.idempotency();
        return idempotency != null && action.keyedAt(destination) ? idempotency.retention() : null;
    }

    private static String urlDigest(@Nullable Destination destination) {
        return destination == null || destination.address() instanceof Address.Camel
                ? ""
                : requireNonNull(URL_DIGESTS.get(destination));
    }

    /** Why the run's own budget allows no further send. */
    public static @Nullable String overBudget(Run run, Operation operation, Instant now) {
        if (run.budget().equals(Budget.NONE)) {
            return null;
        }
        Duration elapsed = Duration.between(run.accepted().at(), now);
        return run.spentWithChildren()
                .exceeds("the run", run.budget(), Spend.priceOf(run, operation), elapsed)
                .or(() -> Spend.uncounted("the run", run.budget(), run.marks()))
                .orElse(null);
    }
}
