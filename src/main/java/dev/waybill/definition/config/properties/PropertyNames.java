package dev.waybill.definition.config.properties;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.support.text.Spelling;
import dev.waybill.support.text.Worded;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every {@code waybill.*} property that exists, and the spellings under which each is recognised. */
public final class PropertyNames {
    public static final String PREFIX = "waybill.";

    /** A {@code *} is a name of the user's choosing. */
    private static final List<Shape> COMMON = Stream.of(
                    under("", "public-url lease retention forget-after audit.retention catch-up vars.*"),
                    under("broker.", "address port url username password id-cache-size"),
                    under("proxy.", "url username password except"),
                    under("oidc.", "issuer client-id client-secret audience teams-claim admins"),
                    under("oidc.", "scopes resource-scopes session ssl-bundle"),
                    under("encryption.", "keys"),
                    under("pools.*.", "workers"),
                    under("clients.*.", "token subject role teams workflows destinations tenants"),
                    under("clients.*.webhook.", "url secret"),
                    under("clients.*.budget.", "calls cost tokens time"),
                    under("sources.*.", "uri client workflow id input reply-to"),
                    under("teams.*.", "due escalate-to webhook groups"),
                    under(
                            "destinations.*.",
                            "url username password init timeout risk policy account headers.* query.*"),
                    under("destinations.*.", "teams approval approvers"),
                    under("destinations.*.", "provider ssl-bundle read-paths tokens request-id-header"),
                    under("destinations.*.", "read-if form-lists empty-body-type partial never-settles"),
                    under("destinations.*.", "command directory env.* trust-hints transient-on tls"),
                    under("destinations.*.guard.", "owner port allow window wait mask address-fields hide-secrets"),
                    under("destinations.*.results.", "unknown rejected accepted"),
                    under("destinations.*.auth.", "bearer username password token-header"),
                    under(
                            "destinations.*.auth.",
                            "token-url client-id client-secret scope client-authentication parameters.*"),
                    under(
                            "destinations.*.auth.",
                            "grant refresh-token azure private-key key-id certificate issuer subject audience"),
                    under("destinations.*.proxy.", "url username password"),
                    under("destinations.*.throttling.", "reset-header reset-unit remaining-header pause"),
                    under("destinations.*.idempotency.", "header quoted field retention paths"),
                    under("destinations.*.outcomes.", String.join(" ", Worded.words(Outcome.class))),
                    under("destinations.*.webhook.", "secret scheme correlation events url tenant"),
                    under("destinations.*.tenants.*.webhook.", "secret url"),
                    under("destinations.*.webhook.hmac.", "header prefix algorithm encoding secret-encoding signed"),
                    under("destinations.*.webhook.hmac.", "timestamp-header timestamp-prefix"),
                    under("destinations.*.", "rate-limit concurrency breaker.failures breaker.cool-down"),
                    under(
                            "policies.*.",
                            "attempts delay multiplier max-delay jitter deadline canary.policy canary.share"))
            .flatMap(shapes -> shapes)
            .toList();

    private static final String DESTINATION = PREFIX + "destinations.*.";
    private static final Pattern OF_A_TENANT =
            Pattern.compile("(waybill\\.destinations\\.[^.]+\\.tenants\\.[^.]+\\.)(.+)");

    private static final List<Shape> SHAPES = Stream.concat(
                    COMMON.stream(),
                    COMMON.stream()
                            .map(Shape::text)
                            .filter(text ->
                                    text.startsWith(DESTINATION) && TenantReader.OWN.contains(text.split("\\.", -1)[3]))
                            .map(text -> Shape.of(text.replace(DESTINATION, DESTINATION + "tenants.*."))))
            .toList();

    /** Thousands of tenants have the same few. */
    private static final LoadingCache<String, Optional<String>> TENANTS_KEYS = Caffeine.newBuilder()
            .maximumSize(1000)
            .executor(Runnable::run)
            .build(key -> matching(DESTINATION + "tenants.*." + key)
                    .map(name -> name.substring((DESTINATION + "tenants.*.").length())));

    private PropertyNames() {}

