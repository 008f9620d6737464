package dev.waybill.definition.expression.cel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.support.json.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionsTest {
    private static final Vocabulary VOCABULARY = Vocabulary.of(Variable.INPUT);
    private static final Scope SCOPE = Scope.EMPTY.with(Variable.INPUT, Json.MAPPER.readTree("""
            {"price": 19.90, "count": 3, "none": null, "to": {"city": "Ulm"}, "ids": [9007199254740993, 9007199254740992, 1, 1.0],
             "lines": [{"sku": "b", "price": 0.20}, {"sku": "a", "price": 0.10}],
             "xml": "<s:Body xmlns:s='urn:s' xmlns='urn:d'><city id='7'>K&#246;ln</city><city>U<![CDATA[<]]>m</city></s:Body>"}"""));

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            [input.?to, input.?nick, input.?none, input.?to.city, input.lines[?5]]  => [{"city":"Ulm"},null,"Ulm"]
            {'a': input.?nick, ?'b': input.?price, 'c': input.?lines[0].sku}      => {"b":19.90,"c":"b"}
            input.?nick                                                          => null
            [input.lines.reverse()[0].sku, input.to.city.reverse()]              => ["a","mlU"]
            dyn([2, 1]).sort()                                                   => [1,2]
            dyn([2, 1]).distinct().sortBy(n, n)                                  => [1,2]
            dyn(['1', '2']).sortBy(n, -int(n))                                   => ["2","1"]
            dyn([[2], [1]]).flatten().slice(0, 1)                                => [2]
            [input.?lines[?0].sku, input.?to[?'city'], input.?lines[7], input.?nick[0]] => ["b","Ulm"]
            [math.sign(input.count), math.sqrt(dyn(4)), math.bitAnd(input.count, 1)] => [1,2.0,1]
            input.?none.?city.orValue('none')                                    => "none"
            [sum(input.lines.map(line, line.price)), sum([]), sum([1, 2]) % 2]   => [0.3,0,1]
            [int(json('9007199254740993.25')), int(-input.price), int(input.count), int('7')] => [9007199254740993,-19,3,7]
            sum([input.price, 0.1, 2])                                           => 22
            [math.ceil(input.price), math.floor(input.count), math.round(2.5), math.trunc(-2.7)] => [20,3,3,-2]
            [math.abs(-input.price), math.greatest(input.price, input.count), math.least(input.ids)] => [19.90,19.90,1]
            input.lines.sortBy(line, line.price).map(line, line.sku)             => ["a","b"]
            [[input.price, 2], [input.count]].flatten().sort().reverse().slice(0, 2) => [19.90,3]
            input.ids.distinct()                                                 => [9007199254740993,9007199254740992,1]
            [lists.range(2), input.lines.first().value().sku]                    => [[0,1],"b"]
            [sets.contains(input.ids, [1]), sets.intersects([1], [2]), sets.equivalent([1, 1], [dyn(1.0)])] => [true,false,true]
            regex.replace('a-12', '([a-z])-([0-9]+)', r'\\2\\1')                   => "12a"
            [regex.extract('a-12', '[0-9]+'), regex.extract('a', 'b'), regex.extractAll('1 2', '[0-9]')] => ["12",["1","2"]]
            [base64.encode(bytes('ö')), string(base64.decode('w7Y='))]           => ["w7Y=","ö"]
            [sha256('abc').substring(0, 16), sha256(b'abc') == sha256('abc')]    => ["ba7816bf8f01cfea",true]
            toJson({'p': input.price})                                           => "{\\"p\\":19.90}"
            xpath(input.xml, '/Body/city')                                       => ["Köln","U<m"]
            xpath(input.xml, '/s:Body/city[@id="7"]/text()')                     => ["Köln"]
            xpath(input.xml, '//*[local-name()="city"]/@id')                     => ["7"]
            xpath(input.xml, 'count(//city[1]/../city)') + xpath(input.xml, '//town') => ["2"]
            """)
    void theExtensionsWorkOnJsonAndKeepItsDigits(String expression, String value) throws EvaluationException {
        assertThat(Json.write(VOCABULARY.expression(expression).evaluate(SCOPE)))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${xpath('<!DOCTYPE a [<!ENTITY b \"c\">]><a>&b;</a>', '/a')}",
                "${xpath('<a>', '/a')}",
                "${xpath('<a/>', '/[')}",
                "${sum(['1'])}",
                "${sha256(input.count)}",
                "${regex.extractAll('a', '(')}",
                "${string(base64.decode('/w=='))}",
                "Dear ${input.?nick}"
            })
    void whatHasNoValueIsAnError(String text) {
        assertThatThrownBy(() -> VOCABULARY.value(text).evaluate(SCOPE)).isInstanceOf(EvaluationException.class);
    }

    @Test
    void aFieldOrAnItemThatIsAnAbsentOptionalIsLeftOut() throws EvaluationException {
        Value absent = VOCABULARY.value("${input.?nick}");
        assertThat(Value.object(Map.of(
                                "a", absent, "b", Value.array(List.of(absent, VOCABULARY.value("${input.?none}")))))
                        .evaluate(SCOPE))
                .hasToString("{\"b\":[null]}");
    }

    @Test
    void aSetOfNumbersProvesNothingAboutText() {
        assertThatThrownBy(() ->
                        VOCABULARY.expression("sets.contains(input.ids, ['1'])").evaluate(SCOPE.strict()))
                .hasMessageContaining("a number with text");
    }
}
