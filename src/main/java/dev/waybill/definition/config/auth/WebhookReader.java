package dev.waybill.definition.config.auth;

import static java.util.Objects.requireNonNull;

import dev.waybill.definition.config.properties.Secrets;
import dev.waybill.definition.config.properties.Section;
import dev.waybill.definition.destination.Hmac;
import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.destination.Webhook;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.definition.parser.Scalars;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a destination's {@code webhook.*}. */
public record WebhookReader(Section section) {
    private static final Vocabulary EVENT = Vocabulary.of(Variable.EVENT);

    /** Makes a webhook from the secret and the URL of the destination, or of one of its tenants. */
    @FunctionalInterface
    public interface Template {
        @Nullable
        Webhook signedBy(Section signer, boolean ofATenant);
    }

    /** @param tenantsSign whether any tenant has a secret, so that the destination needs none */
    public Template read(boolean tenantsSign) {
        Section general = section.section("hmac");
        if (!section.has("secret")
                && !tenantsSign
                && Stream.of("scheme", "correlation", "events", "url", "tenant", "hmac.header")
                        .anyMatch(section::written)) {
            section.require("secret", "give the secret with which the destination signs its events");
        }
        Webhook.Scheme scheme = section.has("scheme")
                ? section.get("scheme", word -> Scalars.choice(Webhook.Scheme.class, word))
                : general.has("header") ? Webhook.Scheme.HMAC : Webhook.Scheme.STANDARD;
        if (scheme == null) {
            return (signer, ofATenant) -> null;
        }
        Hmac hmac = scheme == Webhook.Scheme.HMAC ? hmac(general) : null;
        if (hmac == null) {
            general.keys().stream()
                    .filter(general::written)
                    .forEach(key -> general.mistake(key, "this is for webhook.scheme=hmac; set that, or remove this"));
        }
        Value correlation = section.get("correlation", EVENT::expression);
        Value events = section.get("events", EVENT::expression);
        Value tenant = section.get("tenant", EVENT::expression);
        return (signer, ofATenant) -> {
            Secret secret = signer.get("secret", text -> secret(text, scheme, hmac));
            String url =
                    signer.get("url", text -> Secrets.webUrl(text).toString().replaceFirst("[?#].*", ""));
            return secret == null
                    ? null
                    : new Webhook(secret, scheme, hmac, correlation, events, url, tenant, ofATenant);
        };
    }

    private static Hmac hmac(Section section) {
        section.require("header", "name the header that carries the signature");
        String header = section.get("header", Scalars::headerName, "");
        String timestampHeader = section.has("timestamp-header") || section.has("timestamp-prefix")
                ? section.get("timestamp-header", Scalars::headerName, header)
                : null;
        if (timestampHeader != null) {
            section.require("signed", "say where the timestamp stands in what is signed, as in {timestamp}.{body}");
        }
        return new Hmac(
                header,
                section.get("prefix", WebhookReader::prefix, ""),
                section.get("algorithm", word -> Scalars.choice(Hmac.Algorithm.class, word), Hmac.Algorithm.SHA256),
                section.get("encoding", WebhookReader::signatureEncoding, Hmac.Encoding.HEX),
                section.get("secret-encoding", word -> Scalars.choice(Hmac.Encoding.class, word), Hmac.Encoding.TEXT),
                section.get("signed", text -> signed(text, timestampHeader != null), "{body}"),
                timestampHeader,
                section.get("timestamp-prefix", WebhookReader::prefix, ""));
    }

    /** What stands before a separator, as in {@code v1,}, is a value of its own. */
    private static String prefix(String text) {
        String[] values = Hmac.SEPARATOR.split(text, -1);
        return values[values.length - 1];
    }

    private static Hmac.Encoding signatureEncoding(String word) {
        if (!word.matches("(?i)hex|base64")) {
            throw new IllegalArgumentException("write hex or base64");
        }
        return Scalars.choice(Hmac.Encoding.class, word);
    }

    private static String signed(String text, boolean timed) {
        if (Hmac.PLACEHOLDER.matcher(text).replaceAll("").contains("{") || !text.contains("{body}")) {
            throw new IllegalArgumentException("this needs {body}, and may have {timestamp}, {url} and {header.NAME}");
        }
        if (text.contains("{timestamp}") != timed) {
            throw new IllegalArgumentException(
                    "{timestamp} goes together with timestamp-header or timestamp-prefix; give both or neither");
        }
        return text;
    }

    private static Secret secret(String text, Webhook.Scheme scheme, @Nullable Hmac hmac) {
        switch (scheme) {
            case STANDARD ->
                require(
                        () -> Hmac.Encoding.BASE64.decode(text.replaceFirst("^whsec_", "")),
                        "a standard secret is base64, after an optional whsec_; copy it again, or set webhook.scheme");
            case ADYEN ->
                require(() -> Hmac.Encoding.HEX.decode(text), "Adyen's HMAC key is hexadecimal; copy it again");
            case SENDGRID ->
                require(
                        () -> Webhook.publicKey(text).getEncoded(),
                        "give the verification key of SendGrid's signed event webhook, in base64");
            case HMAC ->
                require(
                        () -> requireNonNull(hmac).secretEncoding().decode(text),
                        "this is not written as webhook.hmac.secret-encoding says; copy it again");
            default -> {}
        }
        return new Secret(text);
    }

    private static void require(Callable<byte[]> key, String advice) {
        try {
            if (key.call().length > 0) {
                return;
            }
        } catch (Exception malformed) {
            // Its message quotes a character of the secret.
        }
        throw new IllegalArgumentException(advice);
    }
}