    static boolean isOfATenant(String name) {
        return OF_A_TENANT.matcher(name).matches();
    }

    /** Whether it is meant for Waybill rather than for Spring, even with a slip in its first word. */
    static boolean isOurs(String name) {
        return name.startsWith(PREFIX)
                || Spelling.nearest(name.split("\\.", -1)[0], List.of("waybill"))
                        .isPresent();
    }

    /** The proper spelling of a name: {@code maxDelay} and {@code MAX_DELAY} are {@code max-delay}, as in Spring. */
    static Optional<String> proper(String name) {
        Matcher tenants = OF_A_TENANT.matcher(name);
        return tenants.matches()
                ? requireNonNull(TENANTS_KEYS.get(tenants.group(2))).map(key -> tenants.group(1) + key)
                : matching(name);
    }

    private static Optional<String> matching(String name) {
        return SHAPES.stream()
                .flatMap(shape -> shape.match(shape.asProperty, name).stream())
                .findFirst();
    }

    /** The properties that an environment variable may stand for, the one with the shortest chosen name first. */
    static List<String> ofVariable(String variable) {
        String lower = variable.toLowerCase(Locale.ROOT);
        return SHAPES.stream()
                .flatMap(shape -> shape.match(shape.asVariable, lower).stream())
                .map(name -> name.replace('_', '-'))
                .sorted(Comparator.comparingInt(name -> section(name).length()))
                .toList();
    }

    /** Whether a variable can only be meant as a property. Tools and platforms set other {@code WAYBILL_} ones. */
    static boolean claims(String variable) {
        return SHAPES.stream()
                .map(Shape::text)
                .filter(text -> text.contains("*"))
                .anyMatch(text -> variable.startsWith(
                        text.substring(0, text.indexOf('*')).replace('.', '_').toUpperCase(Locale.ROOT)));
    }

    /** {@code waybill.destinations.crm} of {@code waybill.destinations.crm.auth.bearer}. */
    static String section(String name) {
        return Arrays.stream(name.split("\\.", -1)).limit(3).collect(joining("."));
    }

    /** What was probably meant, or else what may stand in its place. */
    static String advice(String name) {
        String[] words = name.split("\\.", -1);
        String last = words[words.length - 1];
        List<String> chosen = List.of(words.length > 2 ? words[2] : "NAME", isOfATenant(name) ? words[4] : last, last);
        List<String> all = SHAPES.stream().map(shape -> shape.fill(chosen)).toList();
        if (Spelling.nearest(name, all).isPresent()) {
            return Spelling.advice(name, all);
        }
        String parent = name.substring(0, name.lastIndexOf('.') + 1);
        List<String> siblings = all.stream()
                .filter(known -> known.startsWith(parent))
                .map(known -> known.substring(parent.length()).split("\\.", -1)[0])
                .distinct()
                .toList();
        return siblings.isEmpty()
                ? "; see docs/properties.md"
                : "; after " + parent + " comes one of: " + String.join(", ", siblings);
    }

    private static Stream<Shape> under(String group, String names) {
        return Arrays.stream(names.split(" ")).map(name -> Shape.of(PREFIX + group + name));
    }

    private record Shape(String text, Pattern asProperty, Pattern asVariable) {
        static Shape of(String text) {
            String relaxed = text.replace("-", "[-_]?");
            return new Shape(
                    text,
                    Pattern.compile(relaxed.replace(".", "\\.").replace("*", "([^.]+)"), Pattern.CASE_INSENSITIVE),
                    Pattern.compile(relaxed.replace(".", "_").replace("*", "([\\w-]+?)")));
        }

        Optional<String> match(Pattern spelling, String name) {
            Matcher matcher = spelling.matcher(name);
            return matcher.matches() ? Optional.of(fill(groups(matcher))) : Optional.empty();
        }

        String fill(List<String> chosen) {
            return text.replace("*", "%s").formatted(chosen.toArray());
        }

        private static List<String> groups(MatchResult match) {
            return IntStream.rangeClosed(1, match.groupCount())
                    .mapToObj(match::group)
                    .toList();
        }
    }
}
