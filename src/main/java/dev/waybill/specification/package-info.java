/**
 * The recovery specification: what Waybill does about each failure of each action of a workflow. It knows no rule itself,
 * and finds out by driving those of {@code recovery} through model histories. It is as pure as they are.
 */
@NullMarked
package dev.waybill.specification;

import org.jspecify.annotations.NullMarked;
