/** What the audit trail says of each action. It names people and things, and holds no payload. */
@org.jspecify.annotations.NullMarked
package dev.waybill.core.audit;
