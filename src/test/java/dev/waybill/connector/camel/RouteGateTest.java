package dev.waybill.connector.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.answer.CallResult;
import dev.waybill.definition.config.Setup;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RouteGateTest {
    private static final CallResult MADE = CallResult.Fault.unknown("was made");

    private static final Setup.CamelFile FILE = new Setup.CamelFile("a.yaml", "old", Set.of(), false);

    private final RouteGate gate = new RouteGate();

    @BeforeEach
    void open() {
        gate.openTo(Set.of(FILE));
    }

    @Test
    void aCallDoesNotEnterAnotherVersionOfItsFile() {
        gate.shut();
        gate.openTo(Set.of(new Setup.CamelFile("a.yaml", "new", Set.of(), false)));

        assertThat(gate.pass(Optional.of(FILE), Duration.ZERO, () -> MADE)).isSameAs(RouteGate.SHUT);
    }

    @Test
    void aChangeWaitsForTheCallInFlightAndNoOtherBeginsMeanwhile() throws InterruptedException {
        var begun = new CompletableFuture<Void>();
        var answer = new CompletableFuture<CallResult>();
        new Thread(() -> gate.pass(Optional.of(FILE), Duration.ofMinutes(1), () -> {
                    begun.complete(null);
                    return answer.join();
                }))
                .start();
        begun.join();
        var answeredFirst = new CompletableFuture<Boolean>();
        var change = new Thread(() -> {
            gate.shut();
            answeredFirst.complete(answer.isDone());
            gate.openTo(Set.of(FILE));
        });
        change.start();
        while (change.isAlive() && change.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
        }

        assertThat(gate.pass(Optional.of(FILE), Duration.ZERO, () -> MADE)).isEqualTo(RouteGate.SHUT);
        answer.complete(MADE);
        change.join();

        assertThat(answeredFirst).isCompletedWithValue(true);
        assertThat(gate.pass(Optional.of(FILE), Duration.ZERO, () -> MADE)).isSameAs(MADE);
    }
}
