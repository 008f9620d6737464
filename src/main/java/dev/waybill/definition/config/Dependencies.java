package dev.waybill.definition.config;

import dev.waybill.definition.config.properties.PropertyNames;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Webhook;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.parser.Dependency;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.definition.sql.SqlScanner;
import dev.waybill.definition.sql.SqlStatement;
import dev.waybill.definition.sql.SqlSyntax;
import dev.waybill.definition.sql.SqlText;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.definition.yaml.Mistake;
import dev.waybill.support.text.Spelling;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that a home has what its workflows expect of it. */
final class Dependencies {
    private static final String NEEDS_TO =
            "another kind of destination has the name of this call's built-in one; name one with \"to\"";

    private final Settings settings;
    private final List<String> declaredDestinations;
    private final CamelRoutes camel;
    private final Map<String, String> fileOfWorkflow = new HashMap<>();

    /** @param declaredDestinations also those with mistakes of their own, which are no fault of a workflow */
    Dependencies(Settings settings, List<String> declaredDestinations, CamelRoutes camel) {
        this.settings = settings;
        this.declaredDestinations = declaredDestinations;
        this.camel = camel;
    }

    /** The file that has claimed each workflow's name. */
    Map<String, String> workflowFiles() {
        return Map.copyOf(fileOfWorkflow);
    }

    /** Notes all that is wrong with a workflow, in itself or in this home. */
    void check(WorkflowFile read, String file, Consumer<Mistake> mistakes) {
        read.mistakes().forEach(mistakes);
        for (Dependency dependency : read.dependencies()) {
            unmet(dependency, file)
                    .or(() -> trespass(dependency, read.workflow()))
                    .ifPresent(cause -> mistakes.accept(new Mistake(dependency.line(), cause)));
        }
    }

    /** Why the dependency is not met, if it is not. */
    private Optional<String> unmet(Dependency dependency, String file) {
        if (dependency instanceof Dependency.OnName own) {
            return Optional.ofNullable(fileOfWorkflow.putIfAbsent(own.name(), file))
                    .map(other -> "the workflow \"" + own.name() + "\" is already in " + other
                            + "; rename or remove one of them");
        } else if (dependency instanceof Dependency.OnTarget target) {
            return destination(target.call())
                    .or(() -> target.call() instanceof Call.Route route ? route(route.endpoint()) : Optional.empty());
        } else if (dependency instanceof Dependency.OnOwnTo own) {
            return Optional.ofNullable(settings.destinations().get(own.inherited()))
                    .filter(meant -> meant.address() instanceof Address.Camel)
                    .map(meant -> "a route or a message does not take the to of its parallel; write \"to: "
                            + meant.name() + "\" on this step");
        } else if (dependency instanceof Dependency.OnChild || dependency instanceof Dependency.OnEnded) {
            return Optional.empty(); // Families judges it, once all files are read
        } else if (dependency instanceof Dependency.OnPolicy policy) {
            return unknown("policy", policy.name(), settings.policies().keySet(), "policies.%s.attempts");
        } else if (dependency instanceof Dependency.OnPool pool) {
            return unknown("pool", pool.name(), settings.pools().keySet(), "pools.%s.workers");
        } else if (dependency instanceof Dependency.OnVar variable) {
            return settings.vars().find(variable.name()).isPresent()
                    ? Optional.empty()
                    : unknown("var", variable.name(), settings.vars().values().keySet(), "vars.%s");
        } else if (dependency instanceof Dependency.OnTeam team) {
            return team(team.name());
        } else if (dependency instanceof Dependency.OnKey key) {
            return key(key.action());
        } else if (dependency instanceof Dependency.OnEvents events) {
            return events(events.destination());
        } else if (dependency instanceof Dependency.OnWebhook webhook) {
            return webhook(webhook.action());
        } else if (dependency instanceof Dependency.OnAim aim) {
            return aim(aim.action());
        } else if (dependency instanceof Dependency.OnRead read) {
            return read(read);
        }
        return write(((Dependency.OnWrite) dependency).action());
    }

