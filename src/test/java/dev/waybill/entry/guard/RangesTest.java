package dev.waybill.entry.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Scenario;
import dev.waybill.testing.Served;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.http.HttpRange;

/** Ranges of a file that holds the destination's secret. */
class RangesTest {
    private static final String AROUND = "0123456789".repeat(10);
    private static final String FILE = AROUND + Guarded.SECRET + AROUND;
    private static final String SHOWN = AROUND + "*".repeat(Guarded.SECRET.length()) + AROUND;

    @RegisterExtension
    final Scenario s = new Scenario();

    private final Guarded guard = new Guarded(s);

    @Test
    void theRangesAddUpToTheFileWithoutItsSecret() throws IOException {
        try (Served source = file()) {
            assertThat(IntStream.iterate(0, first -> first < FILE.length(), first -> first + 7)
                            .mapToObj(first -> guard.get("/a", "Range", "bytes=" + first + "-" + (first + 6))
                                    .text())
                            .collect(Collectors.joining()))
                    .isEqualTo(SHOWN);
        }
    }

    @Test
    void eachFormOfRangeIsAnsweredAsItWasAsked() throws IOException {
        try (Served source = file()) {
            assertThat(List.of("5-9", "120-", "-105", "-999", "220-999", "230-240", "0-1,110-111"))
                    .map(range -> guard.get("/a", "Range", "bytes=" + range))
                    .map(answer -> answer.status() + " " + answer.header("Content-Range") + " " + answer.text())
                    .containsExactly(
                            "206 bytes 5-9/227 56789",
                            "206 bytes 120-226/227 " + SHOWN.substring(120),
                            "206 bytes 122-226/227 " + SHOWN.substring(122),
                            "206 bytes 0-226/227 " + SHOWN,
                            "206 bytes 220-226/227 3456789",
                            "416 bytes */227 ",
                            "200 null " + AROUND + "***" + AROUND);
        }
    }

    private Served file() throws IOException {
        var source = new Served(exchange -> {
            String part = FILE;
            List<HttpRange> ranges =
                    HttpRange.parseRanges(exchange.getRequestHeaders().getFirst("Range"));
            for (HttpRange range : ranges) {
                int first = (int) range.getRangeStart(FILE.length());
                int last = (int) range.getRangeEnd(FILE.length());
                exchange.getResponseHeaders().add("Content-Range", "bytes " + first + "-" + last + "/" + FILE.length());
                part = FILE.substring(first, last + 1);
            }
            exchange.sendResponseHeaders(ranges.isEmpty() ? 200 : 206, part.length());
            exchange.getResponseBody().write(part.getBytes(UTF_8));
        });
        guard.open("url", source.url(), "auth.bearer", Guarded.SECRET);
        return source;
    }
}
