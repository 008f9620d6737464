package dev.waybill.core.request;

import static java.util.Objects.requireNonNull;

import dev.waybill.definition.destination.Destination;
import dev.waybill.support.json.UrlEncoding;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The scheme, host and port of a URL. */
public final class Origin {
    private static final Pattern NOT_IN_A_URL = Pattern.compile("[ \"<>\\\\^`{|}]|%(?!\\p{XDigit}{2})");
    private static final Pattern ABOVE_THE_ROOT = Pattern.compile("^(\\w+://[^/]+)(/\\.\\.)+(?=/)");

    private Origin() {}

    /**
     * The URL that an address in an answer stands for, by RFC 3986. Waybill calls it with the destination's credentials, so
     * there is none if it leaves the destination's origin.
     */
    public static Optional<String> resolve(Destination destination, Request.Http answered, String address) {
        String home = destination.address().url();
        String page = StringUtils.substringBefore(
                answered.path().startsWith("/") ? home + answered.path() : answered.path(), '?');
        String reference = NOT_IN_A_URL
                .matcher(StringUtils.substringBefore(address.strip(), '#'))
                .replaceAll(found -> UrlEncoding.escape(found.group()));
        try {
            // Java resolves by RFC 2396, which differs for a bare query, and for a path that climbs above the root.
            URI url = reference.startsWith("?") ? new URI(page + reference) : new URI(page).resolve(new URI(reference));
            return reference.isEmpty() || !same(url, new URI(home))
                    ? Optional.empty()
                    : Optional.of(ABOVE_THE_ROOT.matcher(url.toASCIIString()).replaceFirst("$1"))
                            .map(requireNonNull(destination.address().overHttp())::withoutQuery);
        } catch (URISyntaxException unusable) {
            return Optional.empty();
        }
    }

    public static boolean same(URI one, URI other) {
        return one.getHost() != null
                && one.getHost().equalsIgnoreCase(other.getHost())
                && one.getScheme() != null
                && one.getScheme().equalsIgnoreCase(other.getScheme())
                && one.getUserInfo() == null
                && port(one) == port(other);
    }

    private static int port(URI url) {
        if (url.getPort() >= 0) {
            return url.getPort();
        }
        return "https".equalsIgnoreCase(url.getScheme()) ? 443 : 80;
    }
}
