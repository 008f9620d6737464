package dev.waybill.entry.access;

import static dev.waybill.testing.Scenario.patiently;
import static dev.waybill.testing.Steps.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.definition.config.Home;
import dev.waybill.entry.console.Accessibility;
import dev.waybill.entry.console.Chromium;
import dev.waybill.node.server.Server;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.testing.Api;
import dev.waybill.testing.AuthorizationServer;
import dev.waybill.testing.Npm;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestHome;
import dev.waybill.tools.sandbox.Reply;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.springframework.context.ConfigurableApplicationContext;

/** With an issuer, a browser and an MCP client that others wrote. The issuer is on another site, and starts after the node. */
@Tag("slow")
class SingleSignOnIT {
    private static final Path MODULES = Path.of("target/mcp-host");

    private static TestHome home;
    private static Scenario s;
    private static String issuerUrl;
    private static String guardUrl;
    private static ChromeDriver browser;
    private static Server node;
    private static ConfigurableApplicationContext issuer;

    @BeforeAll
    static void start() throws Exception {
        browser = Chromium.startOrSkip();
        int issuerPort = TestHome.freePort();
        int guardPort = TestHome.freePort();
        issuerUrl = "http://localhost:" + issuerPort;
        guardUrl = "http://127.0.0.1:" + guardPort;
        home = new TestHome();
        s = new Scenario(home);
        s.property("waybill.oidc.issuer", issuerUrl)
                .property("waybill.oidc.client-id", "waybill")
                .property("waybill.oidc.client-secret", AuthorizationServer.SECRET)
                .property("waybill.oidc.admins", "platform")
                .property("waybill.clients.planner.role", "agent")
                .property("waybill.clients.planner.subject", "planner")
                .property("waybill.clients.planner.destinations", "plain-" + s.name)
                .property("waybill.destinations.plain-" + s.name + ".guard.owner", "ops")
                .property("waybill.destinations.plain-" + s.name + ".guard.port", Integer.toString(guardPort))
                .steps(write("a", "approval: 'true'"));
        node = Server.start(Home.at(home.root()), List.of());
        assertThat(s.as("admin").get("/v1/runs").status()).isEqualTo(200);
        assertThat(s.as(null).get("/sign-in/oidc").status()).isEqualTo(503);
        issuer = AuthorizationServer.start(issuerPort, home.url());
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(browser).ifPresent(ChromeDriver::quit);
        Optional.ofNullable(issuer).ifPresent(ConfigurableApplicationContext::close);
        Optional.ofNullable(node).ifPresent(Server::close);
        Optional.ofNullable(s).ifPresent(scenario -> scenario.world.close());
        Optional.ofNullable(home).ifPresent(TestHome::close);
    }

    @BeforeEach
    void forgetWhoSignedIn() {
        browser.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    @Test
    void aProgramAsksAndAPersonDeclinesAfterTwoSignIns() throws Exception {
        new Api(home.url(), plannersTokenFor(home.url())).post("/v1/runs", s.request(s.name, "{}"));
        RunView run = s.atRest();
        assertThat(run.json().path("client").asString()).isEqualTo("planner");

        browser.get(home.url() + "/cases/" + run.openCase("approval").path("id").asString());
        Accessibility.check(browser);
        Files.write(Path.of("target/sign-in.png"), browser.getScreenshotAs(OutputType.BYTES));
        browser.findElement(By.id("single-sign-on")).click();
        signInAtTheIssuer("ada");
        until(".who span", "ada@example.com");

        browser.findElement(By.cssSelector("#decline summary")).click();
        browser.findElement(By.cssSelector("#decline [name=note]")).sendKeys("not this one");
        browser.manage().deleteAllCookies();
        browser.findElement(By.cssSelector("#decline form > button:last-child")).click();
        until("[role=status]", "Your session has ended");
        browser.findElement(By.cssSelector("#single-sign-on button")).click();
        until("[role=alert]", "What you typed is kept");
        browser.findElement(By.cssSelector("#decline form > button:last-child")).click();

        assertThat(s.until(ended -> ended.state().equals("failed"))
                        .json()
                        .at("/cases/0/resolution/by")
                        .asString())
                .startsWith("ada@example.com (#");
    }

    @Test
    void anMcpClientFindsTheIssuerAndSignsIn() throws Exception {
        Npm.install("@modelcontextprotocol/sdk@1.32.2", MODULES);
        Path script = Files.copy(
                Path.of("src/test/resources/sign-in/mcp-host.mjs"), MODULES.resolve("host.mjs"), REPLACE_EXISTING);

        Process host = new ProcessBuilder("node", script.toString(), home.url() + "/mcp", s.name)
                .redirectErrorStream(true)
                .start();
        try (BufferedReader lines = host.inputReader(UTF_8)) {
            String address = lines.readLine();
            assertThat(address).startsWith(issuerUrl).contains("resource=" + UrlEncoding.escape(home.url() + "/mcp"));
            browser.get(address);
            signInAtTheIssuer("root");

            assertThat(lines.readLine()).contains("needs-review");
            assertThat(s.until("by-the-host", RunView::atRest)
                            .json()
                            .path("client")
                            .asString())
                    .startsWith("root@example.com (#");
        } finally {
            host.destroy();
        }
    }

    @Test
    void aGuardOnAPortOfItsOwnIsAResourceOfItsOwn() {
        s.world.always("POST b", (visit, work) -> Optional.of(Reply.of(201, "{}")));
        var stranger = new Api(guardUrl, null);
        String metadata = "/.well-known/oauth-protected-resource";

        assertThat(stranger.post("/b", "{}").header("WWW-Authenticate"))
                .isEqualTo("Bearer resource_metadata=\"" + guardUrl + metadata + "\"");
        String resource = stranger.get(metadata).json().path("resource").asString();
        assertThat(resource).isEqualTo(guardUrl);
        assertThat(new Api(guardUrl, plannersTokenFor(resource))
                        .post("/b", "{}")
                        .status())
                .isEqualTo(201);
        assertThat(new Api(guardUrl, plannersTokenFor(home.url()))
                        .post("/b", "{}")
                        .status())
                .isEqualTo(401);
    }

    private static String plannersTokenFor(String resource) {
        Api.Answer answer = new Api(issuerUrl, null)
                .post(
                        "/oauth2/token",
                        "grant_type=client_credentials&resource=" + UrlEncoding.escape(resource),
                        "Content-Type",
                        "application/x-www-form-urlencoded",
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString("planner:planners-secret".getBytes(UTF_8)));
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
        return answer.json().path("access_token").asString();
    }

    private static void signInAtTheIssuer(String user) {
        until("h2", "Please sign in");
        browser.findElement(By.name("username")).sendKeys(user);
        browser.findElement(By.name("password")).sendKeys(AuthorizationServer.SECRET, Keys.ENTER);
    }

    private static void until(String selector, String text) {
        patiently()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(browser.findElements(By.cssSelector(selector)))
                        .as(() -> browser.getCurrentUrl() + "\n"
                                + browser.findElement(By.tagName("body")).getText())
                        .anyMatch(element -> element.getText().contains(text)));
    }
}
