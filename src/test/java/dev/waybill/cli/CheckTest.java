package dev.waybill.cli;

import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Terminal.Result;
import dev.waybill.testing.TestHome;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CheckTest {
    private final TestHome home = new TestHome();

    @BeforeEach
    void writeAWorkflowThatDeservesAWarning() {
        home.configure(Map.of("waybill.destinations.plain.url", "http://plain.invalid"));
        home.write("routes/text.yaml", "workflow: page\nowner: ops\nkey: ${input.id}\nsteps:\n" + write("a"));
    }

    @AfterEach
    void removeTheHome() {
        home.close();
    }

    private Result check(String... options) {
        return Terminal.BARE.run(
                Stream.concat(Stream.of("check", "--home", home.root().toString()), Stream.of(options))
                        .toArray(String[]::new));
    }

    @Test
    void aWarningFailsOnlyAStrictCheck() {
        Result lenient = check();

        assertThat(lenient.exit()).isZero();
        assertThat(lenient.out()).contains("a: POST /a at plain (write)", "stops → unknown-outcome case");
        assertThat(lenient.err()).startsWith("routes/text.yaml:5: any timeout sends a to a person; ");
        assertThat(check("--strict").exit()).isEqualTo(1);
    }

    @Test
    void stdoutHoldsOnlyTheFormatThatIsAskedFor() {
        JsonNode document = check("--json").json().get(0);

        assertThat(document.at("/actions/0/worstCase").toString()).isEqualTo("{\"attempts\":6,\"time\":\"PT1H15S\"}");
        assertThat(document.at("/warnings/0/rule").asString()).isEqualTo("timeout-needs-person");
        assertThat(check("--format", "Markdown").out()).startsWith("# page").doesNotContain("The home is valid");
    }

    @Test
    void aMisspeltWorkflowIsAnError() {
        Result result = check("--workflow", "paeg");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("paeg", "\"page\"");
    }

    @Test
    void theExamplesPassAStrictCheck() {
        assertThat(Terminal.BARE.succeed("check", "--strict").err()).isEmpty();
    }
}
