package dev.waybill.entry.access;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Oidc;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.boot.web.servlet.FilterRegistration;
import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Answers anyone with a resource's metadata (RFC 9728). It is a filter, and comes before the guard's, so that a guard's own port has it too. */
@Component
@FilterRegistration(
        urlPatterns = Resource.WELL_KNOWN + "/*",
        order = Ordered.HIGHEST_PRECEDENCE + 1,
        dispatcherTypes = {DispatcherType.REQUEST, DispatcherType.ASYNC})
record ResourceMetadata(LiveSetup setup, Resources resources) implements Filter {
    @Override
    public void doFilter(ServletRequest given, ServletResponse answer, FilterChain chain)
            throws IOException, ServletException {
        var request = (HttpServletRequest) given;
        var response = (HttpServletResponse) answer;
        String address = request.getRequestURI();
        if (!address.startsWith(Resource.WELL_KNOWN) || !request.getMethod().matches("GET|HEAD")) {
            chain.doFilter(request, response);
            return;
        }
        String path = address.substring(Resource.WELL_KNOWN.length()).replaceFirst("/$", "");
        Resource resource = resources.at(request, path);
        Oidc oidc = setup.settings().oidc();
        if (oidc == null || !resource.path().equals(path) || !exists(path)) {
            response.setStatus(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        ObjectNode metadata = Json.object().put("resource", resource.url()).put("resource_name", "Waybill");
        metadata.putArray("authorization_servers").add(oidc.issuer());
        metadata.putArray("bearer_methods_supported").add("header");
        List<String> scopes = oidc.scopesOf(resource.url());
        if (!scopes.isEmpty()) {
            scopes.forEach(metadata.putArray("scopes_supported")::add);
        }
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(metadata));
    }

    private boolean exists(String path) {
        return !path.startsWith(Resources.GUARD)
                || setup.get().guards().containsKey(UrlEncoding.unescape(path.substring(Resources.GUARD.length())));
    }
}
