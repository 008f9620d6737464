package dev.waybill.service.metrics;

import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.encryption.KeyCounts;
import dev.waybill.ledger.outbox.WebhookQueue;
import dev.waybill.ledger.restore.CatchUp;
import dev.waybill.ledger.search.OpenCounts;
import dev.waybill.service.Rights;
import dev.waybill.service.admin.Destinations;
import dev.waybill.service.health.Readiness;
import dev.waybill.service.metrics.overview.LookupAdvice;
import dev.waybill.support.memory.DiskSpace;
import dev.waybill.support.memory.Memory;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** Answers Prometheus. The gauges exist and are read only when somebody asks. */
@Component
public class Scrapes {
    private final Meters meters;
    private final OpenCounts openCounts;
    private final Destinations destinations;
    private final CatchUp catchUp;
    private final LiveSetup setup;
    private final InstantSource clock;
    private final DiskSpace disk;
    private final Memory memory;
    private final Readiness readiness;
    private final WebhookQueue webhooks;
    private final KeyCounts keyCounts;
    private final SingletonSupplier<KeyGauges> keys;
    private final SingletonSupplier<AgeGauges> ages;
    private @Nullable Gauges gauges;

    Scrapes(
            Meters meters,
            OpenCounts openCounts,
            Destinations destinations,
            CatchUp catchUp,
            LiveSetup setup,
            InstantSource clock,
            DiskSpace disk,
            Memory memory,
            Readiness readiness,
            WebhookQueue webhooks,
            KeyCounts keyCounts) {
        this.keyCounts = keyCounts;
        this.keys = SingletonSupplier.of(() -> new KeyGauges(meters.registry()));
        this.webhooks = webhooks;
        this.ages = SingletonSupplier.of(() -> new AgeGauges(meters.registry()));
        this.setup = setup;
        this.meters = meters;
        this.openCounts = openCounts;
        this.destinations = destinations;
        this.catchUp = catchUp;
        this.clock = clock;
        this.disk = disk;
        this.memory = memory;
        this.readiness = readiness;
    }

    /** In Prometheus's text format. While the ledger is unreachable, it has the counters without the gauges. */
    public synchronized String scrape(Client client) {
        Rights.requirePerson(client, "metrics");
        if (gauges == null) {
            gauges = new Gauges(meters.registry(), () -> catchUp.status().active());
            watchTheProcess(meters.registry());
            Gauges.ofTheNode(meters.registry(), readiness, memory, disk);
        }
        try {
            OpenWork present = OpenWork.of(openCounts, destinations.list(client), clock.instant());
            gauges.show(present);
            keyCounts.read().ifPresent(keys.obtain()::show);
            ages.obtain()
                    .show(
                            openCounts.openVersions(),
                            webhooks.backlogs(setup.settings().clientsWithWebhooks()),
                            present.at());

        } catch (DataAccessException unreachable) {
            gauges.showNothing();
            keys.obtain().showNothing();
            ages.obtain().show(List.of(), List.of(), clock.instant());
        }
        ages.obtain().showTokens(setup);
        meters.record(Metric.REFUSED_REQUESTS.of().plus(0));
        setup.get().destinationsInUse().forEach(this::startFromZero);
        setup.get().withGuards().values().forEach(this::startFromZero);
        return meters.registry().scrape();
    }

    /** Prometheus sees no increase in a series that it first meets at 1, and these may count one thing in a year. */
    private void startFromZero(String destination) {
        Stream<Series> plain = Stream.of(Metric.values())
                .filter(metric -> metric.labels().equals(List.of("destination")))
                .map(metric -> metric.of(destination));
        Stream<Series> doubts = Stream.of(DoubtResolution.values()).map(by -> Metric.DOUBTS.of(destination, by.word()));
        Stream.concat(plain, doubts).forEach(series -> meters.record(series.plus(0)));
    }

    private void startFromZero(Workflow workflow) {
        Stream.of(RunState.FAILED, RunState.COMPENSATED)
                .forEach(state -> meters.record(
                        Metric.RUNS_ENDED.of(workflow.name(), state.word()).plus(0)));
        for (OperationKey key : OperationKey.allIn(workflow)) {
            Action action = key.actionIn(workflow);

            if (action.lookup() != null) {
                meters.record(
                        Metric.LOOKUP_MISSES.of(workflow.name(), key.toString()).plus(0));
                meters.record(Metric.LATE_WRITES
                        .of(workflow.name(), key.toString(), LookupAdvice.settleOf(action.lookup()))
                        .plus(0));
            }
        }
    }

    /** These only read what the JVM keeps anyway. */
    private static void watchTheProcess(MeterRegistry registry) {
        Stream.of(new JvmMemoryMetrics(), new ProcessorMetrics(), new FileDescriptorMetrics(), new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
    }
}
