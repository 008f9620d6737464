package dev.waybill.connector.mcp;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a stream of server-sent events is resumed, and after what pause. */
final class Bookmark {
    static final int LONGEST_LINE = 1024;

    private static final Pattern ID = Pattern.compile("id: ?([ -~]+)\r?");
    private static final Pattern RETRY = Pattern.compile("retry: ?(\\d{1,9})\r?");
    private static final long SHORTEST_PAUSE_MILLIS = 50;

    private @Nullable String begun;
    private @Nullable String lastEvent;
    private Duration pause = Duration.ofSeconds(1);

    /** Null if the server numbers none. */
    @Nullable
    String lastEvent() {
        return lastEvent;
    }

    Duration pause() {
        return pause;
    }

    /** An event that broke off has not been had. */
    void beginEvent() {
        begun = lastEvent;
    }

    void read(String line) {
        Matcher id = ID.matcher(line);
        Matcher retry = RETRY.matcher(line);
        if (id.matches()) {
            begun = id.group(1);
        } else if (retry.matches()) {
            pause = Duration.ofMillis(Math.max(SHORTEST_PAUSE_MILLIS, Long.parseLong(retry.group(1))));
        }
    }

    void endEvent() {
        lastEvent = begun;
    }
}
