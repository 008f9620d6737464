package dev.waybill.node.server;

import static dev.waybill.testing.Holds.hang;
import static dev.waybill.testing.Steps.lookup;
import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.after;
import static dev.waybill.tools.sandbox.Behaviour.applyThen;
import static dev.waybill.tools.sandbox.Behaviour.honest;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.routes.CrashPoint;
import dev.waybill.testing.Broker;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Steps;
import dev.waybill.testing.TestHome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A real {@code serve} process, killed once with all these runs at their worst moments, and started again. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CrashIT {
    private static final int BURST = 40;
    private static final int LAST = Integer.MAX_VALUE;

    private final TestHome home = new TestHome();
    private final List<Scenario> scenarios = new ArrayList<>();
    private final Scenario plain = scenario(write("first"), write("a"), write("b"));
    private final Scenario keyed = scenario(write("first"), write("keyed"), write("b"));
    private final Scenario found = scenario(write("a", lookup("a", "200ms")), write("b"));
    private final Scenario unsent = scenario(write("a", lookup("a", "200ms")), write("b"));
    private final Scenario undoing = scenario(undoable("a"), undoable("b"), write("c"));
    private final Scenario branches = scenario(
            Steps.parallel(
                    "all",
                    undoable("keyed", "each: ${[1, 2, 3]}"),
                    undoable("a", lookup("a", "200ms")),
                    Steps.step("pause", "wait: 3s")),
            write("last"));
    private final Scenario undoingAList = scenario(undoable("a", "each: ${[1, 2, 3]}"), write("last"));
    private final LongProcess process = new LongProcess(scenario(write("a")));
    private final Scenario scheduled = scenario(write("keyed"))
            .workflow(
                    "triggers: [{schedule: '* * * * * *', input: {at: '${scheduledAt}'}}]",
                    write("keyed", "body: {at: '${input.at}'}"));
    private final Scenario queued = scenario(write("keyed"));
    private final Scenario slow = scenario(write("a"), write("b"));
    private final Map<String, Scenario> frozen =
            crashPoints().collect(Collectors.toMap(point -> point, point -> compensating()));
    private ServeProcess node;
    private Instant restarted;

    /** Each point at each of the five calls of {@link #compensating}: three steps, and two undos. */
    static Stream<String> crashPoints() {
        return Stream.of(CrashPoint.values())
                .flatMap(point -> IntStream.rangeClosed(1, point == CrashPoint.BEFORE_RELEASE ? 1 : 5)
                        .mapToObj(nth -> point + "-" + nth));
    }

    @BeforeAll
    void killItAtTheWorstMoments() {
        plain.world.script("POST a", applyThen(hang()));
        keyed.world.script("POST keyed", applyThen(hang()));
        found.world.script("POST a", applyThen(hang()));
        unsent.world.script("POST a", hang());
        undoing.world.script("POST c", status(400));
        undoing.world.script("DELETE b", applyThen(hang()));
        branches.world.script("POST keyed", honest(), applyThen(hang()));
        branches.world.script("POST a", applyThen(hang()));
        undoingAList.world.script("POST last", status(400));
        undoingAList.world.script("DELETE a", honest(), applyThen(hang()));
        node = new ServeProcess(home, "--spring.main.sources=" + FreezeAtCrashPoints.class.getName()).awaitReady();
        queued.finish();

        try (var agent = new Broker(home, "agent")) {
            // The run that freezes before it is durable keeps one of the queue's consumers, so it goes last.
            frozen.keySet().stream()
                    .sorted(Comparator.comparing("BEFORE_INTENT-1"::equals))
                    .forEach(point -> {
                        agent.request(frozen.get(point).request(point, "{}"));
                        Scenario.patiently().until(() -> node.output().contains(FreezeAtCrashPoints.wordOf(point)));
                    });
            scheduled.world.script("POST keyed", applyThen(hang()));
            scheduled.reached("POST keyed", scheduled.world.visits().size() + 1);
            Map<Scenario, String> moments = Map.of(
                    plain, "POST a", keyed, "POST keyed", found, "POST a", unsent, "POST a", undoing, "DELETE b");
            moments.keySet().forEach(Scenario::start);
            branches.start();
            undoingAList.start();
            process.begin(home.as("agent"));
            moments.forEach((scenario, route) -> scenario.reached(route, 1));
            branches.reached("POST a", 1);
            branches.reached("POST keyed", 2);
            undoingAList.reached("DELETE a", 2);
            IntStream.range(0, BURST).forEach(i -> agent.request(queued.request("burst-" + i, "{}")));
        }
        node.kill();
        node = new ServeProcess(home).awaitReady();
        restarted = Instant.now();
    }

    @AfterAll
    void stop() {
        node.terminate();
        scenarios.forEach(scenario -> scenario.world.close());
        home.close();
    }

    @Test
    void aPlainWriteIsInDoubtAndNotRepeated() {
        assertThat(plain.atRest().openCase("unknown-outcome").path("reason").asString())
                .contains("its node stopped");
        assertThat(plain.story()).containsExactly("+first", "+a");
    }

    @Test
    void aKeyedWriteGoesOnUnderItsKeyAndKeepsItsAttempts() {
        assertThat(keyed.atRest().attempts("keyed")).containsExactly("call unknown", "call confirmed");
        assertThat(keyed.story()).containsExactly("+first", "+keyed", "+b");
        assertThat(keyed.start().json().path("duplicate").asBoolean()).isTrue();
    }

    @Test
    void aLookupSettlesItEitherWay() {
        for (Scenario scenario : List.of(found, unsent)) {
            assertThat(scenario.atRest().state()).isEqualTo("completed");
            assertThat(scenario.story()).containsExactly("+a", "+b");
        }
    }

    @Test
    void aCompensationGoesOn() {
        assertThat(undoing.atRest().state()).isEqualTo("compensated");
        assertThat(undoing.story()).containsExactly("+a", "+b", "-b", "-a");
        assertThat(undoing.world.visits("POST c")).hasSize(1);
    }

    @Test
    void branchesListsAndWaitsGoOnWhereTheyWere() {
        assertThat(branches.atRest().state()).isEqualTo("completed");
        assertThat(branches.story()).containsExactlyInAnyOrder("+keyed", "+keyed", "+keyed", "+a", "+last");
        assertThat(undoingAList.atRest().state()).isEqualTo("compensated");
        assertThat(undoingAList.story()).containsExactly("+a", "+a", "+a", "-a", "-a", "-a");
    }

    @Test
    void childrenLocksSignalsAndFallbacksGoOnWhereTheyWere() {
        process.assertGoesOnAt(home.as("agent"));
    }

    @Test
    void aScheduleStartsOneRunForEachTimeBeforeDuringAndAfterTheOutage() {
        Scenario.patiently().untilAsserted(() -> {
            // A write that is repeated after the kill keeps its key, and a second run would have another.
            List<Instant> times = scheduled.world.visits().stream()
                    .collect(Collectors.toMap(
                            visit -> visit.header("Idempotency-Key"),
                            visit -> Instant.parse(visit.body().path("at").asString()),
                            (first, repeat) -> first))
                    .values()
                    .stream()
                    .sorted()
                    .toList();

            assertThat(times).anyMatch(restarted::isBefore);
            assertThat(times)
                    .isEqualTo(IntStream.range(0, times.size())
                            .mapToObj(i -> times.get(0).plusSeconds(i))
                            .toList());
            assertThat(scheduled.story()).hasSameSizeAs(times);
        });

        home.delete(scheduled.file());
        assertThat(home.as("admin").post("/v1/reload", "").status()).isEqualTo(200);
    }

    @Test
    void everyMessageThatTheBrokerTookIsRunOnce() {
        IntStream.range(0, BURST)
                .forEach(i -> assertThat(
                                queued.until("burst-" + i, RunView::atRest).state())
                        .isEqualTo("completed"));
        assertThat(queued.story()).hasSize(BURST + 1);
    }

    @ParameterizedTest
    @MethodSource("crashPoints")
    void aRunResumesFromEveryCrashPointWithNothingTwiceAndNothingLost(String point) {
        Scenario scenario = frozen.get(point);

        assertThat(scenario.until(point, RunView::atRest).state()).isEqualTo("compensated");
        assertThat(scenario.story()).containsExactly("+a", "+keyed", "-keyed", "-a");
    }

    @Test
    void aSecondProcessOnTheHomeIsRefused() {
        var second = new ServeProcess(home, "--server.port=" + TestHome.freePort());

        assertThat(second.awaitExit()).isEqualTo(1);
        assertThat(second.output()).contains("already in use").hasLineCount(1);
    }

    @Test
    @Order(LAST)
    void sigtermLetsTheCallInFlightFinishAndBeginsNoOther() {
        slow.world.script("POST a", after(Duration.ofSeconds(1), honest()));
        slow.start();
        slow.reached("POST a", 1);

        node.terminate();
        assertThat(slow.story()).containsExactly("+a");
        assertThat(node.output()).doesNotContain("ERROR", "\tat ");
        node = new ServeProcess(home).awaitReady();

        assertThat(slow.atRest().attempts("a")).containsExactly("call confirmed");
        assertThat(slow.story()).containsExactly("+a", "+b");
    }

    private Scenario compensating() {
        Scenario scenario = scenario(
                undoable("a", lookup("a", "200ms")),
                undoable("keyed", "timeout: 4s"),
                write("last", lookup("last", "200ms")));
        scenario.world.always("POST last", status(400));
        return scenario;
    }

    private Scenario scenario(String... steps) {
        Scenario scenario = new Scenario(home).destination("timeout", "8s").steps(steps);
        scenarios.add(scenario);
        return scenario;
    }
}
