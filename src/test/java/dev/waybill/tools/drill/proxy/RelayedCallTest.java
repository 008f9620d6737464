package dev.waybill.tools.drill.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.answer.CallResult;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.json.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RelayedCallTest {
    @Test
    void theGateSaysOutrightThatNothingWasDoneAsARouteHasTo() {
        var gate = new CallResult.Response(InjectedAnswers.GATE.status(), Map.of(), Json.NULL, "", false, null);

        assertThat(((CallResult.Response) RelayedCall.resultOf(gate)).stated()).isEqualTo(Outcome.DENIED);
    }
}
