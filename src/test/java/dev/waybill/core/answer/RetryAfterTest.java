package dev.waybill.core.answer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.definition.destination.Conventions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetryAfterTest {
    private static final Instant NOW = Instant.parse("2030-11-06T08:49:00Z");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "37",
                " 37 ",
                "Wed, 06 Nov 2030 08:49:37 GMT",
                "Wednesday, 06-Nov-30 08:49:37 GMT",
                "Wed Nov  6 08:49:37 2030"
            })
    void itIsSecondsOrADateInAnyOfThreeForms(String header) {
        assertThat(RetryAfter.parse(header, NOW)).contains(NOW.plusSeconds(37));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "+3", "soon", "3, 3"})
    void anythingElseIsUnreadable(String header) {
        assertThat(RetryAfter.parse(header, NOW)).isEmpty();
    }

    @Test
    void aPastDateIsNowAndAnAbsurdNumberIsFarAway() {
        assertThat(RetryAfter.parse("Sun, 06 Nov 1994 08:49:37 GMT", NOW)).contains(NOW);
        assertThat(RetryAfter.parse("9".repeat(40), NOW)).contains(NOW.plus(Duration.ofDays(3650)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1920185377", "1920185377000", "2030-11-06T09:49:37+0100"})
    void orATimeAsSomeProvidersWriteIt(String header) {
        assertThat(RetryAfter.parse(header, NOW)).contains(NOW.plusSeconds(37));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "37",
                "36.2",
                "1920185377",
                "1920185377000",
                "0m37s",
                "2030-11-06T08:49:37Z",
                "Wed, 06 Nov 2030 08:49:37 GMT"
            })
    void aResetIsReadInAnyUsualFormWhateverWasDeclared(String header) {
        for (Conventions.Throttling.Unit unit : Conventions.Throttling.Unit.values()) {
            assertThat(RetryAfter.by(
                            new Conventions.Throttling("reset", unit, null, null), Map.of("reset", header), NOW))
                    .contains(NOW.plusSeconds(37));
        }
    }
}
