package dev.waybill.ledger.encryption;

import org.springframework.dao.DataAccessResourceFailureException;

/** This node cannot work on the ledger. Work that meets this is left for another node, as if the ledger were away. */
public final class MissingKeyException extends DataAccessResourceFailureException {
    MissingKeyException(String message) {
        super(message);
    }

    static MissingKeyException of(int id) {
        return new MissingKeyException("The ledger needs the encryption key " + Key.nameOf(id)
                + ", which this node lacks. Add it to waybill.encryption.keys.");
    }
}
