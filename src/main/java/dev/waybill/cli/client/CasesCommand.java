package dev.waybill.cli.client;

import dev.waybill.cli.Exit;
import dev.waybill.cli.Screen;
import dev.waybill.cli.remote.ApiClient;
import dev.waybill.support.json.UrlEncoding;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "cases",
        description = {
            "Lists open cases, or explains one.",
            "The earliest due comes first. With an id, it shows the request, every attempt, and what each action would do."
        },
        footer = {
            "",
            "Examples:",
            "  waybill cases",
            "  waybill cases --owner finance --kind approval",
            "  waybill cases 0b9f6c1e-52d7-8a41-9c3e-7d2a41f08b65"
        })
public final class CasesCommand extends ListCommand {
    @Parameters(arity = "0..1", paramLabel = "CASE", description = "The id of the case to explain.")
    private @Nullable String id;

    @Option(names = "--state", paramLabel = "STATE", description = "open, resolved or all. Default: ${DEFAULT-VALUE}.")
    private String state = "open";

    @Mixin
    private CaseFilter filter = new CaseFilter();

    @Mixin
    private RevealOption reveal = new RevealOption();

    @Override
    protected Exit run(ApiClient remote) {
        if (id != null) {
            return print(
                    remote.get(reveal.of("/v1/cases/" + UrlEncoding.escape(id))),
                    found -> new CaseText(this)
                            .tell(
                                    found,
                                    remote.get(reveal.of(
                                            RunText.pathOf(found.path("run").asString())))));
        }
        if (reveal.given()) {
            throw misuse("--reveal is for one case; give its id.");
        }
        Map<String, @Nullable String> parameters = filter.parameters();
        parameters.put("state", state.equalsIgnoreCase("all") ? null : state);
        parameters.put("brief", json() ? null : "true");
        return list(remote, "/v1/cases", parameters, "No cases.");
    }

    @Override
    protected String[] headings() {
        return new String[] {"CASE", "KIND", "RUN", "STEP", "OWNER", "DUE", "REASON"};
    }

    @Override
    protected String[] row(JsonNode found) {
        return new String[] {
            found.path("id").asString(),
            found.path("kind").asString(),
            found.path("run").asString(),
            CaseText.subject(found),
            found.path("owner").asString(),
            found.hasNonNull("resolution") ? "resolved" : new CaseText(this).due(found),
            Screen.brief(
                    found.path("review")
                                    .path("title")
                                    .stringValueOpt()
                                    .map(title -> title + ": ")
                                    .orElse("")
                            + found.path("reason").asString(),
                    LAST_COLUMN)
        };
    }
}
