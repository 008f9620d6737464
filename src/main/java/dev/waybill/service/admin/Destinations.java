package dev.waybill.service.admin;

import static dev.waybill.service.Refusal.Kind.NOT_FOUND;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.waybill.connector.limits.Limiter;
import dev.waybill.connector.limits.LimiterState;
import dev.waybill.connector.limits.LimiterStore;
import dev.waybill.connector.limits.Limiters;
import dev.waybill.core.audit.AuditAction;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Limits;
import dev.waybill.service.Rights;
import dev.waybill.service.audit.Audit;
import dev.waybill.support.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** How each destination is doing, and an admin's hand on its limiter. */
@Component
public record Destinations(LiveSetup setup, Limiters limiters, LimiterStore shared, Audit audit, InstantSource clock) {
    /**
     * @param until when it takes calls again, if that is known
     * @param failures unknown or transient outcomes in a row
     * @param backlog the runs that wait for it, those of its tenants too
     * @param tenants some of those that are paused or have runs waiting, the longest queue first
     */
    public record Status(
            String name,
            LimiterState.Status state,
            @Nullable Instant until,
            @Nullable String pausedBy,
            int failures,
            long backlog,
            Duration timeout,
            Limits limits,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Status> tenants) {}

    private static final int TENANTS_SHOWN = 20;

    private static final Logger log = LoggerFactory.getLogger(Destinations.class);

    /** In order of name. A built-in one is left out while nothing calls it, waits for it or has closed it. */
    public List<Status> list(Client client) {
        Rights.requirePerson(client, "destinations");
        Map<String, Long> backlogs = shared.backlogs();
        Set<String> used = setup.get().destinationsInUse();
        return setup.settings().withBuiltIn().values().stream()
                .map(destination -> statusOf(destination, backlogs))
                .filter(status -> used.contains(status.name()) || status.backlog() > 0 || status.pausedBy() != null)
                .toList();
    }

    /** Of a destination or a tenant, without its backlog, which takes long to count. A tenant stands still while its destination is paused. */
    public Optional<Status> find(String name) {
        return setup.settings()
                .find(limiters.of(name).pausedAsAWhole() ? Destination.baseOf(name) : name)
                .map(destination -> statusOf(destination, Map.of()));
    }

    /** Calls in flight finish. Runs then wait, each up to its deadline, and spend no attempts. */
    public Status pause(String name, Client client) {
        return change(name, client, AuditAction.PAUSE, "paused", limiter -> limiter.pause(client.name()));
    }

    public Status resume(String name, Client client) {
        return change(name, client, AuditAction.RESUME, "resumed", limiter -> limiter.resume(clock.instant()));
    }

    /** Ends the cool-down of an open breaker, and leaves a pause as it is. */
    public Status probe(String name, Client client) {
        return change(
                name, client, AuditAction.PROBE, "asked for a probe of", limiter -> limiter.probe(clock.instant()));
    }

    private Status change(String name, Client client, AuditAction action, String verb, Consumer<Limiter> change) {
        Rights.requireAdmin(client, "pause or resume a destination");
        Destination destination = setup.settings()
                .find(name)
                .filter(found -> found.name().equals(name))
                .orElse(null);
        if (destination == null) {
            throw NOT_FOUND.because("there is no destination " + Json.write(name));
        }
        audit.record(client.name(), action, "destination " + name);
        change.accept(limiters.of(name));
        log.info("{} {} {}", client.name(), verb, name);
        return statusOf(destination, shared.backlogs());
    }

    private Status statusOf(Destination destination, Map<String, Long> backlogs) {
        LimiterState state = limiters.of(destination.name()).state();
        Limits limits = destination.limits();
        List<Destination> heldUp = destination.tenants().isEmpty()
                ? List.of()
                : Stream.concat(backlogs.keySet().stream(), shared.paused().stream())
                        .distinct()
                        .filter(name -> Destination.baseOf(name).equals(destination.name()))
                        .flatMap(name -> Stream.ofNullable(destination.forTenant(Destination.tenantOf(name))))
                        .sorted(Comparator.comparing((Destination own) -> -backlogs.getOrDefault(own.name(), 0L))
                                .thenComparing(Destination::name))
                        .toList();
        Instant now = clock.instant();
        return new Status(
                destination.name(),
                state.status(limits, now),
                state.pausedBy() == null ? state.closedUntil(limits, now).orElse(null) : null,
                state.pausedBy(),
                state.breaker().failuresInARow(),
                Stream.concat(Stream.of(destination), heldUp.stream())
                        .mapToLong(own -> backlogs.getOrDefault(own.name(), 0L))
                        .sum(),
                destination.timeout(),
                limits,
                heldUp.stream()
                        .limit(TENANTS_SHOWN)
                        .map(own -> statusOf(own, backlogs))
                        .toList());
    }
}
