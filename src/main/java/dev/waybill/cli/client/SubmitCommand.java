package dev.waybill.cli.client;

import dev.waybill.cli.CommandException;
import dev.waybill.cli.Exit;
import dev.waybill.cli.remote.ApiClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "submit",
        description = {
            "Submits a request, or a batch in JSON Lines.",
            "A request is {\"workflow\", \"id\", \"input\"}. Each gets a line of output, and a bad one does not stop the rest. It is safe to submit a file again: a request that was taken before starts nothing."
        },
        footer = {
            "",
            "Examples:",
            "  waybill submit --wait order.json",
            "  waybill submit orders.jsonl --json > results.jsonl",
            "  jq -c '{workflow: \"place-order\", id: .number, input: .}' export.jsonl | waybill submit"
        })
public final class SubmitCommand extends ClientCommand {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The requests. Default, or -: the standard input.")
    private String file = "-";

    @Option(
            names = "--wait",
            description = "Wait until every run has ended or needs review, and exit by how they went.")
    private boolean waits;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "How long to wait for all of them, such as 30s or 2h. Default: 5m.")
    private @Nullable Duration timeout;

    @Override
    protected Exit run(ApiClient remote) {
        Duration patience = patience();
        var batch = new Batch(this, remote, waits);
        Path path = file.equals("-") ? null : Path.of(file);
        String source = path == null ? "the standard input" : path.toString();
        try (InputStream in = path == null ? shell().input() : Files.newInputStream(path)) {
            var requests = new RequestFile(in);
            RequestFile.Piece request = requests.next();
            if (request == null) {
                throw new CommandException(Exit.FAILED, "There is no request in " + source + ".");
            }
            for (; request != null; request = requests.next()) {
                batch.submit(request);
            }
        } catch (IOException e) {
            throw CommandException.cannot("read " + source, e);
        }
        return batch.finish(patience);
    }

    private Duration patience() {
        if (timeout == null) {
            return DEFAULT_TIMEOUT;
        }
        if (!waits) {
            throw misuse("--timeout is for --wait.");
        }
        return timeout;
    }
}
