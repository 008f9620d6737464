/**
 * Measures what the ledger has committed. Each measurement goes to this node's Micrometer meters, for Prometheus, and to
 * rollups in the ledger, which give the console's overview of the whole cluster. Nothing here changes a run.
 */
@NullMarked
package dev.waybill.metrics;

import org.jspecify.annotations.NullMarked;
