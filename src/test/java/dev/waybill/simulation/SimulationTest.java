package dev.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/** The promise, tried on many seeds. {@code -Dsimulation.seeds=N} tries more, and {@code -Dsimulation.seed=N} shows one. */
@ExtendWith(Quiet.class)
class SimulationTest {
    private static final Long SEEDS = Long.getLong("simulation.seeds");
    private static final int FOR_THE_RAREST_CASES = 20_000;
    private static final long FROM = Long.getLong("simulation.from", 0);

    @Test
    @DisabledIfSystemProperty(named = "simulation.seed", matches = ".+")
    void noSeedBreaksThePromiseAndMostRunsEndUnaided() {
        var tally = new Tally();
        long homes = SEEDS == null ? 20 : LongMath.divide(SEEDS, Seeds.OF_A_HOME, RoundingMode.UP);
        int each = SEEDS == null ? 16 : Seeds.OF_A_HOME;
        var watch = Stopwatch.createStarted();

        List<AssertionError> failures = Seeds.play(FROM / Seeds.OF_A_HOME, homes, each, tally);

        System.out.printf("%d seeds in %s%n%s%n", homes * each, watch, tally);

        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        assertThat(tally.unaided()).isGreaterThan(0.6);
        assertThat(tally.hasFallbacksAndChildren()).isTrue();
        assertThat(tally.hasRunsWithinAndPastLimits()).isTrue();
        assertThat(tally.caseKinds()).contains(CaseKind.UNKNOWN_OUTCOME, CaseKind.REJECTED, CaseKind.APPROVAL);
        if (homes * each >= FOR_THE_RAREST_CASES) {
            // A defect fails its seed before the run is stuck. No workflow is reloaded, so no run can migrate.
            assertThat(tally.caseKinds()).isEqualTo(EnumSet.complementOf(EnumSet.of(CaseKind.STUCK)));
            assertThat(tally.actions()).isEqualTo(EnumSet.complementOf(EnumSet.of(CaseAction.MIGRATE)));
        }
    }

    @Test
    void aSeedHasTheSameHistoryWhateverWasPlayedBeforeIt() {
        for (long first = 0; first < 3 * Seeds.OF_A_HOME; first += Seeds.OF_A_HOME) {
            try (Engine engine = Seeds.engineFor(first)) {
                List<Long> seeds = LongStream.range(first, first + 10).boxed().toList();
                List<String> histories =
                        seeds.stream().map(seed -> historyOf(engine, seed)).toList();

                assertThat(Lists.reverse(seeds))
                        .map(seed -> historyOf(engine, seed))
                        .isEqualTo(Lists.reverse(histories));
            }
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "simulation.seed", matches = ".+")
    void theGivenSeedKeepsThePromise() {
        long seed = Long.getLong("simulation.seed");
        try (Engine engine = Seeds.engineFor(seed)) {
            System.out.println(historyOf(engine, seed));
        }
    }

    private static String historyOf(Engine engine, long seed) {
        var simulation = new Simulation(engine, seed, Seeds.breachOf(seed));
        simulation.play();
        return simulation.history();
    }
}
