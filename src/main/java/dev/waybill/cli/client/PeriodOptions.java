package dev.waybill.cli.client;

import dev.waybill.support.text.TimeRange;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The stretch of time that a list covers. */
public final class PeriodOptions {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            description =
                    "From this date or time on, such as 2027-03-01 or 2027-03-01T09:00Z. Without an offset, it is in your time zone.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Before this time, or up to the end of this date.")
    private @Nullable String until;

    /** As parameters of a query, to which more can be added. It remarks on a zone that it had to assume. */
    public Map<String, @Nullable String> asFilter(ClientCommand command) {
        TimeRange period = period(command);
        Map<String, @Nullable String> filter = new HashMap<>();
        filter.put("since", Objects.toString(period.since(), null));
        filter.put("until", Objects.toString(period.until(), null));
        return filter;
    }

    private TimeRange period(ClientCommand command) {
        TimeRange period;
        try {
            period = TimeRange.parse(since, until, command.shell().clock().getZone());
        } catch (IllegalArgumentException e) {
            throw command.misuse("--" + e.getMessage() + ".");
        }
        if (period.zone() != null) {
            command.screen()
                    .remark("Read in the time zone " + period.zone() + ":"
                            + (period.since() == null ? "" : " from " + period.since())
                            + (period.until() == null ? "" : " until just before " + period.until()) + ".");
        }
        return period;
    }
}
