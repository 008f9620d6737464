package dev.waybill.ledger.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.prf.Prf;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an index holds in place of a value that gives away a payload, or lets a guess at one be tested. Each method takes
 * the plain value, which is what a ledger without keys holds. An encrypted one holds an HMAC of that, in 32 hexadecimal
 * digits, under a key that no rotation changes.
 */
public final class Digests {
    public static final Digests PLAIN = new Digests(null, false, true);

    private static final int BYTES = 16;

    private final @Nullable Prf prf;
    private final boolean storesKeyed;
    private final boolean seeksPlain;

    /** @param seeksPlain whether the ledger may have runs from before it was encrypted */
    Digests(@Nullable Prf prf, boolean storesKeyed, boolean seeksPlain) {
        this.prf = prf;
        this.storesKeyed = storesKeyed;
        this.seeksPlain = seeksPlain;
    }

    /** Whether new rows get keyed digests. */
    public boolean keyed() {
        return storesKeyed;
    }

    /** Whether new rows get keyed digests, and old ones may have plain values. No constraint sees that two such are equal. */
    public boolean mixed() {
        return storesKeyed && seeksPlain;
    }

    /** For a new row. Empty text means "none" in several columns, and so stays. */
    public String stored(String plain) {
        return storesKeyed ? keyedOf(plain) : plain;
    }

    public byte[] stored(byte[] plain) {
        return storesKeyed ? keyedOf(plain) : plain;
    }

    public UUID stored(UUID plain) {
        if (!storesKeyed) {
            return plain;
        }
        ByteBuffer keyed = ByteBuffer.wrap(keyedOf(plain.toString().getBytes(UTF_8)));
        return new UUID(keyed.getLong(), keyed.getLong());
    }

    /** As a row from before encryption began would have it. If there can be no such row, it is as {@link #stored}. */
    public String former(String plain) {
        return seeksPlain ? plain : keyedOf(plain);
    }

    public byte[] former(byte[] plain) {
        return seeksPlain ? plain : keyedOf(plain);
    }

    /** Each form in which a row may have it, for {@code = ANY (?::text[])}. */
    public String[] sought(String plain) {
        if (prf == null) {
            return new String[] {plain};
        }
        return seeksPlain ? new String[] {plain, keyedOf(plain)} : new String[] {keyedOf(plain)};
    }

    public byte[][] sought(byte[] plain) {
        if (prf == null) {
            return new byte[][] {plain};
        }
        return seeksPlain ? new byte[][] {plain, keyedOf(plain)} : new byte[][] {keyedOf(plain)};
    }

    private String keyedOf(String plain) {
        return plain.isEmpty() ? plain : HexFormat.of().formatHex(keyedOf(plain.getBytes(UTF_8)));
    }

    private byte[] keyedOf(byte[] plain) {
        return prf == null ? plain : Key.compute(prf, plain, BYTES);
    }
}
