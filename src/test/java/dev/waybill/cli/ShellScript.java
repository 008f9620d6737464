package dev.waybill.cli;

import dev.waybill.testing.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** As much of the shell's grammar as the manual uses: words, quotes, comments, and what ends a command. */
record ShellScript(String text) {
    private static final Pattern TOKEN =
            Pattern.compile("#.*|([\\n|&;<>()])|((?:'[^']*'|\"[^\"]*\"|[^\\s'\"|&;<>()])+)");
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\"([^\"]*)\"");

    /** Its shell blocks, and what is typed at a prompt in the others. */
    static ShellScript of(Page page) {
        Stream<String> typed = page.blocks("").stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("$ "))
                .map(line -> line.substring(2));
        return new ShellScript(Stream.concat(page.blocks("sh").stream(), typed).collect(Collectors.joining("\n")));
    }

    /** The arguments of each call of {@code waybill}. */
    List<List<String>> calls() {
        return commands().stream()
                .map(words -> words.stream()
                        .dropWhile(word -> word.matches("do|\\w+=.*"))
                        .toList())
                .filter(words -> words.size() > 1 && words.get(0).matches("(\\./)?waybill"))
                .map(words -> words.subList(1, words.size()))
                .toList();
    }

    /** The arguments, of any program, that are meant as JSON objects. */
    List<String> json() {
        return commands().stream()
                .flatMap(List::stream)
                .filter(word -> word.startsWith("{\""))
                .toList();
    }

    private List<List<String>> commands() {
        var commands = new ArrayList<List<String>>(List.of(new ArrayList<>()));
        for (MatchResult token :
                TOKEN.matcher(text.replace("\\\n", " ")).results().toList()) {
            if (token.group(1) != null) {
                commands.add(new ArrayList<>());
            } else if (token.group(2) != null) {
                commands.get(commands.size() - 1)
                        .add(QUOTED.matcher(token.group(2)).replaceAll("$1$2"));
            }
        }
        return commands;
    }
}
