/** Purges the payloads of ended runs, erases subjects, and forgets purged runs. */
@org.jspecify.annotations.NullMarked
package dev.waybill.ledger.retention;
