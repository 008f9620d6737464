package dev.waybill.connector.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.answer.CallResult;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RouteGateTest {
    private static final CallResult MADE = CallResult.Fault.unknown("was made");

    private final RouteGate gate = new RouteGate();

    @Test
    void aChangeWaitsForTheCallInFlightAndNoOtherBeginsMeanwhile() throws InterruptedException {
        var begun = new CompletableFuture<Void>();
        var answer = new CompletableFuture<CallResult>();
        new Thread(() -> gate.pass(Duration.ofMinutes(1), () -> {
                    begun.complete(null);
                    return answer.join();
                }))
                .start();
        begun.join();
        var answeredFirst = new CompletableFuture<Boolean>();
        var change = new Thread(() -> {
            Runnable open = gate.shut();
            answeredFirst.complete(answer.isDone());
            open.run();
        });
        change.start();
        while (change.isAlive() && change.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
        }

        assertThat(gate.pass(Duration.ZERO, () -> MADE))
                .isEqualTo(CallResult.Fault.neverLeft("the Camel routes are being reloaded"));
        answer.complete(MADE);
        change.join();

        assertThat(answeredFirst).isCompletedWithValue(true);
        assertThat(gate.pass(Duration.ZERO, () -> MADE)).isSameAs(MADE);
    }
}
