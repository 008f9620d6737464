/**
 * A Waybill that is thrown away afterwards: its temporary home, its process, and their removal however the command ends.
 * The demo and the drill are built on it.
 */
@NullMarked
package dev.waybill.scratch;

import org.jspecify.annotations.NullMarked;
