package dev.waybill.cli.client;

import dev.waybill.cli.Exit;
import dev.waybill.cli.Screen;
import dev.waybill.cli.remote.ApiClient;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(
        name = "runs",
        description = "Lists runs, newest first.",
        footer = {
            "",
            "Examples:",
            "  waybill runs --state needs-review",
            "  waybill runs ch_3PqL9x",
            "  waybill runs --label customer:C-1 --since 2027-03-01",
            "  waybill runs --workflow place-order --limit 1000 --json | jq -r .id"
        })
public final class RunsCommand extends ListCommand {
    @Mixin
    private RunFilterOptions filter = new RunFilterOptions();

    @Override
    protected Exit run(ApiClient remote) {
        return list(remote, filter.appliedTo("/v1/runs", this), Map.of("brief", Boolean.toString(!json())), "No runs.");
    }

    @Override
    protected String[] headings() {
        return new String[] {"RUN", "WORKFLOW", "STATE", "ACCEPTED", "SUMMARY"};
    }

    @Override
    protected String[] row(JsonNode run) {
        return new String[] {
            run.path("id").asString(),
            run.path("workflow").asString(),
            run.path("state").asString(),
            shell().time(run.path("acceptedAt")),
            Screen.brief(run.path("summary").asString(), LAST_COLUMN)
        };
    }
}
