package dev.waybill.connector.sql;

import static dev.waybill.testing.Steps.step;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ledger.retention.StaleResults;
import dev.waybill.service.admin.Retention;
import dev.waybill.testing.Purging;
import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What one step reads from PostgreSQL, the next writes back unchanged. */
class SqlValuesTest {
    private static final String TYPES = """
    int2 = -32768 ~ 0
    int8 = 9223372036854775807
    numeric = NaN ~ 0.000000010 ~ 123456789012345678901234567890.10 ~ Infinity
    float4 = 0.1 ~ 3.4e38 ~ -Infinity
    float8 = 1e-300 ~ 0.30000000000000004 ~ NaN
    money = 1000.00 ~ -1234567.05 ~ 0.10
    bool = t ~ f
    text = a"b\\c,{d} ~ NULL ~ 7041 ~ Zoë 🙂
    char(4) = a
    bytea = \\x00ff10 ~ \\x
    date = infinity ~ 2031-03-04 ~ 0044-03-15 BC ~ 12345-01-01
    time = 08:00:00.123456 ~ 24:00:00
    timetz = 08:00:00.5+05:30
    timestamp = -infinity ~ 2031-03-30 02:30:00.123456 ~ 0044-03-15 12:00:00 BC ~ 1500-01-01 00:00:00
    timestamptz = infinity ~ 2031-03-04 08:00:00.000001+01
    interval = 1 year -2 mons 3 days 04:05:06.000007
    uuid = 0e37df36-f698-11e6-8dd4-cb9ced3df976
    xml = <a b="1">x &amp; y</a>
    jsonb = {"a": [1.10, null]} ~ "text" ~ "7" ~ 7 ~ true ~ [[1], [2, 3]]
    json = {"a":1}
    bit(1) = 1 ~ 0
    varbit = 0101 ~ 1
    inet = 192.0.2.1/24
    macaddr = 08:00:2b:01:02:03
    point = (0.1,2)
    box = (1,1),(0,0)
    polygon = ((0,0),(1,1),(1,0))
    int4range = [1,5) ~ empty
    tstzmultirange = {[2031-01-01 00:00:00+00,)}
    tsvector = 'a':1 'b'
    pg_lsn = 16/B374D848
    int4[] = {{1,2},{3,NULL}} ~ {}
    """;

    @RegisterExtension
    final Scenario s = new Scenario().property("waybill.destinations.values.url", "embedded");

    @Test
    void everyBuiltInTypeAndItsArraySurvivesTheWay() {
        var random = new SplittableRandom(1);
        Map<String, List<String>> samples = new LinkedHashMap<>();
        TYPES.lines().map(line -> line.split(" = ", 2)).forEach(parts -> {
            List<String> values = Stream.concat(
                            Stream.of(parts[1].split(" ~ ")).map(text -> "$v$" + text + "$v$::" + parts[0]),
                            Stream.of("NULL::" + parts[0]))
                    .toList();
            samples.put(parts[0], values);
            if (!parts[0].endsWith("]")) {
                samples.put(
                        parts[0] + "[]",
                        Stream.generate(() -> random.ints(3, 0, values.size())
                                        .mapToObj(values::get)
                                        .collect(joining(", ", "ARRAY[", "]")))
                                .limit(4)
                                .toList());
            }
        });
        List<String> types = List.copyOf(samples.keySet());
        Function<IntFunction<String>, String> columns =
                each -> IntStream.range(0, types.size()).mapToObj(each).collect(joining(", "));
        String rows = IntStream.range(0, 7)
                .mapToObj(n -> "(" + n + ", "
                        + columns.apply(i -> samples.get(types.get(i))
                                .get(n % samples.get(types.get(i)).size())) + ")")
                .collect(joining(", "));
        TestNode.shared()
                .home()
                .write(
                        "config/values.sql",
                        "CREATE TABLE IF NOT EXISTS one (n int, %s); CREATE TABLE IF NOT EXISTS two (LIKE one); TRUNCATE one, two; INSERT INTO one VALUES %s"
                                .formatted(columns.apply(i -> "c" + i + " " + types.get(i)), rows));

        RunView run = s.property("waybill.destinations.values.init", "config/values.sql")
                .steps(
                        step("read", "to: values", "risk: read", "sql: SELECT * FROM one"),
                        step(
                                "copy",
                                "to: values",
                                "each: ${steps.read.rows}",
                                "params: {n: '${item.n}', " + columns.apply(i -> "c%d: '${item.c%d}'".formatted(i, i))
                                        + "}",
                                "sql: 'INSERT INTO two VALUES (:#n, " + columns.apply(i -> ":#c" + i) + ")'"),
                        step(
                                "both",
                                "to: values",
                                "risk: read",
                                "sql: SELECT one::text AS was, two::text AS is FROM one JOIN two USING (n)"))
                .finish();

        assertThat(run.state())
                .as(run.json().findValuesAsString("response").stream()
                                .filter(text -> text.contains("ERROR"))
                                .collect(joining())
                        + run.summary())
                .isEqualTo("completed");
        assertThat(run.step("both").at("/result/rows"))
                .hasSize(7)
                .allSatisfy(row -> assertThat(row.get("is").asString())
                        .isEqualTo(row.get("was").asString()));
    }

