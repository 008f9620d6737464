package dev.waybill.entry.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.service.Document;
import dev.waybill.service.deadletters.JmsMessages;
import dev.waybill.service.runs.SourceMessage;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Encoding;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.jms.JmsMessage;
import org.apache.qpid.jms.message.JmsObjectMessage;
import org.apache.qpid.proton.amqp.Binary;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** Reads what a Camel consumer has received. */
final class Messages {
    /** What differs from one delivery of a message to the next. */
    private static final Set<String> OF_A_DELIVERY = Set.of(
            UndecodedTexts.MARK,
            "JMSRedelivered",
            "JMSXDeliveryCount",
            "CamelKafkaLastRecordBeforeCommit",
            "CamelKafkaLastPollRecord");

    /** AMQP's bytes go as Java's do, in Base64. */
    private static final JsonMapper MAPPER = Json.MAPPER
            .rebuild()
            .addModule(new SimpleModule().addSerializer(Binary.class, new ValueSerializer<>() {
                @Override
                public void serialize(Binary bytes, JsonGenerator json, SerializationContext context) {
                    json.writeBinary(bytes.getArray(), bytes.getArrayOffset(), bytes.getLength());
                }
            }))
            .build();

    private Messages() {}

    static SourceMessage of(Exchange exchange) throws JMSException, IOException {
        var headers = new TreeMap<String, JsonNode>();
        exchange.getMessage().getHeaders().forEach((name, value) -> {
            if (!OF_A_DELIVERY.contains(name)) {
                scalar(value).ifPresent(scalar -> headers.put(name, scalar));
            }
        });
        return new SourceMessage(bodyOf(exchange), headers);
    }

    /** Up to one byte more than a request may have. */
    static byte[] startOf(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            return in.readNBytes(Document.MAX_BYTES + 1);
        }
    }

    private static byte @Nullable [] bodyOf(Exchange exchange) throws JMSException, IOException {
        if (exchange.getMessage() instanceof JmsMessage jms && jms.getJmsMessage() != null) {
            return bodyOf(jms.getJmsMessage());
        }
        Object body = requireNonNullElse(exchange.getMessage().getBody(), "");
        if (body instanceof GenericFile<?> file && file.getFile() instanceof File) {
            byte[] bytes = startOf(FolderLock.pathOf(file));
            return file.getCharset() == null || bytes.length > Document.MAX_BYTES
                    ? bytes
                    : inUtf8(bytes, Charset.forName(file.getCharset()));
        }
        if (body instanceof Map<?, ?> || body instanceof List<?>) {
            return jsonOf(body);
        }
        try (InputStream in =
                exchange.getContext().getTypeConverter().tryConvertTo(InputStream.class, exchange, body)) {
            return in == null ? null : in.readNBytes(Document.MAX_BYTES + 1);
        }
    }

    private static byte @Nullable [] bodyOf(Message message) throws JMSException {
        if (message instanceof JmsObjectMessage || message instanceof MapMessage) {
            return valueOf(message);
        }
        byte[] undecoded = UndecodedTexts.bytesOf(message).orElse(null);
        if (undecoded != null) {
            return Arrays.copyOf(undecoded, Math.min(undecoded.length, Document.MAX_BYTES + 1));
        }
        return message instanceof StreamMessage ? null : requireNonNullElse(JmsMessages.bodyOf(message), new byte[0]);
    }

    /** AMQP clients send a dictionary as a value of AMQP's own, which JSON can spell. A serialised Java object is not read. */
    private static byte @Nullable [] valueOf(Message message) {
        try {
            return jsonOf(message instanceof ObjectMessage object ? object.getObject() : message.getBody(Map.class));
        } catch (JMSException unreadable) {
            return null;
        }
    }

    /** Bytes that spell nothing in that charset stay as they are, for the dead letter. */
    private static byte[] inUtf8(byte[] bytes, Charset charset) {
        try {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString()
                    .getBytes(UTF_8);
        } catch (CharacterCodingException other) {
            return bytes;
        }
    }

    private static byte @Nullable [] jsonOf(@Nullable Object body) {
        try {
            return MAPPER.writeValueAsBytes(body);
        } catch (JacksonException noJson) {
            return null;
        }
    }

    private static Optional<JsonNode> scalar(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            // Kafka's headers are bytes, which are nearly always text. Others must stay distinct, since one may be the
            // id.
            String text = Encoding.decode(bytes);
            return Optional.of(Json.string(
                    Encoding.firstUnreadable(text) < 0
                            ? text
                            : Base64.getEncoder().encodeToString(bytes)));
        }
        if (value instanceof Number || value instanceof Boolean) {
            return Json.parse(value.toString());
        }
        return value instanceof CharSequence || value instanceof UUID
                ? Optional.of(Json.string(value.toString()))
                : Optional.empty();
    }
}
