package dev.waybill.core.run;

import dev.waybill.support.text.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a model says to tell a request from others with equal input, since a new id of its own choosing does not. A part
 * that it left unsaid is empty.
 *
 * @param mark a digest of its word that it means to repeat the work
 * @param task the correlation id
 */
public record RepeatMarker(String mark, String task) {
    /** The argument of a tool in which a model gives its word. */
    public static final String ARGUMENT = "waybill_repeat";

    /** How long after its run has ended an equal request is still taken for a retry. */
    public static final Duration WINDOW = Duration.ofMinutes(10);

    /** A model that has to fill in every argument says no in one of these ways. */
    private static final Pattern NO = Pattern.compile("(?i)|false|no|none|null|0|n/a");

    /** A caller's word that it means a repeat; null if it says nothing, or no. */
    public static @Nullable String wordIn(@Nullable String given) {
        return given == null || NO.matcher(given.strip()).matches() ? null : given.strip();
    }

    public static RepeatMarker of(@Nullable String repeat, @Nullable String correlationId) {
        String word = wordIn(repeat);
        return new RepeatMarker(word == null ? "" : Ids.digest(word), correlationId == null ? "" : correlationId);
    }

    /** Whether an equal request is a copy of this run's. Work of which nothing stands may be tried again at once. */
    public static boolean lasts(Run run, Instant now) {
        Entry.Ended ended = run.ended();
        return ended == null
                || (now.isBefore(ended.at().plus(WINDOW))
                        && (ended.state() == RunState.COMPLETED
                                || !run.standing().isEmpty()));
    }
}
