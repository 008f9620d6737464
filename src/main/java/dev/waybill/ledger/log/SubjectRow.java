package dev.waybill.ledger.log;

import dev.waybill.core.report.RunSubjects;
import dev.waybill.core.run.Run;
import dev.waybill.definition.workflow.Subject;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.support.text.Ids;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of the index of subjects.
 *
 * @param subject its digest
 */
public record SubjectRow(String run, String subject) {
    /** Plain, and of 32 hexadecimal digits, which PostgreSQL takes for a uuid. */
    public static String digest(String subject, UUID ledger) {
        return Ids.digest(ledger + "subject\0" + subject).substring(0, 32);
    }

    public static List<SubjectRow> of(Run run, @Nullable Subject expression, UUID ledger, Digests digests) {
        return RunSubjects.of(run, expression).stream()
                .map(subject -> new SubjectRow(run.id(), digests.stored(digest(subject, ledger))))
                .toList();
    }

    /** A corrected input adds its subjects, and takes none away: the entries still have the first input. */
    static List<SubjectRow> of(Append append, UUID ledger, Digests digests) {
        Run run = append.after();
        return run.workflow().subject() != null
                        && (append.starts() || !append.before().run().accepted().equals(run.accepted()))
                ? of(run, run.workflow().subject(), ledger, digests)
                : List.of();
    }
}
