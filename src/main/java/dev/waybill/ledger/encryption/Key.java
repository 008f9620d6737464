package dev.waybill.ledger.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import com.google.crypto.tink.AccessesPartialKey;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.aead.AeadConfig2026;
import com.google.crypto.tink.aead.XAesGcmKey;
import com.google.crypto.tink.aead.XAesGcmParameters;
import com.google.crypto.tink.prf.HmacPrfKey;
import com.google.crypto.tink.prf.HmacPrfParameters;
import com.google.crypto.tink.prf.Prf;
import com.google.crypto.tink.prf.PrfConfig2026;
import com.google.crypto.tink.prf.PrfSet;
import com.google.crypto.tink.util.SecretBytes;
import dev.waybill.definition.destination.Secret;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;

/**
 * One of {@code waybill.encryption.keys}. It encrypts with XAES-256-GCM, since plain AES-GCM allows only 2^32 messages
 * under a key, and a busy ledger has that many rows within weeks.
 */
@AccessesPartialKey
final class Key {
    private static final int BYTES = 32;

    /** Tink begins each ciphertext with this byte and the key's id. No JSON begins with it. */
    private static final byte MARK = 1;

    private final Prf root;
    private final int id;
    private final Aead cipher;

    Key(byte[] material) {
        root = prfOf(material);
        id = Ints.fromByteArray(compute(root, "id".getBytes(UTF_8), BYTES));
        try {
            XAesGcmKey key = XAesGcmKey.create(
                    XAesGcmParameters.create(XAesGcmParameters.Variant.TINK, 12),
                    secret(compute(root, "rows".getBytes(UTF_8), BYTES)),
                    id);
            cipher = KeysetHandle.newBuilder()
                    .addEntry(KeysetHandle.importKey(key).makePrimary())
                    .build()
                    .getPrimitive(AeadConfig2026.get(), Aead.class);
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    static List<Key> allOf(List<Secret> configured) {
        return configured.stream()
                .map(key -> new Key(Base64.getDecoder().decode(key.reveal())))
                .toList();
    }

    /** The id of the key that encrypted these bytes; nothing if they are in clear. */
    static OptionalInt idIn(byte[] stored) {
        return stored.length > Integer.BYTES && stored[0] == MARK
                ? OptionalInt.of(Ints.fromBytes(stored[1], stored[2], stored[3], stored[4]))
                : OptionalInt.empty();
    }

    /** As logs and metrics give an id. */
    static String nameOf(int id) {
        return HexFormat.of().toHexDigits(id);
    }

    static Prf prfOf(byte[] material) {
        try {
            HmacPrfKey key = HmacPrfKey.builder()
                    .setParameters(HmacPrfParameters.builder()
                            .setHashType(HmacPrfParameters.HashType.SHA256)
                            .setKeySizeBytes(BYTES)
                            .build())
                    .setKeyBytes(secret(material))
                    .build();
            PrfSet set = KeysetHandle.newBuilder()
                    .addEntry(KeysetHandle.importKey(key).withFixedId(1).makePrimary())
                    .build()
                    .getPrimitive(PrfConfig2026.get(), PrfSet.class);
            return set.getPrfs().values().iterator().next();
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    static byte[] compute(Prf prf, byte[] input, int length) {
        try {
            return prf.compute(input, length);
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    int id() {
        return id;
    }

    /** It is derived rather than drawn, so that a ledger that is restored to before its first key gets the same digests again. */
    byte[] digestKeyFor(UUID ledger) {
        return compute(root, ("digests " + ledger).getBytes(UTF_8), BYTES);
    }

    byte[] encrypt(byte[] clear, String row) {
        try {
            return cipher.encrypt(clear, row.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw unavailable(e);
        }
    }

    /** Nothing if the bytes have been changed, or belong to another row. */
    Optional<byte[]> decrypt(byte[] stored, String row) {
        try {
            return Optional.of(cipher.decrypt(stored, row.getBytes(UTF_8)));
        } catch (GeneralSecurityException changed) {
            return Optional.empty();
        }
    }

    private static SecretBytes secret(byte[] material) {
        return SecretBytes.copyFrom(material, InsecureSecretKeyAccess.get());
    }

    private static IllegalStateException unavailable(GeneralSecurityException cause) {
        return new IllegalStateException("every JVM has AES-GCM and HMAC", cause);
    }
}
