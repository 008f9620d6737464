package dev.waybill.simulation;

import dev.waybill.core.guardrail.Usage;
import dev.waybill.ledger.limits.CounterChange;
import java.math.BigDecimal;
import java.time.Instant;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** The table of what each run has on the counters of sliding limits. What an append does to it is the product's {@link CounterChange}. */
record Counters(PMap<Place, Usage> rows) {
    static final Counters EMPTY = new Counters(HashTreePMap.empty());

    record Place(String counter, String run) {}

    BigDecimal usedByOthers(String counter, String run, Instant at) {
        return rows.entrySet().stream()
                .filter(row -> row.getKey().counter().equals(counter)
                        && !row.getKey().run().equals(run))
                .filter(row ->
                        row.getValue().until() == null || row.getValue().until().isAfter(at))
                .map(row -> row.getValue().amount())
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    boolean haveRoomFor(CounterChange change) {
        return change.claims().stream()
                .allMatch(claim -> usedByOthers(claim.counter(), claim.run(), claim.at())
                                .add(claim.total())
                                .compareTo(claim.max())
                        <= 0);
    }

    Counters after(CounterChange change) {
        PMap<Place, Usage> changed = rows;
        for (CounterChange.Row row : change.rows()) {
            changed = changed.plus(new Place(row.counter(), row.run()), row.usage());
        }
        return new Counters(changed);
    }
}