    private Optional<String> trespass(Dependency dependency, @Nullable Workflow workflow) {
        Destination destination =
                dependency instanceof Dependency.OnTarget target ? settings.destinationOf(target.call()) : null;
        if (workflow == null || destination == null || destination.admittance().admits(workflow.owner())) {
            return Optional.empty();
        }
        return Optional.of(
                "only the workflows of %s may call %s, and %s owns this one; ask them for a workflow to run as a child, or for a place in waybill.destinations.%s.teams"
                        .formatted(
                                String.join(
                                        ", ",
                                        new TreeSet<>(destination.admittance().teams())),
                                destination.name(),
                                workflow.owner(),
                                destination.name()));
    }

    private Optional<String> route(String endpoint) {
        if (!camel.complete() || camel.endpoints().contains(endpoint)) {
            return Optional.empty();
        }
        return Optional.of("no route in " + CamelRoutes.FOLDER + " is from " + endpoint
                + adviceOr(endpoint, camel.endpoints(), "add one"));
    }

    private Optional<String> destination(Call call) {
        Destination destination = settings.destinationOf(call);
        if (destination == null) {
            return call.destination()
                    .flatMap(name -> unknown("destination", name, declaredDestinations, "destinations.%s.url"));
        }
        if (call.fits(destination)) {
            return call instanceof Call.Sql sql ? statement(sql.statement(), destination) : Optional.empty();
        }
        String kind = destination.address() instanceof Address.Database
                ? " is a database; call it with sql"
                : destination.address() instanceof Address.Mcp
                        ? " is an MCP server; call it with mcp"
                        : destination.address() instanceof Address.Mail
                                ? " is a mail server; call it with mail"
                                : destination.address() instanceof Address.Camel
                                        ? " has the url camel; call it with route or jms"
                                        : " is an HTTP destination; call it with http";
        return Optional.of(destination.name() + kind + ", or name another");
    }

    private static Optional<String> statement(SqlStatement statement, Destination destination) {
        try {
            SqlText text = SqlScanner.read(
                    statement.source(), SqlSyntax.at(destination.address().url()));
            return Set.copyOf(text.names()).equals(Set.copyOf(statement.names()))
                    ? text.whyNotOnce()
                            .map(why -> "sql: this " + why + "; create tables in the destination's init script")
                    : Optional.of("sql: as " + destination.name() + " reads quotes and comments, the parameters are "
                            + text.names() + "; check its backslashes and comments");
        } catch (IllegalArgumentException e) {
            return Optional.of("sql: " + e.getMessage());
        }
    }

    /** A team needs no entry, but one that differs from an entry only in letter case was surely meant to be it. */
    private Optional<String> team(String name) {
        List<String> known = Stream.concat(
                        settings.teams().keySet().stream(),
                        settings.clients().values().stream().flatMap(client -> client.teams().stream()))
                .toList();
        return known.stream()
                .filter(team -> team.equalsIgnoreCase(name) && !known.contains(name))
                .findFirst()
                .map(team -> Spelling.unknown("team", name, List.of(team)));
    }

    private Optional<String> key(Action action) {
        if (action.call() instanceof Call.Sql || action.call() instanceof Call.Jms) {
            return Optional.of("idempotent: Waybill applies this call exactly once without a key; leave the field out");
        }

        Destination destination = settings.destinationOf(action.call());
        if (destination == null && action.call().fits(null)) {
            return Optional.of("idempotent: " + NEEDS_TO);
        }
        if (destination == null || action.keyedAt(destination)) {
            return Optional.empty();
        }
        String properties = "waybill.destinations." + destination.name() + ".idempotency";
        return Optional.of(
                destination.idempotency() == null
                        ? "idempotent: nothing says how long " + destination.name() + " remembers an op.id; set "
                                + properties + ".retention"
                        : "idempotent: op.id is never sent; put ${op.id} in the request, or set " + properties
                                + ".header or .field for this path");
    }

