package dev.waybill.service.webhooks;

import dev.waybill.definition.destination.Webhook;
import java.util.List;

/** The body with which a sender expects its webhook to be taken. */
public record Acknowledgement(String type, String text) {

    static Acknowledgement of(Webhook.Scheme scheme, List<WebhookEvents.Event> events) {
        return switch (scheme) {
            case SLACK ->
                new Acknowledgement(
                        "text/plain",
                        events.stream()
                                .filter(event -> isAHandshake(scheme, event))
                                .map(event -> event.json().path("challenge").stringValue(""))
                                .findFirst()
                                .orElse(""));
            case ADYEN -> new Acknowledgement("text/plain", "[accepted]");
            case TWILIO -> new Acknowledgement("text/xml", "<Response/>");
            default -> new Acknowledgement("text/plain", "");
        };
    }

    /** Whether the sender only tests the address, so that nothing has happened. */
    static boolean isAHandshake(Webhook.Scheme scheme, WebhookEvents.Event event) {
        return switch (scheme) {
            case SLACK -> event.json().path("type").stringValue("").equals("url_verification");
            case GITHUB -> event.json().has("zen") && event.json().has("hook_id");
            default -> false;
        };
    }
}
