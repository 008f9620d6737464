package dev.waybill.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.Candidates;
import dev.waybill.cli.CommandException;
import dev.waybill.cli.Exit;
import dev.waybill.cli.Subcommand;
import dev.waybill.cli.TextInput;
import dev.waybill.cli.Waybill;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.definition.config.Setup;
import dev.waybill.support.json.TypedJson;
import dev.waybill.support.text.Spelling;
import dev.waybill.support.text.Worded;
import dev.waybill.tools.drill.Drill;
import dev.waybill.tools.drill.DrillPlan;
import dev.waybill.tools.drill.DrillReport;
import dev.waybill.tools.drill.Inputs;
import dev.waybill.tools.drill.JUnitReport;
import dev.waybill.tools.drill.checks.Check;
import dev.waybill.tools.drill.checks.Observation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "drill",
        description = {
            "Injects faults between a scratch Waybill and your test destinations, and verifies what a workflow claims of them.",
            "It makes real writes, and asks first. Any --property=value overrides the home's."
        },
        footer = {
            "",
            "Examples:",
            "  waybill drill refund --input drills/refund.json",
            "  waybill drill refund --input drills/refund.json --check key,settle --yes --junit drill.xml"
        })
public final class DrillCommand extends Subcommand {
    private static final int MAX_PORT = 65_535;

    @Parameters(paramLabel = "WORKFLOW", description = "The workflow to drill.")
    private String workflow = "";

    @Option(
            names = "--input",
            required = true,
            paramLabel = "FILE",
            description =
                    "An input, as JSON. Each trial gets its own text for {{trial}}, and number for \"{{number}}\".")
    private Path input = Path.of("");

    @Option(names = "--step", split = ",", paramLabel = "ID", description = "Drill only these steps.")
    private Set<String> steps = new LinkedHashSet<>();

    @Option(
            names = "--check",
            split = ",",
            paramLabel = "NAME",
            completionCandidates = Candidates.Checks.class,
            description = "Try only these: ${COMPLETION-CANDIDATES}.")
    private List<String> checks = new ArrayList<>();

    @Option(names = "--yes", description = "Make the writes without asking.")
    private boolean yes;

    @Mixin
    private JUnitOption junit = new JUnitOption();

    @Option(names = "--strict", description = "Fail also when something is not verifiable.")
    private boolean strict;

    @Option(
            names = "--webhook-port",
            paramLabel = "PORT",
            description = "Take the destinations' webhooks on this local port.")
    private @Nullable Integer webhookPort;

    @Option(names = "--timeout", paramLabel = "TIME", description = "For one trial, on top of its settle. Default: 5m.")
    private Duration timeout = Duration.ofMinutes(5);

    @Option(names = "--max-wait", paramLabel = "TIME", description = "What wait steps are cut to. Default: 1s.")
    private Duration maxWait = Duration.ofSeconds(1);

    @Mixin
    private HomeOptions home = new HomeOptions();

    @Override
    public Exit run() throws InvalidHomeException {
        DrillPlan plan = plan();
        var story = new DrillText(screen(), plan);
        junit.requirePlace();
        story.warning();
        requireConsent();

        return Drill.run(plan, Waybill.class, Progress.on(screen()), story::leftovers)
                .map(findings -> conclude(findings, story))
                .orElse(Exit.FAILED);
    }

    private DrillPlan plan() throws InvalidHomeException {
        DrillPlan.Options options = options();
        Setup setup = home.home().read(home.properties(), shell().environment());

        return DrillPlan.of(
                new DrillPlan.Source(home.home(), home.properties(), shell().environment(), setup),
                workflow,
                new Inputs(template(), new SecureRandom()),
                options);
    }

    private JsonNode template() {
        try {
            JsonNode template = TypedJson.VALUE.read(TextInput.read(input));
            if (!template.isObject()) {
                throw new CommandException(
                        Exit.FAILED,
                        input + " is not a JSON object. Write the workflow's input there, and nothing else.");
            }
            return template;
        } catch (TypedJson.UnreadableException e) {
            throw new CommandException(Exit.FAILED, input + " " + e.getMessage());
        }
    }

    private DrillPlan.Options options() {
        if (webhookPort != null && (webhookPort < 1 || webhookPort > MAX_PORT)) {
            throw misuse("--webhook-port must be from 1 to " + MAX_PORT);
        }
        Set<Check> chosen = checks.stream()
                .map(word -> Worded.parse(Check.class, word)
                        .orElseThrow(() -> misuse(Spelling.unknown("check", word, Worded.words(Check.class)))))
                .collect(Collectors.toSet());
        return new DrillPlan.Options(steps, chosen, webhookPort, timeout, maxWait);
    }

    private void requireConsent() {
        if (yes) {
            return;
        }
        if (!shell().interactive()) {
            throw new CommandException(
                    Exit.FAILED, "There is no terminal to ask at, so nothing was sent. Give --yes to go ahead.");
        }
        screen().out().print("Are these test destinations? Type yes to go ahead: ");
        screen().out().flush();
        try {
            String answer = new BufferedReader(new InputStreamReader(shell().input(), UTF_8)).readLine();
            if (answer == null || !answer.strip().matches("(?i)y(es)?")) {
                throw new CommandException(Exit.FAILED, "Nothing was sent.");
            }
        } catch (IOException e) {
            throw CommandException.cannot("read the answer", e);
        }
    }

    private Exit conclude(DrillReport findings, DrillText story) {
        story.findings(findings);
        junit.write(JUnitReport.of(findings));
        if (findings.count(Observation.Broken.class) > 0) {
            return Exit.BROKEN_CLAIM;
        }
        return strict && findings.count(Observation.Unverifiable.class) > 0 ? Exit.UNVERIFIED : Exit.DONE;
    }
}
