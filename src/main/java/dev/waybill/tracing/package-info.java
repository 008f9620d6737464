/**
 * Traces over OTLP. Spans are derived from what the ledger has committed, so a trace outlives any process, and the engine
 * knows nothing of it. No class of OpenTelemetry is loaded until an endpoint is set.
 */
@NullMarked
package dev.waybill.tracing;

import org.jspecify.annotations.NullMarked;
