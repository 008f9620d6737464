package dev.waybill.cli.client;

import dev.waybill.cli.Exit;
import dev.waybill.cli.TextInput;
import dev.waybill.cli.remote.ApiClient;
import dev.waybill.support.json.UrlEncoding;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "signal",
        description = "Gives a run a signal that one of its steps waits for. It is safe to give the same one again.",
        footer = {"", "Example:", "  waybill signal contract-7 signed '{\"by\": \"the customer\"}'"})
public final class SignalCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
    private String id = "";

    @Parameters(index = "1", paramLabel = "SIGNAL", description = "The signal's name.")
    private String name = "";

    @Parameters(index = "2", arity = "0..1", paramLabel = "JSON", description = "Its body, or @FILE. Default: {}.")
    private String body = "{}";

    @Override
    protected Exit run(ApiClient remote) {
        return print(
                remote.post(
                        "/v1/runs/" + UrlEncoding.escape(id) + "/signals/" + UrlEncoding.escape(name),
                        body.startsWith("@") ? TextInput.read(Path.of(body.substring(1))) : body),
                run -> screen().line(
                                (run.path("duplicate").asBoolean() ? "It had that signal already. " : "Signalled. ")
                                        + RunText.headline(run)));
    }
}
