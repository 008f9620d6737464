package dev.waybill.definition.config;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.definition.config.properties.Configuration;
import dev.waybill.definition.config.properties.Secrets;
import dev.waybill.definition.config.properties.Section;
import dev.waybill.definition.destination.Secret;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a program on the same machine reaches a home's server, as far as the properties say. Only those few properties
 * are read, so a mistake elsewhere, or a secret that only the server has, is not in the way.
 */
public final class ServerAddress {
    public static final String LOOPBACK = "127.0.0.1";

    public static final String DEFAULT_PORT = "8080";

    private final Mistakes mistakes = new Mistakes();
    private final Configuration configuration;

    ServerAddress(Configuration configuration) {
        this.configuration = configuration;
    }

    /** @param server gives the value of a property under {@code server.}, or null */
    public static String localUrl(Function<String, @Nullable String> server, String port) {
        String address = requireNonNullElse(server.apply("address"), "");
        String host = Set.of("", "0.0.0.0", "::").contains(address)
                ? LOOPBACK
                : address.contains(":") ? "[" + address + "]" : address;
        return (hasTls(server) ? "https://" : "http://") + host + ":" + port;
    }

    public static boolean hasTls(Function<String, @Nullable String> server) {
        String enabled = server.apply("ssl.enabled");
        return enabled == null
                ? Stream.of("bundle", "key-store", "certificate").anyMatch(name -> server.apply("ssl." + name) != null)
                : enabled.strip().matches("(?i)true|on|yes|1");
    }

    /** By its spelling, without asking a name server. */
    public static boolean isLoopback(String address) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(address);
        return literal == null ? address.equalsIgnoreCase("localhost") : literal.isLoopbackAddress();
    }

    /** Whether nobody on a network can read or change what goes there. */
    public static boolean isConfidential(URI url) {
        return url.getHost() != null && ("https".equalsIgnoreCase(url.getScheme()) || isLoopback(url.getHost()));
    }

    public String url() throws InvalidHomeException {
        Section server = section("server");
        String url = localUrl(key -> server.get(key, text -> text), server.get("port", text -> text, DEFAULT_PORT));
        mistakes.throwIfAny();
        return url;
    }

    public Optional<String> publicUrl() {
        return Optional.ofNullable(configuration.section("waybill").get("public-url", Secrets::baseUrl));
    }

    public boolean hasClients() {
        return !section("waybill.clients").keys().isEmpty();
    }

    /** That of the first admin, in the order written. Of several it is the first, since a new one is added at the end, and its server may not know that yet. */
    public Optional<Secret> adminToken() throws InvalidHomeException {
        Optional<Secret> token = section("waybill.clients").keys().stream()
                .map(name -> "waybill.clients." + name)
                .filter(client -> Client.Role.ADMIN
                        .word()
                        .equalsIgnoreCase(configuration.section(client).get("role", word -> word)))
                .filter(client -> configuration.section(client).has("token"))
                .findFirst()
                .map(client -> section(client)
                        .get(
                                "token",
                                text -> Secrets.token(Secrets.several(text).get(0))));
        mistakes.throwIfAny();
        return token;
    }

    /** One whose mistakes count. */
    private Section section(String name) {
        return new Section(configuration, name, mistakes);
    }
}
