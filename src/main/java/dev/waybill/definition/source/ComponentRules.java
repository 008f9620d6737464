package dev.waybill.definition.source;

import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options that a Camel component needs, to acknowledge a message only after it has been processed, and to send a reply durably. */
@SuppressWarnings("ImmutableEnumChecker") // the maps and lists are immutable
public enum ComponentRules {
    /** The source has a read lock and a filter of its own, since Camel's marker files outlive a node that is killed. */
    FILE(
            Map.of(
                    "noop",
                    "false",
                    "idempotent",
                    "false",
                    "sendEmptyMessageWhenIdle",
                    "false",
                    "includeHiddenFiles",
                    "false",
                    "includeHiddenDirs",
                    "false"),
            "readLock.* exclusiveReadLockStrategy processStrategy filter preMove moveFailed idempotent(Key|Repository) inProgressRepository",
            Map.of("forceWrites", "true")),

    /** Camel's default acknowledges before the message is processed, and neither Service Bus nor RabbitMQ has transactions here. */
    AMQP(
            Map.of(
                    "acknowledgementModeName",
                    "CLIENT_ACKNOWLEDGE",
                    "transacted",
                    "false",
                    "asyncConsumer",
                    "false",
                    "disableReplyTo",
                    "true",
                    "mapJmsMessage",
                    "false",
                    "cacheLevelName",
                    "CACHE_CONSUMER"),
            "acknowledgementMode cacheLevel connectionFactory transactionManager consumerType messageListenerContainerFactory eagerLoadingOfProperties",
            Map.of("deliveryPersistent", "true", "disableReplyTo", "true")),

    /** By default Camel skips a record that fails, commits by the clock, starts at the topic's end, and reads aborted transactions. */
    KAFKA(
            Map.of(
                    "autoCommitEnable",
                    "false",
                    "allowManualCommit",
                    "true",
                    "kafkaManualCommitFactory",
                    "#class:org.apache.camel.component.kafka.consumer.DefaultKafkaManualCommitFactory",
                    "breakOnFirstError",
                    "true",
                    "pollOnError",
                    "RECONNECT",
                    "autoOffsetReset",
                    "earliest",
                    "isolationLevel",
                    "read_committed",
                    "batching",
                    "false",
                    "valueDeserializer",
                    "org.apache.kafka.common.serialization.ByteArrayDeserializer"),
            "seekTo offsetRepository additionalProperties.(enable.auto.commit|auto.offset.reset|isolation.level|value.deserializer).?",
            Map.of("requestRequiredAcks", "all")),

    OTHER(Map.of(), "", Map.of());

    /** Where an AMQP broker is, as Qpid JMS takes it. Camel's own AMQP component has this name for it too. */
    public static final String REMOTE_URI = "remoteURI";

    /** The options of Qpid JMS with which a message is settled unseen, waits locked in a buffer, or is sent with no word that it arrived. */
    private static final Pattern UNSAFE_FOR_QPID =
            Pattern.compile("(?i)jms\\.(presettlePolicy|prefetchPolicy|redeliveryPolicy|forceAsyncSend)");

    private final Map<String, String> forReading;
    private final Pattern refused;
    private final Map<String, String> forReplies;

    ComponentRules(Map<String, String> forReading, String refused, Map<String, String> forReplies) {
        this.forReading = forReading;
        this.refused = Pattern.compile("(?i)bridgeErrorHandler|exceptionHandler|" + refused.replace(' ', '|'));
        this.forReplies = forReplies;
    }

    public static ComponentRules of(EndpointUri uri) {
        return switch (uri.scheme()) {
            case "file" -> FILE;
            case "amqp", "amqps" -> AMQP;
            case "kafka" -> KAFKA;
            default -> OTHER;
        };
    }

    /** The URI with all that it needs. It throws an {@link IllegalArgumentException} with advice, if it overrides any of that. */
    public EndpointUri forReading(EndpointUri given, String source, Path home) {
        if (this == OTHER) {
            return given;
        }
        for (String option : given.options().keySet()) {
            if (refused.matcher(EndpointUri.spelling(option)).matches()) {
                throw overrides(option);
            }
        }
        EndpointUri located = located(given, home);
        if (this == FILE) {
            MoveFolder.of(located);
        }
        return force(located, forReading)
                .orElse(
                        switch (this) {
                            case FILE ->
                                Map.of("maxMessagesPerPoll", "1000", "initialDelay", "0", "directoryMustExist", "true");
                            // Without a group Camel invents one at each start, and so reads the whole topic again.
                            case KAFKA ->
                                Map.of(
                                        "groupId",
                                        "waybill-" + source,
                                        // Camel's own replaces the bytes of a key that is no text, so two keys could
                                        // give one id.
                                        "keyDeserializer",
                                        "org.apache.kafka.common.serialization.ByteArrayDeserializer",
                                        "pollTimeoutMs",
                                        "1000",
                                        "maxPollRecords",
                                        "100",
                                        "fetchMaxBytes",
                                        Integer.toString(4 << 20));
                            default -> Map.of();
                        });
    }

    public EndpointUri forReplies(EndpointUri given, Path home) {
        EndpointUri uri = force(located(given, home), forReplies);
        if (this == KAFKA) {
            // A stop or a reload waits for the reply that is being sent, which by Kafka's defaults can take minutes.
            return uri.option("requestTimeoutMs").isPresent()
                            || uri.option("deliveryTimeoutMs").isPresent()
                    ? uri
                    : uri.orElse(
                            Map.of("maxBlockMs", "10000", "requestTimeoutMs", "10000", "deliveryTimeoutMs", "15000"));
        }
        boolean writesItsOwnWay = Stream.of("tempFileName", "fileExist")
                .anyMatch(name -> uri.option(name).isPresent());
        return this == FILE && !writesItsOwnWay ? uri.orElse(Map.of("tempPrefix", ".")) : uri;
    }

    private EndpointUri located(EndpointUri uri, Path home) {
        if (this == FILE) {
            return uri.at(
                    home.resolve(uri.path().replaceFirst("^//", "")).normalize().toString());
        }
        if (this == KAFKA && uri.option("brokers").isEmpty()) {
            throw new IllegalArgumentException("it names no broker; write it like kafka:orders?brokers=HOST:9092");
        }
        if (this == AMQP) {
            String broker = uri.option(REMOTE_URI).orElse("");
            if (!uri.scheme().equals("amqp") || !broker.matches("(failover:\\(?)?amqp(s|ws|wss)?://[^@?]+(\\?.*)?")) {
                throw new IllegalArgumentException(
                        "write it like amqp:queue:orders?remoteURI=amqps://HOST&username=NAME&password=RAW(SECRET)");
            }
            UNSAFE_FOR_QPID.matcher(broker).results().findFirst().ifPresent(option -> {
                throw overrides(option.group());
            });
        }
        return uri;
    }

    private static EndpointUri force(EndpointUri uri, Map<String, String> needed) {
        needed.forEach((name, value) -> {
            if (!uri.option(name).orElse(value).equalsIgnoreCase(value)) {
                throw overrides(name);
            }
        });
        return uri.without(needed.keySet().toArray(String[]::new)).orElse(needed);
    }

    private static IllegalArgumentException overrides(String option) {
        return new IllegalArgumentException(
                "Waybill decides " + option + " itself, so that no message is lost; leave it out");
    }
}
