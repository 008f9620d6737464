package dev.waybill.core.answer;

import dev.waybill.definition.destination.Conventions;
import dev.waybill.support.text.Durations;
import dev.waybill.support.text.Moments;
import dev.waybill.support.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The Retry-After header of RFC 9110: seconds, or a date in any of its three forms; and its stand-ins. */
public final class RetryAfter {
    private RetryAfter() {}

    /** Past any deadline, and far from overflowing. */
    private static final Duration LONGEST = Duration.ofDays(3650);

    private static final Pattern SECONDS = Pattern.compile("[0-9]+(\\.[0-9]+)?");
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,100}(\\.[0-9]{1,9})?");

    /** As a wait this would be thirty years, so it is a time: in seconds, or from a thousand times as much in milliseconds. */
    private static final double EPOCH_SECONDS = 1e9;

    private static final List<DateTimeFormatter> DATES = List.of(
            DateTimeFormatter.RFC_1123_DATE_TIME,
            DateTimeFormatter.ofPattern("EEEE, dd-MMM-yy HH:mm:ss 'GMT'", Locale.US)
                    .withZone(ZoneOffset.UTC),
            DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US).withZone(ZoneOffset.UTC));

    public static Optional<Instant> parse(@Nullable String header, Instant now) {
        return Optional.ofNullable(header)
                .map(String::strip)
                .flatMap(value ->
                        SECONDS.matcher(value).matches() ? Optional.of(ofNumber(value, now)) : ofDate(value, now));
    }

    private static Optional<Instant> ofDate(String value, Instant now) {
        return DATES.stream()
                .flatMap(form -> date(value, form).stream())
                .findFirst()
                .or(() -> Moments.parse(value))
                .map(date -> bounded(date, now));
    }

    private static Instant ofNumber(String value, Instant now) {
        double number = Double.parseDouble(value);
        long seconds = (long)
                Math.ceil(Math.min(number >= 1000 * EPOCH_SECONDS ? number / 1000 : number, 1000 * EPOCH_SECONDS));
        return bounded((number >= EPOCH_SECONDS ? Instant.EPOCH : now).plusSeconds(seconds), now);
    }

    /** A provider may spell its reset otherwise than was declared, and no two of the usual forms look alike. */
    private static Optional<Instant> ofReset(String value, Instant now) {
        return NUMBER.matcher(value).matches()
                ? Optional.of(ofNumber(value, now))
                : ofDate(value, now).or(() -> value.startsWith("-") ? Optional.empty() : Durations.end(value, now));
    }

    /** When a destination that sent no Retry-After takes calls again, by its own conventions. */
    static Optional<Instant> by(Conventions.Throttling throttling, Map<String, String> headers, Instant now) {
        boolean spent = Optional.ofNullable(throttling.remainingHeader())
                .map(headers::get)
                .map(remaining -> remaining.strip().equals("0"))
                .orElse(true);
        return Optional.ofNullable(throttling.resetHeader())
                .filter(header -> spent)
                .map(headers::get)
                .flatMap(value -> ofReset(value.strip(), now))
                .or(() -> Optional.ofNullable(throttling.pause()).map(now::plus));
    }

    private static Instant bounded(Instant time, Instant now) {
        return Times.earlier(Times.later(time, now), now.plus(LONGEST));
    }

    private static Optional<Instant> date(String value, DateTimeFormatter form) {
        try {
            return Optional.of(form.parse(value, Instant::from));
        } catch (DateTimeParseException anotherForm) {
            return Optional.empty();
        }
    }
}
