package dev.waybill.cli.client;

import dev.waybill.cli.Candidates;
import dev.waybill.cli.remote.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The filters that runs and writes share. */
final class RunFilterOptions {
    @Parameters(
            arity = "0..1",
            paramLabel = "TEXT",
            description = "An id, a key, a correlation id or a destination's reference to search for.")
    private @Nullable String search;

    @Option(names = "--workflow", paramLabel = "NAME", description = "Only runs of this workflow.")
    private @Nullable String workflow;

    @Option(
            names = "--workflow-version",
            paramLabel = "N",
            description = "Only runs on this version of their workflow.")
    private @Nullable String version;

    @Option(
            names = "--state",
            paramLabel = "STATE",
            completionCandidates = Candidates.RunStates.class,
            description = "Only runs in this state: ${COMPLETION-CANDIDATES}.")
    private @Nullable String state;

    @Option(
            names = "--label",
            paramLabel = "NAME:VALUE",
            description = "Only runs with this label. Repeat it for runs with several.")
    private List<String> labels = new ArrayList<>();

    @Option(names = "--client", paramLabel = "NAME", description = "Only runs that this client requested.")
    private @Nullable String client;

    @Option(names = "--tenant", paramLabel = "NAME", description = "Only runs in the name of this tenant.")
    private @Nullable String tenant;

    @Option(names = "--correlation-id", paramLabel = "ID", description = "Only runs with this correlation id.")
    private @Nullable String correlationId;

    @Mixin
    private PeriodOptions period = new PeriodOptions();

    /** The path with these filters as its query. */
    String appliedTo(String path, ClientCommand command) {
        Map<String, @Nullable String> filter = period.asFilter(command);
        filter.put("q", search);
        filter.put("workflow", workflow);
        filter.put("version", version);
        filter.put("state", state);
        filter.put("client", client);
        filter.put("tenant", tenant);
        filter.put("correlationId", correlationId);
        String target = ApiClient.target(path, filter);
        for (String label : labels) {
            target = ApiClient.target(target, Map.of("label", label));
        }
        return target;
    }
}
