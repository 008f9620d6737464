package dev.waybill.core.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.core.mask.Mask;
import dev.waybill.definition.destination.WireFormat;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.support.json.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpBodiesTest {
    private static final Scope SCOPE = Scope.EMPTY.with(Variable.INPUT, Json.MAPPER.readTree("""
            {"to": "ö & <\\"b\\">", "xml": "<a/>", "bell": "\\u0007", "name": "Łu\\"\\r\\nX: y", "form": {"a[]": [1, 2], "b": [3], "c": {"d[]": [4]}}}"""));

    /** Each byte is one character here. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            text/plain                        | 'To ${input.to}'       | To Ã¶ & <"b">
            text/plain; charset=iso-8859-1    | '${input.to}'          | ö & <"b">
            application/soap+xml              | '<a>${input.to}</a>'   | <a>Ã¶ &amp; &lt;&quot;b&quot;&gt;</a>
            text/xml                          | '${input.xml}'         | <a/>
            text/xml  | '<?xml version="1.0" encoding="latin1"?><ö/>'  | <?xml version="1.0" encoding="latin1"?><ö/>
            image/png                         | {base64: "_-7/\\n7g"}   | ÿîÿî
            application/vnd.api+json          | {base64: AA==}         | {"base64":"AA=="}
            application/json                  | '${input.xml}'         | "<a/>"
            text/plain                        | {a: 1}                 | {"a":1}
            application/x-www-form-urlencoded | {a: 1}                 | a=1
            application/x-www-form-urlencoded | 'a=${input.xml}&b=1'   | a=%3Ca%2F%3E&b=1
            application/x-www-form-urlencoded; charset=latin1 | {a: ö} | a=%F6
            application/x-www-form-urlencoded; charset=latin1 | 'a=${"ö"}' | a=%F6
            application/json; charset=latin1  | {a: ö😀}               | {"a":"\\u00f6\\ud83d\\ude00"}
            """)
    void aBodyIsEncodedAsItsTypeSays(String type, String body, String sent) throws EvaluationException {
        assertThat(sent(request("headers: {content-type: '" + type + "'}, body: " + body)))
                .isEqualTo(sent);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            headers: {Content-Type: text/xml}, body: '<a>${input.bell}</a>'              | control character
            headers: {Content-Type: text/xml}, body: {a: 1}                              | must be text
            headers: {Content-Type: text/csv;charset=latin1}, body: '${input.name}'      | ISO-8859-1 cannot spell
            headers: {Content-Type: image/png}, body: {base64: '${input.to}'}            | is not base64
            multipart: {f: {base64: AA==, type: '${input.name}'}}                        | the type of a file
            multipart: {f: {base64: AA==, name: a}}                                      | only the fields
            form: '${input.to}'                                                          | be an object
            """)
    void whatCannotBeSentWholeIsNotSent(String fields, String reason) {
        assertThatThrownBy(() -> request(fields)).hasMessageContaining(reason);
    }

    @Test
    void aFormOrAQueryMayBeOneValueOrAbsent() throws EvaluationException {
        Request.Http request = request("form: '${input.form}', query: '${input.?query}'");
        assertThat(sent(request).replace("%5B", "[").replace("%5D", "]")).isEqualTo("a[]=1&a[]=2&b[0]=3&c[d][]=4");
        assertThat(request.query()).isEmpty();
        assertThat(request("body: '${input.?body}'").content()).isNull();
    }

    @Test
    void noNameCanAddAHeaderToAPart() throws EvaluationException {
        Request.Http request = request(
                "multipart: {tag: [1, {a: b}], none: null, f: {filename: '${input.name.substring(1)}', base64: /w==}}");
        String boundary = request.headers().get("Content-Type").replace("multipart/form-data; boundary=", "");

        assertThat(sent(request).replace(boundary, "B")).isEqualTo("""
                --B
                Content-Disposition: form-data; name="tag"

                1
                --B
                Content-Disposition: form-data; name="tag"
                Content-Type: application/json

                {"a":"b"}
                --B
                Content-Disposition: form-data; name="f"; filename="u%22%0D%0AX: y"
                Content-Type: application/octet-stream

                ÿ
                --B--
                """.replace("\n", "\r\n"));
        assertThat(sent((Request.Http) Json.MAPPER.readValue(Json.write(request), Request.class)))
                .isEqualTo(sent(request));
    }

    @Test
    void aRevisedBodyKeepsItsEncoding() throws EvaluationException {
        assertThat(request("multipart: {a: 1}")
                        .with(Map.of("body", Json.object().put("a", "b")), WireFormat.USUAL))
                .isEqualTo(request("multipart: {a: b}"));
        assertThat(sent((Request.Http) request("headers: {Content-Type: text/csv}, body: a")
                        .with(Map.of("body", Json.string("b")), WireFormat.USUAL)))
                .isEqualTo("b");
    }

    @Test
    void aMaskFindsItsFieldsAmongTheParts() throws EvaluationException {
        String text = sent(request("multipart: {iban: \"DE02\\n1203\", note: rent}"));
        assertThat(Mask.of(List.of("iban"), Json.string(text)).text(text))
                .contains("\r\n\r\n***\r\n--", "rent")
                .doesNotContain("DE02");
    }

    private static Request.Http request(String fields) throws EvaluationException {
        var workflow =
                WorkflowFile.parse("{workflow: w, owner: o, steps: [{id: a, to: d, http: POST /a, " + fields + "}]}");
        return (Request.Http) Requests.build(workflow.step("a").action().call(), null, SCOPE);
    }

    private static String sent(Request.Http request) {
        return new String(request.content(), ISO_8859_1);
    }
}
