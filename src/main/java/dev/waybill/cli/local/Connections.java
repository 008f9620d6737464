package dev.waybill.cli.local;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.waybill.cli.Screen;
import dev.waybill.connector.http.StandaloneHttp;
import dev.waybill.connector.mail.MailProbe;
import dev.waybill.connector.sql.DatabaseProbe;
import dev.waybill.definition.config.Oidc;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.sql.SqlScanner;
import dev.waybill.definition.sql.SqlSyntax;
import dev.waybill.definition.sql.SqlText;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.service.signin.SingleSignOn;
import dev.waybill.support.threads.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Tries to reach a home's destinations and its issuer, and writes nothing to them. */
record Connections(Setup setup, StandaloneHttp http) {
    private static final int MOST_TENANTS = 20;
    private static final int AT_ONCE = 8;
    private static final Duration LONGEST = Duration.ofSeconds(10);

    private record Trial(List<String> lines, boolean failed) {}

    /** Returns how many could not be used. */
    static int tryAll(Setup setup, Consumer<String> lines) {
        // Outside a node nothing has set logging up, and the clients' debugging, tokens and all, would go to stdout.
        var log = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        Level level = log.getLevel();
        log.setLevel(Level.OFF);
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE, Threads.named("waybill-check"));
        try (var http = new StandaloneHttp(setup.settings())) {
            List<Trial> trials = new Connections(setup, http)
                    .start(threads).stream().map(CompletableFuture::join).toList();
            trials.forEach(trial -> trial.lines().forEach(lines));
            return (int) trials.stream().filter(Trial::failed).count();
        } finally {
            threads.shutdown();
            log.setLevel(level);
        }
    }

    private List<CompletableFuture<Trial>> start(ExecutorService threads) {
        var trials = new ArrayList<CompletableFuture<Trial>>();
        for (Destination destination : setup.settings().destinations().values()) {
            List<Destination> places = destination.tenants().isEmpty()
                    ? List.of(destination)
                    : destination.tenants().values().stream()
                            .sorted(Comparator.comparing(Destination::name))
                            .limit(MOST_TENANTS)
                            .toList();
            places.forEach(place -> trials.add(CompletableFuture.supplyAsync(() -> trial(place), threads)));
            if (destination.tenants().size() > MOST_TENANTS) {
                trials.add(CompletableFuture.completedFuture(untried(
                        destination,
                        "the other " + (destination.tenants().size() - MOST_TENANTS) + " of its tenants")));
            }
        }
        Oidc oidc = setup.settings().oidc();
        if (oidc != null) {
            trials.add(CompletableFuture.supplyAsync(() -> trial(oidc), threads));
        }
        return trials;
    }

    private static Trial trial(Oidc oidc) {
        return SingleSignOn.tryToReach(oidc)
                .map(trouble -> new Trial(List.of("waybill.oidc.issuer: failed: " + trouble), true))
                .orElse(new Trial(List.of("waybill.oidc.issuer: reached"), false));
    }

    private Trial trial(Destination destination) {
        Address address = destination.address();
        Duration timeout = Collections.min(List.of(destination.timeout(), LONGEST));
        List<String> troubles;
        if (address.overHttp() != null) {
            troubles = http.tryToReach(destination, timeout).stream().toList();
        } else if (address instanceof Address.Mail server) {
            troubles = MailProbe.tryToReach(server, timeout).stream().toList();
        } else if (address instanceof Address.Database database
                && !database.url().equals(Address.Database.EMBEDDED)) {
            troubles = troublesOf(destination, database, timeout);
        } else {
            return untried(destination, "it has no address");
        }
        return troubles.isEmpty()
                ? new Trial(List.of(destination.name() + ": reached"), false)
                : new Trial(
                        troubles.stream()
                                .map(trouble -> destination.name() + ": failed: "
                                        + trouble.strip().replaceAll("\\s+", " "))
                                .toList(),
                        true);
    }

    private List<String> troublesOf(Destination destination, Address.Database database, Duration timeout) {
        var statements = new LinkedHashMap<String, SqlText>();
        boolean writes = false;
        for (Workflow workflow : setup.workflows().values()) {
            for (Action action : workflow.actions().toList()) {
                writes |= isFor(destination, action.call())
                        && action.riskAt(destination).writes();
                for (Call call : action.calls().toList()) {
                    if (call instanceof Call.Sql sql && isFor(destination, call)) {
                        String source = sql.statement().source();
                        statements.put(
                                workflow.name() + " may not run \"" + Screen.brief(source, 60) + "\"",
                                SqlScanner.read(source, SqlSyntax.at(database.url())));
                    }
                }
            }
        }
        return DatabaseProbe.tryToReach(database, statements, writes, timeout);
    }

    private static boolean isFor(Destination destination, Call call) {
        return call.destination()
                .filter(Destination.baseOf(destination.name())::equals)
                .isPresent();
    }

    private static Trial untried(Destination destination, String what) {
        return new Trial(List.of(destination.name() + ": not tried: " + what), false);
    }
}
