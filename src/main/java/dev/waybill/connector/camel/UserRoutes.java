package dev.waybill.connector.camel;

import static java.util.Objects.requireNonNull;

import dev.waybill.connector.http.HttpClients;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.library.Library;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.ErrorHandlerFactory;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.builder.RouteConfigurationBuilder;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.DefaultRegistry;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.support.SimpleRegistry;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The plain Camel routes of the home. A file keeps running through a reload, unless it or a file that it may use has changed. */
@Component
public class UserRoutes {
    /** Camel would not have a file. The message names it. */
    public static final class RefusedException extends Exception {
        RefusedException(Setup.CamelFile file, Throwable cause) {
            super(
                    file.name() + ": " + Missing.behind(cause).orElseGet(() -> "Camel refuses it: " + reasonsOf(cause)),
                    cause);
        }

        /** Camel often keeps the reason to the innermost exception. */
        private static String reasonsOf(Throwable failure) {
            String outer = String.valueOf(failure.getMessage());
            String inner = String.valueOf(
                    NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
            return (outer.contains(inner) ? outer : outer + ": " + inner)
                    .strip()
                    .replaceAll("\\s+", " ");
        }
    }

    private static final Logger log = LoggerFactory.getLogger(UserRoutes.class);

    private final CamelContext camel;
    private final Map<Setup.CamelFile, List<RoutesBuilder>> running = new LinkedHashMap<>();

    private final Library library;
    private final RouteGate gate;

    /** The beans that the files declare, and the file of each. */
    private final SimpleRegistry declared = new SimpleRegistry();

    private final Map<String, Setup.CamelFile> fileOfBean = new HashMap<>();

    /** When each of the other files in the routes' folder was last changed. */
    private Map<Path, Long> beside = Map.of();

    UserRoutes(
            CamelContext camel,
            HttpClients clients,
            LiveSetup setup,
            Environment properties,
            LoggingSystem logging,
            RouteGate gate)
            throws InvalidHomeException {
        this.gate = gate;
        this.camel = camel;
        library = setup.library();
        var registry = new DefaultRegistry(new LedgerlessBeans(camel.getRegistry()));
        registry.setFallbackRegistry(declared);
        camel.getCamelContextExtension().setRegistry(registry);
        AddedParts.install(camel, library, properties);
        camel.addRoutePolicyFactory(new UserRoutePolicy(library, logging));
        RoutesHttp.tame(camel, clients);
    }

    /** Runs exactly these files, or else those that ran before. */
    public synchronized void replaceWith(List<Setup.CamelFile> files) throws RefusedException {
        List<Setup.CamelFile> before = List.copyOf(running.keySet());
        Map<Path, Long> now = Library.filesBeside(library.routes()).stream()
                .collect(Collectors.toMap(file -> file, file -> file.toFile().lastModified()));
        // Any route may have read such a file, or taken a bean from it, when it started.
        boolean restartsAll = !now.equals(beside) || !sharedOf(files).equals(sharedOf(before));
        if (restartsAll || !files.containsAll(before)) {
            gate.shut();
        }
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        thread.setContextClassLoader(library);
        try {
            stopAllBut(restartsAll ? List.of() : files);
            for (Setup.CamelFile file : files) {
                if (!running.containsKey(file)) {
                    start(file);
                }
            }
            beside = now;
        } catch (RefusedException e) {
            stopAllBut(restartsAll ? List.of() : before);
            restore(before);
            throw e;
        } finally {
            thread.setContextClassLoader(own);
            gate.openTo(running.keySet());
        }
    }

    private static List<Setup.CamelFile> sharedOf(List<Setup.CamelFile> files) {
        return files.stream().filter(Setup.CamelFile::shared).toList();
    }

    /** One of them may need a file that has gone since, which must not keep the others from running. */
    private void restore(List<Setup.CamelFile> files) {
        for (Setup.CamelFile file : files) {
            try {
                if (!running.containsKey(file)) {
                    start(file);
                }
            } catch (RefusedException e) {
                log.warn("{}; its routes stay stopped until a reload succeeds", e.getMessage());
            }
        }
    }

    private void stopAllBut(List<Setup.CamelFile> files) throws RefusedException {
        for (Setup.CamelFile file : List.copyOf(running.keySet())) {
            if (!files.contains(file)) {
                stop(file);
            }
        }
    }

    /** A file that Camel refuses leaves nothing behind. */
    private void start(Setup.CamelFile file) throws RefusedException {
        Set<String> others = Set.copyOf(declared.keySet());
        running.put(file, List.of());
        ErrorHandlerFactory usual = camel.getCamelContextExtension().getErrorHandlerFactory();
        Throwable failure = null;
        try {
            List<RoutesBuilder> builders = read(camel, file);
            running.put(file, builders);
            for (RoutesBuilder builder : builders) {
                camel.addRoutes(builder);
            }
        } catch (Exception | LinkageError e) {
            failure = e;
        }
        restoreErrorHandler(usual);
        declared.keySet().stream().filter(bean -> !others.contains(bean)).forEach(bean -> fileOfBean.put(bean, file));
        if (failure != null) {
            stop(file);
            throw new RefusedException(file, failure);
        }
    }

    /** Camel would hand a file's errorHandler on to the files after it, whose writes it would then repeat. */
    @SuppressWarnings("NullAway") // Camel starts with none, though its setter does not say that it takes that.
    private void restoreErrorHandler(@Nullable ErrorHandlerFactory usual) {
        camel.getCamelContextExtension().setErrorHandlerFactory(usual);
    }

    static List<RoutesBuilder> read(CamelContext camel, Setup.CamelFile file) throws Exception {
        // Camel picks its reader by the ending, and does not know ".yml".
        var resource = ResourceHelper.fromString(file.name().replaceFirst("\\.\\w+$", ".yaml"), file.text());
        return List.copyOf(PluginHelper.getRoutesLoader(camel).findRoutesBuilders(resource));
    }

    /** Stopping a route waits for the exchanges that are in it. */
    private void stop(Setup.CamelFile file) throws RefusedException {
        var model = (ModelCamelContext) camel;
        try {
            for (RoutesBuilder builder : requireNonNull(running.remove(file))) {
                var read = (RouteConfigurationBuilder) builder;
                // Camel's own way to remove a configuration knows it by its id, which it need not have.
                model.getRouteConfigurationDefinitions()
                        .removeAll(read.getRouteConfigurationCollection().getRouteConfigurations());
                model.removeRouteTemplateDefinitions(
                        read.getRouteTemplateCollection().getRouteTemplates());
                for (RouteDefinition route : read.getRouteCollection().getRoutes()) {
                    if (route.getId() != null) {
                        model.removeRouteDefinition(route);
                    }
                }
            }
            declared.keySet().removeIf(bean -> fileOfBean.remove(bean, file));
            // It would keep the DataSource that it found when it was made.
            camel.removeComponent("sql");
        } catch (Exception e) {
            throw new RefusedException(file, e);
        }
    }
}
