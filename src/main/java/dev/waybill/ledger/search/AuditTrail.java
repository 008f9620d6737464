package dev.waybill.ledger.search;

import dev.waybill.core.audit.AuditRecord;
import dev.waybill.support.text.Actors;
import dev.waybill.support.text.TimeRange;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The table of who did what. Resolutions and cancellations of runs get there with their entries, and not through this. */
@Component
public class AuditTrail {
    private static final Pattern CURSOR = Pattern.compile("([0-9]{1,16})_([0-9]{1,18})");
    private static final int TRIMMED_AT_ONCE = 10_000;

    public record Filter(
            TimeRange period,
            @Nullable String actor,
            @Nullable String action,
            @Nullable String run) {}

    private record Row(AuditRecord record, long number) {
        String cursor() {
            return ChronoUnit.MICROS.between(Instant.EPOCH, record.at()) + "_" + number;
        }
    }

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;

    AuditTrail(JdbcClient jdbc, DataSource connections) {
        this.jdbc = jdbc;
        this.transaction = new TransactionTemplate(new DataSourceTransactionManager(connections));
    }

    /** Returns once it is durable. */
    public void add(AuditRecord record) {
        jdbc.sql("INSERT INTO audit_trail (at, actor, action, target, run) VALUES (?, ?, ?, ?, ?)")
                .params(record.at().atOffset(ZoneOffset.UTC), record.actor(), record.action(), record.target())
                .param(record.run())
                .update();
    }

    /** Commits the record together with a change to the ledger, which says whether it has changed anything. */
    public boolean addWith(AuditRecord record, BooleanSupplier change) {
        return Boolean.TRUE.equals(transaction.execute(status -> {
            boolean changed = change.getAsBoolean();
            if (changed) {
                add(record);
            }
            return changed;
        }));
    }

    /** A name alone also finds the people who have it. A person's whole name finds them under every name that they have had. */
    private static Where by(@Nullable String actor) {
        return actor == null || Actors.identityOf(actor).equals(actor)
                ? new Where().and("(actor = ? OR starts_with(actor, ? || '" + Actors.MARK + "'))", actor)
                : new Where().and("right(actor, length(?)) = ?", Actors.identityOf(actor));
    }

    /** Newest first. */
    public Page<AuditRecord> find(Filter filter, @Nullable String cursor, int size) {
        Where where = new Where()
                .and("at >= ?", inUtc(filter.period().since()))
                .and("at < ?", inUtc(filter.period().until()))
                .and(by(filter.actor()))
                .and("action = ?", filter.action())
                .and("run = ?", filter.run());
        if (cursor != null) {
            Matcher place = CURSOR.matcher(cursor);
            if (!place.matches()) {
                throw new Page.InvalidCursorException();
            }
            Instant at = Instant.EPOCH.plus(Long.parseLong(place.group(1)), ChronoUnit.MICROS);
            where.andWith("(at, number) < (?, ?)", List.of(at.atOffset(ZoneOffset.UTC), Long.valueOf(place.group(2))));
        }
        List<Row> rows = where.between(
                        jdbc, "SELECT * FROM audit_trail", "ORDER BY at DESC, number DESC LIMIT " + (size + 1))
                .query((row, n) -> new Row(
                        new AuditRecord(
                                row.getObject("at", OffsetDateTime.class).toInstant(),
                                row.getString("actor"),
                                row.getString("action"),
                                row.getString("target"),
                                row.getString("run")),
                        row.getLong("number")))
                .list();
        return Page.of(rows, size, Row::cursor).map(Row::record);
    }

    /** Deletes some of the records up to that time, and returns whether more may be waiting. */
    public boolean trim(Instant until) {
        return jdbc.sql("""
                        DELETE FROM audit_trail WHERE (at, number) IN (
                            SELECT at, number FROM audit_trail WHERE at <= ? ORDER BY at LIMIT ?)
                        """)
                        .params(until.atOffset(ZoneOffset.UTC), TRIMMED_AT_ONCE)
                        .update()
                == TRIMMED_AT_ONCE;
    }

    private static @Nullable OffsetDateTime inUtc(@Nullable Instant time) {
        return time == null ? null : time.atOffset(ZoneOffset.UTC);
    }
}
