package dev.waybill.ledger.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.waybill.core.run.Entry;
import dev.waybill.definition.workflow.Each;
import dev.waybill.ledger.encryption.Encryption;
import dev.waybill.ledger.encryption.RowId;
import dev.waybill.support.json.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The bytes of one row of {@code entries}. */
public final class EntryFormat {
    private static final JsonMapper MAPPER = Json.MAPPER
            .rebuild()
            .changeDefaultPropertyInclusion(all -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();
    private static final ObjectWriter WRITER = MAPPER.writerFor(Entry[].class);
    private static final ObjectReader READER = MAPPER.readerFor(Entry[].class);

    /** A lighter row is its own brief. */
    private static final int HEAVY = 16 << 10;

    private static final ObjectWriter WITHOUT_PAYLOADS = MAPPER.rebuild()
            .addModule(new SimpleModule()
                    .addSerializer(JsonNode.class, new WithoutValue())
                    .addSerializer(String.class, new WithoutLongText()))
            .build()
            .writerFor(Entry[].class);

    private EntryFormat() {}

    /** The entries without their payloads. They fold to a run with the same states, cases and references. */
    static byte @Nullable [] brief(List<Entry> entries, long weight) {
        return weight < HEAVY ? null : WITHOUT_PAYLOADS.writeValueAsBytes(entries.toArray(Entry[]::new));
    }

    public static byte[] write(List<Entry> entries) {
        return WRITER.writeValueAsBytes(entries.toArray(Entry[]::new));
    }

    public static List<Entry> read(byte[] body) {
        return List.of(READER.<Entry[]>readValue(body));
    }

    /** Nothing if the row is damaged. */
    public static Optional<List<Entry>> read(byte[] stored, RowId row, Encryption encryption) {
        try {
            return encryption.decode(stored, row).map(EntryFormat::read);
        } catch (StreamReadException noJson) {
            return Optional.empty();
        }
    }

    /** A list keeps its length, which says how many items a step has. */
    private static final class WithoutValue extends ValueSerializer<JsonNode> {
        @Override
        public void serialize(JsonNode value, JsonGenerator json, SerializationContext context) {
            if (value.isArray() && value.size() <= Each.MAX_ITEMS) {
                json.writeStartArray();
                value.forEach(item -> json.writeNull());
                json.writeEndArray();
            } else {
                json.writeNull();
            }
        }
    }

    /** A request's body is JSON text, and has to stay that. */
    private static final class WithoutLongText extends ValueSerializer<String> {
        @Override
        public void serialize(String text, JsonGenerator json, SerializationContext context) {
            boolean payload = text.length() > HEAVY / 2
                    && Arrays.asList("body", "form", "query", "opaque")
                            .contains(json.streamWriteContext().currentName());
            json.writeString(payload ? "null" : text);
        }
    }
}
