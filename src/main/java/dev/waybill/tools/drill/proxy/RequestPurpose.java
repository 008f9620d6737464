package dev.waybill.tools.drill.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.core.request.Request;
import dev.waybill.core.request.Requests;
import dev.waybill.core.request.Scopes;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.Pages;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.tools.sandbox.Visit;
import java.net.URI;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/**
 * What a request at the proxy is for.
 *
 * @param request as the real destination is to get it
 */
record RequestPurpose(Run run, Operation operation, Request request, boolean writes) {
    /** It is an operation's call or lookup, or else a further page or a poll. */
    static Optional<RequestPurpose> of(Visit visit, Destination destination, List<Run> runs) {
        record Candidate(Run run, Operation operation) {}
        // Two operations may have the same request, and then it is an unsettled one that is meant.
        List<Candidate> likeliestFirst = runs.stream()
                .flatMap(run -> run.operations().values().stream().map(operation -> new Candidate(run, operation)))
                .sorted(Comparator.comparing((Candidate one) -> !one.operation().inFlight())
                        .thenComparing(one -> !one.operation().uncertain()))
                .toList();
        return likeliestFirst.stream()
                .flatMap(one -> Stream.concat(
                        call(one.run(), one.operation(), destination).stream(),
                        lookup(one.run(), one.operation(), destination).stream()))
                .filter(purpose -> purpose.explains(visit, destination))
                .findFirst()
                .or(() -> likeliestFirst.stream()
                        .flatMap(one -> page(one.run(), one.operation(), visit, destination).stream())
                        .findFirst())
                .or(() -> likeliestFirst.stream()
                        .filter(one -> one.operation().action().poll() != null
                                && goesTo(one.operation().action().call(), destination))
                        .findFirst()
                        .flatMap(one -> poll(one.run(), one.operation(), visit, destination)));
    }

    static String originOf(String url) {
        URI parsed = URI.create(url);
        return parsed.getScheme() + "://" + parsed.getRawAuthority();
    }

    private static Optional<RequestPurpose> call(Run run, Operation operation, Destination destination) {
        return Optional.ofNullable(operation.frozen().request())
                .filter(request -> goesTo(operation.action().call(), destination)
                        && operation.lastCall().isPresent())
                .map(request -> new RequestPurpose(
                        run, operation, request, operation.risk().writes()));
    }

    private static Optional<RequestPurpose> lookup(Run run, Operation operation, Destination destination) {
        Lookup lookup = operation.action().lookup();
        try {
            return lookup == null || !goesTo(lookup.call(), destination)
                    ? Optional.empty()
                    : Optional.of(new RequestPurpose(
                            run,
                            operation,
                            Requests.build(lookup.call(), destination, Scopes.of(run, operation)),
                            false));
        } catch (EvaluationException neverSent) {
            return Optional.empty();
        }
    }

    /** It differs from the first page only in its query, or it is the URL that an earlier page gave. */
    private static Optional<RequestPurpose> page(Run run, Operation operation, Visit visit, Destination destination) {
        Optional<RequestPurpose> first = operation.action().pages() != null
                ? call(run, operation, destination)
                : lookup(run, operation, destination);
        return first.filter(read -> !read.writes()).flatMap(read -> {
            var http = (Request.Http) read.request();
            var cursor = new RequestPurpose(run, operation, http.withQuery(visit.rawQuery()), false);
            var link = new Request.Http(
                    Method.GET,
                    originOf(destination.address().url()) + visit.path(),
                    visit.rawQuery(),
                    http.headers(),
                    null,
                    null);
            return cursor.explains(visit, destination)
                    ? Optional.of(cursor)
                    : Optional.of(new RequestPurpose(run, operation, link, false))
                            .filter(any -> visit.method().equals("GET"));
        });
    }

    /** Whether its answer may name the next page in its body. */
    boolean followsUrls() {
        Pages pages = operation.action().lookup() != null
                ? operation.action().lookup().pages()
                : operation.action().pages();
        return pages != null && pages.next() != null && pages.query() == null;
    }

    private static Optional<RequestPurpose> poll(Run run, Operation operation, Visit visit, Destination destination) {
        String url = originOf(destination.address().url()) + visit.path();
        var request = new Request.Http(Method.GET, url, visit.rawQuery(), Map.of(), null, null);
        return visit.method().equals("GET")
                ? Optional.of(new RequestPurpose(run, operation, request, false))
                : Optional.empty();
    }

    private static boolean goesTo(Call call, Destination destination) {
        return call instanceof Call.Http && call.destination().equals(Optional.of(destination.name()));
    }

    private boolean explains(Visit visit, Destination destination) {
        Request.Http http = (Request.Http) request;
        String path = URI.create(destination.address().url()).getRawPath() + http.path();
        return http.method().name().equals(visit.method())
                && decoded(path).equals(decoded(visit.path()))
                && decoded(http.query()).equals(decoded(visit.rawQuery()))
                && (visit.text().isEmpty() || Arrays.equals(visit.bytes(), http.content()))
                && http.headers().entrySet().stream()
                        .allMatch(header -> words(header.getValue()).equals(words(visit.header(header.getKey()))));
    }

    private static String decoded(String text) {
        return UriUtils.decode(text, UTF_8);
    }

    /** A server may trim and fold the spaces in a header. */
    private static String words(@Nullable String header) {
        return header == null ? "" : header.strip().replaceAll("\\s+", " ");
    }
}
