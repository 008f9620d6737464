package dev.waybill.service.webhooks;

import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.json;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Webhook;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.testing.Api;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Webhooks as providers send them, from the node's door to the run that waits. */
class WebhookFormatsTest {
    private static final String SECRET = "a-secret-of-some-length";
    private static final String FORM = "application/x-www-form-urlencoded";

    @RegisterExtension
    final Scenario s = new Scenario();

    @Test
    void aFormsPayloadIsUnwrapped() {
        awaitWith("github");
        String form = "payload=" + UrlEncoding.escape("{\"about\": \"Köln\", \"status\": \"paid\"}");

        post(
                form.getBytes(UTF_8),
                "Content-Type",
                FORM,
                "X-Hub-Signature-256",
                "sha256=" + sha256(form.getBytes(UTF_8)));

        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void bytesThatAreNotUtf8AreVerifiedAsTheyCame() {
        awaitWith("github");
        byte[] event = "{\"about\": \"Köln\", \"status\": \"paid\"}".getBytes(ISO_8859_1);

        post(event, "Content-Type", "text/plain; charset=iso-8859-1", "X-Hub-Signature-256", "sha256=" + sha256(event));

        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void aBatchUnderASchemeOfOnesOwnIsSplit() {
        s.destination("webhook.events", "event.items")
                .destination("webhook.hmac.header", "Acme-Signature")
                .destination("webhook.hmac.prefix", "h1=")
                .destination("webhook.hmac.timestamp-prefix", "ts=")
                .destination("webhook.hmac.algorithm", "sha512")
                .destination("webhook.hmac.signed", "{header.Acme-Id}:{timestamp}:{body}");
        awaitWith("hmac");
        String batch =
                "{\"items\": [{\"about\": \"Bonn\"}, {\"about\": \"Bonn\"}, 7, {\"about\": \"Köln\", \"status\": \"paid\"}]}";
        long now = TestNode.shared().clock().instant().toEpochMilli();
        String signature = "ts=" + now + ";h1="
                + Hashing.hmacSha512(SECRET.getBytes(UTF_8)).hashString("d1:" + now + ":" + batch, UTF_8);

        assertThat(post(batch.getBytes(UTF_8), "Acme-Id", "d2", "Acme-Signature", signature)
                        .status())
                .isEqualTo(401);
        assertThat(post(batch.getBytes(UTF_8), "Acme-Id", "d1", "Acme-Signature", signature)
                        .status())
                .isEqualTo(200);
        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void twiliosFormIsSignedWithTheUrlThatItWasGiven() {
        s.destination("webhook.url", "https://hooks.example.com/sms");
        awaitWith("twilio");
        HashCode mac = Hashing.hmacSha1(SECRET.getBytes(UTF_8))
                .hashString("https://hooks.example.com/sms?a=1aboutKölnstatuspaid", UTF_8);

        Api.Answer answer = s.as(null)
                .post(
                        "/v1/webhooks/plain-" + s.name + "?a=1",
                        "status=paid&about=K%C3%B6ln",
                        "Content-Type",
                        FORM,
                        "X-Twilio-Signature",
                        Base64.getEncoder().encodeToString(mac.asBytes()));

        assertThat(answer.text()).isEqualTo("<Response/>");
        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void slacksChallengeIsAnsweredOnlyIfItIsSigned() {
        signWith("slack").reload();
        String hello = "{\"type\": \"url_verification\", \"challenge\": \"3eZbrw\"}";
        String now = Long.toString(TestNode.shared().clock().instant().getEpochSecond());

        assertThat(post(hello.getBytes(UTF_8)).status()).isEqualTo(401);
        assertThat(post(
                                hello.getBytes(UTF_8),
                                "X-Slack-Request-Timestamp",
                                now,
                                "X-Slack-Signature",
                                "v0=" + sha256(("v0:" + now + ":" + hello).getBytes(UTF_8)))
                        .text())
                .isEqualTo("3eZbrw");
    }

    @Test
    void aSendersTestOfTheAddressStartsNoRun() {
        signWith("github").workflow("triggers: [{webhook: plain-" + s.name + "}]", write("a"));

        for (String event : List.of("{\"zen\": \"Calm.\", \"hook_id\": 1}", "{\"action\": \"opened\"}")) {
            post(event.getBytes(UTF_8), "X-Hub-Signature-256", "sha256=" + sha256(event.getBytes(UTF_8)));
        }

        assertThat(s.as("admin").get("/v1/runs?workflow=" + s.name).json().path("items"))
                .singleElement()
                .satisfies(run -> assertThat(s.until(run.path("id").asString(), RunView::atRest)
                                .json()
                                .at("/input/action")
                                .asString())
                        .isEqualTo("opened"));
    }

    @Test
    void payPalIsAskedAboutTheEventAsItWasSpelt() {
        awaitWith("paypal");
        s.world.script(
                "POST v1",
                status(500),
                json(200, "{\"verification_status\": \"FAILURE\"}"),
                json(200, "{\"verification_status\": \"SUCCESS\"}"));
        String event = "{ \"id\":\"WH-1\",  \"about\": \"Köln\", \"status\": \"paid\", \"amount\": 1.50 }";
        String[] headers = Stream.of(
                        "Auth-Algo", "Cert-Url", "Transmission-Id", "Transmission-Sig", "Transmission-Time")
                .flatMap(name -> Stream.of("PayPal-" + name, name))
                .toArray(String[]::new);

        assertThat(post(event.getBytes(UTF_8)).status()).isEqualTo(401);
        assertThat(post((event + ", \"webhook_id\": \"other\"").getBytes(UTF_8), headers)
                        .status())
                .isEqualTo(401);
        assertThat(Stream.generate(() -> post(event.getBytes(UTF_8), headers).status())
                        .limit(3))
                .containsExactly(503, 401, 200);

        assertThat(s.atRest().state()).isEqualTo("completed");
        assertThat(s.world.visits("POST v1")).hasSize(3).allSatisfy(asked -> {
            assertThat(asked.path()).isEqualTo("/v1/notifications/verify-webhook-signature");
            assertThat(asked.text())
                    .contains(event, "\"webhook_id\":\"" + SECRET, "\"transmission_sig\":\"Transmission-Sig\"");
        });
    }

    @Test
    void anEventThatHubSpotTriesAgainInAnotherBatchIsTheSameEvent() {
        var webhook = new Webhook(
                new Secret(SECRET),
                Webhook.Scheme.HUBSPOT,
                null,
                Value.literal(Json.NULL),
                Vocabulary.of(Variable.EVENT).expression("event"),
                null);

        assertThat(Stream.of(
                                "[{\"eventId\": 1, \"attemptNumber\": 0}]",
                                "[{\"eventId\": 2}, {\"eventId\": 1, \"attemptNumber\": 1}]")
                        .flatMap(batch ->
                                WebhookEvents.in(webhook, new ReceivedWebhook("", name -> null, batch.getBytes(UTF_8)))
                                        .stream())
                        .map(WebhookEvents.Event::id)
                        .distinct())
                .hasSize(2);
    }

    private Scenario signWith(String scheme) {
        return s.destination("webhook.scheme", scheme)
                .destination("webhook.secret", SECRET)
                .destination("webhook.correlation", "event.about");
    }

    private void awaitWith(String scheme) {
        s.world.script("POST a", json(202, "{}"));
        signWith(scheme)
                .steps(write("a", "callback: {for: '${input.city}', within: 1m}", "done: result.status == 'paid'"))
                .start(s.name, "{\"city\": \"Köln\"}");
        s.until(run -> run.states().equals(List.of("pending")));
    }

    private Api.Answer post(byte[] body, String... headers) {
        return s.as(null).post("/v1/webhooks/plain-" + s.name, body, headers);
    }

    private static HashCode sha256(byte[] signed) {
        return Hashing.hmacSha256(SECRET.getBytes(UTF_8)).hashBytes(signed);
    }
}
