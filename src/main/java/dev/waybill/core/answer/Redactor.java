package dev.waybill.core.answer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Takes a destination's secrets out of what is recorded of its answers. They are judged as they came. */
public final class Redactor {
    public static final Redactor NONE = new Redactor(List.of());

    public static final String HIDDEN = "***";

    /** The longest first, since one may contain another. */
    private final List<SecretSpellings> secrets;

    public Redactor(Collection<String> secrets) {
        this(secrets.stream().distinct().map(SecretSpellings::of));
    }

    private Redactor(Stream<SecretSpellings> secrets) {
        this.secrets = secrets.distinct()
                .sorted(Comparator.comparingInt(secret -> -secret.plain().length()))
                .toList();
    }

    /** The same, also within base64, where each secret has three spellings by the place at which it starts. */
    Redactor alsoInBase64() {
        var all = new ArrayList<>(secrets);
        for (SecretSpellings secret : secrets) {
            for (String spelling : List.of(secret.plain(), UrlEncoding.escape(secret.plain()))) {
                for (int shift = 0; shift < 3; shift++) {
                    byte[] bytes = (" ".repeat(shift) + spelling).getBytes(UTF_8);
                    all.add(SecretSpellings.literal(Base64.getEncoder()
                            .encodeToString(bytes)
                            .substring((4 * shift + 2) / 3, 4 * bytes.length / 3)));
                }
            }
        }
        return new Redactor(all.stream());
    }

    public Redactor and(Redactor other) {
        if (hidesNothing() || other.hidesNothing()) {
            return hidesNothing() ? other : this;
        }
        return new Redactor(Stream.concat(secrets.stream(), other.secrets.stream()));
    }

    /** JSON can spell any character as an escape, so a secret is looked for in what the text means too. */
    public String clean(String text, JsonNode meaning) {
        return clean(meaning.isContainer() && shows(meaning) ? Json.write(clean(meaning)) : text);
    }

    public String clean(String text) {
        String cleaned = text;
        for (SecretSpellings secret : secrets) {
            cleaned = secret.replacedIn(cleaned, HIDDEN);
        }
        return cleaned;
    }

    /** The same with a star for each character, so that all else keeps its place. */
    public String blank(String text) {
        String blanked = text;
        for (SecretSpellings secret : secrets) {
            blanked = secret.starredIn(blanked);
        }
        return blanked;
    }

    /** The length of the longest spelling. */
    public int longest() {
        return secrets.stream().mapToInt(SecretSpellings::longest).max().orElse(0);
    }

    public JsonNode clean(JsonNode value) {
        return shows(value) ? Json.map(value, this::clean, this::cleanScalar) : value;
    }

    boolean shows(JsonNode value) {
        if (value.isString()) {
            return shows(value.stringValue());
        }
        return !secrets.isEmpty()
                && (value.propertyNames().stream().anyMatch(this::shows)
                        || value.valueStream().anyMatch(this::shows));
    }

    boolean shows(String text) {
        return secrets.stream().anyMatch(secret -> secret.isIn(text));
    }

    /** For a text that goes on: from where its end may be the start of a secret. */
    public int startOfPossibleSecret(String text) {
        return secrets.stream()
                .mapToInt(secret -> secret.startAtTheEndOf(text))
                .min()
                .orElse(text.length());
    }

    public boolean hidesNothing() {
        return secrets.isEmpty();
    }

    private JsonNode cleanScalar(JsonNode value) {
        return value.isString() ? Json.string(clean(value.stringValue())) : value;
    }
}
