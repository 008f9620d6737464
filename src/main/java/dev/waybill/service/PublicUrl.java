package dev.waybill.service;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.ServerAddress;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Where people reach this Waybill, for links: {@code waybill.public-url}, or else the address that it listens on. */
@Component
public record PublicUrl(LiveSetup setup, Environment environment) {
    public String get() {
        return requireNonNullElse(setup.settings().publicUrl(), local());
    }

    /** The same, except that without a public URL a caller who says {@code localhost} is answered in kind. */
    public String forCallerOf(String host) {
        return setup.settings().publicUrl() == null && host.equalsIgnoreCase("localhost")
                ? local().replace("//127.0.0.1:", "//localhost:")
                : get();
    }

    /** Where a program on this machine reaches it. */
    public String local() {
        return ServerAddress.localUrl(
                key -> environment.getProperty("server." + key), environment.getProperty("local.server.port", ""));
    }
}
