package dev.waybill.connector.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.run.Answer;
import dev.waybill.definition.destination.Limits;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.json.Json;
import dev.waybill.testing.TestNode;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two nodes' limiters to one destination, sharing the real ledger. */
class LimiterTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final LimiterStore shared = TestNode.shared().bean(LimiterStore.class);
    private final String name = "gate-" + UUID.randomUUID();
    private final UUID firstNode = UUID.randomUUID();
    private final UUID secondNode = UUID.randomUUID();
    private final List<BreakerChange> breakerChanges = new ArrayList<>();
    private final Limiter first = new Limiter(name, null, firstNode, shared, breakerChanges::add);
    private final Limiter second = new Limiter(name, null, secondNode, shared, breakerChanges::add);
    private Limits limits = new Limits(null, null, 2, Duration.ofSeconds(30));

    @Test
    void callsAreSpacedEvenlyAcrossNodesWithNoBurstAfterASilence() {
        limits = new Limits(Limits.Rate.parse("600/m"), null, 0, TIMEOUT);

        assertThat(Stream.of(first, second, first, second)
                        .map(limiter -> enter(limiter, NOW))
                        .map(admission -> admission instanceof Limiter.Admission.Admitted admitted
                                ? Duration.between(NOW, admitted.at()).toMillis()
                                : -1L))
                .containsExactly(0L, 100L, 200L, -1L);
        assertThat(admitted(first, NOW.plusSeconds(60))).isEqualTo(3);
    }

    @Test
    void callsThatASlowCommitHasBunchedAreSpacedAgain() {
        Limits.Rate rate = Limits.Rate.parse("10/s");

        assertThat(IntStream.range(0, 3)
                        .mapToLong(i -> Duration.between(NOW, first.departure(rate, NOW))
                                .toMillis()))
                .containsExactly(0L, 90L, 180L);
    }

    @Test
    void nodesShareAConcurrencyLimitAndGiveBackWhatTheyDoNotUse() {
        limits = new Limits(null, 20, 0, TIMEOUT);
        IntStream.range(0, 5).forEach(i -> enter(first, NOW));
        assertThat(admitted(second, NOW)).isEqualTo(14);

        IntStream.range(0, 4).forEach(i -> first.leave(limits, null, true, NOW));
        refresh(Set.of(firstNode, secondNode));
        refresh(Set.of(firstNode, secondNode));
        assertThat(admitted(second, NOW)).isEqualTo(5);

        refresh(Set.of(secondNode));
        assertThat(admitted(second, NOW)).isEqualTo(1);
    }

    @Test
    void farFromItsLimitsACallWritesNothing() {
        limits = new Limits(null, 256, 10, TIMEOUT);
        call(first, Answer.of(Outcome.CONFIRMED, ""));
        long version = shared.read(List.of(name)).get(0).version();

        IntStream.range(0, 100).forEach(i -> call(first, Answer.of(Outcome.CONFIRMED, "")));

        assertThat(shared.read(List.of(name)).get(0).version()).isEqualTo(version);
    }

    @Test
    void retryAfterHoldsBackEveryNodeForAtMostFifteenMinutes() {
        call(first, new Answer(Outcome.THROTTLED, "", 429, null, null, NOW.plus(Duration.ofDays(1)), null));
        refresh(Set.of());
        Instant end = NOW.plus(Duration.ofMinutes(15));

        assertThat(enter(second, NOW)).isEqualTo(new Limiter.Admission.Held(end));
        assertThat(admitted(second, end)).isEqualTo(100);
    }

    @Test
    void aThrottleThatNamesNoTimeHalvesEachNodesCallsOnceInFiveSeconds() {
        IntStream.range(0, 8).forEach(i -> List.of(first, second).forEach(limiter -> enter(limiter, NOW)));
        IntStream.range(0, 8).forEach(i -> first.leave(limits, Answer.of(Outcome.THROTTLED, ""), true, NOW));
        refresh(Set.of());
        IntStream.range(0, 8).forEach(i -> second.leave(limits, null, true, NOW));

        assertThat(admitted(first, NOW.plusSeconds(4))).isEqualTo(4);
        assertThat(admitted(second, NOW.plusSeconds(4))).isEqualTo(4);
        assertThat(admitted(first, NOW.plusSeconds(5))).isEqualTo(100);
    }

    @Test
    void failuresInARowOnAnyNodeOpenTheBreakerAndThenOneCallProbes() {
        call(first, Answer.of(Outcome.UNKNOWN, ""));
        call(first, Answer.of(Outcome.REJECTED, ""));
        call(first, Answer.of(Outcome.UNKNOWN, ""));
        call(second, Answer.of(Outcome.TRANSIENT, ""));
        refresh(Set.of());
        Instant cooled = NOW.plusSeconds(30);

        assertThat(enter(first, NOW)).isEqualTo(new Limiter.Admission.Held(cooled));
        assertThat(admitted(first, cooled) + admitted(second, cooled)).isEqualTo(1);
        first.leave(limits, null, true, cooled);
        assertThat(admitted(first, cooled))
                .as("a probe that was not made is given back")
                .isEqualTo(1);
        first.leave(limits, Answer.of(Outcome.CONFIRMED, ""), true, cooled);
        assertThat(admitted(first, cooled)).isEqualTo(100);
    }

    @Test
    void aDestinationThatServesThreeCallsInFourKeepsFlowingInWhateverOrderItAnswers() {
        limits = new Limits(null, null, 10, Duration.ofSeconds(30));
        for (int failuresBegin : new int[] {0, 0, 36, 0, 18, 36, 36}) {
            IntStream.range(0, 48).forEach(i -> enter(first, NOW));
            for (int i = 0; i < 48; i++) {
                boolean fails = i >= failuresBegin && i < failuresBegin + 12;
                first.leave(limits, Answer.of(fails ? Outcome.TRANSIENT : Outcome.CONFIRMED, ""), true, NOW);
            }
        }

        assertThat(breakerChanges).isEmpty();
    }

    @Test
    void underLoadTheBreakerOpensOnceTheFailuresOutnumberTheCallsInFlight() {
        limits = new Limits(null, null, 10, Duration.ofSeconds(30));
        IntStream.range(0, 20).forEach(i -> enter(first, NOW));

        IntStream.range(0, 20).forEach(i -> call(first, Answer.of(Outcome.UNKNOWN, "")));
        assertThat(breakerChanges).isEmpty();

        call(first, Answer.of(Outcome.UNKNOWN, ""));
        assertThat(breakerChanges).containsExactly(new BreakerChange.Opened(name));
    }

    @Test
    void aBreakerOpensAndClosesOnceForAllNodesHoweverManyProbesFail() {
        Answer failure = Answer.of(Outcome.TRANSIENT, "");
        enter(second, NOW);
        call(first, failure);
        call(first, failure);
        second.leave(limits, failure, true, NOW);

        enter(second, NOW.plusSeconds(30));
        second.leave(limits, failure, true, NOW.plusSeconds(31));
        enter(second, NOW.plusSeconds(61));
        second.leave(limits, Answer.of(Outcome.CONFIRMED, ""), true, NOW.plusSeconds(62));

        assertThat(breakerChanges)
                .containsExactly(
                        new BreakerChange.Opened(name), new BreakerChange.Closed(name, Duration.ofSeconds(62)));
    }

    @Test
    void aQueueIsLetOutOneCallFirstAndMoreWithEachAnswerAndNobodyJumpsIt() {
        first.pause("admin");
        first.queue();
        assertThat(first.wanted(limits, NOW)).isZero();
        first.resume(NOW);
        first.queue();

        assertThat(first.wanted(limits, NOW)).isEqualTo(1);
        assertThat(enter(first, NOW)).isEqualTo(new Limiter.Admission.Held(null));
        first.expect(List.of("run"), false);
        assertThat(first.wanted(limits, NOW)).isZero();
        call(first, Answer.of(Outcome.CONFIRMED, ""));
        assertThat(first.wanted(limits, NOW)).isEqualTo(2);
    }

    @Test
    void goodReadsNeitherHideFailingWritesNorCloseTheBreakerOnThem() {
        Answer failure = Answer.of(Outcome.UNKNOWN, "");
        call(first, failure);
        read(first, NOW);
        call(first, failure);
        Instant cooled = NOW.plusSeconds(30);
        assertThat(enter(first, NOW)).isEqualTo(new Limiter.Admission.Held(cooled));

        read(first, cooled);
        assertThat(admitted(first, cooled)).as("the next probe").isEqualTo(1);
        first.leave(limits, failure, true, cooled);
        assertThat(breakerChanges).containsExactly(new BreakerChange.Opened(name));
    }

    @Test
    void ifNoWriteComesToProbeReadsFlowAgainUntilTheNextWriteFails() {
        Answer failure = Answer.of(Outcome.TRANSIENT, "");
        call(first, failure);
        call(first, failure);
        Instant later = NOW.plusSeconds(60);
        read(first, later);
        assertThat(first.state().status(limits, later)).isEqualTo(LimiterState.Status.FLOWING);

        enter(first, later);
        first.leave(limits, failure, true, later);
        assertThat(first.state().status(limits, later)).isEqualTo(LimiterState.Status.BREAKER_OPEN);
    }

    @Test
    void aStateOfFormatOneHasNoFailedWrites() {
        String stored = """
            {"pausedBy":"admin","pausedUntil":"2030-01-01T00:00:01Z","halvedUntil":"2030-01-01T00:00:02Z","failures":7,MORE\
            "trippedAt":"2030-01-01T00:00:03Z","openUntil":"2030-01-01T00:00:04Z","probingUntil":"2030-01-01T00:00:05Z",\
            "lastSend":"2030-01-01T00:00:06Z","slots":{}}""";
        shared.replace(name, 0, stored.replace("MORE", ""), false);
        refresh(Set.of());

        assertThat(first.state().breaker())
                .isEqualTo(new Breaker(7, 0, NOW.plusSeconds(3), NOW.plusSeconds(4), NOW.plusSeconds(5)));
        assertThat(Json.write(first.state())).isEqualTo(stored.replace("MORE", "\"failedWrites\":0,"));
    }

    private void read(Limiter limiter, Instant now) {
        assertThat(enter(limiter, now)).isInstanceOf(Limiter.Admission.Admitted.class);
        limiter.leave(limits, Answer.of(Outcome.CONFIRMED, ""), false, now);
    }

    private Limiter.Admission enter(Limiter limiter, Instant now) {
        return limiter.enter("run", limits, TIMEOUT, InstantSource.fixed(now));
    }

    private void call(Limiter limiter, Answer answer) {
        assertThat(enter(limiter, NOW)).isInstanceOf(Limiter.Admission.Admitted.class);
        limiter.leave(limits, answer, true, NOW);
    }

    private long admitted(Limiter limiter, Instant now) {
        return IntStream.range(0, 100)
                .filter(i -> enter(limiter, now) instanceof Limiter.Admission.Admitted)
                .count();
    }

    private void refresh(Set<UUID> alive) {
        for (Limiter limiter : List.of(first, second)) {
            LimiterStore.Shared latest = shared.read(List.of(name)).get(0);
            limiter.refresh(new LimiterStore.Shared(name, latest.version(), latest.state(), false, alive));
        }
    }
}
