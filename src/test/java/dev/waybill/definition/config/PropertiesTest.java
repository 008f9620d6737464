package dev.waybill.definition.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Credentials;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Endpoints;
import dev.waybill.definition.destination.Idempotency;
import dev.waybill.definition.destination.Limits;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.destination.Policy;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import dev.waybill.definition.workflow.Budget;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySourcesPropertyResolver;

class PropertiesTest {
    private static final String CRM = "waybill.destinations.crm.";
    private static final String TOKEN = "hush-0123456789abcdef";

    private HomeFolder home;

    @BeforeEach
    void makeHome(@TempDir Path root) throws IOException {
        home = new HomeFolder(root);
    }

    @Test
    void aHomeNeedsNoProperties() throws Exception {
        assertThat(home.read().settings())
                .isEqualTo(new Settings(
                        null,
                        new Settings.Broker.Embedded("127.0.0.1", 61616, false),
                        Duration.ofSeconds(15),
                        new Settings.Lifetimes(Duration.ofDays(30), null, Duration.ofDays(2557)),
                        Duration.ofHours(24),
                        List.of(),
                        Map.of("default", 128),
                        Map.of(),
                        Map.of(),
                        Map.of(),
                        Map.of("default", Policy.DEFAULT),
                        Map.of(),
                        new Vars(Map.of()),
                        null,
                        null));
    }

    @Test
    void destinationsAreRead() throws Exception {
        home.file("config/books.sql", "SELECT 1")
                .properties(
                        CRM + "url=HTTPS://crm.example.com/v1/",
                        CRM + "headers.X-Api-Key=" + TOKEN,
                        CRM + "auth.bearer=" + TOKEN,
                        CRM + "idempotency.header=Key",
                        CRM + "idempotency.retention=24h",
                        "# A comment does not go on to the next line \\",
                        CRM + "idempotency.paths=/a, \\",
                        "    /b/*",
                        CRM + "outcomes.Throttled=response.status == 403",
                        CRM + "breaker.coolDown=1s",
                        "waybill.destinations.books.url=Embedded",
                        "waybill.destinations.books.init=config/books.sql");

        Map<String, Destination> destinations = home.read().settings().destinations();

        Destination crm = destinations.get("crm");
        var secret = new Secret(TOKEN);
        assertThat(crm.address())
                .isEqualTo(new Address.Http(
                        "https://crm.example.com/v1",
                        Map.of("X-Api-Key", secret),
                        new Credentials.Bearer(secret),
                        Transport.DIRECT,
                        Map.of()));
        assertThat(crm.idempotency())
                .isEqualTo(new Idempotency(
                        new Idempotency.Header("Key", false),
                        Duration.ofDays(1),
                        new Endpoints(List.of(Endpoints.Endpoint.parse("/a"), Endpoints.Endpoint.parse("/b/*")))));
        assertThat(crm.outcomes().conditions()).containsOnlyKeys(Outcome.THROTTLED);
        assertThat(crm.limits()).isEqualTo(new Limits(null, null, 10, Duration.ofSeconds(1)));
        assertThat(crm.toString()).doesNotContain("hush");
        assertThat(destinations.get("books").address())
                .isEqualTo(new Address.Database("embedded", null, null, "SELECT 1"));
    }

    @Test
    void clientsTeamsPoolsAndTheBrokerAreRead() throws Exception {
        Settings settings = home.properties(
                        "waybill.clients.desk.token=" + TOKEN,
                        "waybill.clients.desk.role=Reviewer",
                        "waybill.clients.desk.teams=ops, legal",
                        "waybill.teams.ops.escalate-to=legal",
                        "waybill.pools.bulk.workers=2",
                        "waybill.broker.url=tcp://localhost:1")
                .read()
                .settings();

        assertThat(settings.clients().values())
                .containsExactly(new Client(
                        "desk",
                        List.of(new Secret(TOKEN)),
                        Client.Role.REVIEWER,
                        Set.of("ops", "legal"),
                        Set.of(),
                        Set.of(),
                        Set.of(),
                        Budget.NONE,
                        null));
        assertThat(settings.team("ops")).isEqualTo(new Team("ops", Team.DEFAULT_DUE, "legal", null));
        assertThat(settings.pools()).isEqualTo(Map.of("bulk", 2, "default", 128));
        assertThat(settings.broker()).isEqualTo(new Settings.Broker.External("tcp://localhost:1", null, null, 20_000));
    }

