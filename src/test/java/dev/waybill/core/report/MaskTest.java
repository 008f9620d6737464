package dev.waybill.core.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.mask.Mask;
import dev.waybill.support.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class MaskTest {

    private static final List<String> FIELDS = List.of("secret");

    @Test
    void aFieldIsHiddenAtAnyDepthInAnyLetterCaseAndUnderAFormsName() {
        assertThat(masked("{'a': [{'SECRET': {'x': true}}], 'b[secret][0]': null, 'secrets': 'kept'}"))
                .isEqualTo(json("{'a': [{'SECRET': '***'}], 'b[secret][0]': '***', 'secrets': 'kept'}"));
    }

    @Test
    void everyValueInAMaskedObjectIsHiddenElsewhereAsANumberAndAsAName() {
        assertThat(masked("{'secret': {'card': '41111111', 'sum': [19.90]}, 'n': 41111111, 'm': 19.9, 'k': 20,"
                        + " 'by': {'41111111': 'x', '19.90': 'y'}, 'note': 'No41111111!'}"))
                .isEqualTo(json("{'secret': '***', 'n': '***', 'm': '***', 'k': 20,"
                        + " 'by': {'***': 'x', '*** (2)': 'y'}, 'note': 'No***!'}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            to Zoë "Z" O/Neil & 😀.                                          | to ***.
            to ZOË "z" o/neil & 😀.                                          | to ***.
            /a/Zo%C3%AB%20%22Z%22%20O%2FNeil%20%26%20%F0%9F%98%80/b          | /a/***/b
            n=Zo%c3%ab+%22Z%22+O%2fNeil+%26+%f0%9f%98%80&m=1                 | n=***&m=1
            {"n": "Zo\\u00eb \\"Z\\" O\\/Neil \\u0026 \\ud83d\\ude00"}       | {"n": "***"}
            "{\\"n\\": \\"Zoë \\\\\\"Z\\\\\\" O/Neil & 😀\\"}"               | "{\\"n\\": \\"***\\"}"
            <b>Zo&#235; &quot;Z&quot; O&#x2F;Neil &amp; 😀</b>               | <b>***</b>
            cut at Zoë "Z…                                                   | cut at ***…
            cut at Zo%C3%A…                                                  | cut at ***…
            cut at Zo\\u00…                                                  | cut at ***…
            Zoë is 100% someone else \\ &c;                                  | Zoë is 100% someone else \\ &c;
            """)
    void aValueIsHiddenHoweverItIsSpelt(String text, String shown) {
        assertThat(maskOf("Zoë \"Z\" O/Neil & 😀").text(text)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"was": "tiger", "secret" : "tiger", "b": 1}         | {"was": "***", "secret" : "***", "b": 1}
            {"secret": {"a": ["x\\"y", 1234]}, "b": "c1234"}     | {"secret": {"a": ["***", ***]}, "b": "c***"}
            {"a": 1, "secret": "cut of                           | {"a": 1, "secret": "***
            "{\\"secret\\": \\"tiger\\"}" tiger                  | "{\\"secret\\": \\"***\\"}" ***
            a%5Bsecret%5D=big%20cat&nosecret=1 big cat           | a%5Bsecret%5D=***&nosecret=1 ***
            <x:Secret id="1">tiger</x:Secret><b>kept</b>         | <x:Secret id="1">***</x:Secret><b>kept</b>
            """)
    void aFieldIsFoundInTextThatCannotBeParsed(String text, String shown) {
        assertThat(Mask.of(FIELDS, Json.string(text)).text(text)).isEqualTo(shown);
    }

    @Test
    void aValueThatLooksEncodedIsHiddenOnceItIsEncoded() {
        assertThat(maskOf("50%41 \"off\"").text("[50%41 \\\"off\\\"] [50%2541%20%22off%22]"))
                .isEqualTo("[***] [***]");
    }

    @Test
    void aLongValueIsHiddenWholeAndWhereverItIsCut() {
        String value = IntStream.range(1000, 1030).mapToObj(Integer::toString).collect(joining());

        assertThat(maskOf(value).text("<" + value + ">")).isEqualTo("<***>");
        for (int cut = 1; cut < value.length(); cut++) {
            assertThat(maskOf(value).text("<" + value.substring(0, cut) + "…")).isEqualTo("<***…");
        }
    }

    @Test
    void shortAndCommonValuesAreHiddenOnlyWhereTheyStandAlone() {
        String untouched = "'id': 'c-1', 'n': 11, 'f': 1.5, 'ok': true, 'a': 'planned', 'at': '2026-01-01T10:01:01Z',"
                + " 'op': '0b9f6c1e-2026-8a41-9c3e-7d2a41f08b65'";

        assertThat(masked("{'secret': [1, true, 'a', '', 2026], 'x': 1, 'y': 'pin2026, grade a.', " + untouched + "}"))
                .isEqualTo(json("{'secret': '***', 'x': '***', 'y': 'pin***, grade ***.', " + untouched + "}"));
        assertThat(maskOf("a").sentence("a is done")).isEqualTo("a is done");
    }

    /** Anything quadratic in these would not end. */
    @Test
    void manyValuesAndRepetitiveOnesAreMaskedInOnePass() {
        ObjectNode input = Json.object();
        ArrayNode secrets = input.putArray("secret").add("z".repeat(200_000));
        ArrayNode copies = input.putArray("copies");
        IntStream.range(0, 20_000).forEach(n -> {
            secrets.add("value-" + n);
            copies.add("of value-" + n);
        });
        input.put("long", "z".repeat(300_000)).put("open", "\"secret\":[\"\\\\".repeat(20_000));

        JsonNode shown = Mask.of(FIELDS, input).json(input);

        assertThat(shown.get("copies")).containsOnly(Json.string("of ***"));
        assertThat(shown.get("long").asString()).isEqualTo("***");
    }

    @Test
    void anEditGetsItsValuesBackExceptInAListWhoseItemsMayHaveMoved() {
        JsonNode original =
                json("{'secret': 'tiger', 'n': 1, 'same': ['a tiger'], 'l': [{'secret': 'x'}, {'secret': 'y'}]}");
        JsonNode edited = json("{'secret': '***', 'n': 2, 'same': ['a ***'], 'l': [{'secret': '***'}], 'new': '***'}");

        assertThat(Mask.of(FIELDS, original).restore(edited, original))
                .isEqualTo(json(
                        "{'secret': 'tiger', 'n': 2, 'same': ['a tiger'], 'l': [{'secret': '***'}], 'new': '***'}"));
    }

    @Test
    void base64IsHiddenWholeIfItsBytesHoldAMaskedValueOrField() throws IOException {
        Base64.Encoder base64 = Base64.getEncoder();
        String other = base64.encodeToString("nothing of the kind".getBytes(UTF_8));

        assertThat(masked(
                        "{'sent': '%s', 'said': 'DE02 1203 is blocked', 'secret': 'Müller', 'latin': '%s', 'other': '%s'}"
                                .formatted(
                                        zipped("{\"secret\": \"DE02 1203\"}"),
                                        base64.encodeToString("for Zoë Müller".getBytes(ISO_8859_1)),
                                        other)))
                .isEqualTo(
                        json("{'sent': '***', 'said': '*** is blocked', 'secret': '***', 'latin': '***', 'other': '%s'}"
                                .formatted(other)));
    }

    @Test
    void gzipThatInflatesTooFarIsHiddenUnreadAndOrdinaryGzipAfterItIsNot() throws IOException {
        String dense = zipped(" ".repeat(1 << 20));
        String ordinary = zipped("nothing of the kind");

        assertThat(Stream.of(dense, dense, dense, ordinary).map(maskOf("tiger")::text))
                .containsExactly(dense, dense, "***", ordinary);
    }

    @Test
    void theStartOfGzipIsReadAsFarAsItGoes() throws IOException {
        String whole =
                zipped("a tiger, and then " + IntStream.range(0, 100).boxed().toList());

        assertThat(maskOf("tiger").text(whole.substring(0, whole.length() - 20)))
                .isEqualTo("***");
    }

    private static String zipped(String text) throws IOException {
        var zipped = new ByteArrayOutputStream();
        try (var zip = new GZIPOutputStream(zipped)) {
            zip.write(text.getBytes(UTF_8));
        }
        return Base64.getEncoder().encodeToString(zipped.toByteArray());
    }

    private static Mask maskOf(String value) {
        return Mask.of(FIELDS, Json.object().put("secret", value));
    }

    private static JsonNode masked(String text) {
        return Mask.of(FIELDS, json(text)).json(json(text));
    }

    private static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }
}
