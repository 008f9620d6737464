package dev.waybill.testing;

import dev.waybill.runs.Retention;

/** Lets the shared node purge every run that has ended. */
public final class Purging {

    private Purging() {}

    /** Returns the run once it is purged. */
    public static RunView purge(Scenario s, String id) {
        s.property("waybill.retention", "1ms").reload();
        try {
            return s.until(id, run -> {
                TestNode.shared().bean(Retention.class).runOnce();
                return run.json().has("purgedAt");
            });
        } finally {
            s.property("waybill.retention", "").reload();
        }
    }
}
