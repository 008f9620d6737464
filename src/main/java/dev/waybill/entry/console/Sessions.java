package dev.waybill.entry.console;

import static dev.waybill.service.Refusal.Kind.FORBIDDEN;
import static dev.waybill.service.Refusal.Kind.UNAUTHENTICATED;
import static java.util.Objects.requireNonNull;

import dev.waybill.core.audit.AuditAction;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Oidc;
import dev.waybill.definition.destination.Secret;
import dev.waybill.service.Refusal;
import dev.waybill.service.audit.Audit;
import dev.waybill.service.signin.Person;
import dev.waybill.service.signin.SingleSignOn;
import dev.waybill.support.text.Ids;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Who is signed in. A session holds no rights of its own: each request reads its client from the setup in force. */
@Component
record Sessions(LiveSetup setup, Audit audit, SingleSignOn singleSignOn, InstantSource clock) {
    private record Pass(String name, Client.Role role, String tokenDigest) {
        static Pass of(Client client, String token) {
            return new Pass(client.name(), client.role(), Ids.digest(token));
        }
    }

    /** What the issuer said at the sign-in, which is never asked again, and so is believed only for so long. */
    private record IssuersPass(Person person, List<String> terms, Instant since) {
        static List<String> termsOf(Oidc oidc) {
            return List.of(oidc.issuer(), String.valueOf(oidc.clientId()), oidc.teamsClaim());
        }

        boolean holds(@Nullable Oidc oidc, Instant now) {
            return oidc != null
                    && terms.equals(termsOf(oidc))
                    && Duration.between(since, now).compareTo(oidc.session()) < 0;
        }
    }

    private static final String PASS = Pass.class.getName();

    /** The session's id is always a new one, so one that someone planted beforehand is worth nothing. */
    void begin(HttpServletRequest request, String token) {
        Client client = setup.authenticate(token)
                .orElseThrow(() -> UNAUTHENTICATED.because("no client of this Waybill has that token"));
        if (client.role() == Client.Role.AGENT) {
            throw FORBIDDEN.because("that is an agent's token, and the console is for reviewers and admins");
        }
        audit.record(client.name(), AuditAction.SIGN_IN, "console, by token");
        HttpSession earlier = request.getSession(false);
        if (earlier != null && Pass.of(client, token).equals(earlier.getAttribute(PASS))) {
            request.changeSessionId(); // the forms in their other tabs stay good
            return;
        }
        if (earlier != null) {
            earlier.invalidate();
        }
        request.getSession().setAttribute(PASS, Pass.of(client, token));
    }

    void begin(HttpServletRequest request, Person person) {
        audit.record(clientOf(person).name(), AuditAction.SIGN_IN, "console, by single sign-on");
        Optional.ofNullable(request.getSession(false)).ifPresent(HttpSession::invalidate);
        List<String> terms = IssuersPass.termsOf(requireNonNull(setup.settings().oidc()));
        request.getSession().setAttribute(PASS, new IssuersPass(person, terms, clock.instant()));
    }

    /** Ends the session if its client is gone, has another role, or no longer has the token that it began with. */
    Optional<Client> client(HttpServletRequest request) {
        HttpSession session = request.getSession(false);
        if (session != null && session.getAttribute(PASS) instanceof IssuersPass pass) {
            return client(session, pass);
        }
        if (session == null || !(session.getAttribute(PASS) instanceof Pass pass)) {
            return Optional.empty();
        }
        Optional<Client> client = Stream.ofNullable(setup.settings().clients().get(pass.name()))
                .flatMap(named -> named.tokens().stream()
                        .map(Secret::reveal)
                        .filter(token -> Pass.of(named, token).equals(pass)))
                .findFirst()
                .flatMap(setup::authenticate);
        if (client.isEmpty()) {
            session.invalidate();
        }
        return client;
    }

    private Optional<Client> client(HttpSession session, IssuersPass pass) {
        try {
            if (pass.holds(setup.settings().oidc(), clock.instant())) {
                return Optional.of(clientOf(pass.person()));
            }
        } catch (Refusal sinceAReload) {
            // Their next sign-in says why.
        }
        session.invalidate();
        return Optional.empty();
    }

    private Client clientOf(Person person) {
        Client client = singleSignOn.clientOf(person);
        if (client.role() == Client.Role.AGENT) {
            throw FORBIDDEN.because(
                    "that account is the agent " + client.name() + ", and the console is for reviewers and admins");
        }
        return client;
    }
}
