/** Takes a browser to the issuer and back, without a session until it has signed in. */
@org.jspecify.annotations.NullMarked
package dev.waybill.entry.console.sso;
