package dev.waybill.definition.config.properties;

import dev.waybill.definition.config.Client;
import dev.waybill.definition.destination.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads the properties that may hold a credential. Their mistakes never quote the value. */
public final class Secrets {
    private static final Pattern TOKEN = Pattern.compile("[!#-&(-~]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\t -~]+");

    private static final int SHORTEST_KEY = 16;
    private static final Pattern BASE64_OF_32_BYTES = Pattern.compile("[A-Za-z0-9+/]{43}=?");

    private Secrets() {}

    public static Secret token(String text) {
        if (!TOKEN.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "a token is ASCII without spaces or quotes; give it alone, without \"Bearer\"");
        }
        return new Secret(text);
    }

    /** An empty place is skipped, as in a list of variables of which one is set only during a rotation. */
    public static List<String> several(String text) {
        List<String> items = Arrays.stream(text.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .distinct()
                .toList();
        if (items.isEmpty()) {
            throw new IllegalArgumentException("this has nothing but commas; give a value");
        }
        return items;
    }

    /** A secret of Standard Webhooks. */
    static Secret signingKey(String text) {
        var secret = new Secret(text);
        try {
            if (Client.Hook.keyOf(secret).length >= SHORTEST_KEY) {
                return secret;
            }
        } catch (IllegalArgumentException malformed) {
            // Its message quotes a character of the secret.
        }
        throw new IllegalArgumentException("a secret is at least " + SHORTEST_KEY
                + " random bytes in base64, after an optional whsec_; make one with \"openssl rand -base64 32\"");
    }

    static List<Secret> encryptionKeys(String text) {
        List<String> keys = several(text);
        for (int i = 0; i < keys.size(); i++) {
            if (!BASE64_OF_32_BYTES.matcher(keys.get(i)).matches()) {
                throw new IllegalArgumentException((keys.size() == 1 ? "the key" : "key " + (i + 1))
                        + " is not 32 bytes in Base64; make one with \"openssl rand -base64 32\"");
            }
        }
        return keys.stream().map(Secret::new).toList();
    }

    public static Secret headerValue(String text) {
        if (!HEADER_VALUE.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "a header holds one line of ASCII; encode anything else as the destination expects");
        }
        return new Secret(text);
    }

    /** An address that paths are added to, without its trailing slash. */
    public static String baseUrl(String text) {
        URI url = webUrl(text);
        if (url.getRawUserInfo() != null) {
            throw new IllegalArgumentException(
                    "the address has a user in it; move that to auth.username and auth.password");
        }
        if (url.getRawQuery() != null || url.getRawFragment() != null) {
            throw new IllegalArgumentException("the address has a ? or # in it; end it after the path");
        }
        String scheme = url.getScheme();
        return scheme.toLowerCase(Locale.ROOT)
                + url.toASCIIString().substring(scheme.length()).replaceFirst("/+$", "");
    }

    public static URI webUrl(String text) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException malformed) {
            throw notWebUrl();
        }
        if (!String.valueOf(url.getScheme()).matches("(?i)https?")
                || url.getHost() == null
                || url.getPort() > SettingsReader.HIGHEST_PORT) {
            throw notWebUrl();
        }
        return url;
    }

    private static IllegalArgumentException notWebUrl() {
        return new IllegalArgumentException(
                "this is not a web address; write it like https://api.example.com, without quotes or spaces, and with no _ in the host");
    }
}