    @ParameterizedTest
    @CsvSource({
        "0.0.0.0, waybill.lease=1s, 127.0.0.1",
        "0.0.0.0, server.ssl.bundle=web, 0.0.0.0",
        "0.0.0.0, server.ssl.key-store=web.p12, 0.0.0.0",
        "0.0.0.0, server.ssl.bundle=web;server.ssl.enabled=false, 127.0.0.1",
        "0.0.0.0, waybill.broker.address=10.0.0.7, 10.0.0.7",
        "::1, waybill.lease=1s, ::1"
    })
    void theBrokerLeavesLoopbackOnlyUnderTlsOrWhenItIsToldTo(String server, String others, String address)
            throws Exception {
        home.properties(("server.address=" + server + ";" + others).split(";"));

        assertThat(home.read().settings().broker())
                .isInstanceOfSatisfying(
                        Settings.Broker.Embedded.class,
                        broker -> assertThat(broker.address()).isEqualTo(address));
    }

    @Test
    void theCommandLineBeatsTheEnvironmentWhichBeatsTheFile() throws Exception {
        home.properties("waybill.lease=1s", "waybill.broker.port=1", "server.port=1", "server.address=file");
        home.environment.putAll(Map.of(
                "WAYBILL_LEASE",
                "2s",
                "WAYBILL_BROKER_PORT",
                "2",
                "SERVER_PORT",
                "2",
                "SERVER_ADDRESS",
                "environment"));

        Setup setup = home.read("--waybill.lease=3s", "--server.port=3");

        var sources = new MutablePropertySources();
        setup.properties().forEach(sources::addLast);
        var spring = new PropertySourcesPropertyResolver(sources);
        assertThat(setup.settings().lease()).hasSeconds(3);
        assertThat(setup.settings().broker()).isEqualTo(new Settings.Broker.Embedded("127.0.0.1", 2, true));
        assertThat(spring.getProperty("server.port")).isEqualTo("3");
        assertThat(spring.getProperty("server.address")).isEqualTo("environment");
    }

    @ParameterizedTest
    @CsvSource({"MY_CRM_URL, MYCRM_AUTH_USERNAME", "MYCRM_URL, MY_CRM_AUTH_USERNAME"})
    void theEnvironmentReachesAHyphenatedName(String url, String username) throws Exception {
        home.properties("waybill.destinations.my-crm.url=http://file");
        home.environment.putAll(
                Map.of("WAYBILL_DESTINATIONS_" + url, "http://environment", "WAYBILL_DESTINATIONS_" + username, "u"));

        assertThat(home.read().settings().destinations().get("my-crm").address())
                .isEqualTo(new Address.Http(
                        "http://environment",
                        Map.of(),
                        new Credentials.Basic("u", new Secret("")),
                        Transport.DIRECT,
                        Map.of()));
    }

    @Test
    void theEnvironmentAloneCanDeclareSomething() throws Exception {
        home.environment.put("WAYBILL_POLICIES_HIGH_IMPACT_MAX_DELAY", "5s");

        assertThat(home.read().settings().policies().get("high-impact").maxDelay())
                .hasSeconds(5);
    }

    @Test
    void aVariableIsAMistakeOnlyIfItCanOnlyBeMeantAsAProperty() {
        Stream.of("", "_TOKEN", "_URL", "_HOME", "_OPTS", "_BROKER_SERVICE_HOST", "_DESTINATIONS_CRM_TIMOUT")
                .forEach(suffix -> home.environment.put("WAYBILL" + suffix, "x"));

        assertThat(home.mistakes())
                .singleElement()
                .asString()
                .startsWith("environment variable WAYBILL_DESTINATIONS_CRM_TIMOUT: ")
                .contains(CRM + "timeout");
    }

