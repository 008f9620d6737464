package dev.waybill.entry.http;

import static dev.waybill.testing.Holds.hang;
import static dev.waybill.testing.Steps.lookup;
import static dev.waybill.testing.Steps.step;
import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static dev.waybill.tools.sandbox.Behaviour.loseReply;
import static dev.waybill.tools.sandbox.Behaviour.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.report.RunReport;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Api;
import dev.waybill.testing.DeadMail;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.core.ResolvableType;
import org.springframework.http.ResponseEntity;
import org.springframework.util.AntPathMatcher;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;

class OpenApiTest {

    private static final TestNode NODE = TestNode.shared();
    private static final Described API =
            new Described(NODE.as("agent").get("/v3/api-docs").json());

    @RegisterExtension
    final Scenario s = new Scenario();

    @Test
    void theDescriptionsNeedAToken() {
        for (String path : List.of("/v3/api-docs", "/v3/api-docs/asyncapi", "/v3/api-docs/workflow-schema")) {
            assertThat(NODE.as(null).get(path).status()).isEqualTo(401);
            assertThat(NODE.as("agent").get(path).header("Content-Type")).isEqualTo("application/json");
        }
    }

    @Test
    void everyMappingIsDescribedAndNothingElse() {
        assertThat(operations().keySet()).containsExactlyElementsOf(mappings().keySet());
    }

    @Test
    void everySuccessHasTheFieldsTypesAndWordsOfWhatItsMethodReturns() {
        var shapes = new Shapes(API);
        mappings()
                .forEach((route, method) -> operations()
                        .get(route)
                        .get("responses")
                        .forEachEntry((status, response) -> {
                            ResolvableType body = bodyOf(method);
                            if (status.startsWith("2") && body.toClass() != Void.class) {
                                shapes.assertSame(
                                        body,
                                        API.resolve(response)
                                                .at(
                                                        body.toClass() == String.class
                                                                ? "/content/text~1plain/schema"
                                                                : "/content/application~1json/schema"),
                                        route + " ");
                            }
                        }));
    }

    @Test
    void theQueryParametersAreThoseThatARefusalLists() {
        operations().forEach((route, operation) -> {
            List<String> described = operation
                    .path("parameters")
                    .valueStream()
                    .map(API::resolve)
                    .filter(parameter -> parameter.get("in").asString().equals("query"))
                    .map(parameter -> parameter.get("name").asString())
                    .toList();
            String[] parts = route.replaceAll("\\{\\w+}", "none").split(" ", 2);
            Api stranger = NODE.as("stranger");
            String answer = (parts[0].equals("get")
                            ? stranger.get(parts[1] + "?x=1")
                            : stranger.post(parts[1] + "?x=1", "{}"))
                    .json()
                    .path("detail")
                    .asString("");

            String[] advice = answer.split("the parameters are ", 2);
            assertThat(described)
                    .as(route)
                    .containsExactlyInAnyOrder(advice.length == 1 ? new String[0] : advice[1].split(", ", -1));
        });
    }

    @Test
    void theFieldsOfARequestAndOfAChoiceAreThoseThatARefusalLists() {
        s.steps(write("a", "approval: 'true'"));
        String approve =
                "/v1/cases/" + s.finish().openCase("approval").get("id").asString() + "/approve";

        Map.of("Request", "/v1/runs", "Choice", approve)
                .forEach((schema, target) -> assertThat(NODE.as("admin")
                                .post(target, "{\"zzzzzz\": 1}")
                                .detail()
                                .replaceFirst(".* are ", "")
                                .split(", ", -1))
                        .containsExactlyInAnyOrderElementsOf(API.at("/components/schemas/" + schema + "/properties")
                                .propertyNames()));
    }

    @Test
    void runsAndCasesAreAsDescribedInEveryState() {
        s.steps(
                undoable("a", lookup("a", null), "reference: '${result.id}'"),
                undoable("b"),
                write("c", "when: 'false'"),
                step("d", "parallel: [{id: e, wait: 1ms}, {id: f, to: plain, http: GET /f, each: [1]}]"));
        s.world.script("POST a", loseReply());
        s.world.script("POST b", loseReply());

        JsonNode doubt = submit(s.name, "needs-review").at("/cases/0");
        s.passTheTimeout();
        String target = "/v1/cases/" + doubt.get("id").asString();
        get("admin", target, 200);
        get("admin", "/v1/cases?workflow=" + s.name, 200);
        get("admin", "/v1/writes?since=2000-01-01&workflow=" + s.name, 200);
        post("admin", "/v1/cases/bulk/resend?workflow=" + s.name, "{\"note\": \"all\"}", 200);
        post("admin", target + "/resend", "{\"note\": \"not there\", \"didNotHappen\": true}", 200);
        post("admin", target + "/close", "{\"note\": \"again\"}", 409);
        submit(s.name, "completed");
        post("agent", "/v1/runs/" + s.name + "/cancel", "", 202);
        submit(s.name, "compensated");
        get("agent", "/v1/correlations/" + s.name, 200);
        post("agent", "/v1/correlations/" + s.name + "/cancel", "", 202);
        s.world.script("POST a", status(400), hang());
        submit("failed-" + s.name, "failed");
        post("agent", "/v1/runs", s.request("running-" + s.name, "{}"), 202);

        assertThat(get("agent", "/v1/runs?limit=2&workflow=" + s.name, 200)
                        .get("next")
                        .isString())
                .isTrue();
    }

