package dev.waybill.cli.local;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.waybill.cli.CommandException;
import dev.waybill.cli.Exit;
import dev.waybill.cli.Subcommand;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.config.Setup;
import dev.waybill.support.text.Counts;
import dev.waybill.support.text.JUnitXml;
import dev.waybill.support.text.Spelling;
import dev.waybill.tools.test.TestFiles;
import dev.waybill.tools.test.TestResult;
import dev.waybill.tools.test.TestRunner;
import dev.waybill.tools.test.WorkflowTest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "test",
        description = {
            "Runs the tests in a home's tests folder, against the answers that they give.",
            "It needs no server, calls no destination, and skips every wait."
        },
        footer = {
            "",
            "Examples:",
            "  waybill test --home shop",
            "  waybill test --workflow refund --name \"lost reply\" --junit tests.xml"
        })
public final class TestCommand extends Subcommand {
    @Mixin
    private HomeOptions options = new HomeOptions();

    @Option(names = "--workflow", paramLabel = "NAME", description = "Test only this workflow. It may be repeated.")
    private List<String> workflows = new ArrayList<>();

    @Option(names = "--name", paramLabel = "TEXT", description = "Run only the tests that have this in their name.")
    private String name = "";

    @Mixin
    private JUnitOption junit = new JUnitOption();

    @Override
    public Exit run() throws InvalidHomeException {
        junit.requirePlace();
        Setup setup = options.home().read(options.properties());
        List<TestResult> results = run(setup, chosen(setup));
        long failed = results.stream().filter(result -> !result.passed()).count();
        screen().heading(Counts.of(results.size(), "test") + ": " + (results.size() - failed) + " passed, " + failed
                + " failed.");
        junit.write(JUnitXml.of(
                "waybill test", results.stream().map(TestResult::forJUnit).toList()));
        return failed == 0 ? Exit.DONE : Exit.FAILED;
    }

    /** A build must not pass because a slip of the fingers has left it without tests. */
    private List<WorkflowTest> chosen(Setup setup) throws InvalidHomeException {
        for (String workflow : workflows) {
            if (!setup.workflows().containsKey(workflow)) {
                throw new CommandException(
                        Exit.FAILED,
                        "--workflow: "
                                + Spelling.unknown(
                                        "workflow", workflow, setup.workflows().keySet()));
            }
        }
        List<WorkflowTest> all = TestFiles.read(options.home(), setup);
        List<WorkflowTest> chosen = all.stream()
                .filter(test -> workflows.isEmpty()
                        || workflows.contains(test.workflow().name()))
                .filter(test -> test.name().contains(name))
                .toList();
        if (chosen.isEmpty()) {
            throw new CommandException(
                    Exit.FAILED,
                    all.isEmpty()
                            ? "There are no tests in " + options.home().root().resolve("tests")
                                    + ". Write them in a .yaml file there; waybill init writes an example."
                            : "No test fits --workflow and --name.");
        }
        return chosen;
    }

    private List<TestResult> run(Setup setup, List<WorkflowTest> tests) {
        // What Camel and the runs log would bury the results.
        var log = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        Level before = log.getLevel();
        log.setLevel(Level.ERROR);
        try (var runner = new TestRunner(setup)) {
            return tests.stream().map(test -> show(runner.run(test))).toList();
        } finally {
            log.setLevel(before);
        }
    }

    private TestResult show(TestResult result) {
        screen().line((result.passed() ? "ok    " : "FAIL  ")
                + result.test().workflow().name() + ": " + result.test().name());
        Stream.concat(result.failures().stream(), result.story().stream())
                .forEach(line -> screen().line("      " + line));
        return result;
    }
}
