package dev.waybill.service.deadletters;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.run.ReplyAddress;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.QueueNames;
import dev.waybill.definition.config.Settings;
import dev.waybill.ledger.outbox.DeadLetterStore;
import dev.waybill.ledger.outbox.DeadLetterStore.Letter;
import dev.waybill.ledger.outbox.Outbox;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.service.Refusal;
import dev.waybill.service.metrics.Recorder;
import dev.waybill.support.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Keeps a request that could not start a run, and tells its sender and the admins. */
@Component
public class RefusedRequests {
    private static final Logger log = LoggerFactory.getLogger(RefusedRequests.class);

    /** An agent in a loop must not flood a chat channel. */
    private static final Duration BETWEEN_ANNOUNCEMENTS = Duration.ofMinutes(1);

    private final DeadLetterStore store;
    private final Outbox outbox;
    private final Recorder metrics;
    private final LiveSetup setup;
    private final TransactionTemplate transaction;
    private Instant quietUntil = Instant.MIN;

    RefusedRequests(DeadLetterStore store, Outbox outbox, Recorder metrics, LiveSetup setup, DataSource connections) {
        this.store = store;
        this.outbox = outbox;
        this.metrics = metrics;
        this.setup = setup;
        this.transaction = new TransactionTemplate(new DataSourceTransactionManager(connections));
    }

    /** The id of a letter that is known by its content. */
    public UUID idFrom(UUID ofContent) {
        return store.idFrom(ofContent);
    }

    public boolean has(UUID letter) {
        return store.find(letter).isPresent();
    }

    /** Returns once it is durable, with whether it is new. A message that is delivered again has the same letter, and is not answered twice. */
    public boolean keep(Letter letter, Refusal refusal, @Nullable ReplyAddress replyTo) {
        String client = requireNonNull(letter.envelope().client());
        var messages = new ArrayList<Outgoing>(noticesAt(letter.at()));
        if (replyTo != null) {
            messages.add(Outgoing.Message.reply(client, replyTo, Json.write(refusal.problem())));
        }
        Boolean added = transaction.execute(status -> {
            boolean isNew = store.add(letter, letter.at());
            if (isNew) {
                messages.forEach(message -> outbox.post(null, message));
            }
            return isNew;
        });
        outbox.committed(messages);
        metrics.requestRefused();
        log.warn(
                "a request from {} got {}, and is in {} with the cause",
                client,
                refusal.problem().status(),
                QueueNames.DEAD_LETTERS);
        return Boolean.TRUE.equals(added);
    }

    private synchronized List<Outgoing.RefusalNotice> noticesAt(Instant now) {
        Settings settings = setup.settings();
        List<Outgoing.RefusalNotice> notices = settings.clients().values().stream()
                .filter(client -> client.role() == Client.Role.ADMIN && now.isAfter(quietUntil))
                .flatMap(admin -> admin.teams().stream())
                .distinct()
                .filter(team -> settings.team(team).webhook() != null)
                .map(team -> new Outgoing.RefusalNotice(team, UUID.randomUUID()))
                .toList();
        quietUntil = notices.isEmpty() ? quietUntil : now.plus(BETWEEN_ANNOUNCEMENTS);
        return notices;
    }
}
