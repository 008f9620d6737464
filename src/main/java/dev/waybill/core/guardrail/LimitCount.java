package dev.waybill.core.guardrail;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.core.request.Scopes;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.InputKey;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Tally;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.guardrail.SlidingLimit;
import dev.waybill.definition.recipe.AppliedRecipe;
import dev.waybill.definition.recipe.RecipeLimits;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Step;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Durations;
import dev.waybill.support.text.Excerpts;
import dev.waybill.support.text.Ids;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Counts a run, or one write of it, against sliding limits. The commit of the result is refused if others have used up the room meanwhile. */
public final class LimitCount {
    /** Adding 1e999999999 to 1 would take a gigabyte. */
    private static final int MAX_DIGITS = 100;

    private static final int LONGEST_VALUE = 100;

    private record Measured(Tally.Claim claim, String subject) {
        Measured atLeast(Tally.Claim other) {
            return other.counter().equals(claim.counter()) && other.amount().compareTo(claim.amount()) > 0
                    ? new Measured(
                            new Tally.Claim(claim.counter(), other.amount(), other.total(), claim.max(), claim.per()),
                            subject)
                    : this;
        }
    }

    private final Run run;
    private final String step;
    private final List<Measured> measured = new ArrayList<>();
    private final List<String> flaws = new ArrayList<>();

    private LimitCount(Run run, String step) {
        this.run = run;
        this.step = step;
    }

    /** Nothing if the workflow's limits have been counted for the input that the run has now. */
    public static Optional<LimitCount> dueOf(Run run) {
        if (run.halted() || run.ended() != null) {
            return Optional.empty();
        }
        var count = new LimitCount(run, Tally.OF_THE_RUN);
        count.add(run.workflow().name(), run.accepted().tenant(), run.workflow().limits(), Scopes.of(run));
        return count.keepingWhatIsWritten().ifDue();
    }

    /** The same for the limits of recipes, which all workflows share with the guard: those of the one that the step names, and of the one for its request. */
    public static Optional<LimitCount> dueOf(Run run, Operation write, Settings settings) {
        if (write.key().undoes() || !(run.workflow().plan().stage(write.key().step()) instanceof Step step)) {
            return Optional.empty();
        }
        Call call = write.action().call();
        Request request = write.frozen().request();
        AppliedRecipe named = step.recipe() == null || step.recipe().limits().isEmpty() ? null : step.recipe();
        Optional<RecipeLimits.Match> matched = Requests.limitsOn(request, settings.destinationOf(call))
                .filter(match -> named == null || !named.name().equals(match.recipe()));
        if ((named == null && matched.isEmpty()) || !Approvals.isAboutToBeSent(run, write)) {
            return Optional.empty();
        }
        var count = new LimitCount(run, write.key().name());
        String tenant = declaredTenant(run, write, settings);
        if (named != null) {
            count.add(call.target() + " " + named.name(), tenant, named.limits(), Scopes.of(run, write));
        }
        matched.ifPresent(match -> count.add(
                call.target() + " " + match.recipe(),
                tenant,
                match.limits(),
                Scope.EMPTY
                        .with(Variable.PATH, match.path())
                        .with(Variable.REQUEST, Requests.asVariable(requireNonNull(request)))));
        return count.ifDue();
    }

    private void add(String owner, @Nullable String tenant, List<SlidingLimit> limits, Scope scope) {
        for (SlidingLimit limit : limits) {
            try {
                measured.add(measure(limit, owner, tenant, scope));
            } catch (EvaluationException e) {
                flaws.add("a limit cannot be counted: " + e.reason());
            }
        }
    }

