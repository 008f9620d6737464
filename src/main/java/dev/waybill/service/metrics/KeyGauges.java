package dev.waybill.service.metrics;

import dev.waybill.ledger.encryption.KeyCounts;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.MultiGauge.Row;
import io.micrometer.core.instrument.Tags;
import java.util.List;

/** Shows how much of the ledger each encryption key protects. */
final class KeyGauges {
    private final MultiGauge rows;
    private final MultiGauge current;
    private final MultiGauge clearRuns;

    KeyGauges(MeterRegistry registry) {
        rows = MultiGauge.builder("waybill.encryption.rows")
                .description("The ledger's rows under each key")
                .register(registry);
        current = MultiGauge.builder("waybill.encryption.current")
                .description("1 for the key that encrypts new rows")
                .register(registry);
        clearRuns = MultiGauge.builder("waybill.encryption.clear.runs")
                .description("Runs from before encryption began that still have their payloads")
                .register(registry);
    }

    void show(KeyCounts.Counts counts) {
        rows.register(
                counts.rows().entrySet().stream()
                        .<Row<?>>map(key -> Row.of(Tags.of("key", key.getKey()), key.getValue()))
                        .toList(),
                true);
        current.register(
                counts.rows().keySet().stream()
                        .<Row<?>>map(key -> Row.of(Tags.of("key", key), key.equals(counts.current()) ? 1 : 0))
                        .toList(),
                true);
        clearRuns.register(List.of(Row.of(Tags.empty(), counts.clearRuns())), true);
    }

    void showNothing() {
        List.of(rows, current, clearRuns).forEach(gauge -> gauge.register(List.of(), true));
    }
}
