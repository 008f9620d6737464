package dev.waybill.home;

import dev.waybill.workflow.Mistake;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Everything that is wrong with a home, so that its author can mend it all at once. */
final class Mistakes {
    private record Entry(Provenance origin, String message) {}

    private final Set<Entry> entries = new LinkedHashSet<>();

    void add(Provenance origin, String message) {
        entries.add(new Entry(origin, message));
    }

    Consumer<Mistake> in(String file) {
        return mistake -> add(new Provenance(file, mistake.line()), mistake.message());
    }

    void throwIfAny() throws InvalidHomeException {
        if (!entries.isEmpty()) {
            throw new InvalidHomeException(entries.stream()
                    .sorted(Comparator.comparing(
                            Entry::origin,
                            Comparator.comparing(Provenance::place).thenComparingInt(Provenance::line)))
                    .map(entry -> (entry.origin() + ": " + entry.message()).replaceAll("\\R\\s*", " "))
                    .toList());
        }
    }
}
