package dev.waybill.cli.admin;

import dev.waybill.cli.Exit;
import dev.waybill.cli.client.ClientCommand;
import dev.waybill.cli.remote.ApiClient;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Counts;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "erase",
        description = {
            "Erases one subject's data, for good.",
            "Its ended runs are purged at once, and the open ones when they end. An old request is still a duplicate."
        },
        footer = {"", "Example:", "  waybill erase ada@example.com"})
public final class EraseCommand extends ClientCommand {
    @Parameters(paramLabel = "SUBJECT", description = "Exactly as a workflow's subject gives it.")
    private String subject = "";

    @Override
    protected Exit run(ApiClient remote) {
        return print(remote.post("/v1/erasures", Json.write(Map.of("subject", subject))), report -> {
            long erased = report.path("erased").asLong();
            long pending = report.path("pending").asLong();
            screen().line(
                            erased + pending == 0
                                    ? "No run holds anything of this subject."
                                    : "Erased " + Counts.of(erased, "run") + ".");
            if (pending > 0) {
                screen().line("Pending: " + Counts.of(pending, "run") + ". Each is erased when it ends.");
            }
        });
    }
}
