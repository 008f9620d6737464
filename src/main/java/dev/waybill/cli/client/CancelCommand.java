package dev.waybill.cli.client;

import dev.waybill.cli.Exit;
import dev.waybill.cli.remote.ApiClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(
        name = "cancel",
        description = {
            "Cancels a run or a task, and undoes its writes.",
            "It sends nothing new, and first settles what is in flight or in doubt. A completed run can be cancelled too.",
            "A task's runs are undone newest first, and it takes no new ones."
        },
        footer = {
            "",
            "Examples:",
            "  waybill cancel order-17",
            "  waybill cancel --correlation-id trip-9 --client planner"
        })
public final class CancelCommand extends ClientCommand {
    @Mixin
    private RunOrTask subject = new RunOrTask();

    @Override
    protected Exit run(ApiClient remote) {
        JsonNode answer = remote.post(subject.target("/cancel", this), "");
        if (subject.isTask()) {
            return print(answer, task -> {
                screen().line(task.path("summary").asString());
                screen().line(new TaskText(this).invitation(task));
            });
        }
        return print(answer, run -> {
            screen().line("Cancelled " + RunText.headline(run));
            screen().line(new RunText(this).invitation(run.path("id").asString()));
        });
    }
}
