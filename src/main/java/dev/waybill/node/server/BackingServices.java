package dev.waybill.node.server;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.connector.jms.BrokerLink;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Secret;
import dev.waybill.ledger.database.LedgerAddress;
import dev.waybill.ledger.restore.LedgerOrigin;
import dev.waybill.node.embedded.DataFolder;
import dev.waybill.node.embedded.Outage;
import dev.waybill.node.embedded.StartException;
import dev.waybill.node.embedded.broker.BrokerAccess;
import dev.waybill.node.embedded.broker.BrokerTls;
import dev.waybill.node.embedded.broker.EmbeddedBroker;
import dev.waybill.node.embedded.postgres.Backups;
import dev.waybill.node.embedded.postgres.EmbeddedPostgres;
import dev.waybill.support.memory.DiskSpace;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.text.Ids;
import dev.waybill.support.threads.Threads;
import java.time.Duration;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerSslBundle;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** A node's database and broker: external ones if the properties name them, and otherwise its own, started side by side. */
final class BackingServices implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(BackingServices.class);

    /** A few requests for each consumer, so that a backlog still spreads over all of them. */
    private static final int REQUESTS_AHEAD_BYTES = 8 << 10;

    private final ExecutorService starters = Executors.newCachedThreadPool(Threads.named("waybill-start"));
    private final Deque<AutoCloseable> started = new ConcurrentLinkedDeque<>();
    private final CompletableFuture<Boolean> cue = new CompletableFuture<>();
    private final CompletableFuture<LedgerAddress> ledger;
    private final CompletableFuture<BrokerLink> broker;
    private final DataFolder data;
    private final Memory memory;
    private final CompletableFuture<String> givenUp = new CompletableFuture<>();
    private volatile @Nullable String folderMark;
    private volatile @Nullable EmbeddedBroker embeddedBroker;

    BackingServices(DataFolder data, LiveSetup setup, Environment environment) {
        this.data = data;
        this.memory = Memory.ofThisProcess(data.path());
        ledger = cue.thenApplyAsync(now -> ledger(data, setup.get(), environment), starters);
        broker = cue.thenApplyAsync(now -> broker(data, setup), starters);
    }

    /** Returns at once. Call it when logging has been set up, or they would print all that they do. */
    void start() {
        cue.complete(true);
        starters.shutdown();
    }

    static String brokerIdentity(DataFolder data, Settings settings) {
        return settings.broker() instanceof Settings.Broker.External external
                ? Ids.digest(external.url())
                : data.remember("broker.id", () -> UUID.randomUUID().toString());
    }

    Memory memory() {
        return memory;
    }

    DiskSpace disk() {
        return new DiskSpace(data.path());
    }

    /** Gives the reason, if an embedded server cannot be started again. */
    CompletableFuture<String> givenUp() {
        return givenUp;
    }

    LedgerAddress ledger() {
        return ledger.join();
    }

    LedgerOrigin provenance(boolean restored) {
        ledger.join();
        return new LedgerOrigin(
                folderMark, restored || data.read(Backups.RESTORED).isPresent());
    }

    /** The ledger has been opened, and knows by now if it was restored. */
    void forgetRestore() {
        data.delete(Backups.RESTORED);
    }

    BrokerLink broker() {
        return broker.join();
    }

    /** The embedded broker's port has the TLS of the HTTP port, whose certificate Spring loads and renews. */
    void openBrokerPort(@Nullable Ssl ssl, SslBundles bundles) {
        broker.join();
        EmbeddedBroker embedded = embeddedBroker;
        if (embedded == null) {
            return;
        }
        if (ssl == null || !ssl.isEnabled()) {
            embedded.listen(null);
            return;
        }
        embedded.listen(new BrokerTls(
                () -> WebServerSslBundle.get(ssl, bundles),
                requireNonNullElse(ssl.getClientAuth(), Ssl.ClientAuth.NONE)));
        if (StringUtils.hasText(ssl.getBundle())) {
            bundles.addBundleUpdateHandler(ssl.getBundle(), renewed -> embedded.renewCertificate());
        }
    }

    @Override
    public void close() {
        cue.cancel(false);
        CompletableFuture.allOf(ledger, broker)
                .exceptionally(reportedAlready -> null)
                .join();
        for (AutoCloseable part : started) {
            try {
                part.close();
            } catch (Exception e) {
                log.warn("a part did not stop cleanly; the next start recovers it", e);
            }
        }
    }

    private static Set<Integer> portsOf(Setup setup, Environment environment) {
        var ports = new HashSet<>(setup.guardPorts().values());
        Stream.of("server.port", "management.server.port")
                .forEach(name -> ports.add(NumberUtils.toInt(environment.getProperty(name))));
        if (setup.settings().broker() instanceof Settings.Broker.Embedded broker) {
            ports.add(broker.port());
        }
        return ports;
    }

    private LedgerAddress ledger(DataFolder data, Setup setup, Environment environment) {
        String url = environment.getProperty("spring.datasource.url", "").strip();
        if (url.isEmpty()) {
            EmbeddedPostgres embedded = own(EmbeddedPostgres.start(data, portsOf(setup, environment)));
            folderMark = embedded.mark();
            watch(embedded.outage());
            return embedded.address();
        }
        if (!url.startsWith("jdbc:postgresql://")) {
            throw new StartException(
                    "The ledger needs PostgreSQL: spring.datasource.url must read jdbc:postgresql://host:port/database.");
        }
        String password = environment.getProperty("spring.datasource.password");
        return new LedgerAddress(
                url,
                environment.getProperty("spring.datasource.username"),
                password == null ? null : new Secret(password));
    }

    private BrokerLink broker(DataFolder data, LiveSetup setup) {
        if (setup.settings().broker() instanceof Settings.Broker.External external) {
            return link(() -> connectionsTo(external, setup.settings().lease()), null);
        }
        var own = (Settings.Broker.Embedded) setup.settings().broker();
        EmbeddedBroker embedded = own(EmbeddedBroker.start(data, own.address(), own.port(), new Logins(setup), memory));
        embeddedBroker = embedded;
        watch(embedded.outage());
        if (own.keptOnLoopback()) {
            log.info(Settings.Broker.Embedded.WHY_ON_LOOPBACK);
        }
        return link(embedded::newConnectionFactory, brokerIdentity(data, setup.settings()));
    }

    private static ActiveMQConnectionFactory connectionsTo(Settings.Broker.External broker, Duration lease) {
        Secret password = broker.password();
        ActiveMQConnectionFactory factory;
        try {
            factory = new ActiveMQConnectionFactory(
                    broker.url(), broker.username(), password == null ? null : password.reveal());
        } catch (RuntimeException e) {
            throw new StartException("The broker must be an Artemis: waybill.broker.url must read tcp://host:port.", e);
        }
        // Left to itself the client spreads its connections over a cluster, whose nodes each have their own duplicate
        // cache.
        factory.setUseTopologyForLoadBalancing(false);
        // The broker takes back the requests that a silent node holds when the others take over its runs.
        if (!broker.url().contains("connectionTTL=")) {
            factory.setConnectionTTL(lease.toMillis());
            factory.setClientFailureCheckPeriod(lease.dividedBy(3).toMillis());
        }
        return factory;
    }

    private BrokerLink link(Supplier<ActiveMQConnectionFactory> factories, @Nullable String identity) {
        ActiveMQConnectionFactory requests = own(factories.get());
        requests.setConsumerWindowSize(identity == null ? 0 : REQUESTS_AHEAD_BYTES);
        return new BrokerLink(own(factories.get()), requests, identity, () -> {
            EmbeddedBroker embedded = embeddedBroker;
            return embedded != null && embedded.down();
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // it only passes the reason on
    private void watch(Outage outage) {
        outage.givenUp().thenAccept(givenUp::complete);
    }

    private <T extends AutoCloseable> T own(T part) {
        started.push(part);
        return part;
    }

    private record Logins(LiveSetup setup) implements BrokerAccess {
        @Override
        public Optional<Client> authenticate(String name, String token) {
            return setup.authenticate(token).filter(client -> client.name().equals(name));
        }

        @Override
        public boolean isStepQueue(String queue) {
            return setup.isStepQueue(queue);
        }
    }
}
