package dev.waybill.definition.destination;

import dev.waybill.definition.expression.Value;
import dev.waybill.support.text.Worded;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * How a destination signs the events that it sends, and what in an event names the call that it is about.
 *
 * @param secret as the destination shows it; SendGrid's is a public key, and PayPal's the webhook's id
 * @param hmac null unless the scheme is {@link Scheme#HMAC}
 * @param correlation sees only the event; null if the events only start runs
 * @param events gives the list of a batch
 * @param url at which the destination reaches Waybill, without a query
 * @param tenant sees only the event, and gives the name or the account of the tenant that it is about
 * @param ofATenant whether the secret is one tenant's own, so that all it signs is that tenant's
 */
public record Webhook(
        Secret secret,
        Scheme scheme,
        @Nullable Hmac hmac,
        @Nullable Value correlation,
        @Nullable Value events,
        @Nullable String url,
        @Nullable Value tenant,
        boolean ofATenant) {
    public Webhook(
            Secret secret,
            Scheme scheme,
            @Nullable Hmac hmac,
            @Nullable Value correlation,
            @Nullable Value events,
            @Nullable String url) {
        this(secret, scheme, hmac, correlation, events, url, null, false);
    }

    public enum Scheme implements Worded {
        STANDARD,
        STRIPE,
        GITHUB,
        ADYEN,
        SLACK,
        SHOPIFY,
        SQUARE,
        HUBSPOT,
        ZENDESK,
        TWILIO,
        SENDGRID,
        PAYPAL,
        HMAC
    }

    /** SendGrid's secret as a key. */
    public static PublicKey publicKey(String base64) throws GeneralSecurityException {
        return KeyFactory.getInstance("EC")
                .generatePublic(new X509EncodedKeySpec(
                        Base64.getMimeDecoder().decode(base64.replaceAll("-----[A-Z ]+-----", ""))));
    }
}
