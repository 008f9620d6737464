package dev.waybill.core.answer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One secret, as an answer may spell it. Encoders differ in which characters they escape, so each may be as it is, or as URLs, HTML or JSON have it,
 * even twice over.
 *
 * @param escaped null if it has only characters that nobody escapes
 */
record SecretSpellings(String plain, @Nullable Pattern escaped) {
    private static final Pattern ESCAPABLE = Pattern.compile("[^A-Za-z0-9._-]");
    private static final Map<Integer, String> ENTITIES =
            Map.of((int) '&', "amp", (int) '<', "lt", (int) '>', "gt", (int) '"', "quot", (int) '\'', "apos");

    /** Of one byte. */
    private static final int LONGEST_ESCAPE = 16;

    static SecretSpellings of(String secret) {
        if (!ESCAPABLE.matcher(secret).find()) {
            return literal(secret);
        }
        return new SecretSpellings(
                secret,
                Pattern.compile(
                        secret.codePoints().mapToObj(SecretSpellings::spellings).collect(joining())));
    }

    static SecretSpellings literal(String text) {
        return new SecretSpellings(text, null);
    }

    /** A pattern equals only itself. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SecretSpellings same && plain.equals(same.plain);
    }

    @Override
    public int hashCode() {
        return plain.hashCode();
    }

    boolean isIn(String text) {
        return escaped == null ? text.contains(plain) : escaped.matcher(text).find();
    }

    String replacedIn(String text, String with) {
        return escaped == null
                ? text.replace(plain, with)
                : escaped.matcher(text).replaceAll(with);
    }

    String starredIn(String text) {
        return escaped == null
                ? text.replace(plain, "*".repeat(plain.length()))
                : escaped.matcher(text).replaceAll(found -> "*".repeat(found.end() - found.start()));
    }

    int longest() {
        return escaped == null ? plain.length() : plain.getBytes(UTF_8).length * LONGEST_ESCAPE;
    }

    /** For a text that goes on: from where its end may be the start of this, or else its length. */
    int startAtTheEndOf(String text) {
        Matcher rest = escaped == null ? null : escaped.matcher(text);
        for (int at = Math.max(0, text.length() - longest() + 1); at < text.length(); at++) {
            if (rest == null
                    ? text.regionMatches(at, plain, 0, text.length() - at)
                    : !rest.region(at, text.length()).lookingAt() && rest.hitEnd()) {
                return at;
            }
        }
        return text.length();
    }

    private static String spellings(int codePoint) {
        String character = Character.toString(codePoint);
        if (!ESCAPABLE.matcher(character).matches()) {
            return character.replace(".", "\\.");
        }
        byte[] bytes = character.getBytes(UTF_8);
        return Stream.of(
                        HexFormat.of().withPrefix("%(?:25)?").formatHex(bytes),
                        "&(?:amp;)?(?:#0{0,3}%d|#x0{0,3}%x|%s);"
                                .formatted(codePoint, codePoint, ENTITIES.getOrDefault(codePoint, "#")),
                        character.chars().mapToObj("\\\\{1,2}u%04x"::formatted).collect(joining()),
                        codePoint == ' ' ? "\\+|%2B| " : "\\\\{0,3}" + Pattern.quote(character),
                        // A stream is searched as bytes.
                        Pattern.quote(new String(bytes, ISO_8859_1)))
                .distinct()
                .collect(joining("|", "(?i:", ")"));
    }
}
