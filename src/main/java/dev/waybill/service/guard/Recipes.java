package dev.waybill.service.guard;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.guard.Guard;
import dev.waybill.definition.yaml.Yaml;
import dev.waybill.ledger.guard.SeenEndpoints;
import dev.waybill.service.Refusal;
import dev.waybill.service.Rights;
import dev.waybill.support.text.Spelling;
import dev.waybill.support.text.Worded;
import dev.waybill.support.threads.Chores;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Each destination's recipes, and the writes that the guard has seen without one. */
@Component
public class Recipes {
    private static final Duration FLUSHING = Duration.ofSeconds(10);

    /**
     * @param call its endpoint or tool
     * @param source the file or the preset that has it
     */
    public record Listed(String name, String call, boolean lookup, boolean undo, String source) {}

    /** @param example the id of the last run there */
    public record Bare(String call, long writes, Instant lastAt, String example) {}

    /** @param owner the team that gets the guard's cases; null if the destination is not behind it */
    public record Listing(String destination, @Nullable String owner, List<Listed> recipes, List<Bare> withoutRecipe) {}

    private final LiveSetup setup;
    private final SeenEndpoints table;
    private final InstantSource clock;

    /** Counted here first, so that no write waits for a row that all nodes update. */
    private final Map<List<String>, SeenEndpoints.Seen> unwritten = new ConcurrentHashMap<>();

    Recipes(LiveSetup setup, SeenEndpoints table, InstantSource clock, Chores chores) {
        this.setup = setup;
        this.table = table;
        this.clock = clock;
        chores.add("noting writes without a recipe", this::flush);
    }

    /** What the home alone says. */
    public static Listing in(Setup setup, String destination) {
        if (!setup.settings().destinations().containsKey(destination)) {
            throw Refusal.Kind.NOT_FOUND.because(Spelling.unknown(
                    "destination", destination, setup.settings().destinations().keySet()));
        }
        Guard guard = setup.guards().get(destination);
        return new Listing(
                destination,
                guard == null ? null : guard.settings().owner(),
                setup.recipes().of(destination).values().stream()
                        .map(recipe -> new Listed(
                                recipe.name(),
                                recipe.target().toString(),
                                recipe.has("lookup"),
                                recipe.fields().find("undo").orElse(null) instanceof Yaml.Mapping,
                                recipe.file()))
                        .toList(),
                List.of());
    }

    public Listing of(String destination, Client client) {
        Rights.requirePerson(client, "recipes");
        Setup live = setup.get();
        Listing listing = in(live, destination);
        Guard guard = live.guards().get(destination);
        // A path may name a person.
        if (guard == null || !client.mayResolve(guard.settings().owner())) {
            return listing;
        }
        flush();
        return new Listing(
                destination,
                listing.owner(),
                listing.recipes(),
                table.at(destination).stream()
                        .filter(seen -> !hasOneNow(guard, seen.endpoint()))
                        .map(seen -> new Bare(seen.endpoint(), seen.writes(), seen.lastAt(), seen.example()))
                        .toList());
    }

    /** Of each destination that is behind the guard, by its name. */
    public Map<String, Listing> ofGuards(Client client) {
        return setup.get().guards().keySet().stream().collect(Collectors.toMap(name -> name, name -> of(name, client)));
    }

    void noteWithout(Guard guard, Run run) {
        String endpoint = SeenEndpoints.endpointOf(run);
        List<String> key = List.of(guard.name(), endpoint);
        if (unwritten.size() < SeenEndpoints.MOST || unwritten.containsKey(key)) {
            unwritten.compute(
                    key,
                    (same, earlier) -> new SeenEndpoints.Seen(
                            guard.name(),
                            endpoint,
                            run.id(),
                            earlier == null ? 1 : earlier.writes() + 1,
                            clock.instant()));
        }
    }

    private static boolean hasOneNow(Guard guard, String endpoint) {
        String[] words = endpoint.split(" ", 2);
        return Worded.parse(Method.class, words[0])
                        .map(method -> guard.match(method, words[1]))
                        .orElseGet(() -> guard.match(words[1]))
                        .step()
                        .recipe()
                != null;
    }

    private synchronized Duration flush() {
        if (!unwritten.isEmpty()) {
            List.copyOf(unwritten.keySet()).forEach(key -> table.add(requireNonNull(unwritten.remove(key))));
            table.forget(clock.instant().minus(setup.settings().lifetimes().payloads()));
        }
        return FLUSHING;
    }
}
