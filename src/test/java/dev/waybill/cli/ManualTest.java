package dev.waybill.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.definition.config.Home;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Identity;
import dev.waybill.testing.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.ParseResult;

/** Holds every page against the product's own readers. {@link TutorialIT} and {@code CookbookTest} run two of them. */
class ManualTest {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Z_]+)}");
    private static final Pattern KEY_FILE = Pattern.compile("=(config/[\\w-]+\\.(pem|key))");
    private static final Pattern PRESET = Pattern.compile("# (config/providers/(\\w+)\\.properties)");

    private static Identity identity;

    @TempDir
    Path home;

    @BeforeAll
    static void makeACertificate(@TempDir Path folder) throws Exception {
        identity = Identity.generate(folder, "manual");
    }

    static List<Page> pages() throws IOException {
        return Stream.concat(Stream.of(Page.README), Page.inDocs().stream()).toList();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void itsYamlAndJsonAreValid(Page page) {
        assertThat(page.workflows())
                .allSatisfy(
                        text -> assertThat(WorkflowFile.read(text).mistakes()).isEmpty());
        assertThat(page.blocks("yaml"))
                .allSatisfy(text -> assertThatNoException().isThrownBy(() -> new Yaml().load(text)));
        assertThat(Stream.concat(page.blocks("json").stream(), ShellScript.of(page).json().stream()))
                .allSatisfy(text -> assertThat(Json.parse(text)).isPresent());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void eachOfItsPropertiesExamplesIsValidByItself(Page page) throws Exception {
        for (String example : page.blocks("properties")) {
            // A source names a workflow of its page.
            Files.deleteIfExists(home.resolve("routes/example.yaml"));
            for (String workflow : page.workflows()) {
                if (example.contains(".workflow="
                        + requireNonNull(WorkflowFile.read(workflow).workflow()).name())) {
                    write("routes/example.yaml", workflow);
                }
            }
            Matcher preset = PRESET.matcher(example);
            if (preset.lookingAt()) {
                write(preset.group(1), example);
                read("waybill.destinations.mine.provider=" + preset.group(2));
            } else {
                read(example);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"workflows, properties, 0", "cookbook, cookbook, 0", "cookbook, cookbook, 1", "cookbook, cookbook, 2"})
    void examplesThatBelongTogetherMakeAHome(String workflows, String properties, int place) throws Exception {
        write("routes/example.yaml", Page.named(workflows).workflows().get(place));

        assertThat(read(Page.named(properties).blocks("properties").get(place)).workflows())
                .hasSize(1);
    }

    @Test
    void theCamelExampleServesTheStepThatItsPageNames() throws Exception {
        Page page = Page.named("camel");
        write("routes/camel/example.yaml", first(page.blocks("yaml"), "# routes/camel/"));
        write("routes/example.yaml", """
                workflow: example
                owner: ops
                steps:
                  - id: own
                    %s
                """.formatted(first(page.code(), "route: direct:archive")));

        assertThat(read("").workflows()).hasSize(1);
    }

    @Test
    void everyEndpointThatItNamesIsInTheOpenApiDescription() throws IOException {
        Map<String, Map<String, Map<String, Object>>> description =
                new Yaml().load(Files.readString(Path.of("src/main/resources/descriptions/openapi.yaml")));
        List<String> endpoints = description.get("paths").entrySet().stream()
                .flatMap(path -> path.getValue().keySet().stream()
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey()))
                .toList();

        assertThat(pages().stream().flatMap(page -> page.code().stream()))
                .filteredOn(code -> code.matches("(GET|POST) /v1/.*"))
                .map(code -> code.replaceFirst("\\?.*", ""))
                .isNotEmpty()
                .isSubsetOf(endpoints);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void itsCommandLinesAreAccepted(Page page) {
        assertThat(ShellScript.of(page).calls()).allSatisfy(ManualTest::parse);
        assertThat(new ShellScript(String.join("\n", page.code())).calls()).allSatisfy(arguments -> {
            try {
                parse(arguments);
            } catch (MissingParameterException asASentenceMay) {
                assertThat(Waybill.commandLine().getSubcommands()).containsKey(arguments.get(0));
            }
        });
    }

    @Test
    void aMistakenCommandLineWouldBeNoticed() {
        var script = new ShellScript("echo 'a | b' | ./waybill submit --wiat # soon\nA=1 waybill serve --hme shop &");

        assertThat(script.calls())
                .containsExactly(List.of("submit", "--wiat"), List.of("serve", "--hme", "shop"))
                .allSatisfy(
                        arguments -> assertThatThrownBy(() -> parse(arguments)).hasMessageContaining(arguments.get(1)));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void itsLinksLeadSomewhere(Page page) {
        assertThat(page.links())
                .filteredOn(link -> !link.startsWith("https://"))
                .allSatisfy(link -> {
                    String[] parts = link.split("#", 2);
                    Path target = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
                    assertThat(target).exists();
                    if (parts.length == 2) {
                        assertThat(Page.at(target).anchors()).contains(parts[1]);
                    }
                });
    }

    @Test
    void theReadmesTableNamesEveryPage() throws IOException {
        String table = Page.README.text().substring(Page.README.text().indexOf("## The manual"));

        assertThat(Page.inDocs()).allSatisfy(page -> assertThat(table).contains("](" + page.path() + ")"));
    }

    @Test
    void theCommandLinesPageHasEveryCommandAndExitCode() {
        String text = Page.named("cli").text().replace("`", "");

        assertThat(Waybill.commandLine().getSubcommands().keySet())
                .allSatisfy(command -> assertThat(text).contains("\n| " + command + " "));
        Exit.meanings().forEach((code, meaning) -> assertThat(text).contains("| " + code + " | " + meaning + " |"));
    }

    @Test
    void everyOptionThatASentenceNamesExists() throws IOException {
        List<String> options = Waybill.commandLine().getSubcommands().values().stream()
                .flatMap(command -> Stream.concat(Stream.of(command), command.getSubcommands().values().stream()))
                .flatMap(command -> command.getCommandSpec().optionsMap().keySet().stream())
                .toList();
        // The figures name the options of the benchmark, which is no command of the product.
        Stream<Page> pages = pages().stream().filter(page -> !page.equals(Page.named("figures")));

        assertThat(pages.flatMap(page -> page.code().stream()))
                .filteredOn(code -> code.matches("--[a-z-]+( .*)?"))
                .map(code -> code.split(" ", 2)[0])
                .isNotEmpty()
                .isSubsetOf(options);
    }

    @Test
    void theArchitectureNamesEveryPackageAndOnlyClassesThatExist() throws IOException {
        List<String> code = Page.named("architecture").code();
        try (Stream<Path> packages = Files.list(Path.of("src/main/java/dev/waybill"));
                Stream<Path> sources = Files.walk(Path.of("src"))) {
            assertThat(packages.map(folder -> folder.getFileName().toString())).isSubsetOf(code);
            assertThat(code)
                    .filteredOn(name -> name.matches("(\\w+\\.)?([A-Z][a-z]+)+"))
                    .map(name -> name.replaceFirst(".*\\.", "") + ".java")
                    .isSubsetOf(
                            sources.map(file -> file.getFileName().toString()).toList());
        }
    }

    private static String first(List<String> texts, String start) {
        return texts.stream().filter(text -> text.startsWith(start)).findFirst().orElseThrow();
    }

    /** Commands that read a home leave its properties unmatched. */
    private static void parse(List<String> arguments) {
        CommandLine waybill = Waybill.commandLine();
        ParseResult parsed = waybill.parseArgs(arguments.toArray(String[]::new));
        assertThat(parsed.asCommandLineList())
                .flatMap(CommandLine::getUnmatchedArguments)
                .allMatch(argument -> argument.matches("--\\w+\\.[\\w.-]+=.*"));
    }

    /** With the variables and the key files that the properties name. */
    private Setup read(String properties) throws Exception {
        write(Home.PROPERTIES, properties);
        for (var file : KEY_FILE.matcher(properties).results().toList()) {
            write(file.group(1), file.group(2).equals("key") ? identity.privateKey() : identity.certificate());
        }
        Map<String, String> environment = VARIABLE.matcher(properties)
                .results()
                .map(variable -> variable.group(1))
                .distinct()
                .collect(Collectors.toMap(name -> name, name -> switch (name) {
                    case "SHOP_WEBHOOK_SECRET" -> "whsec_" + "c2VjcmV0".repeat(4);
                    case "LEDGER_KEYS" -> "A".repeat(43) + "=";
                    default -> "the-secret-in-" + name;
                }));
        Files.createDirectories(home.resolve("routes"));
        try {
            return Home.at(home).read(List.of(), environment);
        } catch (InvalidHomeException invalid) {
            throw new AssertionError(invalid.getMessage() + "\nin\n" + properties, invalid);
        }
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        Files.writeString(home.resolve(name), text);
    }
}
