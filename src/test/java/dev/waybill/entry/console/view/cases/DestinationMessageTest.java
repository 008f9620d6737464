package dev.waybill.entry.console.view.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.report.AttemptReport;
import dev.waybill.core.run.Attempt;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.workflow.Call;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DestinationMessageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"error": {"code": "x", "message": "Your card was declined."}} | Your card was declined.
        [{"errorCode": "X", "message": "One"}, {"message": "Two"}]    | One; Two
        {"errors": {"email": ["is taken"]}}                           | email: is taken
        {"data": {"pay": {"userErrors": [{"message": "Too much"}]}}}  | Too much
        {"title": "Bad Request", "detail": "No such order"}           | No such order
        {"ok": false, "error": "channel_not_found"}                   | channel_not_found
        ERROR: Sold out                                               | Sold out
        Sold out (SQLSTATE 45000)                                     | Sold out
        {"id": "x", "status": "failed"}                               |
        <html><body>Bad Gateway</body></html>                         |
        {"message": "cut sh                                           |
        """)
    void theSentenceForPeopleIsFound(String response, String message) {
        var attempt = new AttemptReport(
                Attempt.Kind.CALL,
                UUID.randomUUID(),
                Instant.EPOCH,
                Instant.EPOCH,
                Outcome.REJECTED,
                422,
                "",
                response,
                null,
                null,
                BigDecimal.ZERO,
                false);

        assertThat(DestinationMessage.of(attempt, new Call.Route(null, "direct:a", null)))
                .isEqualTo(Optional.ofNullable(message));
    }
}
