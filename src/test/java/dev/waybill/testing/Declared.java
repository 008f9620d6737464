package dev.waybill.testing;

import dev.waybill.definition.config.Home;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.destination.Destination;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Definitions as a home's properties give them, for tests that start no node. */
public final class Declared {
    private static final Map<String, Settings> READ = new ConcurrentHashMap<>();

    private Declared() {}

    /** {@code plain}, and {@code keyed}, which remembers a key for 30s. Each has a timeout of 10s. */
    public static Map<String, Destination> destinations(String url) {
        return settings(url).destinations();
    }

    public static Settings settings(String url) {
        return settings(url, "");
    }

    /** @param more further lines of properties */
    public static Settings settings(String url, String more) {
        return READ.computeIfAbsent(url + more, any -> read(url, more));
    }

    private static Settings read(String url, String more) {
        try (var home = new TestHome()) {
            home.write("config/application.properties", """
                    waybill.destinations.plain.url=%1$s
                    waybill.destinations.plain.outcomes.throttled=response.body.error == "quota"
                    waybill.destinations.plain.webhook.secret=whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0
                    waybill.destinations.plain.webhook.correlation=event.about
                    waybill.destinations.keyed.url=%1$s
                    waybill.destinations.keyed.idempotency.header=Idempotency-Key
                    waybill.destinations.keyed.idempotency.retention=30s
                    """.formatted(url) + more);
            return Home.at(home.root()).read(List.of()).settings();
        } catch (InvalidHomeException e) {
            throw new IllegalStateException(e);
        }
    }
}
