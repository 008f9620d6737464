package dev.waybill.service.webhooks;

import dev.waybill.core.answer.Evidence;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Webhook;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.service.Refusal;
import dev.waybill.support.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the events out of a webhook that has been verified. */
public final class WebhookEvents {

    /** @param id what stays the same when it is sent again, taken only from what the signature covers */
    public record Event(String id, JsonNode json, String text) {

        /** Nothing for an event of a kind that concerns no call. */
        public Optional<String> correlation(Webhook webhook) {
            return Optional.ofNullable(webhook.correlation())
                    .map(value -> Evidence.text(value, Scope.EMPTY.with(Variable.EVENT, json)));
        }

        /**
         * The tenant that it is about: the one that signed it, or else the one whose name or account it gives. Empty if that
         * is not known, and null where its sender makes no difference between tenants.
         */
        @Nullable
        String tenant(Destination sender, Webhook webhook) {
            if (webhook.ofATenant()) {
                return Destination.tenantOf(sender.name());
            }
            String given = Evidence.text(webhook.tenant(), Scope.EMPTY.with(Variable.EVENT, json));
            if (given == null) {
                return webhook.tenant() == null && sender.tenants().isEmpty() ? null : "";
            }
            if (sender.tenants().isEmpty() || sender.tenants().containsKey(given)) {
                return given.chars().anyMatch(Character::isISOControl) ? "" : given;
            }
            List<String> holders = sender.tenants().entrySet().stream()
                    .filter(tenant -> given.equals(tenant.getValue().account()))
                    .map(Map.Entry::getKey)
                    .toList();
            return holders.size() == 1 ? holders.get(0) : "";
        }
    }

    private WebhookEvents() {}

    public static List<Event> in(Webhook webhook, ReceivedWebhook received) {
        Event whole = whole(webhook.scheme(), received);
        List<AdyenItem> items = webhook.scheme() == Webhook.Scheme.ADYEN ? AdyenItem.allIn(whole.json()) : List.of();
        if (!items.isEmpty()) {
            return items.stream()
                    .map(item -> new Event(item.signedText(), item.event(), Json.write(item.event())))
                    .toList();
        }
        String id = webhook.scheme() == Webhook.Scheme.STANDARD
                ? Signatures.standard(received, "id")
                : idOf(webhook.scheme(), whole.json());
        JsonNode batch = batchIn(whole.json(), webhook);
        if (!batch.isArray()) {
            return List.of(id.isEmpty() ? whole : new Event(id, whole.json(), whole.text()));
        }
        // A sender that gives its batch no id may group the same events otherwise when it tries again.
        return IntStream.range(0, batch.size())
                .mapToObj(i -> {
                    String text = Json.write(batch.get(i));
                    String own = id.isEmpty() ? idOf(webhook.scheme(), batch.get(i)) : id + " " + i;
                    return new Event(own.isEmpty() ? text : own, batch.get(i), text);
                })
                .toList();
    }

    private static Event whole(Webhook.Scheme scheme, ReceivedWebhook received) {
        String text = received.text();
        if (scheme == Webhook.Scheme.TWILIO && TwilioRequest.isForm(received)) {
            return written(received.form());
        }
        return Json.parse(text).map(json -> new Event(text, json, text)).orElseGet(() -> {
            if (received.hasType("x-www-form-urlencoded")) {
                return form(received);
            }
            if (received.hasType("xml")) {
                return written(Json.string(text));
            }
            throw Refusal.Kind.UNREADABLE.because(
                    "the webhook is not JSON, and its Content-Type names neither a form nor XML");
        });
    }

    /** GitHub and Slack wrap their JSON in a form's only field. */
    private static Event form(ReceivedWebhook received) {
        try {
            ObjectNode fields = received.form();
            return written(Json.parse(fields.path("payload").stringValue(""))
                    .filter(payload -> fields.size() == 1 && payload.isContainer())
                    .orElse(fields));
        } catch (IllegalArgumentException malformed) {
            throw Refusal.Kind.UNREADABLE.because("the webhook's form is not properly percent-encoded");
        }
    }

    private static Event written(JsonNode json) {
        String text = Json.write(json);
        return new Event(text, json, text);
    }

    /** Anything but a list if it is a single event, such as a ping. */
    private static JsonNode batchIn(JsonNode whole, Webhook webhook) {
        try {
            return webhook.events() == null
                    ? Json.NULL
                    : webhook.events().evaluate(Scope.EMPTY.with(Variable.EVENT, whole));
        } catch (EvaluationException e) {
            if (e.missing()) {
                return Json.NULL;
            }
            throw Refusal.Kind.UNREADABLE.because("webhook.events cannot be evaluated: " + e.reason());
        }
    }

    /** Empty if only its whole text tells it from others. */
    private static String idOf(Webhook.Scheme scheme, JsonNode event) {
        return switch (scheme) {
            case STRIPE, PAYPAL -> event.path("id").stringValue("");
            case SLACK, SQUARE -> event.path("event_id").stringValue("");
            case SENDGRID -> event.path("sg_event_id").stringValue("");
            // Its eventId is not unique, and it counts its attempts in the event.
            case HUBSPOT ->
                event instanceof ObjectNode fields
                        ? Json.canonical(fields.deepCopy().without("attemptNumber"))
                        : "";
            default -> "";
        };
    }
}
