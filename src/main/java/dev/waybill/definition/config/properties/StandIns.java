package dev.waybill.definition.config.properties;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What takes the place of a secret that is not at hand, so that the rest of a home can still be judged. */
public final class StandIns {
    /** No name server resolves it. */
    public static final String ADDRESS = "https://missing.invalid";

    /** The last words of the properties that a variable or a secret's file may give whole. */
    static final List<String> SECRETS = List.of("token", "secret", "client-secret", "refresh-token", "private-key");

    private static final Supplier<KeyPair> KEYS = Suppliers.memoize(() -> {
        try {
            return KeyPairGenerator.getInstance("EC").generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has EC", e);
        }
    });

    private StandIns() {}

    public static KeyPair keys() {
        return KEYS.get();
    }

    /** It passes for hexadecimal and for base64, and differs from that of any other name. */
    static String token(String name) {
        return Hashing.sha256().hashUnencodedChars(name).toString().substring(0, 32);
    }

    /** What the reader makes of a property whose placeholders lack values, with the first stand-in that it accepts. */
    static <T> Optional<T> read(Section section, Property property, Function<String, T> reader) {
        boolean database = Stream.of("username", "password", "init").anyMatch(section::has)
                && property.name().startsWith("waybill.destinations.");
        List<UnaryOperator<String>> candidates = List.of(
                StandIns::token,
                name -> "1",
                name -> database ? "jdbc:postgresql://missing.invalid/" : ADDRESS,
                name -> ADDRESS,
                name -> Base64.getEncoder().encodeToString(token(name).getBytes(UTF_8)),
                name -> Base64.getEncoder().encodeToString(keys().getPublic().getEncoded()));
        for (UnaryOperator<String> candidate : candidates) {
            var assumed = new HashMap<String, String>();
            try {
                Optional<T> read = section.configuration()
                        .filledWith(property, assumed, candidate)
                        .filter(text -> !assumed.isEmpty())
                        .map(reader);
                read.ifPresent(value -> section.configuration().excuse(property, assumed.keySet()));
                return read;
            } catch (IllegalArgumentException unfit) {
                // The next may fit.
            }
        }
        return Optional.empty();
    }
}