    @Test
    void placeholdersResolveAsInSpring() throws Exception {
        home.properties("host=${HOST}", "waybill.public-url=http://${host}:${PORT:81}", "waybill.lease=${LEASE:}");
        home.environment.put("HOST", "example.com");

        assertThat(home.read().settings())
                .extracting(Settings::publicUrl, Settings::lease)
                .containsExactly("http://example.com:81", Settings.DEFAULT_LEASE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            waybill.destinations.crm.timout=hush                | Did you mean "waybill.destinations.crm.timeout"?
            waybil.lease=5s                                     | Did you mean "waybill.lease"?
            waybill.teams.ops.members=hush                      | comes one of: due, escalate-to, webhook
            waybill.lease=15                                    | write 15s
            waybill.lease=${LEASE}                              | ${LEASE} has no value
            waybill.lease=${waybill.lease}                      | has no value
            spring.datasource.password=a${hush}                 | ${...} has no value
            server.port=80a                                     | not a number
            waybill.destinations.crm.url=http://hush            | already has another value on line 1
            waybill.destinations.b.url=http://a:hush@localhost  | move that to auth.username
            waybill.destinations.b.url=http://localhost?hush    | end it after the path
            waybill.destinations.b.url="http://hush"            | quotes would be part
            waybill.destinations.b.url=postgres://a:hush@b/c    | jdbc:postgresql
            waybill.destinations.b.timeout=1s                   | waybill.destinations.b.url is missing
            waybill.destinations.crm.password=hush              | use auth.password
            waybill.destinations.crm.auth.password=hush         | auth.username is missing
            waybill.destinations.crm.auth.bearer=Bearer hush    | without "Bearer"
            waybill.destinations.crm.headers.Host=hush          | sets the header Host itself
            waybill.destinations.crm.headers.A=hush\\r\\nB: 1   | one line of ASCII
            waybill.destinations.crm.idempotency.header=Key     | retention is missing
            waybill.destinations.crm.outcomes.denied=result.ok  | "result" is not available here
            waybill.destinations.crm.policy=bold                | unknown policy "bold"
            waybill.policies.a.jitter=0,5                       | like 1000 or 0.25
            waybill.policies.a.canary.share=0.5                 | canary.policy is missing
            waybill.pools.a/b.workers=1                         | is not a name
            waybill.clients.a.token=hush-0123456789abcdef       | role is missing
            waybill.encryption.keys=hush                        | the key is not 32 bytes in Base64
            waybill.encryption.keys=hushAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,hush | key 2 is not 32 bytes in Base64
            waybill.broker.password=hush                        | waybill.broker.url is missing
            waybill.teams.ops.webhook=hush                      | not a web address
            folder=C:\\users\\hush                              | for a backslash
            """)
    void aMistakeHasItsLineAndAdviceButNoSecret(String line, String advice) throws Exception {
        home.properties(CRM + "url=http://localhost", "", line);

        assertThat(home.mistakes())
                .singleElement()
                .asString()
                .startsWith("config/application.properties:3: ")
                .contains(advice)
                .doesNotContain("hush");
    }

    @Test
    void tokensAreLongAndDistinct() throws Exception {
        home.properties(
                "waybill.clients.a.role=agent", "waybill.clients.a.token=" + TOKEN,
                "waybill.clients.b.role=agent", "waybill.clients.b.token=" + TOKEN,
                "waybill.clients.c.role=agent", "waybill.clients.c.token=hush");

        assertThat(home.mistakes())
                .noneMatch(mistake -> mistake.contains("hush"))
                .satisfiesExactly(
                        second -> assertThat(second).contains(":4: ", "the client a has the same token"),
                        third -> assertThat(third).contains(":6: ", "at least 16"));
    }

    @Test
    void anArgumentThatIsNoPropertyIsRefusedWithoutShowingAValue() {
        assertThat(home.mistakes("--waybill.broker.password", "hush"))
                .containsExactly(
                        "command line: --waybill.broker.password is not a property; write --name=value",
                        "command line: argument 2 is not a property; write --name=value");
    }
}
