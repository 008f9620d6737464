/** Destinations that keep their own books and fail on cue, for the demo, the drill and tests. They listen on loopback only. */
@NullMarked
package dev.waybill.sandbox;

import org.jspecify.annotations.NullMarked;
