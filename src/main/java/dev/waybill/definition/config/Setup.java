package dev.waybill.definition.config;

import dev.waybill.definition.guard.Guard;
import dev.waybill.definition.recipe.RecipeBook;
import dev.waybill.definition.source.Source;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Workflow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.env.PropertySource;

/**
 * Everything that a valid home declares.
 *
 * @param workflows by name, in order of name
 * @param workflowFiles by the workflow's name, relative to the home
 * @param guards by the destination's name
 * @param camelRoutes the files in {@code routes/camel}, in the order in which they start
 * @param properties the properties file and the command line, strongest first, for Spring's own settings
 * @param digests of the values in each group of properties, such as {@code waybill.destinations.crm}, to tell which have changed
 */
public record Setup(
        Settings settings,
        Map<String, Workflow> workflows,
        Map<String, String> workflowFiles,
        RecipeBook recipes,
        Map<String, Guard> guards,
        Map<String, Source> sources,
        List<CamelFile> camelRoutes,
        List<PropertySource<?>> properties,
        Map<String, Long> digests) {
    /**
     * @param name relative to the home
     * @param endpoints each {@code direct:NAME} that it consumes
     * @param shared whether it declares what the routes of other files may use, such as beans
     */
    public record CamelFile(String name, String text, Set<String> endpoints, boolean shared) {
        /** Whether it has a placeholder for this property, or for one beneath it. */
        public boolean reads(String properties) {
            return Pattern.compile("\\{\\{[?!]?" + Pattern.quote(properties) + "[.:?}]")
                    .matcher(text)
                    .find();
        }
    }

    /** All that can have new runs, by name: the files' workflows, and the guard's. */
    public Map<String, Workflow> withGuards() {
        var all = new LinkedHashMap<>(workflows);
        guards.values().stream().flatMap(Guard::workflows).forEach(workflow -> all.put(workflow.name(), workflow));
        return all;
    }

    /** The declared destinations, and the built-in ones that a workflow calls. */
    public Set<String> destinationsInUse() {
        var names = new TreeSet<>(settings.destinations().keySet());
        workflows.values().stream()
                .flatMap(Workflow::actions)
                .flatMap(Action::calls)
                .forEach(call -> call.destination().ifPresent(names::add));
        return names;
    }

    /** Every team that the home names anywhere. */
    public Set<String> teams() {
        var teams = new TreeSet<>(settings.teams().keySet());
        settings.teams().values().stream()
                .flatMap(team -> Stream.ofNullable(team.escalateTo()))
                .forEach(teams::add);
        settings.clients().values().forEach(client -> teams.addAll(client.teams()));
        settings.destinations().values().stream()
                .flatMap(destination ->
                        Stream.ofNullable(destination.admittance().approval()))
                .forEach(approval -> teams.add(approval.approvers()));
        for (Workflow workflow : withGuards().values()) {
            teams.add(workflow.owner());
            workflow.actions().map(Action::owner).forEach(teams::add);
        }
        return teams;
    }

    /** Of the guards that have a port of their own, by the destination's name. */
    public Map<String, Integer> guardPorts() {
        var ports = new TreeMap<String, Integer>();
        guards.forEach(
                (name, guard) -> Optional.ofNullable(guard.settings().port()).ifPresent(port -> ports.put(name, port)));
        return ports;
    }

    /** Whether a run of the workflow may change something at a destination. */
    public boolean writes(Workflow workflow) {
        return !workflow.children().isEmpty()
                || workflow.actions()
                        .anyMatch(action -> action.riskAt(settings.destinationOf(action.call()))
                                .writes());
    }
}
