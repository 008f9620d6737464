package dev.waybill.ledger.log;

import dev.waybill.core.review.Unreadable;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.core.run.Version;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Ids;
import dev.waybill.support.text.Worded;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Makes do with the index for a run that has a damaged row, so that whoever reads it among others gets past it. */
@Component
record UnreadableRuns(JdbcClient jdbc, Definitions definitions) {
    private static final Logger log = LoggerFactory.getLogger(UnreadableRuns.class);

    private record Indexed(Entry.Accepted accepted, Entry.@Nullable Ended ended) {}

    /** One that is open and has no case yet is woken, so that it gets one. */
    Run standIn(String id, List<Integer> damaged, List<Entry> readable) {
        Indexed indexed = jdbc.sql("SELECT runs.*, identity.id AS ledger FROM runs, identity WHERE runs.id = ?")
                .param(id)
                .query((row, n) -> indexed(row))
                .single();
        Run run = Unreadable.run(
                definitions.workflow(indexed.accepted().workflow()), indexed.accepted(), readable, indexed.ended());
        if (!run.stuck()) {
            log.error("run {} cannot be decrypted from its rows of entries with seq {}", id, damaged);
            jdbc.sql("UPDATE runs SET wake_at = accepted_at WHERE id = ? AND node IS NULL AND ended_at IS NULL")
                    .param(id)
                    .update();
        }
        return run;
    }

    /** Its end could not resolve the cases that it had from before. */
    void ended(String id) {
        jdbc.sql("DELETE FROM cases WHERE state = 'open' AND run = ?").param(id).update();
    }

    private static Indexed indexed(ResultSet row) throws SQLException {
        String id = row.getString("id");
        OffsetDateTime endedAt = row.getObject("ended_at", OffsetDateTime.class);
        return new Indexed(
                Entry.Accepted.plain(
                        row.getObject("accepted_at", OffsetDateTime.class).toInstant(),
                        id,
                        Ids.derive(row.getObject("ledger", UUID.class), id),
                        new Version(row.getString("workflow"), row.getInt("version")),
                        Map.of(),
                        row.getString("client"),
                        row.getString("correlation_id"),
                        row.getInt("priority"),
                        Json.NULL,
                        row.getString("tenant")),
                endedAt == null
                        ? null
                        : new Entry.Ended(
                                endedAt.toInstant(),
                                Worded.parse(RunState.class, row.getString("state"))
                                        .orElseThrow(),
                                Json.NULL,
                                null));
    }
}
