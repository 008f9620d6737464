package dev.waybill.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README, or a page in {@code docs}. */
public record Page(Path path, String text) {
    public static final Page README = at(Path.of("README.md"));

    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\\R(.*?)^ *```$");
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

    public static Page at(Path path) {
        try {
            return new Page(path, Files.readString(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Page named(String name) {
        return at(Path.of("docs", name + ".md"));
    }

    public static List<Page> inDocs() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("docs"))) {
            return files.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .map(Page::at)
                    .toList();
        }
    }

    /** The fenced blocks in a language, in order. */
    public List<String> blocks(String language) {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .toList();
    }

    /** The YAML blocks that are whole workflow files. */
    public List<String> workflows() {
        return blocks("yaml").stream()
                .filter(yaml -> yaml.lines().anyMatch(line -> line.startsWith("workflow:")))
                .toList();
    }

    /** What stands between backticks in its prose. */
    public List<String> code() {
        return found(CODE, prose()).toList();
    }

    public List<String> links() {
        return found(LINK, CODE.matcher(prose()).replaceAll("")).toList();
    }

    /** Of its headings, as GitHub spells them. */
    public List<String> anchors() {
        return found(HEADING, prose())
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return path.toString();
    }

    private String prose() {
        return BLOCK.matcher(text).replaceAll("");
    }

    private static Stream<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map((MatchResult match) -> match.group(1));
    }
}
