package dev.waybill.definition.workflow;

import dev.waybill.definition.expression.Value;

/**
 * Says whose data a run holds, so that it can be erased.
 *
 * @param value over the input: one subject, a list of them, or null for nobody
 * @param source as it was typed
 */
public record Subject(Value value, String source) {}
