package dev.waybill.cli.client;

import dev.waybill.cli.Exit;
import dev.waybill.cli.remote.ApiClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "show",
        description = "Tells the story of a run: its steps, every attempt, and its cases. Or shows a task.",
        footer = {
            "",
            "Examples:",
            "  waybill show order-17",
            "  waybill show order-17 --json | jq .output",
            "  waybill show --correlation-id trip-9"
        })
public final class ShowCommand extends ClientCommand {
    @Mixin
    private RunOrTask subject = new RunOrTask();

    @Mixin
    private RevealOption reveal = new RevealOption();

    @Override
    protected Exit run(ApiClient remote) {
        if (reveal.given() && subject.isTask()) {
            throw misuse("--reveal is for one run, not a task.");
        }
        return print(
                remote.get(reveal.of(subject.target("", this))),
                subject.isTask() ? new TaskText(this)::tell : new RunText(this)::tell);
    }
}
