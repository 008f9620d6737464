package dev.waybill.ledger.search;

import dev.waybill.ledger.log.Ledger;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The runs that have one label.
 *
 * @param forms the digests under which the index may have it
 * @param count it stops at {@link #MANY}
 */
record LabelledRuns(List<String> forms, int count) {
    /** So many runs can be read one by one in about 15 ms. */
    static final int MANY = 5000;

    static LabelledRuns of(Label label, JdbcClient jdbc, Ledger ledger) {
        String[] forms = ledger.encryption().digests().sought(label.digest(ledger.identity()));
        return new LabelledRuns(
                List.of(forms),
                jdbc.sql("""
                        SELECT count(*) FROM (
                            SELECT FROM run_labels WHERE label = ANY (?::uuid[]) ORDER BY label, run_number LIMIT %d) AS counted
                        """.formatted(MANY))
                        .param((Object) forms)
                        .query(Integer.class)
                        .single());
    }

    boolean areMany() {
        return count == MANY;
    }

    /** OFFSET 0 has PostgreSQL ask for each run, where it might otherwise read all that have the label. */
    Where addTo(Where runs) {
        return runs.and(
                "EXISTS (SELECT FROM run_labels WHERE label = ANY (?::uuid[]) AND run_number = number OFFSET 0)",
                forms.toArray(String[]::new));
    }
}
