package dev.waybill.entry.access;

import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Oidc;
import dev.waybill.service.Refusal;
import dev.waybill.service.signin.SingleSignOn;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** For a request that has no client's static token: it may have a JWT of the issuer's. That is judged once for the request. */
@Component
public class IssuedTokens {
    private static final String VERDICT = Verdict.class.getName();

    private record Verdict(
            String token, @Nullable Client client, @Nullable Refusal refusal) {}

    private final LiveSetup setup;
    private final SingleSignOn singleSignOn;
    private final Resources resources;

    IssuedTokens(LiveSetup setup, SingleSignOn singleSignOn, Resources resources) {
        this.setup = setup;
        this.singleSignOn = singleSignOn;
        this.resources = resources;
    }

    /** @param tokens of which the first that looks like a JWT counts */
    public Optional<Client> clientOf(HttpServletRequest request, Stream<String> tokens) {
        return setup.settings().oidc() == null
                ? Optional.empty()
                : tokens.filter(IssuedTokens::looksLikeAJwt)
                        .findFirst()
                        .map(token -> verdictOn(request, token).client());
    }

    /** Why the request has no client. */
    public Refusal refusalOf(HttpServletRequest request, String adviceWithoutAJwt) {
        return refusedJwtOf(request).orElseGet(() -> Refusal.Kind.UNAUTHENTICATED.because(adviceWithoutAJwt));
    }

    /** The {@code WWW-Authenticate} of a 401, from which an MCP client finds the issuer. */
    public String challengeFor(HttpServletRequest request) {
        Oidc oidc = setup.settings().oidc();
        if (oidc == null) {
            return "Bearer";
        }
        Resource resource = resources.at(request, request.getRequestURI());
        List<String> scopes = oidc.scopesOf(resource.url());
        return "Bearer resource_metadata=\"" + resource.metadataUrl() + "\""
                + (scopes.isEmpty() ? "" : ", scope=\"" + String.join(" ", scopes) + "\"")
                + (refusedJwtOf(request).isPresent() ? ", error=\"invalid_token\"" : "");
    }

    private Verdict verdictOn(HttpServletRequest request, String token) {
        if (request.getAttribute(VERDICT) instanceof Verdict known
                && known.token().equals(token)) {
            return known;
        }
        Resource resource = resources.at(request, request.getRequestURI());
        List<String> urls = Stream.concat(Stream.of(resource.url()), resource.aliases().stream())
                .toList();
        Verdict verdict;
        try {
            verdict = new Verdict(token, singleSignOn.clientWith(token, urls), null);
        } catch (Refusal refusal) {
            verdict = new Verdict(token, null, refusal);
        }
        request.setAttribute(VERDICT, verdict);
        return verdict;
    }

    private static Optional<Refusal> refusedJwtOf(HttpServletRequest request) {
        return request.getAttribute(VERDICT) instanceof Verdict verdict
                ? Optional.ofNullable(verdict.refusal())
                : Optional.empty();
    }

    /** A JSON object in base64, and two more parts. */
    private static boolean looksLikeAJwt(String token) {
        return token.startsWith("e") && token.chars().filter(c -> c == '.').count() == 2;
    }
}