    @Test
    void twoColumnsOfOneNameAreRefusedWithNothingCommitted() {
        RunView run = s.workflow(
                        "on-rejected: skip",
                        step("table", "to: values", "sql: CREATE TABLE IF NOT EXISTS twice (a int)"),
                        step("row", "to: values", "sql: INSERT INTO twice VALUES (1) RETURNING a, a + 1 AS a"),
                        step("count", "to: values", "sql: SELECT count(*) FROM twice"))
                .finish();
        assertThat(run.step("row").at("/attempts/0/reason").asString()).contains("two columns named a");
        assertThat(run.step("count").at("/result/rows/0/count").asInt(-1)).isZero();
    }

    @Test
    void aWriteCommitsDurablyWhateverItsSessionSays() {
        RunView run = s.steps(
                        step("weaken", "to: values", "sql: SET synchronous_commit = off"),
                        step("ask", "to: values", "sql: SHOW synchronous_commit"))
                .finish();
        assertThat(run.step("ask").at("/result/rows/0/synchronous_commit").asString())
                .isEqualTo("on");
    }

    @Test
    void aPurgeTakesTheResultOutOfTheDatabaseAndTheKeyOutOfTheLedger() {
        String input = "{\"email\": \"leaving@example.com\"}";
        String id = s.workflow(
                        "key: ${input.email}",
                        step(
                                "a",
                                "to: values",
                                "sql: 'SELECT :#email::text AS email'",
                                "params: {email: '${input.email}'}"))
                .finish(input)
                .step("a")
                .path("operationId")
                .asString();
        assertThat(Purging.purge(s, s.name).json().path("key").asString()).startsWith("sha256:");
        Scenario.patiently().until(() -> {
            TestNode.shared().bean(Retention.class).runOnce();
            return TestNode.shared().bean(StaleResults.class).at("values").isEmpty();
        });

        assertThat(s.start(s.name + "-again", input).id()).isEqualTo(s.name);
        assertThat(s.as("admin").get("/v1/runs?q=leaving@example.com").text())
                .contains(s.name)
                .doesNotContain("leaving");
        assertThat(TestNode.shared()
                        .bean(JdbcClient.class)
                        .sql("SELECT key FROM runs WHERE id = ?")
                        .param(s.name)
                        .query(String.class)
                        .single())
                .doesNotContain("leaving");
        s.steps(step(
                "marker",
                "to: values",
                "risk: read",
                "sql: SELECT result FROM waybill_operations WHERE id = '" + id + "'"));
        assertThat(s.finish(s.name + "-marker", "{}")
                        .step("marker")
                        .at("/result/rows")
                        .toString())
                .isEqualTo("[{\"result\":null}]");
    }

