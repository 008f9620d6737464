package dev.waybill.engine.routes;

import dev.waybill.connector.camel.OwnRoutes;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Version;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.definition.workflow.Workflow;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;

/**
 * The names of the routes of one version of a workflow, and what they have to be able to call.
 *
 * @param earlier the versions that its runs were migrated from, whose calls, lookups and undos they may still make
 */
record RouteSet(RouteBuilder builder, Version version, Workflow workflow, Map<Version, Workflow> earlier) {
    /** Where a run enters. */
    String entranceUri() {
        return "direct:waybill/" + version.name() + "/" + version.number() + origins();
    }

    RouteDefinition entrance() {
        return OwnRoutes.own(builder.from(entranceUri()), version + origins());
    }

    RouteDefinition route(String name) {
        return OwnRoutes.own(builder.from(uriOf(name)), version + origins() + "/" + name);
    }

    String uriOf(String name) {
        return entranceUri() + "/" + name;
    }

    Stream<Workflow> workflows() {
        return Stream.concat(Stream.of(workflow), earlier.values().stream());
    }

    /** What a call or its undo is, in each version that has it. */
    Stream<Action> actionsAt(OperationKey key) {
        return workflows()
                .filter(one -> one.plan().has(key.step())
                        && one.plan().stage(key.step()) instanceof Stage.Single step
                        && (!key.undoes() || step.undo() instanceof Undo.By))
                .map(key::actionIn);
    }

    private String origins() {
        return earlier.keySet().stream().map(from -> "-from-" + from.number()).collect(Collectors.joining());
    }
}
