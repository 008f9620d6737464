package dev.waybill.definition.guard;

import dev.waybill.definition.destination.Endpoints;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code waybill.destinations.<name>.guard.*} says.
 *
 * @param owner the team that gets its cases
 * @param port where it is served at the root, if anywhere
 * @param window how long after its answer an equal write is not sent
 * @param patience how long a caller waits for its write to be settled
 * @param endpoints those of an API that may be used
 * @param tools those of an MCP server that may be used; all if empty
 * @param mask the names of the fields that reports hide
 * @param addressFields the names of the fields of answers whose addresses SDKs follow, with * for any text
 * @param hidesSecrets whether the destination's secrets are hidden in the answers to reads
 */
public record GuardSettings(
        String owner,
        @Nullable Integer port,
        Duration window,
        Duration patience,
        Endpoints endpoints,
        Set<String> tools,
        List<String> mask,
        List<String> addressFields,
        boolean hidesSecrets) {
    public static final Duration DEFAULT_WINDOW = Duration.ofMinutes(10);

    /** SDKs and hosts commonly give up after 30 seconds. */
    public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(25);

    public boolean allows(String tool) {
        return tools.isEmpty() || tools.contains(tool);
    }
}
