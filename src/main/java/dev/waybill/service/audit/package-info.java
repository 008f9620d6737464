/** Records who did what, and shows that to admins. */
@org.jspecify.annotations.NullMarked
package dev.waybill.service.audit;
