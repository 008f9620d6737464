package dev.waybill.entry.access;

import static dev.waybill.testing.Scenario.patiently;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.testing.TestIssuer.claims;
import static dev.waybill.testing.TestIssuer.person;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.PlainObject;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.jwk.ECKey;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Api;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestIssuer;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Behaviour;
import dev.waybill.tools.sandbox.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.web.servlet.DispatcherServlet;
import tools.jackson.databind.JsonNode;

class AccessTokensTest {
    private static final String METADATA = "/.well-known/oauth-protected-resource";
    private static final String TOOLS = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}";
    private static final Map<String, Object> ADMIN = person("root", "platform");

    @RegisterExtension
    final Scenario s = new Scenario();

    @RegisterExtension
    final TestIssuer issuer = new TestIssuer();

    private final String url = TestNode.shared().home().url();
    private final String guard = "/guard/plain-" + s.name;

    @Test
    void groupsAreTeamsAndASubjectIsAClient() {
        issuer.trustedBy(s)
                .property("waybill.clients.planner.role", "agent")
                .property("waybill.clients.planner.subject", "app-17")
                .steps(write("a", "approval: 'true'"));

        String large = "{\"text\": \"" + "x".repeat(100_000) + "\"}";
        as(claims(ADMIN, "sub", "app-17")).post("/v1/runs", s.request(s.name, large));

        assertThat(s.atRest().json().path("client").asString()).isEqualTo("planner");
        assertThat(Stream.of(
                                person("one", "everyone", "legal", "ops"),
                                claims(person("two"), "groups", "ops"),
                                person("three", "legal"),
                                person("four", "everyone"),
                                person("five"),
                                ADMIN)
                        .map(who -> as(who).run(s.name).status()))
                .containsExactly(200, 200, 404, 403, 403, 200);
        assertThat(as(person("five")).run(s.name).detail()).contains("no groups", "\"id-five\"");
        assertThat(as(person("one", "ops")).post("/v1/reload", "").status()).isEqualTo(403);
    }

    @Test
    void nobodyApprovesTheirOwnRequestUnderAnotherNameAndANamesakeMay() {
        issuer.trustedBy(s).steps(write("a", "approval: 'true'"));
        as(person("ada", "platform")).post("/v1/runs", s.request(s.name, "{}"));
        JsonNode found = s.atRest().openCase("approval");

        assertThat(act(claims(person("renamed", "ops"), "sub", "id-ada"), found, "approve", "")
                        .detail())
                .contains("their own request");
        assertThat(act(claims(person("ada", "ops"), "sub", "another"), found, "approve", "")
                        .status())
                .isEqualTo(200);
        assertThat(s.until(run -> run.state().equals("completed"))
                        .json()
                        .at("/cases/0/resolution/by")
                        .asString())
                .matches("ada \\(#[0-9a-f]{12}\\)");
    }

    @Test
    void nobodyApprovesWhatTheyRevisedUnderAnotherName() {
        s.world.script("POST a", Behaviour.status(422));
        issuer.trustedBy(s).workflow("on-rejected: review", write("a", "approval: 'true'"));
        JsonNode rejected =
                s.resolve(s.finish().openCase("approval"), "approve").openCase("rejected");

        assertThat(act(person("ada", "ops"), rejected, "revise", ", \"body\": {\"n\": 2}")
                        .status())
                .isEqualTo(200);

        JsonNode again = s.atRest().openCase("approval");
        assertThat(act(claims(person("renamed", "ops"), "sub", "id-ada"), again, "approve", "")
                        .detail())
                .contains("revised");
    }

    @Test
    void aPersonNamedLikeAClientIsNotThatClient() {
        issuer.trustedBy(s).steps(write("a", "approval: 'true'"));
        JsonNode found = s.finish().openCase("approval");

        assertThat(as(person("agent", "legal")).run(s.name).status()).isEqualTo(404);
        assertThat(as(person("agent", "platform"))
                        .post("/v1/runs", s.request(s.name, "{}"))
                        .detail())
                .contains("from another client");
        assertThat(act(person("agent", "ops"), found, "approve", "").status()).isEqualTo(200);
    }

    @Test
    void aTokenThatIsNotForWaybillIsRefusedWithTheReason() throws Exception {
        issuer.trustedBy(s).reload();
        long now = Instant.now().getEpochSecond();
        JWSObject good = JWSObject.parse(issuer.token(ADMIN));
        var shared = new JWSObject(new JWSHeader(JWSAlgorithm.HS256), good.getPayload());
        shared.sign(new MACSigner(issuer.key.toPublicJWK().toJSONString().getBytes(UTF_8)));
        ECKey impostor = new ECKey.Builder(TestIssuer.newKey())
                .keyID(issuer.key.getKeyID())
                .build();

        assertRefused(issuer.token(claims(ADMIN, "exp", now - 120)), "expired");
        assertRefused(issuer.token(claims(ADMIN, "nbf", now + 120)), "not valid yet");
        assertRefused(issuer.token(claims(ADMIN, "exp", null)), "lacks");
        assertRefused(issuer.token(claims(ADMIN, "sub", null)), "lacks");
        assertRefused(issuer.token(claims(ADMIN, "iss", issuer.url() + "/other")), "not from");
        assertRefused(issuer.token(claims(ADMIN, "aud", "another")), "another audience");
        assertRefused(issuer.token(claims(ADMIN, "aud", null)), "another audience");
        assertRefused(issuer.token(ADMIN, "JWT", impostor), "not signed");
        assertRefused(issuer.token(ADMIN, "JWT", TestIssuer.newKey()), "not signed");
        assertRefused(new PlainObject(good.getPayload()).serialize(), "not signed");
        assertRefused(shared.serialize(), "not signed");
        assertRefused("e..", "malformed");
        assertThat(as(ADMIN).get("/v1/runs").status()).isEqualTo(200);
    }

    @Test
    void anIdTokenIsNoAccessToken() {
        issuer.trustedBy(s).reload();
        Map<String, Object> entra = claims(ADMIN, "tid", "a-tenant", "ver", "2.0", "sid", "a-session");

        Stream.of(
                        claims(ADMIN, "nonce", "n"),
                        claims(ADMIN, "at_hash", "h"),
                        claims(ADMIN, "typ", "ID"),
                        claims(ADMIN, "token_use", "id"),
                        claims(ADMIN, "auth_time", 1, "azp", "waybill"),
                        claims(entra, "sid", null))
                .forEach(claims -> assertRefused(issuer.token(claims), "ID token"));
        assertRefused(issuer.token(ADMIN, "logout+jwt", issuer.key), "ID token");
        assertThat(Stream.of(
                                issuer.token(claims(ADMIN, "auth_time", 1), "at+jwt", issuer.key),
                                issuer.token(claims(ADMIN, "typ", "Bearer", "nonce", "n")),
                                issuer.token(claims(ADMIN, "auth_time", 1, "scp", List.of("read"))),
                                issuer.token(claims(entra, "azp", "an-app")))
                        .map(token -> new Api(url, token).get("/v1/runs").status()))
                .containsOnly(200);
    }

    @Test
    void eachDoorPointsToItsOwnMetadataAndTakesOnlyItsOwnUrlAsAnAudience() {
        behindTheGuard()
                .property("waybill.oidc.resource-scopes", "{resource}/access")
                .reload();
        List<String> resources = List.of("", "/mcp", guard);

        for (String resource : resources) {
            Api.Answer refused = call(s.as(null), resource);
            assertThat(refused.status()).isEqualTo(401);
            assertThat(refused.header("WWW-Authenticate"))
                    .isEqualTo(
                            "Bearer resource_metadata=\"%s\", scope=\"%s/access\"",
                            url + METADATA + resource, url + resource);
            JsonNode metadata = s.as(null).get(METADATA + resource).json();
            assertThat(metadata.path("resource").asString()).isEqualTo(url + resource);
            assertThat(metadata.path("authorization_servers")).containsExactly(Json.string(issuer.url()));
            assertThat(metadata.path("scopes_supported")).containsExactly(Json.string(url + resource + "/access"));
            for (String audience : resources) {
                assertThat(call(as(claims(ADMIN, "aud", url + audience)), resource)
                                .status())
                        .as("a token for %s at %s", audience, resource)
                        .isEqualTo(audience.equals(resource) ? 200 : 401);
            }
        }
        assertThat(Stream.of("/v1", "/guard/nothing", guard + "/a")
                        .map(path -> s.as(null).get(METADATA + path).status()))
                .containsOnly(404);
    }

    @Test
    void thePublicUrlNamesTheResourceWhateverHostIsCalled() {
        issuer.trustedBy(s)
                .property("waybill.public-url", "https://waybill.example.com")
                .reload();

        assertThat(s.as(null).get(METADATA + "/mcp").json().path("resource").asString())
                .isEqualTo("https://waybill.example.com/mcp");
        assertThat(call(as(claims(ADMIN, "aud", "https://waybill.example.com/")), "")
                        .status())
                .isEqualTo(200);
        assertThat(call(as(claims(ADMIN, "aud", url)), "").status()).isEqualTo(401);
    }

    @Test
    void theGuardKeepsAJwtFromTheDestinationAndKnowsACopyUnderANewTokenAndName() {
        behindTheGuard().reload();
        var seen = new CopyOnWriteArrayList<String>();
        s.world.always("POST a", (visit, work) -> {
            seen.add(Json.write(visit.headers()));
            return Optional.of(Reply.of(201, "{}"));
        });
        String token = issuer.token(ADMIN);

        assertThat(s.as(null)
                        .post(guard + "/a", "{}", "X-Auth-Token", token, "X-Mine", token, "Idempotency-Key", "k")
                        .status())
                .isEqualTo(201);
        assertThat(as(claims(ADMIN, "preferred_username", "renamed"))
                        .post(guard + "/a", "{}", "Idempotency-Key", "k")
                        .header("Waybill-Duplicate"))
                .isEqualTo("true");
        assertThat(new Api(url, token).post(guard + "/a", "see " + token).status())
                .isEqualTo(400);
        assertThat(seen).singleElement().asString().doesNotContain(token);
        assertThat(as(person("ada", "ops")).get(guard + "/a").status()).isEqualTo(403);
    }

    @Test
    void entraIdsGroupsAreMappedAndTheirOverageAndItsOlderTokensAreExplained() {
        String group = UUID.randomUUID().toString();
        issuer.trustedBy(s)
                .property("waybill.teams.ops.groups", group.toUpperCase(Locale.ROOT))
                .steps(write("a"))
                .finish();
        var most = new ArrayList<>(
                Stream.generate(() -> UUID.randomUUID().toString()).limit(199).toList());
        most.add(group);

        assertThat(as(claims(person("ada"), "groups", most)).run(s.name).status())
                .isEqualTo(200);
        assertThat(as(person("ada", "ops")).run(s.name).status()).isEqualTo(403);
        Api.Answer overage = as(claims(person("ada"), "groups", null, "_claim_names", Map.of("groups", "src1")))
                .run(s.name);
        assertThat(overage.status()).isEqualTo(403);
        assertThat(overage.detail()).contains("too many", "teams-claim=roles");

        s.property("waybill.oidc.issuer", issuer.url() + "/v2.0").reload();
        assertRefused(
                issuer.token(claims(ADMIN, "iss", "https://sts.windows.net/a-tenant/")), "requestedAccessTokenVersion");
    }

    @Test
    void theTeamsMayBeInAnyClaim() {
        issuer.trustedBy(s);
        List<String> roles = List.of("platform");
        Map.of(
                        "roles", Map.of("roles", roles),
                        "realm_access.roles", Map.of("realm_access", Map.of("roles", roles)),
                        "https://example.com/teams", Map.of("https://example.com/teams", roles))
                .forEach((claim, has) -> {
                    s.property("waybill.oidc.teams-claim", claim).reload();
                    var holder = person("ada");
                    holder.putAll(has);
                    assertThat(as(holder).get("/v1/runs").status()).as(claim).isEqualTo(200);
                    assertThat(as(ADMIN).get("/v1/runs").status()).as(claim).isEqualTo(403);
                });
    }

    @Test
    void aNewKeyIsTakenAtOnceAndOneThatIsWithdrawnGoesByItself() {
        issuer.trustedBy(s).reload();
        assertThat(as(ADMIN).get("/v1/runs").status()).isEqualTo(200);
        issuer.key = TestIssuer.newKey();
        Api second = as(ADMIN);
        assertThat(second.get("/v1/runs").status()).isEqualTo(200);

        issuer.key = TestIssuer.newKey();
        TestNode.shared().clock().advance(Duration.ofMinutes(6));

        patiently().until(() -> second.get("/v1/runs").status() == 401);
    }

    @Test
    void whileTheIssuerIsDownItsKnownKeysServe() {
        issuer.state = TestIssuer.State.DOWN;
        issuer.trustedBy(s).reload();
        Api.Answer unknown = as(ADMIN).get("/v1/runs");
        assertThat(unknown.status()).isEqualTo(503);
        assertThat(unknown.header("Retry-After")).isNotNull();
        assertRefused(issuer.token(claims(ADMIN, "iss", "https://elsewhere.example.com")), "not from");

        issuer.state = TestIssuer.State.UP;
        assertThat(as(ADMIN).get("/v1/runs").status()).isEqualTo(200);

        issuer.state = TestIssuer.State.DOWN;
        TestNode.shared().clock().advance(Duration.ofHours(2));
        s.reload();
        assertThat(as(ADMIN).get("/v1/runs").status()).isEqualTo(200);
    }

    @Test
    void aSilentIssuerIsAskedOnceAndHoldsFewRequestsAndNoWork() {
        issuer.state = TestIssuer.State.SILENT;
        issuer.trustedBy(s).steps(write("a"));
        Api caller = as(ADMIN);
        List<CompletableFuture<Integer>> calls = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> caller.get("/v1/runs").status(), work -> new Thread(work).start()))
                .limit(40)
                .toList();
        patiently().until(() -> calls.stream().filter(CompletableFuture::isDone).count() >= 8);

        assertThat(issuer.requests).hasValueLessThanOrEqualTo(2);
        assertThat(s.finish()).extracting(RunView::state).isEqualTo("completed");

        issuer.endSilence();
        assertThat(calls.stream().map(CompletableFuture::join)).contains(503).isSubsetOf(200, 503);
    }

    @Test
    void withoutAnIssuerThereIsNoMetadataAndNoBeanOfOAuth() {
        s.reload();

        assertThat(s.as(null).get(METADATA).status()).isEqualTo(404);
        assertThat(as(ADMIN).get("/v1/runs").header("WWW-Authenticate")).isEqualTo("Bearer");
        assertThat(TestNode.shared()
                        .bean(DispatcherServlet.class)
                        .getWebApplicationContext()
                        .getBeanDefinitionNames())
                .noneMatch(name -> name.contains("OAuth2"));
    }

    private Scenario behindTheGuard() {
        s.world.always("GET a", (visit, work) -> Optional.of(Reply.of(200, "{}")));
        return issuer.trustedBy(s).property("waybill.destinations.plain-" + s.name + ".guard.owner", "ops");
    }

    private static Api.Answer call(Api caller, String resource) {
        return switch (resource) {
            case "" -> caller.get("/v1/runs");
            case "/mcp" ->
                caller.post(
                        resource,
                        TOOLS,
                        "Content-Type",
                        "application/json",
                        "Accept",
                        "application/json, text/event-stream");
            default -> caller.get(resource + "/a");
        };
    }

    private Api as(Map<String, Object> claims) {
        return new Api(url, issuer.token(claims));
    }

    private Api.Answer act(Map<String, Object> who, JsonNode found, String action, String more) {
        return as(who).post(
                        "/v1/cases/" + found.path("id").asString() + "/" + action, "{\"note\": \"seen\"" + more + "}");
    }

    private void assertRefused(String token, String reason) {
        Api.Answer answer = new Api(url, token).get("/v1/runs");
        assertThat(answer.status()).as(answer.text()).isEqualTo(401);
        assertThat(answer.detail()).contains(reason);
        assertThat(answer.header("WWW-Authenticate"))
                .isEqualTo("Bearer resource_metadata=\"%s\", error=\"invalid_token\"", url + METADATA);
    }
}
