package dev.waybill.ledger.log;

import dev.waybill.core.report.RunLabels;
import dev.waybill.core.run.Run;
import dev.waybill.ledger.encryption.Digests;
import dev.waybill.ledger.search.Label;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A row that the index of labels gains or loses.
 *
 * @param label its digest
 */
record LabelChange(String run, String label, boolean gained) {
    /** Labels come with a run's start, and change only with its input or its version. */
    static List<LabelChange> of(Append append, UUID ledger, Digests digests) {
        Run before = append.before().run();
        if (!append.starts() && before.accepted().equals(append.after().accepted())) {
            return List.of();
        }
        Map<String, String> old = append.starts() ? Map.of() : RunLabels.of(before);
        Map<String, String> now = RunLabels.of(append.after());
        if (old.equals(now)) {
            return List.of();
        }
        return Stream.concat(
                        onlyIn(old, now)
                                .flatMap(label -> Stream.of(digests.sought(label.digest(ledger))))
                                .map(digest -> new LabelChange(append.run(), digest, false)),
                        onlyIn(now, old)
                                .map(label ->
                                        new LabelChange(append.run(), digests.stored(label.digest(ledger)), true)))
                .toList();
    }

    private static Stream<Label> onlyIn(Map<String, String> these, Map<String, String> others) {
        return these.entrySet().stream()
                .filter(label -> !others.entrySet().contains(label))
                .map(label -> new Label(label.getKey(), label.getValue()));
    }
}
