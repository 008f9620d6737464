package dev.waybill.ledger.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class KeyTest {
    private static final byte[] MATERIAL = "0123456789abcdef0123456789abcdef".getBytes(UTF_8);
    private static final byte[] CLEAR = "[{\"note\": \"hello\"}]".getBytes(UTF_8);

    private final Key key = new Key(MATERIAL);

    @Test
    void bytesDecryptOnlyInTheirOwnRowUnchangedAndUnderTheirKey() {
        String row = RowId.ofEntries("a", 1).text();
        byte[] stored = key.encrypt(CLEAR, row);

        assertThat(stored).hasSize(CLEAR.length + 45).isNotEqualTo(key.encrypt(CLEAR, row));
        assertThat(Key.idIn(stored)).hasValue(key.id());
        assertThat(new Key(MATERIAL).decrypt(stored, row)).hasValue(CLEAR);
        assertThat(key.decrypt(stored, RowId.ofEntries("a", 2).text())).isEmpty();
        assertThat(key.decrypt(stored, RowId.ofEntries("b", 1).text())).isEmpty();
        assertThat(key.decrypt(stored, RowId.ofBrief("a", 1).text())).isEmpty();
        assertThat(new Key(new byte[32]).decrypt(stored, row)).isEmpty();
        stored[stored.length / 2] ^= 1;
        assertThat(key.decrypt(stored, row)).isEmpty();
    }

    /** A ledger outlasts the release that wrote it. */
    @Test
    void aStoredRowStillDecrypts() {
        byte[] stored = HexFormat.of()
                .parseHex("01606c7f914bcbc6d288a85dc6c938c7c4b742a475bf19d769f3de7a8c68cb59"
                        + "030a5da85d43f6dcb34350b2728e553f297e79c71932f65754b57b2d21eaa6a3");

        assertThat(key.decrypt(stored, RowId.ofEntries("a", 1).text())).hasValue(CLEAR);
    }

    @Test
    void aDigestIsTheStartOfAnHmacAndIsSoughtInClearOnlyWhereOldRowsCanBe() {
        String hmac =
                Hashing.hmacSha256(MATERIAL).hashString("a", UTF_8).toString().substring(0, 32);
        var aboutToBegin = new Digests(Key.prfOf(MATERIAL), false, true);
        var mixed = new Digests(Key.prfOf(MATERIAL), true, true);
        var fromTheStart = new Digests(Key.prfOf(MATERIAL), true, false);

        assertThat(Digests.PLAIN.sought("a")).containsExactly(Digests.PLAIN.stored("a"));
        assertThat(aboutToBegin.stored("a")).isEqualTo("a");
        assertThat(aboutToBegin.sought("a")).containsExactly("a", hmac);
        assertThat(mixed.stored("a")).isEqualTo(hmac);
        assertThat(mixed.sought("a")).containsExactly("a", hmac);
        assertThat(fromTheStart.sought("a")).containsExactly(hmac);
    }
}
