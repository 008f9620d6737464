package dev.waybill.console;

import dev.waybill.home.Client;
import dev.waybill.report.RunReport;
import dev.waybill.runs.Reveals;

/** What a page says about its run's masked values. */
enum Masking {
    /** There are none, or they are not this reader's to reveal. */
    UNSAID,
    REVEALABLE,
    REVEALED;

    static Masking of(RunReport run, Reveals reveals, Client client) {
        return reveals.offered(run, client) ? REVEALABLE : UNSAID;
    }

    static Masking revealed(RunReport run, Reveals reveals, Client client) {
        return reveals.offered(run, client) ? REVEALED : UNSAID;
    }
}
