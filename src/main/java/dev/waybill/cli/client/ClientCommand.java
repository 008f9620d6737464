package dev.waybill.cli.client;

import dev.waybill.cli.Exit;
import dev.waybill.cli.Subcommand;
import dev.waybill.cli.remote.ApiClient;
import dev.waybill.cli.remote.ServerOptions;
import dev.waybill.definition.config.InvalidHomeException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** A command that talks to a running server. */
@Command(abbreviateSynopsis = true, sortOptions = false)
public abstract class ClientCommand extends Subcommand {
    @Option(names = "--json", description = "Print JSON, one document a line.")
    private boolean json;

    @Mixin
    private ServerOptions server = new ServerOptions();

    protected abstract Exit run(ApiClient remote);

    @Override
    public final Exit run() throws InvalidHomeException {
        return run(server.connect(shell()));
    }

    protected final boolean json() {
        return json;
    }

    /** Prints an answer as it is for a script, or tells it to a person. */
    protected final Exit print(JsonNode answer, Consumer<JsonNode> telling) {
        if (json) {
            screen().json(answer);
        } else {
            telling.accept(answer);
        }
        return Exit.DONE;
    }

    /** Another command, for the same server, as a line to paste. */
    final String suggest(List<String> arguments) {
        return shell().command(Stream.concat(arguments.stream(), server.arguments().stream())
                .toList());
    }
}
