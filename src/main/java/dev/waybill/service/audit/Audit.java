package dev.waybill.service.audit;

import static dev.waybill.service.Refusal.Kind.UNREADABLE;

import com.google.common.collect.AbstractIterator;
import dev.waybill.core.audit.AuditAction;
import dev.waybill.core.audit.AuditRecord;
import dev.waybill.definition.config.Client;
import dev.waybill.ledger.search.AuditTrail;
import dev.waybill.ledger.search.Page;
import dev.waybill.service.Rights;
import dev.waybill.service.runs.RunFilters;
import dev.waybill.support.text.Csv;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The audit trail, for those who act and for the admins who read it. */
@Component
public record Audit(AuditTrail trail, InstantSource clock) {
    public static final List<String> FILTERS = List.of("since", "until", "actor", "action", "run");
    private static final int EXPORTED_AT_A_TIME = 1000;

    /**
     * Call it before the action takes effect, which must not if this throws.
     *
     * @param target a kind of thing and its name, never a payload
     */
    public void record(String actor, AuditAction action, String target) {
        trail.add(AuditRecord.of(clock.instant(), actor, action, target));
    }

    /** @param given a parameter by its name, or null */
    public static AuditTrail.Filter filter(Function<String, @Nullable String> given) {
        String action = given.apply("action");
        if (action != null && !AuditAction.allWords().contains(action)) {
            throw UNREADABLE.because("action must be one of " + String.join(", ", AuditAction.allWords()));
        }
        return new AuditTrail.Filter(
                RunFilters.period(given.apply("since"), given.apply("until")),
                given.apply("actor"),
                action,
                given.apply("run"));
    }

    /** Newest first. */
    public Page<AuditRecord> find(AuditTrail.Filter filter, @Nullable String cursor, int size, Client client) {
        requireAdmin(client);
        return trail.find(filter, cursor, size);
    }

    /** All that match, newest first. */
    public Csv.Sheet export(AuditTrail.Filter filter, Client client) {
        requireAdmin(client);
        return new Csv.Sheet(
                "audit",
                filter.period(),
                Csv.line(Stream.of("at", "actor", "action", "target")),
                new AbstractIterator<>() {
                    private @Nullable Page<AuditRecord> last;

                    @Override
                    protected @Nullable List<String> computeNext() {
                        if (last != null && last.next() == null) {
                            return endOfData();
                        }
                        last = trail.find(filter, last == null ? null : last.next(), EXPORTED_AT_A_TIME);
                        return last.map(Audit::lineOf).items();
                    }
                });
    }

    private static String lineOf(AuditRecord record) {
        return Csv.line(Stream.of(record.at().toString(), record.actor(), record.action(), record.target()));
    }

    private static void requireAdmin(Client client) {
        Rights.requireAdmin(client, "read the audit trail");
    }
}
