package dev.waybill.node.server;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.waybill.connector.camel.UserRoutes;
import dev.waybill.connector.jms.BrokerLink;
import dev.waybill.definition.config.Home;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.config.Setup;
import dev.waybill.ledger.database.LedgerAddress;
import dev.waybill.ledger.database.Node;
import dev.waybill.ledger.encryption.Encryption;
import dev.waybill.ledger.encryption.MissingKeyException;
import dev.waybill.ledger.restore.LedgerOrigin;
import dev.waybill.node.embedded.DataFolder;
import dev.waybill.node.embedded.RandomTokens;
import dev.waybill.node.embedded.StartException;
import dev.waybill.service.PublicUrl;
import dev.waybill.support.memory.DiskSpace;
import dev.waybill.support.memory.Memory;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.function.Uncheck;
import org.flywaydb.core.api.FlywayException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.support.ResourcePropertySource;

/** A running node. */
public final class Server implements AutoCloseable {
    /** In the data folder while a node runs: its address, for clients on the same machine. */
    public static final String URL_FILE = "server.url";

    private static final String NODE_FILE = "node.id";

    private final DataFolder data;
    private final BackingServices parts;
    private final ConfigurableApplicationContext context;

    private Server(DataFolder data, BackingServices parts, ConfigurableApplicationContext context) {
        this.data = data;
        this.parts = parts;
        this.context = context;
    }

    /**
     * Returns once the node is ready.
     *
     * @param arguments each {@code --name=value}
     * @param additions further Spring configuration
     * @throws StartException with one line for the user, if something that they can mend is in the way
     */
    public static Server start(Home home, List<String> arguments, Class<?>... additions) throws InvalidHomeException {
        return start(home, arguments, false, additions);
    }

    /** @param restored whether the ledger has gone back in time in a way that nothing shows, and so has to catch up */
    public static Server start(Home home, List<String> arguments, boolean restored, Class<?>... additions)
            throws InvalidHomeException {
        Setup first = home.read(arguments);
        home.library();
        DataFolder data = DataFolder.lock(home.data());
        BackingServices parts = null;
        Optional<String> predecessor = data.read(NODE_FILE);
        try {
            var setup = new LiveSetup(
                    home,
                    arguments,
                    first,
                    () -> data.remember(home.adminTokenFile().getFileName().toString(), RandomTokens::random));
            ConfigurableEnvironment environment = environmentOf(first);
            parts = new BackingServices(data, setup, environment);
            var server = new Server(
                    data, parts, run(environment, setup, parts, nextNode(data, setup.settings()), restored, additions));
            data.write(URL_FILE, server.url());
            return server;
        } catch (RuntimeException e) {
            if (parts != null) {
                parts.close();
            }
            if (Throwables.getCausalChain(e).stream().anyMatch(MissingKeyException.class::isInstance)) {
                predecessor.ifPresent(id -> data.write(NODE_FILE, id)); // whose lease the next start has yet to end
            }
            data.close();
            throw explained(e);
        }
    }

    public String url() {
        return bean(PublicUrl.class).local();
    }

    /** Returns only if the node cannot recover, with the reason. */
    public String awaitFailure() {
        return parts.givenUp()
                .applyToEither(bean(Encryption.class).unfit(), reason -> reason)
                .join();
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    /** Lets the calls in flight finish, and then stops the embedded servers. */
    @Override
    public void close() {
        context.close();
        parts.close();
        data.close();
    }

    private static ConfigurableApplicationContext run(
            ConfigurableEnvironment environment,
            LiveSetup setup,
            BackingServices parts,
            Node node,
            boolean restored,
            Class<?>[] additions) {
        var application = new SpringApplication(Application.class);
        application.addPrimarySources(List.of(additions));
        application.setEnvironment(environment);
        application.setRegisterShutdownHook(false);
        application.addInitializers((ApplicationContextInitializer<GenericApplicationContext>) context -> {
            parts.start();
            context.registerBean(LiveSetup.class, () -> setup);
            context.registerBean(Memory.class, parts::memory);
            context.registerBean(DiskSpace.class, parts::disk);
            context.registerBean(Node.class, () -> node);
            context.registerBean(LedgerAddress.class, parts::ledger);
            context.registerBean(LedgerOrigin.class, () -> parts.provenance(restored));
            context.registerBean(BrokerLink.class, parts::broker);
        });
        application.addListeners((ApplicationListener<ApplicationStartedEvent>) started -> parts.openBrokerPort(
                started.getApplicationContext().getBean(ServerProperties.class).getSsl(),
                started.getApplicationContext().getBean(SslBundles.class)));
        application.addListeners((ApplicationListener<ApplicationStartedEvent>) started -> parts.forgetRestore());
        return application.run();
    }

    /** Only the home configures a node, so Spring is kept from reading the files of the working directory. */
    public static ConfigurableEnvironment environmentOf(Setup setup) {
        var environment = new StandardEnvironment();
        var sources = environment.getPropertySources();
        setup.properties()
                .forEach(source ->
                        sources.addBefore(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, source));
        sources.addFirst(
                new MapPropertySource("no other files", Map.of("spring.config.location", "optional:classpath:/none/")));
        sources.addLast(Uncheck.get(() -> new ResourcePropertySource("classpath:waybill.properties")));
        return environment;
    }

    private static Node nextNode(DataFolder data, Settings settings) {
        var node = new Node(
                UUID.randomUUID(),
                data.read(NODE_FILE).map(UUID::fromString).orElse(null),
                BackingServices.brokerIdentity(data, settings));
        data.write(NODE_FILE, node.id().toString());
        return node;
    }

    private static RuntimeException explained(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof StartException known) {
                return known;
            }
            if (cause instanceof UserRoutes.RefusedException refused) {
                return new StartException(requireNonNull(refused.getMessage()), failure);
            }
            if (cause instanceof MissingKeyException lacking) {
                return new StartException(requireNonNull(lacking.getMessage()), failure);
            }
            if (cause instanceof InvalidHomeException invalid) {
                return new StartException(requireNonNull(invalid.getMessage()), failure);
            }
            if (cause instanceof PortInUseException taken) {
                return new StartException(
                        "Port " + taken.getPort() + " is in use. Free it, or choose another with --server.port=PORT.",
                        failure);
            }
            if (cause instanceof FlywayException flyway) {
                String why = flyway.getCause() instanceof SQLException sql ? sql.getMessage() : flyway.getMessage();
                return new StartException(
                        "The ledger cannot be opened: "
                                + String.valueOf(why).strip().replaceAll("\\s+", " "),
                        failure);
            }
        }
        return failure;
    }
}
