package dev.waybill.entry.console;

import static dev.waybill.testing.Steps.write;
import static dev.waybill.testing.TestIssuer.claims;
import static dev.waybill.testing.TestIssuer.person;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.entry.console.view.Visitor;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.support.text.Actors;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestIssuer;
import dev.waybill.testing.TestNode;
import java.net.HttpCookie;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SingleSignOnTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    @RegisterExtension
    final TestIssuer issuer = new TestIssuer();

    private final Visitor visitor = new Visitor();

    @Test
    void aLinkSurvivesTheWayThroughTheIssuer() {
        issuer.trustedBy(s).reload();
        issuer.signedIn = person("Zoë", "ops");

        var signIn = visitor.open("/runs?q=a%2Fb");
        var arrived = visitor.open(signIn.html().expectFirst("#single-sign-on").attr("href"));

        assertThat(arrived.html().expectFirst("[name=q]").val()).isEqualTo("a/b");
        assertThat(arrived.text(".who span")).isEqualTo("Zoë");
        assertThat(issuer.lastAuthorization.path("scope").asString()).isEqualTo("openid profile groups");
        assertThat(issuer.lastAuthorization.path("code_challenge_method").asString())
                .isEqualTo("S256");
        assertThat(visitor.open("/sign-in/oidc?next=//127.0.0.1:1/x").text("h1"))
                .isEqualTo("Inbox");
    }

    @Test
    void theAuditTrailFindsASignInByItsNameOrByWhoItWas() {
        issuer.trustedBy(s).reload();
        signIn(person(s.name, "ops"));

        for (String actor : List.of(s.name, Actors.person("renamed", "id-" + s.name))) {
            assertThat(s.as("admin")
                            .get("/v1/audit?action=sign-in&actor=" + UrlEncoding.escape(actor))
                            .json()
                            .findValuesAsString("target"))
                    .containsExactly("console, by single sign-on");
        }
    }

    @Test
    void groupsThatTheIdTokenLacksComeFromTheUserInfoOfTheSamePerson() {
        issuer.trustedBy(s).reload();
        issuer.userInfo = person("another", "platform");
        assertThat(signIn(person("ada")).status()).isEqualTo(403);

        issuer.userInfo = person("ada", "ops");
        assertThat(signIn(claims(person("ada"), "groups", null)).text("h1")).isEqualTo("Inbox");
    }

    @Test
    void aSignInThatFailsSaysWhyAndLeavesNoSession() {
        issuer.trustedBy(s).property("waybill.clients.agent.subject", "id-bot").reload();
        Map<String, Object> ada = person("ada", "ops");

        assertRefused(signIn(Map.of()), 401, "did not sign you in: <b>No");
        assertRefused(signIn(person("ada", "everyone")), 403, "no team for ada");
        assertRefused(signIn(person("bot", "platform")), 403, "the agent agent");
        assertRefused(signIn(claims(ada, "nonce", "of another sign-in")), 401, "invalid_nonce");
        assertRefused(signIn(claims(ada, "aud", "another")), 401, "another client");
        assertRefused(signIn(claims(ada, "iss", issuer.url() + "/other")), 401, "not from");
    }

    @Test
    void theIssuersAnswerServesOnlyTheBrowserThatAskedAndOnlyOnce() {
        issuer.trustedBy(s).reload();
        assertThat(signIn(person("ada", "ops")).text("h1")).isEqualTo("Inbox");
        String answer = "/sign-in/callback?code=the-code&state="
                + issuer.lastAuthorization.path("state").asString();
        var other = new Visitor();
        other.post("/sign-in/oidc", Map.of());

        assertThat(visitor.open(answer).status()).isEqualTo(401);
        assertThat(other.open(answer).text("[role=alert]")).contains("another browser");
        assertThat(other.open("/").path()).isEqualTo("/sign-in");
    }

    @Test
    void aSessionEndsInTimeHoweverBusyItIsAndItsFormComesBack() {
        issuer.trustedBy(s).property("waybill.oidc.session", "1m").steps(write("a", "approval: 'true'"));
        String id = s.finish().openCase("approval").path("id").asString();
        signIn(person("ada", "ops"));
        var page = visitor.open("/cases/" + id);
        TestNode.shared().clock().advance(Duration.ofSeconds(61));

        var leaving = visitor.submit(visitor.submit(page, "#decline", "note", "said no"), "#single-sign-on");
        var again = visitor.follow(leaving.html().expectFirst("#onward").attr("href"));

        assertThat(again.html().expectFirst("#decline[open] [name=note]").val()).isEqualTo("said no");
        s.atRest().openCase("approval");
    }

    @Test
    void aSessionFollowsAReloadAndOutlastsAnOutage() {
        issuer.trustedBy(s).reload();
        signIn(person("ada", "platform", "ops"));
        issuer.state = TestIssuer.State.DOWN;
        assertThat(visitor.open("/dead-letters").status()).isEqualTo(200);

        s.property("waybill.oidc.admins", "").reload();
        assertThat(visitor.open("/dead-letters").status()).isEqualTo(403);

        s.property("waybill.teams.ops.groups", "others").reload();
        assertThat(visitor.open("/").path()).isEqualTo("/sign-in");
    }

    @Test
    void whileTheIssuerIsDownThePageSaysSoAndTakesAToken() {
        issuer.state = TestIssuer.State.DOWN;
        issuer.trustedBy(s).reload();

        assertRefused(signIn(person("ada", "ops")), 503, "cannot be asked");
        assertThat(Visitor.signedIn("reviewer").open("/").text("h1")).isEqualTo("Inbox");
    }

    @Test
    void withoutAnIssuerItIsNotOffered() {
        s.reload();

        assertThat(visitor.open("/sign-in").html().select("#single-sign-on")).isEmpty();
        assertThat(visitor.open("/sign-in/oidc").status()).isEqualTo(404);
    }

    private Visitor.Sheet signIn(Map<String, Object> claims) {
        issuer.signedIn = claims;
        return visitor.open("/sign-in/oidc");
    }

    private void assertRefused(Visitor.Sheet page, int status, String reason) {
        assertThat(page.text("[role=alert]")).contains(reason);
        assertThat(page.status()).isEqualTo(status);
        assertThat(visitor.cookies.getCookieStore().getCookies())
                .extracting(HttpCookie::getName)
                .doesNotContain("waybill-session");
    }
}
