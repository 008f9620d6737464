package dev.waybill.entry.console.sso;

import static dev.waybill.service.Refusal.Kind.UNAUTHENTICATED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.BaseEncoding;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Oidc;
import dev.waybill.entry.console.view.Form;
import dev.waybill.entry.console.view.Links;
import dev.waybill.service.PublicUrl;
import dev.waybill.service.Refusal;
import dev.waybill.service.signin.Authorization;
import dev.waybill.service.signin.Person;
import dev.waybill.service.signin.SingleSignOn;
import dev.waybill.support.text.Excerpts;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;

/** A sign-in that is under way lives in a cookie, so strangers cannot fill the node's memory, nor push another's out of it. */
@Component
public class IssuerVisits {
    private static final String COOKIE = "waybill-sign-in";
    private static final Pattern CONTENT = Pattern.compile("([\\w-]{43})\\.([\\w-]{43})\\.([\\w-]{43})\\.([\\w-]*)");
    private static final BaseEncoding BASE64 = BaseEncoding.base64Url().omitPadding();
    private static final Duration LONGEST = Duration.ofMinutes(15);

    /** Browsers drop a cookie of more than 4,096 bytes. */
    private static final int MAX_RETURN_LENGTH = 3500;

    private static final int MAX_UNSENT_CHARACTERS = 2 << 20;

    /** @param form the sign-in page's, with {@code next} and {@code unsent} */
    public record Visit(Authorization secrets, Form form) {}

    private final LiveSetup setup;
    private final SingleSignOn singleSignOn;
    private final PublicUrl url;

    /** The forms that wait for a sign-in, which are too long for a cookie. */
    private final Cache<String, String> unsent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .expireAfterWrite(LONGEST)
            .maximumWeight(MAX_UNSENT_CHARACTERS)
            .<String, String>weigher((key, fields) -> 200 + fields.length())
            .build();

    IssuerVisits(LiveSetup setup, SingleSignOn singleSignOn, PublicUrl url) {
        this.setup = setup;
        this.singleSignOn = singleSignOn;
        this.url = url;
    }

    public boolean offered() {
        Oidc oidc = setup.settings().oidc();
        return oidc != null && oidc.clientId() != null;
    }

    /** Returns the address at the issuer. */
    public String begin(Form form, HttpServletRequest request, HttpServletResponse response) {
        var secrets = Authorization.random();
        String address = singleSignOn.addressFor(secrets, redirectUri(request));
        if (form.given("unsent") != null) {
            unsent.put(secrets.verifier(), form.text("unsent"));
        }
        String next = BASE64.encode(form.text("next").getBytes(UTF_8));
        String content = String.join(
                ".",
                secrets.state(),
                secrets.nonce(),
                secrets.verifier(),
                next.length() > MAX_RETURN_LENGTH ? "" : next);
        setCookie(content, LONGEST, request, response);
        return address;
    }

    /** The visit that this answer of the issuer's belongs to, once, and only in the browser that began it. */
    public Optional<Visit> end(Form answer, HttpServletRequest request, HttpServletResponse response) {
        Cookie cookie = WebUtils.getCookie(request, COOKIE);
        Matcher parts = CONTENT.matcher(cookie == null ? "" : cookie.getValue());
        if (!parts.matches()
                || !BASE64.canDecode(parts.group(4))
                || !MessageDigest.isEqual(
                        parts.group(1).getBytes(UTF_8), answer.text("state").getBytes(UTF_8))) {
            return Optional.empty();
        }
        setCookie("", Duration.ZERO, request, response);
        var secrets = new Authorization(parts.group(1), parts.group(2), parts.group(3));
        String fields = requireNonNullElse(unsent.asMap().remove(secrets.verifier()), "");
        String next = new String(BASE64.decode(parts.group(4)), UTF_8);
        return Optional.of(new Visit(secrets, new Form(Map.of("next", next, "unsent", fields), null)));
    }

    /** @throws Refusal unless the issuer has signed someone in */
    public Person personOf(Visit visit, Form answer, HttpServletRequest request) {
        if (answer.given("code") == null) {
            String why = requireNonNullElse(answer.given("error_description"), answer.text("error"));
            throw UNAUTHENTICATED.because("the issuer did not sign you in"
                    + (why.isEmpty() ? "" : ": " + Excerpts.of(why, 300).replaceFirst("\\.$", "")));
        }
        return singleSignOn.redeem(visit.secrets(), answer.text("code"), redirectUri(request));
    }

    private String redirectUri(HttpServletRequest request) {
        return url.forCallerOf(request.getServerName()) + Links.FROM_ISSUER;
    }

    /** Lax, since the browser comes back from another site. */
    private void setCookie(String content, Duration age, HttpServletRequest request, HttpServletResponse response) {
        response.addHeader(
                HttpHeaders.SET_COOKIE,
                ResponseCookie.from(COOKIE, content)
                        .path(Links.FROM_ISSUER)
                        .maxAge(age)
                        .httpOnly(true)
                        .secure(redirectUri(request).startsWith("https:"))
                        .sameSite("Lax")
                        .build()
                        .toString());
    }
}
