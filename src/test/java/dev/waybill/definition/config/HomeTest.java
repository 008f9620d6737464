package dev.waybill.definition.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.core.specification.UpgradeNotes;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Credentials;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import dev.waybill.definition.parser.WorkflowFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.StandardEnvironment;

class HomeTest {
    private static final String DESK = "waybill.destinations.desk.url=http://localhost:1";
    private static final String TICKET = """
            workflow: ticket
            description: Für Zoë
            owner: ops
            steps:
              - {id: open, to: desk, http: POST /tickets}
            """;

    @TempDir
    Path root;

    private HomeFolder home;

    @BeforeEach
    void makeHome() throws IOException {
        home = new HomeFolder(root);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void filesAreReadAsNotepadSavesThem(Charset charset) throws Exception {
        home.file("routes/Ticket.YML", ("\uFEFF" + TICKET.replace("\n", "\r\n")).getBytes(charset))
                .file(
                        Home.PROPERTIES,
                        ("\uFEFF" + DESK + " \r\nwaybill.destinations.desk.auth.username = zoë\r\n").getBytes(charset));

        Setup setup = home.read();

        assertThat(setup.workflows().get("ticket").description()).isEqualTo("Für Zoë");
        assertThat(setup.settings().destinations().get("desk").address())
                .isEqualTo(new Address.Http(
                        "http://localhost:1",
                        Map.of(),
                        new Credentials.Basic("zoë", new Secret("")),
                        Transport.DIRECT,
                        Map.of()));
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, 2", "UTF-16LE, 1"})
    void anotherEncodingIsRefusedRatherThanMisread(Charset charset, int firstWrongLine) throws Exception {
        home.file("routes/ticket.yaml", TICKET.getBytes(charset));

        assertThat(home.mistakes())
                .singleElement()
                .asString()
                .startsWith("routes/ticket.yaml:" + firstWrongLine + ":")
                .endsWith("save the file as UTF-8");
    }

    @Test
    void readingIgnoresStrayFilesAndWritesNothing() throws Exception {
        home.file("routes/._ticket.yaml", "\0").file("routes/ticket.yaml~", "[").file("routes/README.md", "[");

        assertThat(home.read().workflows()).isEmpty();
        assertThat(root.toFile().list()).containsExactly("routes");
    }

    @Test
    void aFolderThatIsNoHomeSaysSo() {
        assertThatThrownBy(() -> Home.at(root.resolve("absent")).read(List.of()))
                .hasMessageContaining("no such folder");
        assertThatThrownBy(() -> Home.at(root.resolve("routes")).read(List.of()))
                .hasMessageContaining("no routes folder");
    }

    @Test
    void workflowsThatTheHeapCannotHoldAreRefusedBeforeTheyAreParsed() throws Exception {
        String dense = "# " + "${".repeat(500_000);
        for (long weight = 0; weight <= Runtime.getRuntime().maxMemory() / 6; weight += WorkflowFile.weightOf(dense)) {
            Files.writeString(root.resolve("routes/" + weight + ".yaml"), dense);
        }

        assertThatThrownBy(() -> Home.at(root).read(List.of(), Map.of()))
                .hasMessageContaining("more than a sixth of the heap");
    }

    @Test
    void aFileOverTheLimitIsRefused() throws Exception {
        assertThat(home.file("routes/big.yaml", "#".repeat(1_100_000)).mistakes())
                .singleElement()
                .asString()
                .contains("1 MiB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            to: dsek, http: GET /a                                   | unknown destination "dsek". Did you mean "desk"?
            to: crm, http: GET /a                                    | set waybill.destinations.crm.url
            to: books, http: GET /a                                  | books is a database
            to: desk, sql: SELECT 1                                  | desk is an HTTP destination
            to: desk, http: PUT /a, undo: {to: dsek, http: PUT /a}   | unknown destination "dsek"
            to: desk, http: GET /a, policy: defualt                  | Did you mean "default"?
            to: desk, http: GET /a, owner: Legal                     | Did you mean "legal"?
            to: desk, http: PUT /a, idempotent: key                  | op.id is never sent
            to: search, http: PUT /a, risk: write, idempotent: key   | set waybill.destinations.search.idempotency.retention
            to: search, http: POST /a, undo: {to: desk, http: PUT /a} | calls to search are reads
            to: desk, http: PUT /a, lookup: {http: GET /a, matches: "${response.body}"} | it reads nothing of the run
            to: plain, http: PUT /a, lookup: {http: "GET /a/${op.id}", matches: "${response.body}"} | which the write never sends
            to: desk, http: POST /a, pages: {items: "${response.body}"} | this call is a write
            to: desk, http: PUT /a, callback: {}, done: result.ok    | set waybill.destinations.desk.webhook.secret
            to: dsek, jms: "queue:a"                                 | unknown destination "dsek"
            to: own, http: GET /a                                    | call it with route or jms
            to: own, parallel: [{id: m, jms: "queue:a"}]             | write "to: own" on this step
            to: desk, mail: {from: a@example.com, to: b@example.com} | desk is an HTTP destination
            route: "direct:own"                                      | no route in routes/camel is from direct:own
            """)
    void aStepMustFitItsHome(String fields, String advice) throws Exception {
        home.properties(
                        DESK,
                        "waybill.destinations.desk.idempotency.retention=1d",
                        "waybill.destinations.books.url=embedded",
                        "waybill.destinations.own.url=camel",
                        "waybill.destinations.plain.url=http://localhost:1",
                        "waybill.destinations.search.url=http://localhost:2",
                        "waybill.destinations.search.risk=read",
                        "waybill.teams.legal.due=1h")
                .file("routes/ticket.yaml", TICKET + "  - {id: next, " + fields + "}");

        assertThat(home.mistakes())
                .singleElement()
                .asString()
                .startsWith("routes/ticket.yaml:6: ")
                .contains(advice);
    }

    @Test
    void theMistakesOfAllFilesComeTogetherAndCauseNoOthers() throws Exception {
        home.properties("waybill.destinations.desk.url=localhost")
                .file("routes/a.yaml", TICKET + "pool: bulk\npriorty: 1")
                .file("routes/b.yaml", TICKET + "  - {id: own, route: 'direct:own'}")
                .file("routes/camel/own.yaml", "- route:\n    from: [");

        assertThat(home.mistakes())
                .extracting(mistake -> mistake.substring(0, mistake.indexOf(": ")))
                .containsExactly(
                        Home.PROPERTIES + ":1",
                        "routes/a.yaml:6",
                        "routes/a.yaml:7",
                        "routes/b.yaml:1",
                        "routes/camel/own.yaml:2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- route: {from: {uri: 'direct:own'}}",
                "- from: {uri: 'direct://own?block=false'}",
                "- route: {from: {uri: direct, parameters: {name: own}}}"
            })
    void aCamelRouteIsFoundHoweverItsSourceIsWritten(String camel) throws Exception {
        home.properties(DESK)
                .file("routes/ticket.yaml", TICKET + "  - {id: own, route: 'direct:own'}")
                .file("routes/camel/own.yaml", camel);

        assertThat(home.read().camelRoutes())
                .containsExactly(new Setup.CamelFile("routes/camel/own.yaml", camel, Set.of("direct:own"), false));
    }

    @Test
    void workflowsAreFoundAtAnyDepthButNotInHiddenFolders() throws Exception {
        home.properties(DESK).file("routes/support/eu/ticket.yaml", TICKET).file("routes/.old/ticket.yaml", TICKET);
        assertThat(home.read().workflows()).containsOnlyKeys("ticket");
    }

    @Test
    void aSecretsContentIsNeverExpanded() throws Exception {
        String secret = "Ab${cd:ef}gh-12${";
        home.file("secrets/from-file", secret)
                .properties(
                        DESK,
                        "spring.config.import=configtree:secrets/",
                        "waybill.destinations.desk.headers.a=${FROM_VARIABLE}",
                        "waybill.destinations.desk.headers.b=${from-file}",
                        "spring.datasource.password=${FROM_VARIABLE}",
                        "spring.datasource.username=${from-file}");
        Setup setup = Home.at(root)
                .read(List.of(), Map.of("FROM_VARIABLE", secret, "WAYBILL_DESTINATIONS_DESK_AUTH_BEARER", secret));

        var address = (Address.Http) setup.settings().destinations().get("desk").address();
        assertThat(address.headers().values()).containsExactly(new Secret(secret), new Secret(secret));
        assertThat(address.credentials()).isEqualTo(new Credentials.Bearer(new Secret(secret)));
        var spring = new StandardEnvironment();
        setup.properties().forEach(spring.getPropertySources()::addLast);
        assertThat(Stream.of("password", "username").map(name -> spring.getProperty("spring.datasource." + name)))
                .containsOnly(secret);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    div(    | http: POST /a, body: {n: "${input.cents / 100}"}
    div(    | http: POST /a, when: input.a/input.b > 1
            | http: "POST /a/${input.id}/b", body: {n: "${input.cents / 100.0}", text: "${input.a + 'x/y'}"}
    has(    | http: POST /a, failed: result.error != null
            | http: POST /a, failed: has(result.error)
    """)
    void checkNamesWhatAnUpgradeHasChanged(String advice, String fields) throws Exception {
        Setup setup = home.properties(DESK)
                .file("routes/w.yaml", "{workflow: w, owner: ops, steps: [{id: a, to: desk, " + fields + "}]}")
                .read();
        assertThat(UpgradeNotes.of(setup.workflows().get("w"), setup))
                .hasSize(advice == null ? 0 : 1)
                .allMatch(note -> note.startsWith("routes/w.yaml:1: note: ") && note.contains(advice));
    }

    @Test
    void routesQueuesAndMailServersTakeOnlyWhatFitsThem() throws Exception {
        home.properties(
                "waybill.destinations.camel.transient-on=java.net.ConnectException, ConnectException",
                "waybill.destinations.broker.auth.bearer=a-token",
                "waybill.destinations.post.url=smtp://shop:secret@mail.example.com");

        assertThat(home.mistakes())
                .satisfiesExactlyInAnyOrder(
                        mistake -> assertThat(mistake).contains("there is no exception class ConnectException"),
                        mistake -> assertThat(mistake).contains("set this in the route"),
                        mistake -> assertThat(mistake)
                                .contains("put its login in username")
                                .doesNotContain("secret"));
    }

    @Test
    void mailIsEncryptedUnlessItStaysOnLoopbackOrItsServerSaysOtherwise() throws Exception {
        home.properties(
                "waybill.destinations.a.url=smtp://mail.example.com",
                "waybill.destinations.b.url=smtp://localhost:2525",
                "waybill.destinations.c.url=smtp://mail.example.com",
                "waybill.destinations.c.tls=none",
                "waybill.destinations.d.url=SMTPS://mail.example.com");

        assertThat(home.read().settings().destinations().values())
                .map(destination -> (Address.Mail) destination.address())
                .map(server -> server.port() + " " + server.encryption())
                .containsExactly("25 STARTTLS", "2525 NONE", "25 NONE", "465 FROM_THE_START");
    }
}
