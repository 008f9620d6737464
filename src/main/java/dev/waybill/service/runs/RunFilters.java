package dev.waybill.service.runs;

import static dev.waybill.service.Refusal.Kind.UNREADABLE;
import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.RunState;
import dev.waybill.ledger.search.Label;
import dev.waybill.ledger.search.RunFilter;
import dev.waybill.support.text.TimeRange;
import dev.waybill.support.text.Worded;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the filters of runs and of writes, for every door that has them. */
public final class RunFilters {
    public static final List<String> NAMES = List.of(
            "workflow", "version", "state", "client", "tenant", "correlationId", "q", "label", "since", "until");

    private static final int MOST_LABELS = 5;

    private RunFilters() {}

    /** @param given a parameter by its name, or null */
    public static RunFilter read(Function<String, @Nullable String> given, List<String> labels) {
        if (labels.size() > MOST_LABELS) {
            throw UNREADABLE.because("a search takes at most " + MOST_LABELS + " labels");
        }
        return new RunFilter(
                given.apply("workflow"),
                version(given.apply("version")),
                state(given.apply("state")),
                given.apply("client"),
                given.apply("tenant"),
                given.apply("correlationId"),
                given.apply("q"),
                labels.stream().map(RunFilters::label).toList(),
                period(given.apply("since"), given.apply("until")),
                given.apply("destination"),
                given.apply("waitingFor"));
    }

    private static @Nullable Integer version(@Nullable String text) {
        if (text != null && !text.matches("[0-9]{1,9}")) {
            throw UNREADABLE.because("version must be a whole number, such as 3");
        }
        return text == null ? null : Integer.valueOf(text);
    }

    private static @Nullable RunState state(@Nullable String word) {
        return word == null
                ? null
                : Worded.parse(RunState.class, word)
                        .orElseThrow(() -> UNREADABLE.because(
                                "state must be one of " + String.join(", ", Worded.words(RunState.class))));
    }

    private static Label label(String text) {
        return Label.parse(text)
                .orElseThrow(() ->
                        UNREADABLE.because("a label is a name and a value with a colon between, such as customer:C-1"));
    }

    public static TimeRange period(@Nullable String since, @Nullable String until) {
        try {
            return TimeRange.parse(since, until, ZoneId.of("UTC"));
        } catch (IllegalArgumentException e) {
            throw UNREADABLE.because(requireNonNull(e.getMessage()));
        }
    }
}
