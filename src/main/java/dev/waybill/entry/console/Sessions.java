package dev.waybill.entry.console;

import static dev.waybill.service.Refusal.Kind.FORBIDDEN;
import static dev.waybill.service.Refusal.Kind.UNAUTHENTICATED;

import dev.waybill.core.audit.AuditAction;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.destination.Secret;
import dev.waybill.service.audit.Audit;
import dev.waybill.support.text.Ids;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Who is signed in. A session holds no rights of its own: each request reads its client from the setup in force. */
@Component
record Sessions(LiveSetup setup, Audit audit) {
    private record Pass(String name, Client.Role role, String tokenDigest) {
        static Pass of(Client client, String token) {
            return new Pass(client.name(), client.role(), Ids.digest(token));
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

    /** Ends the session if its client is gone, has another role, or no longer has the token that it began with. */
    Optional<Client> client(HttpServletRequest request) {
        HttpSession session = request.getSession(false);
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
}
