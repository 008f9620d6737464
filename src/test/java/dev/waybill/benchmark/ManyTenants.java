package dev.waybill.benchmark;

import static dev.waybill.benchmark.Table.text;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.run.RunState;
import dev.waybill.definition.config.Home;
import dev.waybill.testing.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What sliding limits cost, what 10,000 tenants cost, and what one tenant's backlog costs another. */
record ManyTenants(Rig rig, ServedHome node, Table table) {
    private static final int CALLERS = 64;
    private static final int TURNS = 4;
    private static final int STARTS = 3;

    static void measure(Path launcher, Scale scale, Table table) throws Exception {
        try (var rig = new Rig(launcher, scale)) {
            var tenants = new ManyTenants(rig, rig.startNode(Map.of()), table);
            tenants.start();
            tenants.limits();
            tenants.backlog();
        }
    }

    private void start() throws IOException {
        Path home = node.home().root();
        String order = Files.readString(home.resolve("routes/order.yaml"));
        Files.writeString(
                home.resolve("routes/limited.yaml"),
                order.replace(
                        "workflow: order",
                        "workflow: limited\nlimits: [{by: '${input.order}', sum: '${input.amount}', max: 200, per: 24h}]"));
        Files.writeString(
                home.resolve("routes/shop.yaml"),
                order.replace("workflow: order", "workflow: shop\ntenant: ${input.shop}")
                        .replace("to: quick", "to: shops"));
        Path properties = home.resolve(Home.PROPERTIES);
        Files.writeString(
                properties,
                Files.readAllLines(properties).stream()
                        .filter(line -> line.startsWith("waybill.destinations.quick."))
                        .map(line -> line.replace(".quick.", ".shops."))
                        .collect(joining("\n", "\n", "\nspring.config.import=optional:configtree:secrets\n")),
                StandardOpenOption.APPEND);
        Path secrets = Files.createDirectory(home.resolve("secrets"));
        int count = Math.max(2, rig.scale().count(10_000));
        for (int i = 0; i < count; i++) {
            Files.writeString(
                    secrets.resolve("waybill.destinations.shops.tenants.shop" + i + ".auth.bearer"), Job.newId());
        }
        var with = new ArrayList<String>();
        var without = new ArrayList<String>();
        for (int turn = 0; turn < STARTS; turn++) {
            Path aside = Files.move(secrets, home.resolve("aside"));
            without.add(restart());
            Files.move(aside, secrets);
            with.add(restart());
        }
        table.row(text("Starts with %,d tenants", count), String.join("; ", with), "2 s and 50 MiB more");
        table.row("Starts without them, in turns", String.join("; ", without));
    }

    private String restart() throws IOException {
        node.stop();
        long start = System.nanoTime();
        node.start("");
        return text("%.1f s, %s", (System.nanoTime() - start) / 1e9, node.residentMemory());
    }

    /** The two take turns, so that a machine whose speed drifts slows both alike. */
    private void limits() throws Exception {
        load("order", Throughput.COLD / 3);
        load("limited", 2 * Throughput.COLD / 3);
        Measurement limited = load("limited", 1);
        Measurement free = load("order", 1);
        for (int turn = 1; turn < TURNS; turn++) {
            if (turn % 2 == 0) {
                limited = limited.plus(load("limited", 1));
            }
            free = free.plus(load("order", 1));
            if (turn % 2 == 1) {
                limited = limited.plus(load("limited", 1));
            }
        }
        table.row("With a limit on distinct values", limited.speed());
        table.row("Without it, in turns", free.speed());
        table.row("With a limit, against without", limited.shareOf(free), "85 %");
    }

    private Measurement load(String workflow, int warmUp) throws Exception {
        return new Load(rig, CALLERS, caller -> node.agent(), () -> job(workflow, 0))
                .measure(rig.scale().seconds(warmUp), rig.scale().seconds(10), List.of(node));
    }

    private void backlog() throws Exception {
        String alone = median();
        assertThat(node.operator()
                        .post("/v1/destinations/shops@shop1/pause", "")
                        .status())
                .isEqualTo(200);
        int held = rig.scale().count(10_000);
        Api operator = node.operator();
        IntStream.range(0, held)
                .parallel()
                .forEach(i -> assertThat(
                                operator.post("/v1/runs", job("shop", 1).request())
                                        .status())
                        .isEqualTo(202));
        table.row(text("A tenant's median run, beside %,d of another's that are held back", held), median(), "120 %");
        table.row("The same alone", alone);
    }

    private String median() throws Exception {
        var times = new ArrayList<Duration>();
        try (Caller caller = node.agent()) {
            for (int i = 0; i < 1000; i++) {
                times.add(rig.run(job("shop", 0), caller));
            }
        }
        List<Duration> warm = times.stream().skip(times.size() / 2).sorted().toList();
        return text("%.1f ms", warm.get(warm.size() / 2).toNanos() / 1e6);
    }

    private static Job job(String workflow, int shop) {
        String id = Job.newId();
        return new Job(
                id,
                workflow,
                "{\"amount\": 100, \"order\": \"%s\", \"shop\": \"shop%d\"}".formatted(id, shop),
                RunState.COMPLETED,
                Job.ORDER);
    }
}
