package dev.waybill.core.guard;

import dev.waybill.definition.destination.AccountHeaders;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Idempotency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which headers pass the guard, in each direction. Names are in lower case. */
public final class ProxiedHeaders {
    /** Those that are no longer true once a body is inflated. */
    public static final Set<String> OF_THE_BYTES =
            Set.of("content-encoding", "content-md5", "content-digest", "repr-digest", "digest");

    private static final String OF_ONE_CONNECTION =
            "connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|content-length|waybill-.*";

    /** Credentials, what could lead a server to another path or host, and what Waybill sets itself. */
    private static final Pattern NOT_SENT = Pattern.compile(OF_ONE_CONNECTION + "|authorization|cookie|.*api-?key"
            + "|host|forwarded|via|x-forwarded-.*|x-real-ip|x-host|x-(original|rewrite|override|envoy)-.*"
            + "|expect|http2-settings|accept-encoding|idempotency-key|x-correlation-id|traceparent|tracestate");

    /** A cookie is a credential of the destination's. The others speak of its host, and would be taken to speak of Waybill's. */
    private static final Pattern NOT_RETURNED =
            Pattern.compile(OF_ONE_CONNECTION + "|set-cookie2?|alt-svc|strict-transport-security|clear-site-data");

    private static final Set<String> PRECONDITIONS = Set.of("if-match", "if-none-match", "if-unmodified-since");

    /** Some APIs name the operation, the file or the part that is written in a header. */
    private static final Pattern OPERATIONS =
            Pattern.compile("soapaction|x-amz-target|dropbox-api-arg|content-range|x-ms-range"
                    + "|content-disposition|slug|.*file-?name|.*copy-source.*|.*upload-(offset|command|metadata)");

    private ProxiedHeaders() {}

    /** Those of a caller's headers that the destination gets. Its own fixed headers, its token's and its key's cannot be replaced. */
    public static Map<String, String> sent(Map<String, String> given, Destination destination) {
        Set<String> own = Stream.concat(
                        ((Address.Http) destination.address()).headers().keySet().stream(),
                        Stream.of(destination.conventions().wire().tokenHeader(), keyHeader(destination)))
                .filter(Objects::nonNull)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        List<String> ofThisConnection = List.of(
                given.getOrDefault("connection", "").toLowerCase(Locale.ROOT).split("\\s*,\\s*", -1));
        var sent = new TreeMap<>(given);
        sent.keySet()
                .removeIf(name -> NOT_SENT.matcher(name.replace('_', '-')).matches()
                        || own.contains(name)
                        || ofThisConnection.contains(name));
        return sent;
    }

    public static boolean returns(String name) {
        return !NOT_RETURNED.matcher(name).matches();
    }

    /** Where the destination takes a key, and so where its SDKs put theirs. */
    public static @Nullable String keyHeader(Destination destination) {
        Idempotency promise = destination.idempotency();
        return promise != null && promise.place() instanceof Idempotency.Header header
                ? header.name().toLowerCase(Locale.ROOT)
                : null;
    }

    /** Whether two writes that differ in it are different writes. */
    static boolean tellsWritesApart(String name) {
        return PRECONDITIONS.contains(name) || OPERATIONS.matcher(name).matches() || AccountHeaders.include(name);
    }
}
