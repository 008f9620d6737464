package dev.waybill.service.admin;

import static dev.waybill.service.Refusal.Kind.INVALID;
import static java.util.Objects.requireNonNull;

import dev.waybill.connector.camel.OfflineCamel;
import dev.waybill.connector.camel.UserRoutes;
import dev.waybill.core.audit.AuditAction;
import dev.waybill.core.run.Version;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.definition.workflow.Action;
import dev.waybill.ledger.log.Definitions;
import dev.waybill.ledger.search.OpenCounts;
import dev.waybill.service.Refusal;
import dev.waybill.service.Rights;
import dev.waybill.service.audit.Audit;
import dev.waybill.support.memory.Memory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Puts what the home says now into force: all of it at once, or none of it. */
@Component
public class Reloads {
    private static final Logger log = LoggerFactory.getLogger(Reloads.class);

    /** @param needsRestart the properties that have changed, but take effect only at the next start */
    public record Report(List<Version> workflows, List<Version> policies, List<String> needsRestart) {}

    /** What a reload would do. */
    public record Preview(List<Difference> changes, List<OpenVersion> openRuns, List<String> needsRestart) {}

    public record OpenVersion(Version version, long runs) {}

    /** A way in that follows the home. */
    public interface Follower {
        /** Changes nothing yet. Returns what does, which runs once the setup is in force and cannot fail. */
        Runnable prepare(Setup next) throws InvalidHomeException;
    }

    private final LiveSetup live;
    private final Follower sources;
    private final Settings atStart;
    private final Map<String, Integer> guardPortsAtStart;
    private final Map<String, Long> digestsAtStart;
    private final Definitions definitions;
    private final UserRoutes userRoutes;
    private final Memory memory;
    private final OpenCounts openCounts;
    private final Environment environment;
    private final Audit audit;

    Reloads(
            LiveSetup live,
            Definitions definitions,
            UserRoutes userRoutes,
            Memory memory,
            Follower sources,
            OpenCounts openCounts,
            Environment environment,
            Audit audit) {
        this.audit = audit;
        this.openCounts = openCounts;
        this.environment = environment;
        this.sources = sources;
        this.live = live;
        this.atStart = live.settings();
        this.guardPortsAtStart = live.get().guardPorts();
        this.digestsAtStart = live.get().digests();
        this.definitions = definitions;
        this.userRoutes = userRoutes;
        this.memory = memory;
    }

    public Report reload(Client client) {
        Rights.requireAdmin(client, "reload");
        return reloadFor(client.name());
    }

    /** Nobody waits for an answer, so the log has it. */
    public void reloadOnSignal() {
        try {
            List<String> waiting = memory.briefly(() -> reloadFor("SIGHUP")).needsRestart();
            if (!waiting.isEmpty()) {
                log.warn("these changes take effect only at the next start: {}", String.join(", ", waiting));
            }
        } catch (Refusal refusal) {
            log.error("SIGHUP changed nothing: {}", refusal.problem().detail());
        } catch (RuntimeException failure) {
            log.error("SIGHUP changed nothing", failure);
        }
    }

    /** It is refused as a reload would be, and changes nothing. */
    public synchronized Preview preview(Client client) {
        Rights.requireAdmin(client, "reload");
        try {
            Setup next = reread();
            sources.prepare(next);
            List<String> refused = next.camelRoutes().equals(live.get().camelRoutes())
                    ? List.of()
                    : OfflineCamel.mistakesIn(next.camelRoutes(), live.library(), environment);
            if (!refused.isEmpty()) {
                throw new InvalidHomeException(refused);
            }
            return new Preview(
                    Difference.between(live.get(), next),
                    openCounts.openVersions().stream()
                            .map(open -> new OpenVersion(new Version(open.workflow(), open.version()), open.count()))
                            .toList(),
                    needsRestart(next));
        } catch (InvalidHomeException e) {
            throw INVALID.because(requireNonNull(e.getMessage()));
        }
    }

    private Setup reread() throws InvalidHomeException {
        // The new workflows are held beside those in force.
        memory.current()
                .admit(
                        this,
                        live.get().workflows().values().stream()
                                .mapToLong(workflow -> WorkflowFile.weightOf(workflow.source()))
                                .sum());
        Setup next = live.reread();
        requireWhatOpenRunsNeed(next.settings());
        return next;
    }

    private synchronized Report reloadFor(String who) {
        Setup setup;
        Runnable changeSources;
        try {
            setup = reread();
            changeSources = sources.prepare(setup);
            definitions.register(setup);
            audit.record(who, AuditAction.RELOAD, "home");
            userRoutes.replaceWith(setup.camelRoutes());
        } catch (InvalidHomeException | UserRoutes.RefusedException e) {
            throw INVALID.because(requireNonNull(e.getMessage()));
        }
        live.adopt(setup);
        changeSources.run();
        log.info("{} reloaded the home", who);
        return new Report(
                setup.workflows().values().stream().map(definitions::versionOf).toList(),
                setup.settings().policies().entrySet().stream()
                        .map(policy -> definitions.versionOf(policy.getKey(), policy.getValue()))
                        .toList(),
                needsRestart(setup));
    }

    private void requireWhatOpenRunsNeed(Settings next) {
        Set<String> dropped = new HashSet<>(live.settings().destinations().keySet());
        dropped.removeAll(next.destinations().keySet());
        if (dropped.isEmpty()) {
            return;
        }
        for (Version version : definitions.inUse()) {
            definitions
                    .workflow(version)
                    .actions()
                    .flatMap(Action::calls)
                    .filter(call -> next.destinationOf(call) == null)
                    .flatMap(call -> call.destination().stream())
                    .filter(dropped::contains)
                    .findFirst()
                    .ifPresent(name -> {
                        throw INVALID.because("open runs of " + version + " need the destination " + name
                                + "; keep it until they have ended");
                    });
        }
    }

    private List<String> needsRestart(Setup setup) {
        Settings next = setup.settings();
        var names = new ArrayList<String>();
        if (!next.broker().equals(atStart.broker())) {
            names.add("waybill.broker");
        }
        if (!next.lease().equals(atStart.lease())) {
            names.add("waybill.lease");
        }
        if (!next.encryptionKeys().equals(atStart.encryptionKeys())) {
            names.add("waybill.encryption.keys");
        }
        var guarded = new TreeSet<>(guardPortsAtStart.keySet());
        guarded.addAll(setup.guardPorts().keySet());
        guarded.stream()
                .filter(name -> !Objects.equals(
                        guardPortsAtStart.get(name), setup.guardPorts().get(name)))
                .forEach(name -> names.add("waybill.destinations." + name + ".guard.port"));
        atStart.pools().forEach((name, workers) -> {
            if (!workers.equals(next.pools().getOrDefault(name, workers))) {
                names.add("waybill.pools." + name + ".workers");
            }
        });
        // Camel fills its placeholders from the properties that the node started with.
        Difference.between(Difference.Subject.PROPERTIES, digestsAtStart, setup.digests()).stream()
                .map(Difference::name)
                .filter(group -> setup.camelRoutes().stream().anyMatch(file -> file.reads(group)))
                .forEach(names::add);
        return names;
    }
}
