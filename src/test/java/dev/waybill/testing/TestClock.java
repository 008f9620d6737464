package dev.waybill.testing;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;

/** The node's clock, which tests move forward instead of sleeping. */
public final class TestClock implements InstantSource {
    /** The property that says how far ahead it starts. */
    public static final String AHEAD = "test.clock-ahead";

    private final AtomicReference<Duration> ahead = new AtomicReference<>(Duration.ZERO);

    @Override
    public Instant instant() {
        return Instant.now().plus(ahead.get()).truncatedTo(ChronoUnit.MICROS);
    }

    public void advance(Duration by) {
        ahead.updateAndGet(by::plus);
    }

    public static class InPlaceOfTheLedgers {
        @Bean
        @Primary
        TestClock testClock(Environment environment) {
            var clock = new TestClock();
            clock.advance(Duration.parse(environment.getProperty(AHEAD, "PT0S")));
            return clock;
        }
    }
}
