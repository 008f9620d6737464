package dev.waybill.benchmark;

import static dev.waybill.benchmark.Table.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * What encryption costs. Two nodes, each with a ledger of its own, take turns from their first run on. So both are equally
 * warm however short the benchmark is, and neither compiles through more of the other's turns.
 */
record EncryptionCost(Rig rig, ServedHome clear, ServedHome encrypted) {
    private static final int CALLERS = 64;
    private static final int WARMING_ROUNDS = 3;
    private static final int ROUNDS = 3;
    private static final int TURN = 5;

    private record Pair(Measurement clear, Measurement encrypted) {
        Pair plus(Pair other) {
            return new Pair(clear.plus(other.clear), encrypted.plus(other.encrypted));
        }
    }

    static void measure(Path launcher, Scale scale, Table table) throws Exception {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        try (var rig = new Rig(launcher, scale)) {
            var cost = new EncryptionCost(
                    rig,
                    rig.startNode(Map.of()),
                    rig.startNode(Map.of(
                            "waybill.encryption.keys", Base64.getEncoder().encodeToString(key))));
            cost.rounds(WARMING_ROUNDS, scale.seconds(Throughput.COLD / WARMING_ROUNDS / 2));
            Pair measured = cost.rounds(ROUNDS, scale.seconds(TURN));
            assertThat(cost.encrypted
                            .ledger()
                            .sql("SELECT bool_and(key_id IS NOT NULL) FROM entries")
                            .query(Boolean.class)
                            .single())
                    .isTrue();
            table.row("Encrypted", measured.encrypted().speed());
            table.row("In clear, in turns", measured.clear().speed());
            table.row("Encrypted, against in clear", measured.encrypted().shareOf(measured.clear()), "90 %");
            table.row(
                    "Ledger for one run, encrypted and in clear",
                    text("%,.0f and %,.0f bytes", bytesOf(measured.encrypted()), bytesOf(measured.clear())));
        }
    }

    private static double bytesOf(Measurement measurement) {
        return measurement.perRun(measurement.written().bytes());
    }

    private Pair rounds(int count, Duration turn) throws Exception {
        Pair sum = round(turn);
        for (int i = 1; i < count; i++) {
            sum = sum.plus(round(turn));
        }
        return sum;
    }

    /** In this order, a speed that rises or falls steadily favours neither. */
    private Pair round(Duration turn) throws Exception {
        Measurement first = load(clear, turn);
        Measurement between = load(encrypted, turn).plus(load(encrypted, turn));
        return new Pair(first.plus(load(clear, turn)), between);
    }

    private Measurement load(ServedHome node, Duration turn) throws Exception {
        return new Load(rig, CALLERS, caller -> node.agent(), Job::order)
                .measure(rig.scale().seconds(1), turn, List.of(node));
    }
}
