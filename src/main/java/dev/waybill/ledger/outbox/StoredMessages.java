package dev.waybill.ledger.outbox;

import dev.waybill.ledger.encryption.Encryption;
import dev.waybill.ledger.encryption.RowId;
import dev.waybill.support.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.exc.StreamReadException;

/** Reads the rows of the outbox, and those that have moved on to clients' webhooks. */
record StoredMessages(Encryption encryption) {
    private static final Logger log = LoggerFactory.getLogger(StoredMessages.class);

    /** Nothing if the row is damaged. Its reader then deletes it, so that it holds back no other. */
    <T extends Outgoing> Optional<T> read(ResultSet row, Class<T> type) throws SQLException {
        String run = row.getString("run");
        Optional<T> message = encryption
                .decode(row.getBytes("body"), RowId.ofMessage(row.getString("team"), row.getString("broker"), run))
                .flatMap(json -> parse(json, type));
        if (message.isEmpty()) {
            log.error("a message{} cannot be decrypted, and is dropped", run == null ? "" : " about run " + run);
        }
        return message;
    }

    static <T> Optional<T> parse(byte[] json, Class<T> type) {
        try {
            return Optional.of(Json.MAPPER.readValue(json, type));
        } catch (StreamReadException noJson) {
            return Optional.empty();
        }
    }
}
