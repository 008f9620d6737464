package dev.waybill.connector;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.answer.Redactor;
import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Credentials;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Grant;
import dev.waybill.definition.destination.OAuthClient;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Transport;
import dev.waybill.definition.destination.Webhook;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Knows which of a destination's settings are secrets. */
public final class Redaction {
    /** Anything shorter turns up in honest data, which hiding it would corrupt. */
    private static final int SHORTEST = 8;

    /** Other fixed headers hold such things as an account or a version, which answers repeat and workflows use. */
    private static final Pattern CREDENTIAL =
            Pattern.compile("(?i)auth|key|token|secret|pass|credential|cookie|session|signature");

    /** A program's environment has many names such as GIT_AUTHOR_NAME, so only a name's end counts. */
    private static final Pattern CREDENTIAL_VARIABLE =
            Pattern.compile("(?i)(token|secret|passw(or)?d|key|credentials?|_pat)$");

    /** A path, or a plain word such as "postgres". To hide that would damage the files that a tool reads, and a model writes back. */
    private static final String NO_SECRET = "/.*|[A-Za-z_-]{1,19}";

    /** Every answer needs one, and a destination lasts until the next reload. */
    private static final LoadingCache<Destination, Redactor> OF_SETTINGS =
            Caffeine.newBuilder().weakKeys().build(destination -> of(secretsIn(destination)));

    private Redaction() {}

    /** Has the result hide its destination's secrets. A database's rows are its own data, and stay as they are. */
    public static Delivery applied(OutboundCall call, Delivery delivery) {
        Destination destination = call.destination();
        boolean database = destination != null && destination.address() instanceof Address.Database;
        return delivery instanceof Delivery.Finished finished
                        && !(database && finished.result() instanceof CallResult.Response)
                ? Delivery.of(finished.result().hiding(of(destination, finished.token())))
                : delivery;
    }

    /** @param token the OAuth token that the call carried */
    public static Redactor of(@Nullable Destination destination, @Nullable Secret token) {
        Redactor ofSettings = destination == null ? Redactor.NONE : requireNonNull(OF_SETTINGS.get(destination));
        return token == null ? ofSettings : ofSettings.and(of(List.of(token.reveal())));
    }

    public static Redactor of(List<String> secrets) {
        return secrets.isEmpty()
                ? Redactor.NONE
                : new Redactor(secrets.stream()
                        .filter(secret -> secret.length() >= SHORTEST)
                        .toList());
    }

    private static List<String> secretsIn(Destination destination) {
        var secrets = new ArrayList<String>();
        Address.Http http = destination.address().overHttp();
        if (http != null) {
            http.headers().forEach((name, value) -> {
                if (CREDENTIAL.matcher(name).find()) {
                    // Without the scheme of a value such as "Token abc".
                    secrets.add(value.reveal().replaceFirst("^\\w+ +(?=\\S{" + SHORTEST + "})", ""));
                }
            });
            UrlEncoding.decode(StringUtils.substringAfter(http.url(), "?")).forEachEntry((name, value) -> {
                if (CREDENTIAL.matcher(name).find()) {
                    secrets.add(Json.asText(value));
                }
            });
            http.query().forEach((name, value) -> {
                // An API's version is a date, which honest data has too.
                if (!name.toLowerCase(Locale.ROOT).endsWith("version")) {
                    secrets.add(value.reveal());
                }
            });
            secrets.addAll(secretsOf(http.credentials()));
            Transport.Proxy proxy = http.transport().proxy();
            secrets.addAll(secretsOf(proxy == null ? null : proxy.login()));
        } else if (destination.address() instanceof Address.McpOverStdio program) {
            program.environment().forEach((name, value) -> {
                if (CREDENTIAL_VARIABLE.matcher(name).find() && !value.reveal().matches(NO_SECRET)) {
                    secrets.add(value.reveal().strip());
                }
                Address.PASSWORD
                        .matcher(value.reveal())
                        .results()
                        .filter(found ->
                                value.reveal().contains("://") && !found.group().matches(NO_SECRET))
                        .forEach(found -> secrets.add(found.group()));
            });
        } else if (destination.address() instanceof Address.Mail server) {
            secrets.addAll(secretsOf(server.login()));
        } else if (destination.address() instanceof Address.Database database) {
            Address.PASSWORD.matcher(database.url()).results().forEach(found -> secrets.add(found.group()));
            Stream.ofNullable(database.password()).forEach(password -> secrets.add(password.reveal()));
        }
        Optional.ofNullable(destination.webhook())
                .map(Webhook::secret)
                .ifPresent(secret -> secrets.add(secret.reveal()));
        return secrets;
    }

    private static List<String> secretsOf(@Nullable Credentials credentials) {
        if (credentials instanceof Credentials.Bearer bearer) {
            return List.of(bearer.token().reveal());
        }
        if (credentials instanceof Credentials.Basic basic) {
            String password = basic.password().reveal();
            // With no password, or a stand-in such as "X", the username is the key.
            return List.of(
                    password.length() > 1 ? password : basic.username(),
                    basic.encoded().reveal());
        }
        var secrets = new ArrayList<String>();
        if (credentials instanceof Credentials.ManagedIdentity identity) {
            secrets.add(identity.header().reveal());
        } else if (credentials instanceof Credentials.OAuth oauth) {
            if (oauth.client() instanceof OAuthClient.WithSecret client) {
                secrets.addAll(List.of(
                        client.secret().reveal(), client.login().encoded().reveal()));
            }
            if (oauth.grant() instanceof Grant.RefreshToken refresh) {
                secrets.add(refresh.first().reveal());
            }
        }
        return secrets;
    }
}
