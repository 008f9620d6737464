package dev.waybill.benchmark;

import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures nodes that the launcher starts, and fails if a run does not have exactly its effects. */
@Command(name = "benchmark", showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
    /** In the order in which they run: each leaves the ledger fuller, two restart the node, and those from STRAIN on have their own. */
    enum Scenario {
        HTTP,
        JMS,
        SOURCE,
        EACH,
        SLOW,
        NODES,
        HANDOVER,
        HISTORY,
        WAITING,
        WATCHED,
        LOCK,
        INBOX,
        STRAIN,
        CLOSING,
        PURGE,
        MAIL,
        GUARD,
        TENANTS,
        ENCRYPTION,
        TESTS,
        UPGRADE,
        REPORT
    }

    @Parameters(paramLabel = "SCENARIO", description = "Any of ${COMPLETION-CANDIDATES}. With none, all.")
    private List<Scenario> chosen = List.of();

    @Option(names = "--time", description = "Multiplies each warm-up and each measurement.")
    private double time = 1;

    @Option(names = "--size", description = "Multiplies the numbers of runs and of items.")
    private double size = 1;

    @Option(names = "--launcher", description = "What starts a node.")
    private Path launcher = Path.of("waybill");

    @Option(names = "--help", usageHelp = true, description = "Shows this.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        if (!(time > 0 && size > 0)) {
            System.err.println("--time and --size must be above 0.");
            return CommandLine.ExitCode.USAGE;
        }
        try (var rig = new Rig(launcher.toAbsolutePath(), new Scale(time, size))) {
            Runtime.getRuntime().addShutdownHook(new Thread(rig::close));
            rig.start();
            var table = new Table(rig);
            var throughput = new Throughput(rig, table);
            Measurement first = !chosen.isEmpty() && Collections.min(chosen).compareTo(Scenario.STRAIN) >= 0
                    ? null
                    : throughput.overHttp();
            for (Scenario scenario : chosen.isEmpty() ? EnumSet.allOf(Scenario.class) : EnumSet.copyOf(chosen)) {
                switch (scenario) {
                    case HTTP -> throughput.costs(first);
                    case JMS -> throughput.overJms();
                    case SOURCE -> throughput.fromASource();
                    case EACH -> new LongLists(rig, table).measure();
                    case SLOW -> new SlowDestinations(rig, table).measure();
                    case NODES -> new TwoNodes(rig, table).measure();
                    case HANDOVER -> new Handovers(rig, table).measure();
                    case TESTS -> new WorkflowTests(launcher.toAbsolutePath(), table).measure();
                    case HISTORY -> {
                        Measurement empty = throughput.onOneNode();
                        List<Lists.Search> searches = new History(rig, table).fill();
                        throughput.onAFullLedger(empty);
                        new Lists(rig, table).measure(searches);
                    }
                    case CLOSING -> new ClosingConnections(launcher.toAbsolutePath(), rig.scale(), table).measure();
                    case PURGE -> Purging.measure(launcher.toAbsolutePath(), rig.scale(), table);
                    case MAIL -> new Attachments(launcher.toAbsolutePath(), rig.scale(), table).measure();
                    case TENANTS -> ManyTenants.measure(launcher.toAbsolutePath(), rig.scale(), table);
                    case ENCRYPTION -> EncryptionCost.measure(launcher.toAbsolutePath(), rig.scale(), table);
                    case GUARD -> new GuardCost(launcher.toAbsolutePath(), rig.scale(), table).measure();
                    case UPGRADE -> Upgrade.measure(rig, launcher.toAbsolutePath(), table);
                    case REPORT -> Report.measure(launcher.toAbsolutePath(), rig.scale(), table);
                    case WAITING -> new IdleNode(rig, table).withWaitingRuns();
                    case LOCK -> new LockQueues(rig, table).measure();
                    case INBOX -> FullInbox.measure(rig, table);
                    case WATCHED -> new IdleNode(rig, table).withWatchedRuns();
                    case STRAIN -> new Strain(launcher.toAbsolutePath(), rig.scale(), table).measure();
                }
            }
        }
        return CommandLine.ExitCode.OK;
    }
}
