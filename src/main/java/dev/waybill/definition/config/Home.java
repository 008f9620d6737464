package dev.waybill.definition.config;

import dev.waybill.definition.config.properties.Configuration;
import dev.waybill.definition.config.properties.GuardReader;
import dev.waybill.definition.config.properties.Property;
import dev.waybill.definition.config.properties.PropertyFiles;
import dev.waybill.definition.config.properties.PropertyLines;
import dev.waybill.definition.config.properties.SettingsReader;
import dev.waybill.definition.config.properties.SourceReader;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.guard.Guard;
import dev.waybill.definition.library.Drivers;
import dev.waybill.definition.library.Library;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.definition.recipe.RecipeBook;
import dev.waybill.definition.source.Source;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.memory.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A folder with workflows in {@code routes}, properties in {@code config}, and what Waybill keeps in {@code data}. */
public final class Home {
    public static final String PROPERTIES = "config/application.properties";

    private static final String ROUTES = "routes";

    private final Path root;
    private @Nullable Library library;

    private Home(Path root) {
        this.root = root;
    }

    public static Home at(Path root) {
        return new Home(root.toAbsolutePath().normalize());
    }

    public Path root() {
        return root;
    }

    public Path data() {
        return root.resolve("data");
    }

    public Path camelFolder() {
        return root.resolve(CamelRoutes.FOLDER);
    }

    /** Where its further jars go. */
    public Path libraryFolder() throws InvalidHomeException {
        requireFolder();
        requireRoutes();
        return root.resolve(Library.FOLDER);
    }

    /** It is loaded when it is first asked for, and stays as it was then. */
    public synchronized Library library() throws InvalidHomeException {
        if (library == null) {
            try {
                library = Library.open(root, camelFolder());
            } catch (IOException e) {
                throw new InvalidHomeException(List.of(Library.FOLDER + ": " + e.getMessage()));
            }
        }
        return library;
    }

    public Path adminTokenFile() {
        return data().resolve("admin.token");
    }

    /**
     * Reads and checks all that the home declares. It starts nothing and writes nothing.
     *
     * @param arguments each {@code --name=value}, which beats the environment, which beats the file
     */
    public Setup read(List<String> arguments) throws InvalidHomeException {
        return read(arguments, System.getenv());
    }

    public Setup read(List<String> arguments, Map<String, String> environment) throws InvalidHomeException {
        return read(arguments, environment, new Mistakes());
    }

    /**
     * The same where its secrets are not at hand. What stands in for them makes the setup fit only to be judged.
     *
     * @param lacking takes a line for each of them, also if the home has mistakes
     */
    public Setup readWithoutSecrets(List<String> arguments, Consumer<String> lacking) throws InvalidHomeException {
        var mistakes = Mistakes.excusingSecrets();
        try {
            return read(arguments, System.getenv(), mistakes);
        } finally {
            mistakes.excused().forEach(lacking);
        }
    }

    private Setup read(List<String> arguments, Map<String, String> environment, Mistakes mistakes)
            throws InvalidHomeException {
        requireFolder();
        requireRoutes();

        var files = new HomeFiles(root, mistakes);

        Configuration configuration = configuration(files, arguments, environment);
        RecipeBook recipes = new RecipeFiles(files, configuration).read();
        Settings settings = new SettingsReader(configuration, files).read(recipes);
        requireDrivers(settings, configuration);
        requireExceptions(settings, configuration);
        CamelRoutes camel = CamelRoutes.read(files);
        var dependencies = new Dependencies(
                settings, configuration.section("waybill.destinations").keys(), camel);
        Map<String, Workflow> workflows = workflows(files, recipes, dependencies);
        Map<String, Guard> guards = new Guards(files.mistakes(), recipes, dependencies)
                .of(settings, new GuardReader(configuration, settings.broker()));
        Map<String, Source> sources = new SourceReader(
                        configuration,
                        files,
                        settings,
                        workflows,
                        dependencies.workflowFiles().keySet())
                .read();
        configuration.excuseTheRest();
        mistakes.throwIfAny();
        return new Setup(
                settings,
                workflows,
                dependencies.workflowFiles(),
                recipes,
                guards,
                sources,
                camel.files(),
                configuration.sources(),
                configuration.digests());
    }

