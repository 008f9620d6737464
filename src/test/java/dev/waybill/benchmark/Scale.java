package dev.waybill.benchmark;

import java.time.Duration;

/** How much of the full benchmark to run. */
record Scale(double time, double size) {
    Duration seconds(int full) {
        return Duration.ofMillis(Math.round(1000 * full * time));
    }

    int count(int full) {
        return Math.toIntExact(Math.max(1, Math.round(full * size)));
    }
}
