package dev.waybill.cli.admin;

import dev.waybill.cli.Exit;
import dev.waybill.cli.Table;
import dev.waybill.cli.client.ClientCommand;
import dev.waybill.cli.remote.ApiClient;
import dev.waybill.support.text.Counts;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "reload",
        description = {
            "Has the server read its home again.",
            "Workflows, destinations, policies, teams and clients change all at once, or not at all if the home has a mistake."
        },
        footer = {"", "Example:", "  waybill reload --home shop"})
public final class ReloadCommand extends ClientCommand {
    @Option(
            names = "--dry-run",
            description = "Change nothing. Say what would change, and how many runs are open on each version.")
    private boolean dryRun;

    @Override
    protected Exit run(ApiClient remote) {
        if (dryRun) {
            return print(remote.post("/v1/reload/dry-run", ""), this::tell);
        }
        return print(remote.post("/v1/reload", ""), report -> {
            screen().line("Reloaded.");
            new Table()
                    .field("Workflows", Table.listOf(report.path("workflows")))
                    .field("Policies", Table.listOf(report.path("policies")))
                    .field("Needs a restart", Table.listOf(report.path("needsRestart")))
                    .print(screen()::line);
        });
    }

    private void tell(JsonNode preview) {
        screen().line(
                        preview.path("changes").isEmpty()
                                ? "A reload would change nothing."
                                : "A reload would make these changes:");
        var changes = new Table();
        preview.path("changes")
                .forEach(one -> changes.row(
                        one.path("change").asString(),
                        one.path("subject").asString(),
                        one.path("name").asString()));
        changes.print(screen()::indented);
        screen().line(preview.path("openRuns").isEmpty() ? "No runs are open." : "Open runs keep their versions:");
        var open = new Table();
        preview.path("openRuns")
                .forEach(one -> open.row(
                        one.path("version").asString(),
                        Counts.of(one.path("runs").asLong(), "open run")));
        open.print(screen()::indented);
        new Table()
                .field("Would need a restart", Table.listOf(preview.path("needsRestart")))
                .print(screen()::line);
    }
}