    /**
     * The properties in force whose names are wanted, with their placeholders filled, and without what presets supply. One
     * that cannot be filled is left out. The values may be secrets.
     */
    public Map<String, String> values(List<String> arguments, Map<String, String> environment, Predicate<String> wanted)
            throws InvalidHomeException {
        Configuration configuration = configuration(new HomeFiles(root, new Mistakes()), arguments, environment);
        var values = new TreeMap<String, String>();
        for (Property property :
                configuration.under("").filter(any -> wanted.test(any.name())).toList()) {
            try {
                values.put(property.name(), configuration.resolve(property));
            } catch (IllegalArgumentException unfilled) {
                // Reading the home has reported it, if it is one of Waybill's.
            }
        }
        return values;
    }

    /** It reads no workflow, and so is quick. */
    public ServerAddress contact(Map<String, String> environment) throws InvalidHomeException {
        requireFolder();
        return new ServerAddress(configuration(new HomeFiles(root, new Mistakes()), List.of(), environment));
    }

    private static Configuration configuration(HomeFiles files, List<String> arguments, Map<String, String> environment)
            throws InvalidHomeException {
        Mistakes mistakes = files.mistakes();
        List<Property> given = PropertyLines.ofArguments(arguments, mistakes);
        return new Configuration(new PropertyFiles(files, environment, given).layers(), environment, given, mistakes);
    }

    private void requireDrivers(Settings settings, Configuration configuration) throws InvalidHomeException {
        for (Destination destination : settings.destinations().values()) {
            String url = destination.address().url();
            if (url.startsWith("jdbc:") && !url.startsWith("jdbc:postgresql:")) {
                library();
                if (Drivers.accepted(url).isEmpty()) {
                    configuration
                            .section("waybill.destinations." + destination.name())
                            .mistake("url", Drivers.missing(url));
                }
            }
        }
    }

    /** They may be those of a component in the library. */
    private void requireExceptions(Settings settings, Configuration configuration) throws InvalidHomeException {
        for (Destination destination : settings.destinations().values()) {
            for (String name : destination.transientOn()) {
                if (!isException(name)) {
                    configuration
                            .section("waybill.destinations." + destination.name())
                            .mistake(
                                    "transient-on",
                                    "there is no exception class " + name
                                            + "; give its whole name, such as java.net.ConnectException");
                }
            }
        }
    }

    private boolean isException(String name) throws InvalidHomeException {
        try {
            return Throwable.class.isAssignableFrom(Class.forName(name, false, library()));
        } catch (ClassNotFoundException | LinkageError unknown) {
            return false;
        }
    }

    private void requireFolder() throws InvalidHomeException {
        if (!Files.isDirectory(root)) {
            throw new InvalidHomeException(List.of(root + ": there is no such folder; name a home with --home"));
        }
    }

    private void requireRoutes() throws InvalidHomeException {
        if (!Files.isDirectory(root.resolve(ROUTES))) {
            throw new InvalidHomeException(List.of(
                    root + ": there is no routes folder; put workflows in one, or name another home with --home"));
        }
    }

    private static Map<String, Workflow> workflows(HomeFiles files, RecipeBook recipes, Dependencies dependencies)
            throws InvalidHomeException {
        var workflows = new TreeMap<String, Workflow>();
        var families = new Families();
        for (Map.Entry<String, String> text : textsOf(files).entrySet()) {
            String name = text.getKey();
            WorkflowFile file = WorkflowFile.read(text.getValue(), recipes, false);
            dependencies.check(file, name, files.mistakes().in(name));
            families.add(name, file);
            Optional.ofNullable(file.workflow()).ifPresent(workflow -> workflows.put(workflow.name(), workflow));
        }
        families.check((file, mistake) -> files.mistakes().in(file).accept(mistake));
        Map<String, Workflow> written = Map.copyOf(workflows);
        workflows.replaceAll((name, workflow) -> families.withRelativesMasks(workflow, written));
        new PassedMasks(written, workflows).passOn();
        return Collections.unmodifiableMap(workflows);
    }

    /** They are weighed before any is parsed, which for so many would take minutes. */
    private static Map<String, String> textsOf(HomeFiles files) throws InvalidHomeException {
        var texts = new LinkedHashMap<String, String>();
        long room = Memory.largestHome(Runtime.getRuntime().maxMemory());
        for (String name : files.yamlBelow(ROUTES, CamelRoutes.FOLDER)) {
            Optional<String> text = files.text(name);
            text.ifPresent(read -> texts.put(name, read));
            room -= text.map(WorkflowFile::weightOf).orElse(0L);
            if (room < 0) {
                throw new InvalidHomeException(
                        List.of(
                                name
                                        + ": the workflows up to this one would take more than a sixth of the heap; raise -Xmx in WAYBILL_OPTS, or split the home"));
            }
        }
        return texts;
    }
}