    @Test
    void whatIsMaskedAndWhatIsRevealedAreAsDescribed() {
        s.workflow("mask: [iban]", write("a", "body: '${input}'", "approval: 'true'"));
        JsonNode found = s.finish("{\"iban\": \"GB00TEST6016\"}").openCase("approval");

        get("reviewer", "/v1/cases/" + found.get("id").asString() + "?reveal=true", 200);
        get("reviewer", "/v1/runs/" + s.name + "?reveal=true", 200);
        get("agent", "/v1/runs/" + s.name + "?reveal=true", 403);

        assertThat(get("admin", "/v1/runs/" + s.name, 200).get("reveals")).hasSize(2);
    }

    @Test
    void problemsAreAsDescribed() {
        s.steps(write("a")).finish();

        post("agent", "/v1/runs", "", 400);
        get(null, "/v1/runs", 401);
        get("agent", "/v1/cases", 403);
        get("stranger", "/v1/runs/" + s.name, 404);
        post(null, "/v1/webhooks/none", "", 404);
        post("agent", "/v1/runs", "{\"workflow\": \"none\", \"id\": \"none\"}", 422);
        assertThat(post("agent", "/v1/runs", s.request(s.name, "{\"other\": 1}"), 409)
                        .has("run"))
                .isTrue();
    }

    @Test
    void whatAdminsSeeIsAsDescribed() {
        s.destination("rate-limit", "100/s").workflow("input: {type: object}", write("a"));
        String letter = "/v1/dead-letters/" + DeadMail.send("no JSON");

        post("admin", "/v1/reload", "", 200);
        get("agent", "/v1/catch-up", 200);
        post("admin", "/v1/catch-up/end", "", 200);
        get("admin", "/v1/workflows", 200);
        post("admin", "/v1/destinations/plain-" + s.name + "/pause", "", 200);
        get("admin", "/v1/destinations", 200);
        post("admin", "/v1/destinations/plain-" + s.name + "/resume", "", 200);
        get("admin", "/v1/dead-letters?limit=1", 200);
        get("admin", letter, 200);
        post("admin", letter + "/discard", "", 200);
        post("admin", "/v1/erasures", "{\"subject\": \"nobody@example.com\"}", 200);
        get("admin", "/v1/audit?since=2020-01-01", 200);
    }

    private JsonNode submit(String id, String state) {
        JsonNode run = described(s.submit(s.request(id, "{}"), "Prefer", "wait=30"), "", 200);
        assertThat(run.get("state").asString()).isEqualTo(state);
        return run;
    }

    private static JsonNode get(String client, String target, int status) {
        return described(NODE.as(client).get(target), "", status);
    }

    private static JsonNode post(String client, String target, String body, int status) {
        return described(NODE.as(client).post(target, body), body, status);
    }

    /** Asserts that the answer's status, type and body are described for its request, and so is the body that was sent. */
    private static JsonNode described(Api.Answer answer, String sent, int status) {
        assertThat(answer.status()).as(answer.text()).isEqualTo(status);
        String route = answer.response().request().method().toLowerCase(Locale.ROOT) + " "
                + answer.response().uri().getPath();
        JsonNode operation = operations().entrySet().stream()
                .filter(candidate -> new AntPathMatcher().match(candidate.getKey(), route))
                .min(Comparator.comparing(Map.Entry::getKey)) // a fixed word sorts before a brace
                .orElseThrow()
                .getValue();
        if (!sent.isEmpty()) {
            API.assertFits(Json.MAPPER.readTree(sent), operation.at("/requestBody/content/application~1json/schema"));
        }
        JsonNode response = API.resolve(operation.get("responses").required(Integer.toString(status)));
        assertThat(response.path("headers").propertyNames()).allMatch(header -> answer.header(header) != null);
        API.assertFits(
                answer.json(),
                response.get("content").required(answer.header("Content-Type")).get("schema"));
        return answer.json();
    }

    /** By route, such as {@code get /v1/runs}. */
    private static Map<String, JsonNode> operations() {
        var operations = new TreeMap<String, JsonNode>();
        API.at("/paths")
                .forEachEntry((path, item) ->
                        item.forEachEntry((method, operation) -> operations.put(method + " " + path, operation)));
        return operations;
    }

    private static Map<String, HandlerMethod> mappings() {
        var mappings = new TreeMap<String, HandlerMethod>();
        NODE.bean(DispatcherServlet.class)
                .getWebApplicationContext()
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .forEach((mapping, handler) -> mapping.getPatternValues().stream()
                        .filter(path -> path.startsWith("/v1/"))
                        .forEach(path -> mapping.getMethodsCondition()
                                .getMethods()
                                .forEach(method ->
                                        mappings.put(method.name().toLowerCase(Locale.ROOT) + " " + path, handler))));
        return mappings;
    }

    private static ResolvableType bodyOf(HandlerMethod method) {
        ResolvableType type = ResolvableType.forMethodReturnType(method.getMethod());
        while (type.toClass() == CompletableFuture.class || type.toClass() == ResponseEntity.class) {
            type = type.getGeneric(0);
        }
        // A submit returns either its run or a future of it, and no type says that.
        boolean submits = method.getBeanType() == RunsApi.class && type.toClass() == Object.class;
        return submits ? ResolvableType.forClass(RunReport.class) : type;
    }
}
