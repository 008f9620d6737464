package dev.waybill.ledger.encryption;

import org.jspecify.annotations.Nullable;

/** How new rows are written at one moment. All the rows of a commit use the same one. */
public final class Codec {
    static final Codec CLEAR = new Codec(null, Digests.PLAIN);

    private final @Nullable Key key;
    private final Digests digests;

    Codec(@Nullable Key key, Digests digests) {
        this.key = key;
        this.digests = digests;
    }

    /** Whether these bytes, which are JSON when they are in clear, are encrypted. */
    public static boolean isEncrypted(byte[] stored) {
        return Key.idIn(stored).isPresent();
    }

    /** The bytes to store, which {@link Encryption#decode} gives back only for the same row. */
    public byte[] encode(byte[] clear, RowId row) {
        return key == null ? clear : key.encrypt(clear, row.text());
    }

    /** Null if rows are written in clear. */
    public @Nullable Integer keyId() {
        return key == null ? null : key.id();
    }

    public Digests digests() {
        return digests;
    }
}
