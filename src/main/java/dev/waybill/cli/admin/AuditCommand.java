package dev.waybill.cli.admin;

import dev.waybill.cli.Exit;
import dev.waybill.cli.client.ListCommand;
import dev.waybill.cli.client.PeriodOptions;
import dev.waybill.cli.remote.ApiClient;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "audit",
        description = "Lists who did what, the newest first.",
        footer = {
            "",
            "Examples:",
            "  waybill audit --run order-17",
            "  waybill audit --since 2027-01-01 --until 2027-03-31 --csv > audit.csv"
        })
public final class AuditCommand extends ListCommand.Exportable {
    @Mixin
    private PeriodOptions period = new PeriodOptions();

    @Option(names = "--actor", paramLabel = "NAME", description = "Only what this person or client did.")
    private @Nullable String actor;

    @Option(names = "--action", paramLabel = "ACTION", description = "Only this action, such as approve or sign-in.")
    private @Nullable String action;

    @Option(names = "--run", paramLabel = "RUN", description = "Only what was done to this run.")
    private @Nullable String run;

    @Override
    protected Exit run(ApiClient remote) {
        Map<String, @Nullable String> filter = period.asFilter(this);
        filter.put("actor", actor);
        filter.put("action", action);
        filter.put("run", run);
        return listOrExport(remote, ApiClient.target("/v1/audit", filter), "No records.");
    }

    @Override
    protected String[] headings() {
        return new String[] {"AT", "ACTOR", "ACTION", "TARGET"};
    }

    @Override
    protected String[] row(JsonNode record) {
        return new String[] {
            shell().time(record.path("at")),
            record.path("actor").asString(),
            record.path("action").asString(),
            record.path("target").asString()
        };
    }
}
