package dev.waybill.entry.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Api;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Steps;
import dev.waybill.tools.sandbox.Behaviour;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardrailsAtTheGuardTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final Guarded guard = new Guarded(s);

    @Test
    void equalWritesOfTwoTenantsAreNoCopiesAndEachLeavesWithItsOwnCredentials() {
        s.property("waybill.clients.agent.tenants", "north,south,west");
        guard.open("tenants.north.auth.bearer", "key-of-north", "tenants.south.auth.bearer", "key-of-south");

        assertThat(Stream.of("north", "south", "west", "east")
                        .map(tenant ->
                                guard.post("/a", "{}", "Waybill-Tenant", tenant).status()))
                .containsExactly(201, 201, 422, 403);
        assertThat(guard.get("/a").status()).isEqualTo(422);
        guard.get("/a", "Waybill-Tenant", "south");

        assertThat(s.world.visits())
                .extracting(visit -> visit.header("Authorization"))
                .containsExactly("Bearer key-of-north", "Bearer key-of-south", "Bearer key-of-south");
    }

    @Test
    void aRecipesLimitCountsTheGuardsWritesTogetherWithThoseOfWorkflows() {
        guard.recipes(
                        "- {recipe: pay, http: POST /pay, limits: [{by: '${request.body.order}', sum: '${request.body.amount}', max: 200, per: 1h}]}")
                .open();
        s.steps(Steps.step(
                "pay", "to: plain", "recipe: pay", "each: '${input}'", "body: {order: 1, amount: '${item}'}"));
        assertThat(guard.post("/pay", "{\"order\": 1, \"amount\": 100}").status())
                .isEqualTo(201);

        assertThat(s.finish("[60, 60]").openCase("approval").path("step").asString())
                .isEqualTo("pay[1]");

        guard.runOf(guard.post("/pay", "{\"order\": 1, \"amount\": 1}")).openCase("approval");
        assertThat(s.story()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http: POST /orders/7/pay   | owner: ops
            http: POST /ORDERS/7/pay/  | owner: ops
            http: POST /orders/7/pay   | risk: read
            recipe: act                | path: {order: 7, action: pay}
            """)
    void aStepThatDoesNotNameTheRecipeIsHeldToItsLimitsAllTheSame(String call, String more) {
        guard.recipes("""
                - {recipe: act, http: 'POST /orders/{order}/{action}'}
                - {recipe: pay, http: 'POST /orders/{id}/pay', limits: [{by: '${path.id}', sum: '${request.body.amount}', max: 200, per: 1h}]}
                """);
        Stream.of("POST orders", "POST ORDERS").forEach(route -> s.world.script(route, Behaviour.status(200)));
        s.steps(Steps.step("pay", "to: plain", call, more, "body: {amount: '${input.amount}'}"));

        assertThat(s.finish(s.name + "-first", "{\"amount\": 150}").state()).isEqualTo("completed");

        assertThat(s.finish("{\"amount\": 51}")
                        .openCase("approval")
                        .path("reason")
                        .asString())
                .contains("the limit for \"7\" is 200 in 1h, of which 150 is counted already");
        guard.open().runOf(guard.post("/orders/7/pay", "{\"amount\": 1}")).openCase("approval");
        assertThat(s.world.visits()).hasSize(1);
    }

    @Test
    void theDestinationsTeamApprovesWhatItsConditionCannotRead() {
        guard.open("approval", "has(request.body.amount) && request.body.amount > 100", "approvers", "legal");

        assertThat(guard.post("/pay", "{\"amount\": 1}").status()).isEqualTo(201);
        for (Api.Answer held : List.of(
                guard.post("/pay", "{\"amount\": 101}"),
                guard.post("/pay", "<amount>101</amount>", "Content-Type", "text/xml"),
                guard.post("/pay", "{\"amount\": 101, \"amount\": 1}"))) {
            assertThat(guard.runOf(held).openCase("approval").path("owner").asString())
                    .isEqualTo("legal");
        }
    }

    @Test
    void aTenantThatNobodyHasDeclaredGetsNoAllowanceOfItsOwn() {
        s.property("waybill.clients.stranger.tenants", "north");
        guard.recipes("- {recipe: pay, http: POST /pay, limits: [{max: 1, per: 1h}]}")
                .open();

        assertThat(Stream.of("one", "another", "north")
                        .map(tenant -> guard.post("/pay", "{}", "Waybill-Tenant", tenant)
                                .status()))
                .containsExactly(201, 409, 201);
    }
}