    /** @param others what other runs have on a claim's counter */
    public Entry.Counted against(Function<Tally.Claim, BigDecimal> others, Instant now) {
        var excess = new ArrayList<>(flaws);
        for (Measured one : measured) {
            Tally.Claim claim = one.claim();
            BigDecimal all = others.apply(claim).add(claim.total());
            if (all.compareTo(claim.max()) > 0) {
                excess.add("the limit%s is %s in %s, of which %s is counted already, and this run adds %s"
                        .formatted(
                                one.subject(),
                                plain(claim.max()),
                                Durations.format(claim.per()),
                                plain(all.subtract(claim.amount())),
                                plain(claim.amount())));
            }
        }
        return new Entry.Counted(
                now,
                step,
                measured.stream().map(Measured::claim).toList(),
                excess.isEmpty() ? null : String.join("; ", excess));
    }

    /** The run's tenant, if the properties know it. Otherwise a caller would get a new allowance with each name that it makes up. */
    private static @Nullable String declaredTenant(Run run, Operation write, Settings settings) {
        String tenant = run.accepted().tenant();
        Destination destination = settings.destinationOf(write.action().call());
        return tenant != null
                        && ((destination != null && destination.tenants().containsKey(tenant))
                                || settings.clients().values().stream()
                                        .anyMatch(client -> client.tenants().contains(tenant)))
                ? tenant
                : null;
    }

    /** A corrected input takes back none of the writes that were made with the earlier one. */
    private LimitCount keepingWhatIsWritten() {
        Entry.Counted last = run.tally().counts().get(step);
        if (last == null || ifDue().isEmpty() || run.standing().isEmpty()) {
            return this;
        }
        for (Tally.Claim earlier : last.claims()) {
            if (measured.stream().noneMatch(one -> one.claim().counter().equals(earlier.counter()))) {
                measured.add(new Measured(earlier, " for what the run has written"));
            }
            measured.replaceAll(one -> one.atLeast(earlier));
        }
        return this;
    }

    private Optional<LimitCount> ifDue() {
        Entry.Counted last = run.tally().counts().get(step);
        boolean same = last != null
                && essence(last.claims().stream())
                        .equals(essence(measured.stream().map(Measured::claim)))
                && (flaws.isEmpty() || last.excess() != null);
        return same ? Optional.empty() : Optional.of(this);
    }

    private static List<String> essence(Stream<Tally.Claim> claims) {
        return claims.map(claim -> claim.counter() + " " + plain(claim.amount()) + " " + plain(claim.max()))
                .toList();
    }

    private Measured measure(SlidingLimit limit, String owner, @Nullable String tenant, Scope scope)
            throws EvaluationException {
        String by = limit.by() == null ? "" : InputKey.of(limit.by().value(), scope);
        if (limit.by() != null && by.isBlank()) {
            throw new EvaluationException(limit.by().source() + " is null or empty");
        }
        BigDecimal amount = limit.sum() == null ? BigDecimal.ONE : amountOf(limit.sum(), scope);
        String counter = Ids.digest(Json.write(Arrays.asList(owner, tenant, limit.measure(), by)));
        BigDecimal total = run.tally().counts().values().stream()
                .filter(other -> !other.step().equals(step))
                .flatMap(other -> other.claims().stream())
                .filter(claim -> claim.counter().equals(counter))
                .map(Tally.Claim::amount)
                .reduce(amount, BigDecimal::add);
        return new Measured(
                new Tally.Claim(counter, amount, total, limit.max(), limit.per()),
                by.isEmpty() ? "" : " for " + Json.write(Excerpts.of(by, LONGEST_VALUE)));
    }

    /** Text counts too, since a form has nothing else. */
    private static BigDecimal amountOf(SlidingLimit.Term sum, Scope scope) throws EvaluationException {
        JsonNode value = sum.value().evaluate(scope);
        BigDecimal amount = (value.isString() ? Json.parse(value.stringValue()).orElse(value) : value)
                .decimalValueOpt()
                .orElse(null);
        if (amount == null
                || amount.signum() < 0
                || Math.abs((long) amount.scale()) > MAX_DIGITS
                || amount.precision() > MAX_DIGITS) {
            throw new EvaluationException(sum.source()
                    + (amount == null
                            ? " is not a number"
                            : amount.signum() < 0 ? " is negative" : " has too many digits"));
        }
        return amount;
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
