package dev.waybill.entry.console.view.forms;

/**
 * Where a field stands in its form, and what is expected there.
 *
 * @param location as the schema's validator names it: {@code input.lines[0].sku}
 * @param demanded whether leaving it empty is a mistake; not so within an optional group that is left empty
 */
record Place(String name, String location, String label, Shape shape, boolean required, boolean demanded, int depth) {}
