package dev.waybill.node.embedded.broker;

import static org.apache.activemq.artemis.api.core.RoutingType.ANYCAST;
import static org.apache.activemq.artemis.api.core.RoutingType.MULTICAST;

import dev.waybill.definition.config.QueueNames;
import dev.waybill.definition.config.Settings;
import dev.waybill.node.embedded.RandomTokens;
import dev.waybill.support.memory.DiskSpace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.CoreAddressConfiguration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.remoting.impl.invm.InVMAcceptorFactory;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyAcceptorFactory;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.jspecify.annotations.Nullable;

/** How the embedded Artemis differs from its defaults. */
final class BrokerConfiguration {
    private static final long MEBIBYTE = 1024 * 1024;

    /** Messages beyond this, or beyond a sixteenth of the heap, are paged to disk. */
    private static final long MESSAGE_MEMORY = 32 * MEBIBYTE;

    /** How long a write waits for others to share its fsync. The default of 3.3 ms caps a sender at 300 a second. */
    private static final Duration JOURNAL_LINGER = Duration.ofNanos(100_000);

    /**
     * An AMQP or STOMP message beyond this becomes a file, which Artemis can neither make persistent nor rid of its
     * time to live. The largest request stays below it, even as text at two bytes a character.
     */
    private static final int LARGE_MESSAGE = 2100 * 1024;

    private static final int JOURNAL_BUFFER = LARGE_MESSAGE + 100 * 1024;

    private static final int JOURNAL_FILES_KEPT = 10;
    private static final int DUPLICATE_IDS_PER_ADDRESS = Settings.Broker.Embedded.ID_CACHE_SIZE;
    private static final int UNLIMITED = -1;

    /** Left unset, such an address draws a warning for every queue. */
    private static final SimpleString NONE_ON_PURPOSE = SimpleString.of("");

    /** For STOMP clients that send no heart-beats. The default of a minute would cut off one that awaits a reply. */
    private static final Duration SILENT_CONNECTION_LIMIT = Duration.ofHours(1);

    private static final Duration FIRST_REDELIVERY = Duration.ofMillis(250);
    private static final Duration SLOWEST_REDELIVERY = Duration.ofSeconds(5);

    static Configuration of(Path folder, int inVmId, long heap) {
        Configuration configuration = new ConfigurationImpl()
                .setName("waybill-" + inVmId)
                .setJMXManagementEnabled(false)
                .addAcceptorConfiguration(inVm(inVmId));
        store(configuration, folder);
        configuration.setGlobalMaxSize(Math.min(MESSAGE_MEMORY, heap / 16));
        secure(configuration);
        declareAddresses(configuration);
        return configuration;
    }

    private static TransportConfiguration inVm(int id) {
        return new TransportConfiguration(InVMAcceptorFactory.class.getName(), Map.of("serverId", id), "in-vm");
    }

    static TransportConfiguration network(String host, int port, @Nullable BrokerTls tls) {
        var parameters = new HashMap<String, Object>(Map.of(
                "host",
                host,
                "port",
                port,
                "protocols",
                "CORE,AMQP,STOMP",
                "amqpMinLargeMessageSize",
                LARGE_MESSAGE,
                "stompMinLargeMessageSize",
                LARGE_MESSAGE,
                "connectionTtl",
                Long.toString(SILENT_CONNECTION_LIMIT.toMillis())));
        if (tls != null) {
            parameters.putAll(tls.acceptorParameters());
        }
        return new TransportConfiguration(NettyAcceptorFactory.class.getName(), parameters, "network");
    }

    private static void store(Configuration configuration, Path folder) {
        configuration.setBrokerInstance(folder.toFile());
        configuration
                .setBindingsDirectory("bindings")
                .setJournalDirectory("journal")
                .setLargeMessagesDirectory("large-messages")
                .setPagingDirectory("paging")
                .setPersistenceEnabled(true)
                .setJournalType(JournalType.NIO)
                .setJournalDatasync(true)
                .setJournalBufferTimeout_NIO(Math.toIntExact(JOURNAL_LINGER.toNanos()))
                .setJournalBufferSize_NIO(JOURNAL_BUFFER)
                .setJournalPoolFiles(JOURNAL_FILES_KEPT)
                .setPersistIDCache(true)
                .setIDCacheSize(DUPLICATE_IDS_PER_ADDRESS)

                // Producers are held back once the disk counts as full. The default, 90 %, can leave many gigabytes
                // unused.
                .setMaxDiskUsage(UNLIMITED)
                .setMinDiskFree(DiskSpace.RESERVE);
    }

    private static void secure(Configuration configuration) {
        configuration
                .setSecurityEnabled(true)
                .setAuthenticationCacheSize(0)
                .setAuthorizationCacheSize(0)
                // The cluster login passes every check, and its default is public knowledge.
                .setClusterUser(RandomTokens.random())
                .setClusterPassword(RandomTokens.random());
    }

    private static void declareAddresses(Configuration configuration) {
        configuration
                // A message group would be tied to one consumer, which takes only small requests or only large ones.
                .addQueueConfiguration(QueueConfiguration.of(QueueNames.REQUESTS)
                        .setRoutingType(ANYCAST)
                        .setGroupBuckets(0))
                .addQueueConfiguration(
                        QueueConfiguration.of(QueueNames.DEAD_LETTERS).setRoutingType(ANYCAST))
                .addAddressConfiguration(new CoreAddressConfiguration()
                        .setName(QueueNames.EVENTS)
                        .addRoutingType(MULTICAST))
                .addAddressSetting("#", everyAddress())
                .addAddressSetting("waybill.#", new AddressSettings().setAutoDeleteAddresses(false))
                .addAddressSetting(QueueNames.REQUESTS, requests())
                .addAddressSetting(
                        QueueNames.EVENTS,
                        new AddressSettings()
                                .setDefaultAddressRoutingType(MULTICAST)
                                .setDefaultQueueRoutingType(MULTICAST));
    }

    /** {@link ReplyQueueSweeper} deletes queues instead of Artemis. */
    private static AddressSettings everyAddress() {
        return new AddressSettings()
                .setDefaultAddressRoutingType(ANYCAST)
                .setDefaultQueueRoutingType(ANYCAST)
                .setAutoDeleteQueues(false)
                .setMaxDeliveryAttempts(UNLIMITED)
                .setDeadLetterAddress(NONE_ON_PURPOSE)
                .setExpiryAddress(NONE_ON_PURPOSE)

                // Each queue reads so much back from its pages at a time.
                .setMaxReadPageBytes(2 << 20)
                .setPageSizeBytes(2 << 20)
                .setAddressFullMessagePolicy(AddressFullMessagePolicy.PAGE);
    }

    private static AddressSettings requests() {
        return new AddressSettings()
                // Otherwise a request that is sent as if to a topic makes the address one, and vanishes.
                .setAutoCreateAddresses(false)
                .setNoExpiry(true)
                // A request comes back for as long as the ledger is unreachable, so it must not come back at once.
                .setRedeliveryDelay(FIRST_REDELIVERY.toMillis())
                .setRedeliveryMultiplier(2)
                .setMaxRedeliveryDelay(SLOWEST_REDELIVERY.toMillis());
    }
}
