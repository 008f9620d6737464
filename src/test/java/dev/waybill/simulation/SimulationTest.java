package dev.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import dev.waybill.recovery.CaseAction;
import dev.waybill.recovery.CaseKind;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The promise, tried on many seeds. {@code -Dsimulation.seeds=N} tries more, and {@code -Dsimulation.seed=N} shows one. */
class SimulationTest {
    private static final long SEEDS = Long.getLong("simulation.seeds", 5000);

    @Test
    @DisabledIfSystemProperty(named = "simulation.seed", matches = ".+")
    void noSeedBreaksThePromiseAndMostRunsEndUnaided() {
        var tally = new Tally();

        LongStream.range(0, SEEDS)
                .parallel()
                .mapToObj(seed -> catchThrowable(() -> {
                    var simulation = new Simulation(seed);
                    tally.add(simulation.faultRate(), simulation.play());
                }))
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(lowestSeed -> fail(lowestSeed.getMessage(), lowestSeed.getCause()));

        System.out.printf("%d seeds kept the promise%n%s%n", SEEDS, tally);
        assertThat(tally.unaided()).isGreaterThan(0.6);
        assertThat(tally.caseKinds()).as("the kinds of case that arose").containsExactlyInAnyOrder(CaseKind.values());
        assertThat(tally.actions()).as("the actions that were taken").containsExactlyInAnyOrder(CaseAction.values());
    }

    @Test
    void aRepeatThatLeavesWhileTheFirstIsOnItsWayArrivesWithinTheKeysRetention() {
        assertThat(new Simulation(514_475).play().ended()).isNotNull();
    }

    @Test
    void aSeedAlwaysHasTheSameHistory() {
        for (long seed = 0; seed < 100; seed++) {
            assertThat(historyOf(seed)).isEqualTo(historyOf(seed));
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "simulation.seed", matches = ".+")
    void theGivenSeedKeepsThePromise() {
        System.out.println(historyOf(Long.parseLong(System.getProperty("simulation.seed"))));
    }

    private static String historyOf(long seed) {
        var simulation = new Simulation(seed);
        simulation.play();
        return simulation.history();
    }
}
