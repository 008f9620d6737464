/**
 * The fault drill: two scratch nodes, a proxy between them and the user's test destinations, and one run for each check of
 * each write. Verdicts rest on what the destinations answered. It may use every package but {@code cli}.
 */
@NullMarked
package dev.waybill.drill;

import org.jspecify.annotations.NullMarked;
