/** Takes an issuer's access tokens at the API, at MCP and at the guard, and tells callers where to get one (RFC 9728). */
@org.jspecify.annotations.NullMarked
package dev.waybill.entry.access;
