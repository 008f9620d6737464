package dev.waybill.drill;

/** A trial cannot get as far as a verdict. The message says what stopped it. */
final class NoEvidenceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoEvidenceException(String message) {
        super(message, null, false, false);
    }
}
