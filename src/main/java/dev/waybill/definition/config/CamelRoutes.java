package dev.waybill.definition.config;

import dev.waybill.definition.yaml.Yaml;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The plain Camel routes of a home. Camel itself judges them later; here they only have to be YAML.
 *
 * @param endpoints each {@code direct:NAME} that one of them consumes
 * @param complete false if a file could not be read, so that it may hold any endpoint
 */
public record CamelRoutes(List<Setup.CamelFile> files, Set<String> endpoints, boolean complete) {
    static final String FOLDER = "routes/camel";

    private static final Pattern DIRECT = Pattern.compile("direct(?::(?://)?([^?]*))?(?:\\?.*)?");

    /** The entries that the routes of other files may use. */
    private static final List<String> SHARED = List.of("beans", "dataFormats", "routeConfiguration", "routeTemplate");

    static CamelRoutes read(HomeFiles home) {
        var files = new ArrayList<Setup.CamelFile>();
        var endpoints = new TreeMap<String, Location>();
        var ids = new HashMap<String, Location>();
        var declaringOnly = new HashSet<String>();
        List<String> names = home.yamlIn(FOLDER);
        for (String name : names) {
            home.text(name)
                    .ifPresent(text -> Yaml.read(text, home.mistakes().in(name)).ifPresent(document -> {
                        if (document instanceof Yaml.Sequence entries) {
                            for (Yaml entry : entries.items()) {
                                noteEndpoint(entry, name, endpoints, home.mistakes());
                                noteId(entry, name, ids, home.mistakes());
                                refuseIfTemplated(entry, name, home.mistakes());
                            }
                            files.add(fileOf(name, text, entries.items()));
                            if (entries.items().stream().allMatch(CamelRoutes::isShared)) {
                                declaringOnly.add(name);
                            }
                        } else {
                            home.mistakes()
                                    .add(
                                            new Location(name, document.line()),
                                            "a Camel file is a list; start each route with \"- route:\"");
                        }
                    }));
        }
        files.sort(Comparator.comparingInt(file -> declaringOnly.contains(file.name()) ? 0 : file.shared() ? 1 : 2));
        return new CamelRoutes(List.copyOf(files), endpoints.keySet(), files.size() == names.size());
    }

    private static Setup.CamelFile fileOf(String name, String text, List<Yaml> entries) {
        return new Setup.CamelFile(
                name,
                text,
                entries.stream()
                        .flatMap(entry -> directNameOf(entry).stream())
                        .map(own -> "direct:" + own)
                        .collect(Collectors.toSet()),
                entries.stream().anyMatch(CamelRoutes::isShared));
    }

    private static boolean isShared(Yaml entry) {
        return SHARED.stream().anyMatch(kind -> child(entry, kind).isPresent());
    }

    /** Its consumer is not written down, so neither a step's check nor a drill could tell what it takes. */
    private static void refuseIfTemplated(Yaml entry, String file, Mistakes mistakes) {
        if (child(entry, "templatedRoute").isPresent()) {
            mistakes.add(new Location(file, entry.line()), "a templatedRoute would never start; write the route out");
        }
    }

    /** Camel would put the later route in the earlier one's place. */
    private static void noteId(Yaml entry, String file, Map<String, Location> ids, Mistakes mistakes) {
        Optional<Yaml> written = child(entry, "route").flatMap(route -> child(route, "id"));
        written.flatMap(CamelRoutes::text).ifPresent(id -> {
            var origin = new Location(file, written.get().line());
            Location first = ids.putIfAbsent(id, origin);
            if (first != null) {
                mistakes.add(origin, "the route at " + first + " already has the id " + id + "; rename one of them");
            }
        });
    }

    private static void noteEndpoint(Yaml entry, String file, Map<String, Location> endpoints, Mistakes mistakes) {
        Optional<Yaml> from = from(entry);
        from.flatMap(CamelRoutes::directName).ifPresent(name -> {
            var origin = new Location(file, from.get().line());
            Location first = endpoints.putIfAbsent("direct:" + name, origin);
            if (first != null) {
                mistakes.add(origin, "direct:" + name + " already has a route at " + first + "; rename one of them");
            } else if (name.startsWith("waybill")) {
                mistakes.add(origin, "names that start with \"waybill\" are Waybill's own; choose another");
            }
        });
    }

    /** The NAME, if this entry of a file is a route from {@code direct:NAME}. */
    public static Optional<String> directNameOf(Yaml entry) {
        return from(entry).flatMap(CamelRoutes::directName);
    }

    private static Optional<Yaml> from(Yaml entry) {
        return child(child(entry, "route").orElse(entry), "from");
    }

    /** Camel takes the name from the URI, or else from the parameters beneath it. */
    private static Optional<String> directName(Yaml from) {
        return text(child(from, "uri").orElse(from))
                .map(DIRECT::matcher)
                .filter(Matcher::matches)
                .flatMap(uri -> Optional.ofNullable(uri.group(1))
                        .or(() -> child(from, "parameters")
                                .flatMap(parameters -> child(parameters, "name"))
                                .flatMap(CamelRoutes::text)));
    }

    private static Optional<Yaml> child(Yaml node, String name) {
        return node instanceof Yaml.Mapping mapping ? mapping.find(name) : Optional.empty();
    }

    private static Optional<String> text(Yaml node) {
        return node instanceof Yaml.Scalar scalar ? Optional.of(scalar.text().strip()) : Optional.empty();
    }
}
