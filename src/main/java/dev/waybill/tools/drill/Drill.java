package dev.waybill.tools.drill;

import dev.waybill.connector.http.StandaloneHttp;
import dev.waybill.definition.config.InvalidHomeException;
import dev.waybill.ledger.database.LedgerAddress;
import dev.waybill.ledger.log.LedgerReader;
import dev.waybill.node.embedded.DataFolder;
import dev.waybill.node.embedded.RandomTokens;
import dev.waybill.node.embedded.postgres.EmbeddedPostgres;
import dev.waybill.support.threads.Threads;
import dev.waybill.tools.drill.checks.Claim;
import dev.waybill.tools.drill.checks.Observation;
import dev.waybill.tools.drill.proxy.FaultProxy;
import dev.waybill.tools.drill.proxy.Upstream;
import dev.waybill.tools.drill.proxy.WebhookRelay;
import dev.waybill.tools.scratch.Narrator;
import dev.waybill.tools.scratch.NodeProcess;
import dev.waybill.tools.scratch.ScratchHome;
import dev.waybill.tools.scratch.Teardown;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Sets a drill up, holds its trials, and takes it all down again, also on a signal. */
public final class Drill {
    private final DrillPlan plan;
    private final Class<?> main;
    private final Narrator narrator;
    private final Teardown teardown;
    private final Map<String, Trial> trials = new ConcurrentHashMap<>();
    private final Set<String> doubtedUndos = ConcurrentHashMap.newKeySet();

    private Drill(DrillPlan plan, Class<?> main, Narrator narrator, Teardown teardown) {
        this.plan = plan;
        this.main = main;
        this.narrator = narrator;
        this.teardown = teardown;
    }

    /**
     * @param main the class that runs {@code serve}
     * @param leftBehind hears what stands at the destinations, however the drill ends
     * @return nothing if a signal ended it
     * @throws ScratchException if it could not get as far as its trials
     */
    public static Optional<DrillReport> run(
            DrillPlan plan, Class<?> main, Narrator narrator, Consumer<List<Leftover>> leftBehind) {
        return Teardown.around(
                "The drill", narrator, teardown -> new Drill(plan, main, narrator, teardown).hold(leftBehind));
    }

    private DrillReport hold(Consumer<List<Leftover>> leftBehind)
            throws IOException, InterruptedException, InvalidHomeException {
        narrator.waiting("Starting a scratch Waybill");
        ScratchHome firstHome = teardown.own(() -> new ScratchHome("drill"));
        ScratchHome secondHome = teardown.own(() -> new ScratchHome("drill"));
        var firstApi = new NodeApi(firstHome);
        WebhookRelay webhooks =
                teardown.own(() -> new WebhookRelay(plan.options().webhookPort(), plan.settings(), firstApi));
        LedgerAddress ledger = startLedger(firstHome.root().resolve("ledger"));
        teardown.atTheEnd(() -> {
            if (!trials.isEmpty()) {
                leftBehind.accept(Leftover.of(plan, trials.values(), doubtedUndos));
            }
        });
        var upstream = new Upstream(
                plan.settings(),
                teardown.own(() -> new StandaloneHttp(plan.settings())),
                "http://127.0.0.1:" + firstHome.sparePort() + "/" + RandomTokens.random());
        LedgerReader transcripts = teardown.own(() -> new LedgerReader(ledger));
        FaultProxy proxy = teardown.own(() -> new FaultProxy(plan.destinations(), upstream, trials));

        var furniture = new ScratchFiles(plan, proxy, upstream.maker(), ledger);
        furniture.moveInto(firstHome, DrillContext.FIRST);
        furniture.moveInto(secondHome, DrillContext.SECOND);
        NodeProcess first = node(firstHome);
        NodeProcess second = node(secondHome);
        start(plan.needsSecondNode() ? List.of(first, second) : List.of(first));

        ExecutorService threads = Executors.newCachedThreadPool(Threads.named("drill"));
        teardown.atTheEnd(threads::shutdownNow);
        var rig = new DrillContext(
                plan,
                firstApi,
                new NodeApi(secondHome),
                new TrialRuns(transcripts, plan.workflows()),
                upstream,
                webhooks,
                threads);
        DrillReport findings = new Trials(rig, trials, narrator).hold(first, second);
        findings.verdicts().stream()
                .filter(verdict ->
                        verdict.observed() instanceof Observation.Broken broken && broken.claim() == Claim.UNDO)
                .forEach(verdict -> doubtedUndos.add(verdict.step()));
        return findings;
    }

    /** It runs under this process, so that it outlives the node that is killed. */
    private LedgerAddress startLedger(Path folder) throws IOException, InterruptedException {
        DataFolder data = teardown.own(() -> DataFolder.lock(folder));
        return teardown.own(() -> EmbeddedPostgres.start(data)).address();
    }

    /** It is killed rather than stopped, since nothing that it holds is kept, and it should send nothing more. */
    private NodeProcess node(ScratchHome home) throws IOException, InterruptedException {
        var node = new NodeProcess(home, main);
        teardown.atTheEnd(() -> {
            node.kill();
            node.close();
        });
        return node;
    }

    private void start(List<NodeProcess> nodes) throws IOException, InterruptedException {
        for (NodeProcess node : nodes) {
            node.launch();
        }
        for (NodeProcess node : nodes) {
            node.awaitReady(() -> narrator.waiting("Starting a scratch Waybill"));
        }
        narrator.event(
                "A scratch Waybill is up behind the proxy, with " + (nodes.size() == 1 ? "one node" : "two nodes"));
    }
}