    @Test
    void aListInInIsSpreadAlsoWhenItIsEmpty() {
        Map<String, Integer> counts = Map.of(
                "n IN (:#two)",
                2,
                "n NOT IN (:#two)",
                3,
                "n::text in (:#texts)",
                1,
                "n IN (:#none)",
                0,
                "n not in(:#none)",
                5,
                "n IN (:#none, 5, :#two, :#none)",
                3,
                "n NOT IN (:#none, :#none)",
                5,
                "n IN (1, :#none, :#none)",
                1,
                "n = ANY (:#two)",
                2,
                "n IN (SELECT unnest(:#two::int[]))",
                2);
        Map<String, String> lists = Map.of("two", "[1, 2]", "none", "[]", "texts", "['3', \"1') OR ('a' = 'a\"]");
        List<String> conditions = List.copyOf(counts.keySet());

        RunView run = s.steps(IntStream.range(0, conditions.size())
                        .mapToObj(i -> step(
                                "s" + i,
                                "to: values",
                                "risk: read",
                                "sql: 'SELECT n FROM generate_series(1, 5) n WHERE " + conditions.get(i) + "'",
                                "params: "
                                        + lists.keySet().stream()
                                                .filter(name ->
                                                        conditions.get(i).contains(":#" + name))
                                                .map(name -> name + ": " + lists.get(name))
                                                .collect(joining(", ", "{", "}"))))
                        .toArray(String[]::new))
                .finish();

        for (int i = 0; i < conditions.size(); i++) {
            assertThat(run.step("s" + i).at("/result/count").asInt(-1))
                    .as(conditions.get(i))
                    .isEqualTo(counts.get(conditions.get(i)));
        }
    }

    @Test
    void whateverAStatementRaisesIsRejected() {
        RunView run = s.workflow(
                        "on-rejected: skip",
                        step("own", "to: values", "sql: DO $$ BEGIN RAISE 'no' USING ERRCODE = 'U0001'; END $$"),
                        step("right", "to: values", "sql: DO $$ BEGIN RAISE insufficient_privilege; END $$"),
                        step("sure", "to: values", "sql: DO $$ BEGIN ASSERT false; END $$"))
                .finish();

        assertThat(List.of("own", "right", "sure"))
                .allSatisfy(
                        id -> assertThat(run.step(id).at("/attempts/0/outcome").asString())
                                .isEqualTo("rejected"));
    }

    @Test
    void aSessionIsInUtcWhereverTheNodeIs() {
        TimeZone own = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        try {
            RunView run = s.property("waybill.destinations.tokyo.url", "embedded")
                    .steps(step(
                            "day",
                            "to: tokyo",
                            "risk: read",
                            "sql: SELECT '2031-03-04T20:00Z'::timestamptz::date AS day"))
                    .finish();

            assertThat(run.step("day").at("/result/rows/0/day").asString()).isEqualTo("2031-03-04");
        } finally {
            TimeZone.setDefault(own);
        }
    }

    @Test
    void aValueIsBoundAsForTheTypeBeneathItsDomainAndATimeKeepsItsOffset() {
        TestNode.shared().home().write("config/domains.sql", """
                DROP SCHEMA IF EXISTS apart CASCADE; DROP DOMAIN IF EXISTS "Blob" CASCADE; CREATE SCHEMA apart;
                CREATE DOMAIN "Blob" AS bytea; CREATE DOMAIN apart.doc AS jsonb; CREATE DOMAIN apart.tags AS text[];
                CREATE TYPE apart.mood AS ENUM ('ok');
                CREATE TABLE apart.one (b "Blob", d apart.doc, t apart.tags, m apart.mood[], at timestamp, r real)""");

        RunView run = s.property("waybill.destinations.domains.url", "embedded")
                .property("waybill.destinations.domains.init", "config/domains.sql")
                .steps(
                        step(
                                "put",
                                "to: domains",
                                "params: {b: AP8Q, d: '12', t: [a], m: [ok], at: '2030-01-31T09:00:00+02:00', r: 0.1}",
                                "sql: 'INSERT INTO apart.one VALUES (:#b, :#d, :#t, :#m, :#at, :#r)'"),
                        step("get", "to: domains", "params: {r: 0.1}", "sql: 'SELECT * FROM apart.one WHERE r = :#r'"))
                .finish();

        assertThat(run.step("get").at("/result/rows/0"))
                .hasToString("{'b':'AP8Q','d':'12','t':['a'],'m':['ok'],'at':'2030-01-31T07:00:00Z','r':0.1}"
                        .replace('\'', '"'));
    }
}
