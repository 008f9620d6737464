package dev.waybill.cli.client;

import dev.waybill.cli.Exit;
import dev.waybill.cli.Screen;
import dev.waybill.cli.remote.ApiClient;
import java.util.Collections;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "writes",
        description = "Lists the writes that stand or may stand, whatever became of their runs.",
        footer = {
            "",
            "Examples:",
            "  waybill writes --label customer:C-1",
            "  waybill writes --destination payments --since 2027-03-01 --until 2027-03-31 --csv > march.csv"
        })
public final class WritesCommand extends ListCommand.Exportable {
    @Mixin
    private RunFilterOptions filter = new RunFilterOptions();

    @Option(names = "--destination", paramLabel = "NAME", description = "Only writes to this destination.")
    private @Nullable String destination;

    @Override
    protected Exit run(ApiClient remote) {
        String target = ApiClient.target(
                filter.appliedTo("/v1/writes", this), Collections.singletonMap("destination", destination));
        return listOrExport(remote, target, "No writes.");
    }

    @Override
    protected String[] headings() {
        return new String[] {"RUN", "STEP", "DESTINATION", "SENT", "STATE", "REFERENCE", "APPROVED BY", "LABELS"};
    }

    @Override
    protected String[] row(JsonNode write) {
        return new String[] {
            write.path("run").asString(),
            write.path("step").asString(),
            write.path("destination").asString(),
            shell().time(write.path("at")),
            write.path("state").asString(),
            Screen.brief(write.path("reference").stringValueOpt().orElse(""), LAST_COLUMN),
            write.path("approvedBy").stringValueOpt().orElse(""),
            write.path("purged").asBoolean() ? "(purged)" : Screen.brief(RunText.labelsOf(write), LAST_COLUMN)
        };
    }
}
