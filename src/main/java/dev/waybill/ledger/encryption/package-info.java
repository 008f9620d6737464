/**
 * Encrypts the ledger's rows and keys the digests in its indexes, with Tink. The ledger records which key encrypts, so
 * that the nodes of a cluster agree on it while they are restarted one by one.
 */
@org.jspecify.annotations.NullMarked
package dev.waybill.ledger.encryption;
