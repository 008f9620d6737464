package dev.waybill.service.metrics;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.connector.limits.LimiterState;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.destination.Limits;
import dev.waybill.ledger.encryption.KeyCounts;
import dev.waybill.ledger.outbox.WebhookQueue;
import dev.waybill.ledger.search.OpenCounts;
import dev.waybill.service.admin.Destinations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the manual, the alert rules and the dashboard to the metrics that a node really serves. */
class MetricNamesTest {
    private static final Pattern NAME = Pattern.compile("\\b((?:waybill|jvm|process)_\\w+)(?:\\{([^}]*)})?");
    private static final Pattern SELECTED = Pattern.compile("(\\w+)(?:=~|!~|!=|=)");
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `(waybill_\\w+)` \\|([^|]*)\\|");

    private static Map<String, Set<String>> served;

    /** A series exists only once it has a value, so each is given one. */
    @BeforeAll
    static void serveEveryMetric() {
        var meters = new Meters();
        for (Metric metric : Metric.values()) {
            meters.record(new Series(metric, metric.labels()).once());
        }
        Instant now = Instant.EPOCH;
        var limits = new Limits(null, null, 0, Duration.ZERO);
        new Gauges(meters.registry(), () -> false)
                .show(new OpenWork(
                        now,
                        Map.of(RunState.RUNNING, 1L),
                        List.of(new OpenCounts.OpenCases("ops", "denied", 1, 0, now)),
                        List.of(new OpenCounts.DueRuns("default", 1, now)),
                        List.of(new Destinations.Status(
                                "crm",
                                LimiterState.Status.FLOWING,
                                null,
                                null,
                                0,
                                0,
                                Duration.ZERO,
                                limits,
                                List.of())),
                        0));
        new AgeGauges(meters.registry())
                .show(
                        List.of(new OpenCounts.OpenRuns("refund", 1, 1, now)),
                        List.of(new WebhookQueue.Backlog("shop", 1, now)),
                        now);
        new KeyGauges(meters.registry()).show(new KeyCounts.Counts("0badcafe", Map.of("0badcafe", 1L), 0));
        served = new TreeMap<>(Scrape.parse(meters.registry().scrape()).labelsByName());
        served.putAll(Scrape.now().labelsByName());
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/metrics.md", "config/prometheus/alerts.yml", "config/grafana/dashboard.json"})
    void everyMetricThatAFileNamesIsServedWithTheLabelsThatItSelects(String file) throws IOException {
        assertThat(NAME.matcher(Files.readString(Path.of(file))).results())
                .isNotEmpty()
                .allSatisfy(use -> {
                    assertThat(served.keySet()).contains(use.group(1));
                    assertThat(served.get(use.group(1)))
                            .as(use.group())
                            .containsAll(found(
                                    SELECTED,
                                    requireNonNullElse(use.group(2), "").replace("job=", "")));
                });
    }

    @Test
    void theManualListsEveryMetricWithExactlyItsLabels() throws IOException {
        Map<String, Set<String>> listed = ROW.matcher(Files.readString(Path.of("docs/metrics.md")))
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row -> found(Pattern.compile("(\\w+)"), row.group(2))));

        var own = new TreeMap<>(served);
        own.keySet().removeIf(name -> !name.startsWith("waybill_") || name.matches(".*_(bucket|count|sum|max)"));
        assertThat(listed).containsExactlyInAnyOrderEntriesOf(own);
    }

    @Test
    void theManualListsEveryAlert() throws IOException {
        assertThat(found(Pattern.compile("\\| `(Waybill\\w+)`"), Files.readString(Path.of("docs/metrics.md"))))
                .isEqualTo(found(
                        Pattern.compile("alert: (\\w+)"), Files.readString(Path.of("config/prometheus/alerts.yml"))));
    }

    private static Set<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).collect(Collectors.toSet());
    }
}
