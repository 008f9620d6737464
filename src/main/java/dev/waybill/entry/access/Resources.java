package dev.waybill.entry.access;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.service.PublicUrl;
import dev.waybill.support.json.UrlEncoding;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Says which resource a request calls. Its URL never comes from the Host header, or a token for any other server could name that. */
@Component
class Resources {
    static final String GUARD = "/guard/";

    private static final Pattern OWN_PATH = Pattern.compile("/mcp$|" + GUARD + "[\\w%-]+(?=/|$)");

    private final PublicUrl url;
    private final Map<Integer, String> guardsByPort = new HashMap<>();

    Resources(LiveSetup setup, PublicUrl url) {
        this.url = url;
        setup.get().guardPorts().forEach((name, port) -> guardsByPort.put(port, name));
    }

    /** @param path percent-encoded, of the resource or of anything in it */
    Resource at(HttpServletRequest request, String path) {
        String origin = url.forCallerOf(request.getServerName());
        String guard = guardsByPort.get(request.getLocalPort());
        if (guard != null) {
            return new Resource(
                    request.getScheme() + "://" + URI.create(origin).getHost() + ":" + request.getLocalPort(),
                    "",
                    List.of(origin + GUARD + UrlEncoding.escape(guard)));
        }
        Matcher own = OWN_PATH.matcher(path);
        return new Resource(origin, own.lookingAt() ? own.group() : "", List.of());
    }
}
