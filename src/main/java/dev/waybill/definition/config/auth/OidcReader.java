package dev.waybill.definition.config.auth;

import dev.waybill.definition.config.Oidc;
import dev.waybill.definition.config.ServerAddress;
import dev.waybill.definition.config.properties.Secrets;
import dev.waybill.definition.config.properties.Section;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import dev.waybill.support.text.Durations;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code waybill.oidc.*}, with the clients' subjects and the teams' groups. */
public final class OidcReader {
    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern SCOPE = Pattern.compile("[!#-\\[\\]-~]+");
    private static final Pattern BETWEEN_SCOPES = Pattern.compile("[\\s,]+");

    private OidcReader() {}

    public static @Nullable Oidc read(
            Section waybill, Function<String, Transport.Tls> bundles, Transport.@Nullable Proxy proxy) {
        Section oidc = waybill.section("oidc");
        Map<String, String> clients = clients(waybill.section("clients"));
        Map<String, Set<String>> groups = groups(waybill.section("teams"));
        if (oidc.keys().stream().noneMatch(oidc::has) && clients.isEmpty() && groups.isEmpty()) {
            return null;
        }
        oidc.require("issuer", "the other settings of single sign-on, such as a subject or groups, need its address");
        if (oidc.has("issuer") && (oidc.has("client-secret") || !oidc.has("audience"))) {
            oidc.require("client-id", "register Waybill at the issuer, and give the id that it gets there");
        }
        String address = waybill.configuration().section("server").get("address", text -> text, ServerAddress.LOOPBACK);
        if (oidc.has("issuer") && !ServerAddress.isLoopback(address)) {
            waybill.require("public-url", "the issuer sends people back to that address, and tokens may name it");
        }
        String issuer = oidc.get("issuer", OidcReader::issuer);
        String clientId = oidc.get("client-id", text -> text);
        List<String> audiences = oidc.list("audience", text -> text);
        var read = new Oidc(
                issuer == null ? "" : issuer,
                clientId,
                oidc.get("client-secret", Secret::new),
                audiences.isEmpty() && clientId != null ? Set.of(clientId) : Set.copyOf(audiences),
                oidc.get("teams-claim", name -> name, Oidc.DEFAULT_TEAMS_CLAIM),
                Set.copyOf(oidc.list("admins", OidcReader::group)),
                groups,
                clients,
                oidc.get("scopes", OidcReader::scopes, List.of()),
                oidc.get("resource-scopes", OidcReader::scopes, List.of()),
                oidc.get("session", Durations::parsePositive, Oidc.DEFAULT_SESSION),
                new Transport(oidc.get("ssl-bundle", bundles), proxy));
        return issuer == null ? null : read;
    }

    /** A trailing slash stays, since tokens are compared with it. */
    private static String issuer(String text) {
        URI url = Secrets.webUrl(text);
        if (url.getRawUserInfo() != null || url.getRawQuery() != null || url.getRawFragment() != null) {
            throw new IllegalArgumentException("an issuer's address has no user, no ? and no #");
        }
        if (url.getPath().contains("/.well-known/")) {
            throw new IllegalArgumentException(
                    "this is the address of its metadata; leave out /.well-known/ and the rest");
        }
        if (!ServerAddress.isConfidential(url)) {
            throw new IllegalArgumentException(
                    "use https, since whoever can change its keys on their way can sign in as anyone");
        }
        return text;
    }

    private static Map<String, String> clients(Section all) {
        var names = new HashMap<String, String>();
        for (String name : all.keys()) {
            String subject = all.section(name).get("subject", text -> text);
            String holder = subject == null ? null : names.putIfAbsent(subject, name);
            if (holder != null) {
                all.section(name)
                        .mistake("subject", "the client " + holder + " has the same subject; give each its own");
            }
        }
        return Map.copyOf(names);
    }

    private static Map<String, Set<String>> groups(Section teams) {
        var groups = new HashMap<String, Set<String>>();
        for (String team : teams.keys()) {
            if (teams.section(team).has("groups")) {
                groups.put(team, Set.copyOf(teams.section(team).list("groups", OidcReader::group)));
            }
        }
        return Map.copyOf(groups);
    }

    /** Some of Microsoft's tools print a GUID in capitals, and its tokens never do. */
    private static String group(String text) {
        return GUID.matcher(text).matches() ? text.toLowerCase(Locale.ROOT) : text;
    }

    private static List<String> scopes(String text) {
        List<String> scopes = BETWEEN_SCOPES.splitAsStream(text).distinct().toList();
        if (!scopes.stream().allMatch(SCOPE.asMatchPredicate())) {
            throw new IllegalArgumentException("a scope is ASCII without quotes; put commas or spaces between them");
        }
        return scopes;
    }
}
