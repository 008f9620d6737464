package dev.waybill.entry.source;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.run.ReplyAddress;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.source.Source;
import dev.waybill.ledger.outbox.DeadLetterStore;
import dev.waybill.service.Failures;
import dev.waybill.service.Refusal;
import dev.waybill.service.deadletters.DeadLetterQueue;
import dev.waybill.service.deadletters.JmsMessages;
import dev.waybill.service.deadletters.RefusedRequests;
import dev.waybill.service.metrics.Recorder;
import dev.waybill.service.runs.Intake;
import dev.waybill.service.runs.SourceMessage;
import dev.waybill.service.runs.Submission;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.JsonCost;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.Share;
import dev.waybill.support.text.Ids;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Gives a source's message its run, or else its dead letter. */
@Component
record SourceIntake(
        Intake intake,
        RefusedRequests refused,
        DeadLetterQueue deadQueue,
        Failures failures,
        LiveSetup setup,
        Recorder metrics,
        InstantSource clock,
        Memory memory) {
    private static final Logger log = LoggerFactory.getLogger(SourceIntake.class);

    /** Every list of dead letters reads their headers, so a letter keeps those that fit in this. */
    private static final int HEADERS_KEPT = 16 << 10;

    /** Returns once one of them is durable. It throws while the ledger is unreachable, or the memory has no room. */
    void take(Source source, SourceMessage message) {
        try (Share share = memory.open(Memory.Claimant.CHORE)) {
            // It is parsed as a message, and again as a request.
            share.admit(this, message.body() == null ? 0 : 2 * JsonCost.of(message.body()));
            metrics.sourceTook(source.name(), submit(source, message));
        }
    }

    private String submit(Source source, SourceMessage message) {
        Optional<String> correlationId = message.header("JMSCorrelationID").filter(SourceIntake::fitsAHeader);
        ReplyAddress replyTo =
                source.replyTo() == null ? null : ReplyAddress.ofSource(source.name(), correlationId.orElse(null));
        String id = null;
        Refusal refusal;
        try {
            Submission request = message.requestAt(source)
                    .inTrace(message.header("traceparent").orElse(null))
                    .replyingTo(replyTo);
            id = request.id();
            Client client = setup.settings().clients().get(source.client());
            if (client == null) {
                throw Failures.unavailable("a reload is removing the client " + source.client());
            }
            return intake.submit(request, client).duplicate() ? "duplicate" : "started";
        } catch (RuntimeException failure) {
            refusal = failures.refusalFor(failure).orElseGet(() -> defect(source, failure));
            if (refusal.kind() == Refusal.Kind.UNAVAILABLE) {
                throw failure;
            }
        }
        Optional<String> file = message.header(Exchange.FILE_NAME);
        String about = Stream.of(correlationId, Optional.ofNullable(id), file, message.header("JMSMessageID"))
                .flatMap(Optional::stream)
                .filter(SourceIntake::fitsAHeader)
                .findFirst()
                .orElse(null);
        var envelope = new DeadLetterStore.Envelope(
                file.map(name -> name + ": ").orElse("") + refusal.problem().detail(),
                source.client(),
                null,
                replyTo,
                source.name(),
                kept(message.headers()));
        var letter = new DeadLetterStore.Letter(
                refused.idFrom(identityOf(source, message)),
                Instant.ofEpochMilli(clock.millis()),
                envelope,
                message.body());
        if (refused.keep(letter, refusal, replyTo == null ? null : ReplyAddress.ofSource(source.name(), about))) {
            deadQueue.copy(letter);
        }
        return "refused";
    }

    private static Refusal defect(Source source, RuntimeException failure) {
        log.error(
                "a message of the source {} met a defect in Waybill, and becomes a dead letter",
                source.name(),
                failure);
        return Refusal.Kind.INVALID.because("Waybill could not take the request; its log has the details");
    }

    /** The same each time that the message is delivered. */
    private static UUID identityOf(Source source, SourceMessage message) {
        UUID ofBody = UUID.nameUUIDFromBytes(requireNonNullElse(message.body(), new byte[0]));
        return Ids.derive(ofBody, source.name() + " " + Json.write(message.headers()));
    }

    private static Map<String, JsonNode> kept(Map<String, JsonNode> headers) {
        var kept = new TreeMap<String, JsonNode>();
        int room = HEADERS_KEPT;
        for (Map.Entry<String, JsonNode> header : headers.entrySet()) {
            int length =
                    header.getKey().length() + Json.asText(header.getValue()).length();
            if (length <= room) {
                kept.put(header.getKey(), header.getValue());
                room -= length;
            }
        }
        return kept;
    }

    private static boolean fitsAHeader(String text) {
        return text.length() <= JmsMessages.MAX_HEADER_LENGTH;
    }
}
