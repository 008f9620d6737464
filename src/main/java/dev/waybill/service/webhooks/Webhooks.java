package dev.waybill.service.webhooks;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Strings;
import dev.waybill.core.answer.EventClaim;
import dev.waybill.core.answer.Judge;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Webhook;
import dev.waybill.engine.session.RunJournal;
import dev.waybill.ledger.log.Detail;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.queue.Inbox;
import dev.waybill.service.PublicUrl;
import dev.waybill.service.Refusal;
import dev.waybill.service.triggers.WebhookTriggers;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.NoRoomException;
import dev.waybill.support.threads.Chores;
import dev.waybill.support.threads.Loop;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Takes signed webhooks into the inbox, and from there into the runs that wait for them. */
@Component
public class Webhooks {
    private static final Logger log = LoggerFactory.getLogger(Webhooks.class);

    /** An event may come this long before its operation waits for it. */
    private static final Duration KEPT = Duration.ofHours(25);

    /** Past this, a destination's webhooks are turned away, and so sent again later, rather than dropped. */
    private static final int MAX_KEPT = 1_000_000;

    private static final Duration IDLE = Duration.ofSeconds(2);
    /** How soon an event is offered again that waits for the answer to a call. */
    private static final Duration UNDECIDED = Duration.ofMillis(250);

    private static final Duration TRIM_EVERY = Duration.ofMinutes(1);

    private record Claimant(Inbox.Wait awaited, EventClaim claim) {}

    private final Inbox inbox;
    private final WebhookTriggers triggers;
    private final Ledger ledger;
    private final RunJournal journal;
    private final LiveSetup setup;
    private final InstantSource clock;
    private final Memory memory;
    private final PublicUrl publicUrl;
    private final PayPalVerifier payPal;
    private final Loop pairing;
    private volatile Set<String> full = Set.of();

    Webhooks(
            Inbox inbox,
            WebhookTriggers triggers,
            Ledger ledger,
            RunJournal journal,
            LiveSetup setup,
            InstantSource clock,
            Memory memory,
            PublicUrl publicUrl,
            PayPalVerifier payPal,
            Chores chores) {
        this.inbox = inbox;
        this.triggers = triggers;
        this.ledger = ledger;
        this.journal = journal;
        this.setup = setup;
        this.clock = clock;
        this.memory = memory;
        this.publicUrl = publicUrl;
        this.payPal = payPal;
        this.pairing = chores.add("delivering webhooks", this::pair);
        chores.add("trimming the inbox", this::trim);
        journal.listen(append -> {
            if (!append.newWaits().isEmpty()) {
                pairing.signal();
            }
        });
    }

    /** Returns once its events are durable, and so are the runs that they start. One that has no correlation can settle no call, and is not kept. */
    public Acknowledgement receive(String address, ReceivedWebhook received) {
        String name = Destination.baseOf(address);
        Destination destination = Destination.sendingWebhooksAs(
                        address, setup.settings().destinations())
                .orElse(null);
        Webhook webhook = destination == null ? null : destination.webhook();
        if (destination == null || webhook == null) {
            throw Refusal.Kind.NOT_FOUND.because("no destination " + Json.write(address) + " takes webhooks");
        }

        verify(destination, webhook, received);
        if (full.contains(name)) {
            throw Refusal.Kind.UNAVAILABLE.because("the inbox of " + name + " is full; send the event again later");
        }
        List<WebhookEvents.Event> events = WebhookEvents.in(webhook, received);
        List<Inbox.Arrival> arrivals = events.stream()
                .flatMap(event -> event
                        .correlation(webhook)
                        .map(correlation -> new Inbox.Arrival(
                                event.id(), event.tenant(destination, webhook), correlation, event.text()))
                        .stream())
                .toList();
        if (!arrivals.isEmpty()) {
            inbox.store(name, arrivals, clock.instant());
            pairing.signal();
        }
        events.stream()
                .filter(event -> !Acknowledgement.isAHandshake(webhook.scheme(), event))
                .forEach(event -> triggers.fire(
                        Destination.nameOf(name, Strings.emptyToNull(event.tenant(destination, webhook))),
                        event.id(),
                        event.json()));
        return Acknowledgement.of(webhook.scheme(), events);
    }

    private void verify(Destination destination, Webhook webhook, ReceivedWebhook received) {
        if (webhook.scheme() == Webhook.Scheme.PAYPAL) {
            payPal.verify(destination, webhook, received);
            return;
        }
        // Never from the request's Host, or a webhook that was signed for another receiver would pass.
        String url = requireNonNullElseGet(
                webhook.url(),
                () -> publicUrl.get() + "/v1/webhooks/"
                        + UrlEncoding.escape(destination.name()).replace("%40", "@"));
        new Signatures(
                        webhook,
                        received,
                        received.query().isEmpty() ? url : url + "?" + received.query(),
                        clock.instant())
                .verify();
    }

    private Duration pair() {
        return switch (inbox.pair(this::deliver)) {
            case MORE -> Duration.ZERO;
            case UNDECIDED -> UNDECIDED;
            case NONE -> IDLE;
        };
    }

    private boolean deliver(Inbox.Event event, List<Inbox.Wait> waits) {
        try {
            Claimant best = waits.stream()
                    .map(wait -> new Claimant(wait, claimOf(wait, event)))
                    .reduce((newer, older) ->
                            older.claim().rank() < newer.claim().rank() ? older : newer)
                    .orElse(null);
            if (best == null || best.claim() == EventClaim.NONE) {
                return true;
            }
            if (best.claim() == EventClaim.CALLING
                    || best.claim() == EventClaim.LATER_CALLING
                    || !inbox.assign(event, best.awaited().operation())) {
                return false;
            }
            if (best.claim() != EventClaim.REFUSED) {
                memory.briefly(() -> inbox.textOf(event).flatMap(text -> tell(best.awaited(), event, text)));
            }
        } catch (NoRoomException later) {
            return false;
        } catch (DataAccessException unreachable) {
            throw unreachable;
        } catch (RuntimeException defect) {
            log.error("a webhook from {} met a defect in Waybill, and is passed over", event.destination(), defect);
        }
        return true;
    }

    private EventClaim claimOf(Inbox.Wait wait, Inbox.Event event) {
        return memory.briefly(() -> ledger.loadAll(List.of(wait.run()), Detail.STATES).stream()
                        .findFirst())
                .map(StoredRun::run)
                // An event waits for a run that cannot be read now, as it does for the answer to a call.
                .flatMap(run -> run.unreadable() && run.ended() == null
                        ? Optional.of(EventClaim.CALLING)
                        : run.find(wait.key())
                                .map(operation ->
                                        EventClaim.of(operation, wait.operation(), event.id(), event.receivedAt())))
                .orElse(EventClaim.NONE);
    }

    private Optional<Run> tell(Inbox.Wait wait, Inbox.Event event, String text) {
        return journal.amend(wait.run(), run -> {
            if (run.purged() != null) {
                return List.of();
            }
            Entry.Looked heard = new Judge(run, run.operation(wait.key()), null, clock.instant())
                    .event(wait.operation(), event.id(), text);
            return run.isNews(heard) ? List.of(heard) : List.of();
        });
    }

    private Duration trim() {
        full = inbox.trim(clock.instant().minus(KEPT), MAX_KEPT);
        return TRIM_EVERY;
    }
}
