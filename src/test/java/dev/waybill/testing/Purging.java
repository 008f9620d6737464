package dev.waybill.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.service.admin.Retention;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Lets the shared node purge every run that has ended. */
public final class Purging {

    private Purging() {}

    /** Returns the run once it is purged. */
    public static RunView purge(Scenario s, String id) {
        sweep(s, () -> s.as("admin").run(id).json().has("purgedAt"));
        return new RunView(s.as("admin").run(id).json());
    }

    public static void sweep(Scenario s, Callable<Boolean> done) {
        s.property("waybill.retention", "1ms").reload();
        try {
            Scenario.patiently().until(() -> {
                // As if the longer retention had last been seen a day ago.
                TestNode.shared()
                        .bean(JdbcClient.class)
                        .sql("DELETE FROM retentions")
                        .update();
                TestNode.shared().bean(Retention.class).runOnce();
                return done.call();
            });
        } finally {
            s.property("waybill.retention", "").reload();
        }
    }

    /** A row as text spells its bytes in hexadecimal. */
    public static List<String> tablesHolding(String text) {
        JdbcClient jdbc = TestNode.shared().bean(JdbcClient.class);
        return jdbc
                .sql("SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema ORDER BY 1")
                .query(String.class)
                .list()
                .stream()
                .filter(table -> jdbc.sql("SELECT EXISTS (SELECT FROM " + table + " AS row WHERE row::text ~ ?)")
                        .param(text + "|" + HexFormat.of().formatHex(text.getBytes(UTF_8)))
                        .query(Boolean.class)
                        .single())
                .toList();
    }
}
