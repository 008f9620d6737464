package dev.waybill.core.answer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
    private final Redactor secrets = new Redactor(List.of("Ab/c+d &é%25=="));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Ab/c+d &é%25==",
                "Ab%2Fc%2Bd+%26%C3%A9%2525%3D%3D",
                "Ab/c%2bd%20%26%c3%a9%2525%3d%3d",
                "Ab%252Fc%252Bd%2B%2526%25C3%25A9%252525%253D%253D",
                "Ab&#47;c&#x2B;d &amp;&#233;%25==",
                "Ab\\/c+d \\u0026\\u00e9%25\\u003d\\u003d",
                "Ab/c+d &Ã©%25=="
            })
    void aSecretIsHiddenWhicheverOfItsCharactersAreEscaped(String spelt) {
        assertThat(secrets.clean("key=" + spelt + ", Ab/c")).isEqualTo("key=***, Ab/c");
        for (int arrived = 1; arrived < spelt.length(); arrived++) {
            assertThat(secrets.startOfPossibleSecret("key=" + spelt.substring(0, arrived)))
                    .isEqualTo(4);
        }
    }
}
