package dev.waybill.tools.drill;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.OperationKey;
import dev.waybill.definition.config.Home;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Step;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.text.Spelling;
import dev.waybill.tools.drill.checks.Check;
import dev.waybill.tools.scratch.ScratchException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A drill that has been asked for, and can be made. Making a plan starts nothing and sends nothing.
 *
 * @param tenant the one in whose name all its trials act, if a destination of theirs has tenants
 * @param settings as that tenant has them
 */
public record DrillPlan(
        Source source,
        Workflow workflow,
        Inputs inputs,
        Options options,
        @Nullable String tenant,
        Settings settings) {
    /**
     * The user's home, which is only read.
     *
     * @param arguments each {@code --name=value}
     */
    public record Source(Home home, List<String> arguments, Map<String, String> environment, Setup setup) {}

    /**
     * @param steps all of them if empty, and likewise {@code checks}
     * @param webhookPort where the destinations' webhooks come in
     * @param patience how long a trial may take, on top of its lookups' {@code settle}
     * @param longestWait what {@code wait} steps are cut to
     */
    public record Options(
            Set<String> steps,
            Set<Check> checks,
            @Nullable Integer webhookPort,
            Duration patience,
            Duration longestWait) {}

    /** @throws ScratchException if this drill cannot be made */
    public static DrillPlan of(Source source, String name, Inputs inputs, Options options) {
        Map<String, Workflow> workflows = source.setup().workflows();
        Workflow workflow = workflows.get(name);
        if (workflow == null) {
            throw new ScratchException("The home has an " + Spelling.unknown("workflow", name, workflows.keySet()));
        }
        var plan = new DrillPlan(
                source, workflow, inputs, options, null, source.setup().settings());
        var prerequisites = new Prerequisites(plan);
        prerequisites.require();
        return prerequisites
                .tenant()
                .map(tenant -> new DrillPlan(
                        source,
                        workflow,
                        inputs,
                        options,
                        tenant,
                        plan.settings().onlyFor(tenant)))
                .orElse(plan);
    }

    /** The most runs that it makes: one with no fault, and one for each check of each write. */
    public long runs() {
        return 1 + checks().count();
    }

    /** The calls that change something outside the scratch Waybill, by where they go. */
    public Map<String, List<String>> realWrites() {
        var places = new LinkedHashMap<String, List<String>>();
        for (DrilledStep drilled : allSteps()) {
            drilled.actions().forEach((name, action) -> {
                if (leavesTheScratch(action)) {
                    places.computeIfAbsent(placeOf(action), first -> new ArrayList<>())
                            .add(name);
                }
            });
        }
        return places;
    }

    public boolean usesCamelRoutes() {
        return calls().anyMatch(Call.Route.class::isInstance);
    }

    /** Those of its children too, whether or not they were asked for. */
    public List<DrilledStep> allSteps() {
        return DrilledStep.allIn(List.of(), workflow, source.setup().workflows())
                .toList();
    }

    /** Its own and those of its children, by name. */
    Map<String, Workflow> workflows() {
        var all = new LinkedHashMap<String, Workflow>();
        for (var next = new ArrayDeque<>(List.of(workflow)); !next.isEmpty(); ) {
            Workflow one = next.remove();
            if (all.putIfAbsent(one.name(), one) == null) {
                one.children()
                        .forEach(child -> next.add(
                                requireNonNull(source.setup().workflows().get(child.workflow()))));
            }
        }
        return all;
    }

    /** All that its steps, undos and lookups call. */
    List<Destination> destinations() {
        return calls().flatMap(call -> Stream.ofNullable(settings().destinationOf(call)))
                .distinct()
                .toList();
    }

    /** The steps that were asked for. */
    Stream<DrilledStep> steps() {
        return allSteps().stream()
                .filter(step -> options.steps().isEmpty() || step.names().anyMatch(options.steps()::contains));
    }

    List<Check> checksOf(DrilledStep drilled) {
        var write = new DrilledWrite(OperationKey.call(drilled.step().id()), drilled.workflow(), settings());
        return Stream.of(Check.values())
                .filter(check -> options.checks().isEmpty() || options.checks().contains(check))
                .filter(check -> check.appliesTo(write))
                .filter(check -> drilled.isUndone() || (check != Check.UNDO && check != Check.LOST_UNDO_REPLY))
                .toList();
    }

    boolean needsSecondNode() {
        return checks().anyMatch(Check::needsSecondNode);
    }

    /** A write may be proven absent, counted, and waited for by its undo, and each takes its {@code settle}. */
    Duration limit() {
        return actions()
                .flatMap(action -> Stream.ofNullable(action.lookup()))
                .flatMap(lookup -> Stream.ofNullable(lookup.settle()))
                .max(Comparator.naturalOrder())
                .map(settle -> options.patience().plus(settle.multipliedBy(3)))
                .orElse(options.patience());
    }

    /** Why no input would get this step drilled. */
    Optional<String> obstacle(Step step) {
        Action action = step.action();
        if (!action.riskAt(settings().destinationOf(action.call())).writes()) {
            return Optional.of("it only reads");
        }
        return action.call() instanceof Call.Jms
                ? Optional.of("its message stays in the scratch broker")
                : Optional.empty();
    }

    /** The scratch Waybill has a broker and embedded databases of its own. */
    boolean leavesTheScratch(Action action) {
        Destination destination = settings().destinationOf(action.call());
        return action.riskAt(destination).writes()
                && !(action.call() instanceof Call.Jms)
                && (destination == null
                        || action.call() instanceof Call.Route
                        || !destination.address().url().equals(Address.Database.EMBEDDED));
    }

    private Stream<Check> checks() {
        return steps().filter(drilled -> obstacle(drilled.step()).isEmpty())
                .flatMap(drilled -> checksOf(drilled).stream());
    }

    private Stream<Action> actions() {
        return workflows().values().stream().flatMap(Workflow::actions);
    }

    Stream<Call> calls() {
        return actions().flatMap(Action::calls);
    }

    /** A database's address may hold a password, so only its host is named. */
    private String placeOf(Action action) {
        Destination destination = settings().destinationOf(action.call());
        if (destination == null || action.call() instanceof Call.Route) {
            return action.call().describe() + " (a Camel route)";
        }
        String url = destination.address().url();
        String shown = destination.address() instanceof Address.Http
                ? url
                : url.replaceFirst("^(jdbc:\\w+:).*@", "$1").replaceFirst("[?;].*", "");
        return destination.name() + " (" + shown + ")";
    }
}
