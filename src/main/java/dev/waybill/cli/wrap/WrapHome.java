package dev.waybill.cli.wrap;

import dev.waybill.cli.Shell;
import dev.waybill.definition.config.Home;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.parser.Scalars;
import dev.waybill.node.embedded.RandomTokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;
import org.springframework.util.FileSystemUtils;

/** An ordinary home. Each wrapped server is a folder in {@code config/servers} with a file for each property, so that no value needs escaping. */
record WrapHome(Path root) {
    static final String AGENT = "agent";
    static final String ADMIN = "admin";

    private static final String DESTINATION = "waybill.destinations.";
    private static final Duration KEPT_UNUSED = Duration.ofDays(60);

    private static final String PROPERTIES = """
            # The home of "waybill wrap". It keeps each server's properties in config/servers.
            spring.config.import=configtree:config/servers/
            server.port=0
            waybill.broker.port=0
            waybill.clients.admin.role=admin
            waybill.clients.agent.role=agent
            """;

    /**
     * A tool may work for long, and its caller hears of it after guard.wait in any case. The host has the server's secrets already, and a
     * file that is read with *** in their place may be written back so.
     */
    private static final Map<String, String> USUAL =
            Map.of("guard.owner", "owner", "timeout", "5m", "guard.hide-secrets", "false");

    static WrapHome of(Shell shell) {
        return new WrapHome(shell.variable("XDG_DATA_HOME")
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElseGet(() ->
                        Path.of(shell.variable("HOME").orElse(System.getProperty("user.home")), ".local", "share"))
                .resolve("waybill"));
    }

    void create() throws IOException {
        Path file = root.resolve(Home.PROPERTIES);
        if (Files.notExists(file)) {
            Files.createDirectories(root.resolve("routes"));
            // Its user may have made it already, for recipes.
            Files.setPosixFilePermissions(
                    Files.createDirectories(file.getParent()), PosixFilePermissions.fromString("rwx------"));
            Files.createDirectories(servers());
            Files.writeString(tokenFile(ADMIN), RandomTokens.random());
            Files.writeString(tokenFile(AGENT), RandomTokens.random());
            Files.writeString(file, PROPERTIES);
        }
    }

    String token(String client) throws IOException {
        return Files.readString(tokenFile(client)).strip();
    }

    /** The server's properties as they are to be. One that its user has edited or added stays, but for those of the server itself. */
    Map<String, String> propertiesFor(WrappedServer server) throws IOException {
        var properties = new TreeMap<>(USUAL);
        read(server.name()).forEach((name, value) -> {
            if (!name.matches("url|command|directory|(env|headers)\\..*")) {
                properties.put(name, value);
            }
        });
        properties.putAll(server.properties());
        return properties;
    }

    /** With no properties, the server is removed. */
    void write(String name, Map<String, String> properties) throws IOException {
        Files.writeString(reloadDue(), "");
        Path draft = Files.createTempDirectory(servers().getParent(), "draft");
        for (Map.Entry<String, String> property : properties.entrySet()) {
            Files.writeString(draft.resolve(property.getKey()), property.getValue());
        }
        FileSystemUtils.deleteRecursively(folderOf(name));
        if (properties.isEmpty()) {
            Files.delete(draft);
            FileSystemUtils.deleteRecursively(unansweredAt(name));
        } else {
            Files.move(draft, folderOf(name));
        }
        Files.writeString(servers().resolve("waybill.clients." + AGENT + ".destinations"), String.join(",", names()));
    }

    /**
     * Makes a reload due if the recipes have changed. Those for a server that no host has started yet get a stand-in, since
     * a home with recipes for nothing has a mistake, which would stop every server.
     */
    void takeUpRecipes() throws IOException {
        Path folder = root.resolve("config/recipes");
        if (Files.notExists(folder)) {
            return;
        }
        List<Path> files;
        try (Stream<Path> all = Files.list(folder)) {
            files = all.filter(file -> file.getFileName().toString().matches(Scalars.NAME + "\\.ya?ml"))
                    .sorted()
                    .toList();
        }
        String state = files.stream()
                .map(file -> file + " " + Uncheck.get(() -> Files.getLastModifiedTime(file)))
                .collect(Collectors.joining("\n"));
        Path seen = root.resolve("recipes.seen");
        if (Files.notExists(seen) || !Files.readString(seen).equals(state)) {
            Files.writeString(reloadDue(), "");
            Files.writeString(seen, state);
        }
        List<String> unknown = files.stream()
                .map(PathUtils::getBaseName)
                .filter(name -> Files.notExists(folderOf(name)))
                .toList();
        for (String name : unknown) {
            write(name, Map.of("url", Address.McpOverStdio.URL, "command", "false"));
        }
    }

    void noteUse(String name) throws IOException {
        Files.setLastModifiedTime(folderOf(name), FileTime.from(Instant.now()));
    }

    /** It exists from a change until the node has read that, whatever becomes of the bridge that made it. */
    Path reloadDue() {
        return root.resolve("reload.due");
    }

    Path unansweredAt(String name) {
        return root.resolve("unanswered").resolve(name);
    }

    private Path folderOf(String name) {
        return servers().resolve(DESTINATION + name);
    }

    /** Those that no host has started for a long time. */
    List<String> unused() throws IOException {
        FileTime since = FileTime.from(Instant.now().minus(KEPT_UNUSED));
        return names().stream()
                .filter(name -> Uncheck.get(() -> Files.getLastModifiedTime(folderOf(name)))
                                        .compareTo(since)
                                < 0
                        && Stream.of(".yaml", ".yml")
                                .allMatch(ending -> Files.notExists(root.resolve("config/recipes/" + name + ending))))
                .toList();
    }

    private List<String> names() throws IOException {
        try (Stream<Path> all = Files.list(servers())) {
            return all.filter(Files::isDirectory)
                    .map(folder -> folder.getFileName().toString())
                    .filter(name -> name.startsWith(DESTINATION))
                    .map(name -> name.substring(DESTINATION.length()))
                    .sorted()
                    .toList();
        }
    }

    Map<String, String> read(String name) throws IOException {
        Path folder = folderOf(name);
        if (Files.notExists(folder)) {
            return Map.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.collect(Collectors.toMap(
                    file -> file.getFileName().toString(), file -> Uncheck.get(() -> Files.readString(file))));
        }
    }

    private Path tokenFile(String client) {
        return servers().resolve("waybill.clients." + client + ".token");
    }

    private Path servers() {
        return root.resolve("config/servers");
    }
}
