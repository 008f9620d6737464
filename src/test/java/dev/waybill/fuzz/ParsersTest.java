package dev.waybill.fuzz;

import static org.assertj.core.api.Assertions.assertThatNoException;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;

/** The fuzzer's targets, on a few inputs that are always the same. */
class ParsersTest {
    private static final String SYMBOLS = "${}[]()'\"\\:#&*!|>-.,/=?;%0919eEsmhdPT \t\r\né\u00A0\uFEFF";

    record Input(String target, String text) {}

    @Example
    void everySampleIsReadOrRefusedSoundly() {
        Targets.BY_NAME.forEach((name, target) ->
                target.get().samples().forEach(text -> soIsOneThatHasBeenEdited(new Input(name, text))));
    }

    @Property(seed = "1", tries = 1500)
    void soIsOneThatHasBeenEdited(@ForAll("edited") Input input) {
        assertThatNoException()
                .as("%s", input)
                .isThrownBy(() -> Targets.BY_NAME.get(input.target()).get().check(input.text()));
    }

    @Provide
    Arbitrary<Input> edited() {
        return Arbitraries.of(Targets.BY_NAME.keySet())
                .flatMap(name -> Arbitraries.of(Targets.BY_NAME.get(name).get().samples())
                        .flatMap(ParsersTest::edit)
                        .flatMap(ParsersTest::edit)
                        .map(text -> new Input(name, text)));
    }

    private static Arbitrary<String> edit(String text) {
        return Combinators.combine(
                        Arbitraries.integers().between(0, text.length()).withDistribution(RandomDistribution.uniform()),
                        Arbitraries.integers().between(0, 3),
                        Arbitraries.strings().withChars(SYMBOLS).ofMaxLength(3))
                .as((at, cut, added) ->
                        text.substring(0, at) + added + text.substring(Math.min(text.length(), at + cut)));
    }
}
