package dev.waybill.entry.console;

import dev.waybill.entry.console.sso.IssuerVisits;
import dev.waybill.entry.console.view.Form;
import dev.waybill.entry.console.view.Links;
import dev.waybill.service.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

@Controller
record SignInPage(Sessions sessions, IssuerVisits issuer, Templates templates) {
    /** A path of this server. Browsers read {@code //host} and {@code /\host} as another one. */
    private static final Pattern LOCAL = Pattern.compile("/(?!/)[!-\\[\\]-~]{0,4000}");

    @GetMapping(Links.SIGN_IN)
    View show(Form form) {
        return page(new Form(Map.of("next", form.text("next")), null));
    }

    /** For someone who is not signed in. A form that they have sent travels on in the sign-in, since they have no session. */
    void demand(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Optional<String> unsent = UnsentForm.fieldsOf(request);
        if (unsent.isEmpty()) {
            new Redirect(Links.signInFor(request)).send(response);
        } else {
            page(new Form(Map.of("next", Links.addressOf(request), "unsent", unsent.get()), null))
                    .send(request, response);
        }
    }

    @PostMapping(Links.SIGN_IN)
    View signIn(Form sent, HttpServletRequest request) {
        Form form = carriedBy(sent, request);
        try {
            sessions.begin(request, sent.text("token"));
        } catch (Refusal refusal) {
            return page(form.refused(refusal));
        }
        return onward(form, request);
    }

    @GetMapping(Links.TO_ISSUER)
    View toIssuer(Form sent, HttpServletRequest request, HttpServletResponse response) {
        var form = new Form(Map.of("next", sent.text("next")), null);
        try {
            return new Redirect(issuer.begin(form, request, response));
        } catch (Refusal refusal) {
            return page(form.refused(refusal));
        }
    }

    /** The content policy lets no form lead to another site, even by a redirect. So this answers with a page that moves on. */
    @PostMapping(Links.TO_ISSUER)
    View toIssuerWithAnUnsentForm(Form sent, HttpServletRequest request, HttpServletResponse response) {
        Form form = carriedBy(sent, request);
        try {
            String address = issuer.begin(form, request, response);
            response.setHeader("Refresh", "0; url=" + address);
            return templates.of("leaving", Form.BLANK, Map.of("address", address));
        } catch (Refusal refusal) {
            return page(form.refused(refusal));
        }
    }

    @GetMapping(Links.FROM_ISSUER)
    View fromIssuer(Form answer, HttpServletRequest request, HttpServletResponse response) {
        IssuerVisits.Visit visit = issuer.end(answer, request, response).orElse(null);
        if (visit == null) {
            return page(Form.BLANK.refused(Refusal.Kind.UNAUTHENTICATED.because(
                    "that sign-in took too long, or began in another browser or at another address; try again")));
        }
        try {
            sessions.begin(request, issuer.personOf(visit, answer, request));
        } catch (Refusal refusal) {
            return page(visit.form().refused(refusal));
        }
        return onward(visit.form(), request);
    }

    private static Form carriedBy(Form sent, HttpServletRequest request) {
        String unsent = UnsentForm.fromOwnPage(request) ? sent.text("unsent") : "";
        return new Form(Map.of("next", sent.text("next"), "unsent", unsent), null);
    }

    private static View onward(Form form, HttpServletRequest request) {
        String unsent = form.text("unsent");
        String next = form.text("next");
        String address = LOCAL.matcher(next).matches() ? next : "/";
        return unsent.isEmpty() ? new Redirect(address) : UnsentForm.keep(request, address, unsent);
    }

    private Templates.Screen page(Form form) {
        return templates.of("signIn", form, Map.of("singleSignOn", issuer.offered()));
    }
}
