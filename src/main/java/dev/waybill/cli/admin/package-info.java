/** The commands that only an admin may give to a running server. */
@org.jspecify.annotations.NullMarked
package dev.waybill.cli.admin;