    private Optional<String> events(String name) {
        Destination destination = settings.destinations().get(name);
        if (destination == null) {
            return unknown("destination", name, declaredDestinations, "destinations.%s.url");
        }
        return destination.anyWebhook() != null
                ? Optional.empty()
                : Optional.of("webhook: Waybill takes no webhooks from " + name + "; set waybill.destinations." + name
                        + ".webhook.secret");
    }

    private Optional<String> webhook(Action action) {
        Destination destination = settings.destinationOf(action.call());
        if (destination == null) {
            return action.call().fits(null) ? Optional.of("callback: " + NEEDS_TO) : Optional.empty();
        }
        Webhook webhook = destination.anyWebhook();
        if (webhook == null || webhook.correlation() == null) {
            return Optional.of("callback: Waybill "
                    + (webhook == null ? "takes no webhooks from " : "cannot tell which call a webhook is about at ")
                    + destination.name() + "; set waybill.destinations." + destination.name()
                    + ".webhook.secret and .correlation");
        }
        Value awaited = action.callback() == null ? null : action.callback().correlation();
        boolean toldApart = destination.webhook() != null
                && (webhook.tenant() != null || awaited == null || awaited.reads(Variable.OP, "id"));
        return destination.tenants().values().stream()
                .filter(tenant -> !toldApart && !tenant.signsAsATenant())
                .map(Destination::name)
                .min(Comparator.naturalOrder())
                .map(tenant -> "callback: Waybill cannot tell which webhooks are those of " + tenant
                        + "; give that tenant a webhook.secret of its own"
                        + (destination.webhook() == null
                                ? ""
                                : ", set waybill.destinations." + destination.name()
                                        + ".webhook.tenant, or wait for ${op.id}"));
    }

    private Optional<String> aim(Action action) {
        Lookup lookup = action.lookup();
        Destination destination = settings.destinationOf(action.call());
        if (lookup == null || (destination == null && !action.call().fits(null))) {
            return Optional.empty();
        }
        if (lookup.readsNothingOfTheRun()) {
            return Optional.of(
                    "lookup: it reads nothing of the run, so it would take another's record for its own; send ${op.id} in the write, and search for that");
        }
        return lookup.searchesOperationId() && !action.sendsOperationId(destination)
                ? Optional.of(
                        "lookup: it searches for op.id, which the write never sends, so it would miss a write that happened; put ${op.id} in the request")
                : Optional.empty();
    }

    private Optional<String> read(Dependency.OnRead read) {
        Destination destination = settings.destinationOf(read.action().call());
        boolean known =
                destination != null || read.action().call().destination().isEmpty();
        return known && read.action().riskAt(destination).writes()
                ? Optional.of(read.otherwise() + "; say \"risk: read\" if it changes nothing")
                : Optional.empty();
    }

    private Optional<String> write(Action action) {
        Destination destination = settings.destinationOf(action.call());
        return destination == null || action.riskAt(destination).writes()
                ? Optional.empty()
                : Optional.of("calls to " + destination.name()
                        + " are reads, and undo and lookup are for writes; say \"risk: write\" if this"
                        + " one changes something");
    }

    private static Optional<String> unknown(String kind, String name, Collection<String> known, String property) {
        String declare = "set " + PropertyNames.PREFIX + property.replace("%s", name) + " in " + Home.PROPERTIES;
        return known.contains(name)
                ? Optional.empty()
                : Optional.of("unknown " + kind + " \"" + name + "\"" + adviceOr(name, known, declare));
    }

    private static String adviceOr(String name, Collection<String> known, String otherwise) {
        return Spelling.nearest(name, known).isPresent() ? Spelling.advice(name, known) : "; " + otherwise;
    }
}
