package dev.waybill.definition.config;

import dev.waybill.core.answer.CallResult;
import dev.waybill.core.answer.Judge;
import dev.waybill.core.request.Freezing;
import dev.waybill.core.request.Request;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Spend;
import dev.waybill.core.run.Version;
import dev.waybill.definition.destination.Destination;
import dev.waybill.support.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The one step of a home's one workflow, frozen as the engine would, and ready to have answers judged. */
public record ProviderCall(Run run, Destination destination) {
    public static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

    private static final OperationKey KEY = OperationKey.call("a");

    /** @param step its fields besides {@code id} and {@code to}; the home has the destination {@code d} */
    public static ProviderCall in(HomeFolder home, String step) throws Exception {
        Setup setup = home.file("routes/w.yaml", "{workflow: w, owner: ops, steps: [{id: a, to: d, " + step + "}]}")
                .read();
        var accepted = Entry.Accepted.plain(
                NOW, "r", new UUID(1, 1), new Version("w", 1), Map.of(), "agent", "r", 4, Json.object(), null);
        Run run = Run.start(setup.workflows().get("w"), accepted);
        Map<String, Destination> destinations = setup.settings().destinations();
        return new ProviderCall(run.after(List.of(Freezing.begin(run, KEY, destinations, NOW))), destinations.get("d"));
    }

    public Operation operation() {
        return run.operation(KEY);
    }

    public Request.Http request() {
        return (Request.Http) operation().frozen().request();
    }

    /** @param headers each {@code name: value}, with semicolons between them */
    public Entry.Answered judge(int status, String headers, String body) {
        Map<String, String> named = headers == null
                ? Map.of()
                : Arrays.stream(headers.split("; "))
                        .map(header -> header.split(": ", 2))
                        .collect(Collectors.toMap(header -> header[0], header -> header[1]));
        JsonNode json = body == null ? Json.NULL : Json.parse(body).orElseGet(() -> Json.string(body));
        return new Judge(run, operation(), destination, NOW)
                .call(
                        new Entry.Sent(NOW, KEY, 1, Duration.ofSeconds(1), "", null, Spend.NOTHING),
                        new CallResult.Response(status, named, json, body == null ? "" : body, false, null));
    }
}
