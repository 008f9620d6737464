package dev.waybill.entry.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.waybill.definition.config.Client;
import dev.waybill.entry.admission.Handover;
import dev.waybill.service.Failures;
import dev.waybill.support.text.Csv;
import dev.waybill.support.threads.Threads;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.accept.HeaderContentNegotiationStrategy;
import org.springframework.web.context.request.ServletWebRequest;

/** Streams CSV files. A download lasts as long as its reader takes, so it has a thread of its own, and there are only a few. */
@Component
public class Downloads implements AutoCloseable {
    private static final MediaType CSV = new MediaType("text", "csv", UTF_8);

    private static final Logger log = LoggerFactory.getLogger(Downloads.class);
    private static final int MOST = 8;
    private static final int MOST_OF_A_CLIENT = MOST / 2;
    private static final int ROWS_AT_A_TIME = 50;

    private final Failures failures;
    private final Multiset<String> readers = HashMultiset.create();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("waybill-report"));

    Downloads(Failures failures) {
        this.failures = failures;
    }

    /** Whether CSV is the first choice of the request's {@code Accept}. */
    static boolean wantedBy(HttpServletRequest request) throws HttpMediaTypeNotAcceptableException {
        return new HeaderContentNegotiationStrategy()
                .resolveMediaTypes(new ServletWebRequest(request))
                .get(0)
                .equalsTypeAndSubtype(CSV);
    }

    /** @param marked whether it begins with a byte order mark, without which Excel does not read UTF-8 */
    public void start(
            Csv.Sheet sheet, Client client, boolean marked, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        enter(client);
        boolean started = false;
        try {
            response.setContentType(CSV.toString());
            response.setHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + sheet.name() + ".csv\"");
            if (sheet.period().zone() != null) {
                response.setHeader("Waybill-Time-Zone", sheet.period().zone());
            }
            // It sends nothing yet, but has the filters add their headers now, and not while the other thread writes.
            response.flushBuffer();
            var reader = new Handover(request);
            threads.execute(() -> {
                try (reader) {
                    send(sheet, marked, reader);
                } finally {
                    leave(client);
                }
            });
            started = true;
        } finally {
            if (!started) {
                leave(client);
            }
        }
    }

    private void send(Csv.Sheet sheet, boolean marked, Handover reader) {
        boolean whole = false;
        try {
            boolean listens = send((marked ? "\uFEFF" : "") + sheet.heading(), reader);
            while (listens && sheet.batches().hasNext()) {
                listens = Lists.partition(sheet.batches().next(), ROWS_AT_A_TIME).stream()
                                .allMatch(lines -> send(String.join("", lines), reader))
                        && reader.answer(HttpServletResponse::flushBuffer);
            }
            whole = listens;
        } catch (RuntimeException e) {
            failures.refusalFor(e)
                    .ifPresentOrElse(
                            refusal ->
                                    log.warn("a download of {}.csv broke off: {}", sheet.name(), refusal.getMessage()),
                            () -> log.error("a download of {}.csv met a defect, and broke off", sheet.name(), e));
        } finally {
            if (!whole) {
                reader.hangUp();
            }
        }
    }

    private static boolean send(String text, Handover reader) {
        return reader.answer(response -> response.getOutputStream().write(text.getBytes(UTF_8)));
    }

    private synchronized void enter(Client client) {
        if (readers.size() >= MOST || readers.count(client.name()) >= MOST_OF_A_CLIENT) {
            throw Failures.unavailable(
                    "a node sends %d reports at a time, and %d to one client".formatted(MOST, MOST_OF_A_CLIENT));
        }
        readers.add(client.name());
    }

    private synchronized void leave(Client client) {
        readers.remove(client.name());
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
