package dev.waybill.engine.session;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.decision.ChildSteps;
import dev.waybill.core.report.Audience;
import dev.waybill.core.report.CaseReport;
import dev.waybill.core.report.Event;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.QueueNames;
import dev.waybill.definition.config.Settings;
import dev.waybill.ledger.log.Append;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Ids;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an append has to tell the world: replies, events, dead letters and announcements. */
public final class OutboxMessages {
    private static final ReplyAddress EVENTS = new ReplyAddress(null, ReplyAddress.Kind.TOPIC, QueueNames.EVENTS, null);

    private final Append append;
    private final Run run;
    private final Settings settings;
    private final long room;
    private final List<Outgoing> news = new ArrayList<>();

    private OutboxMessages(Append append, Settings settings, long room) {
        this.room = room;
        this.append = append;
        this.run = append.after();
        this.settings = settings;
    }

    /** @param room for the payloads of all its replies together, in bytes */
    public static List<Outgoing> of(Append append, Settings settings, long room) {
        return new OutboxMessages(append, settings, room).gather();
    }

    private List<Outgoing> gather() {
        boolean cameToRest = false;
        for (Entry entry : append.entries()) {
            if (entry instanceof Entry.Ended) {
                cameToRest = true;
                publish(Event.Type.RUN_ENDED, null);
                tellItsParent();
            } else if (entry instanceof Entry.CaseOpened opened) {
                cameToRest = true;
                opened(run.findCase(opened.id()).orElseThrow());
            } else if (entry instanceof Entry.CaseOverdue overdue) {
                Event event = publish(
                        Event.Type.CASE_OVERDUE, run.findCase(overdue.id()).orElseThrow());
                String former = append.before()
                        .run()
                        .findCase(overdue.id())
                        .map(Case::owner)
                        .orElse(overdue.owner());
                Stream.of(former, overdue.owner()).distinct().forEach(team -> announce(team, event));
            }
        }
        ChildSteps.touchedBy(append.entries(), run)
                .forEach(step -> news.add(toParent(ReplyAddress.ofParent(run.id(), step))));
        if (!cameToRest && hasHeardFromItsLastChild()) {
            tellItsParent();
            run.replies().stream()
                    .filter(request -> request.address().kind() == ReplyAddress.Kind.PARENT)
                    .forEach(this::reply);
        }
        if (cameToRest) {
            run.replies().forEach(this::reply);
            if (hasWebhook()) {
                tellTheClient();
            }
        } else if (run.state().atRest()) {
            append.entries().stream()
                    .filter(Entry.ReplyRequested.class::isInstance)
                    .forEach(late -> reply((Entry.ReplyRequested) late));
        }
        return news;
    }

    private void tellItsParent() {
        Optional.ofNullable(run.family().origin())
                .ifPresent(origin -> news.add(toParent(ReplyAddress.ofParent(origin.parent(), origin.step()))));
    }

    /** Whoever waits for a closed run waits for its children too. */
    private boolean hasHeardFromItsLastChild() {
        return !ChildSteps.isAtWork(run) && ChildSteps.isAtWork(append.before().run());
    }

    private void opened(Case opened) {
        announce(opened.owner(), publish(Event.Type.CASE_OPENED, opened));
        if (opened.kind() == CaseKind.EXHAUSTED) {
            var to = new ReplyAddress(null, ReplyAddress.Kind.QUEUE, QueueNames.DEAD_LETTERS, run.id());
            news.add(new Outgoing.Message(
                    to,
                    Json.write(RunReport.of(run, false, Audience.PEOPLE, room)),
                    CaseReport.of(run, opened, RunReport.BRIEF).reason()));
        }
    }

    private Event publish(Event.Type type, @Nullable Case about) {
        UUID id = Ids.derive(run.accepted().seed(), "event " + append.seq() + " " + news.size());
        Event event = Event.of(id, type, run, about);
        news.add(new Outgoing.Message(EVENTS, Json.write(event), null));
        return event;
    }

    private void announce(String team, Event event) {
        if (settings.team(team).webhook() != null) {
            news.add(new Outgoing.Announcement(team, event));
        }
    }

    private void reply(Entry.ReplyRequested request) {
        news.add(
                request.address().kind() == ReplyAddress.Kind.PARENT
                        ? toParent(request.address())
                        : replyTo(run, request, roomForOne()));
    }

    /** A child is heard of through its parent. */
    private boolean hasWebhook() {
        Client client = settings.clients().get(run.accepted().client());
        return client != null && client.webhook() != null && run.family().origin() == null;
    }

    private void tellTheClient() {
        String client = run.accepted().client();
        var to = new ReplyAddress(
                ReplyAddress.WEBHOOKS,
                ReplyAddress.Kind.WEBHOOK,
                client,
                Ids.derive(run.accepted().seed(), "webhook " + append.seq()).toString());
        news.add(Outgoing.Message.reply(
                client, to, Json.write(RunReport.of(run, false, Audience.AGENTS, roomForOne()))));
    }

    private long roomForOne() {
        return room / Math.max(1, run.replies().size() + (hasWebhook() ? 1 : 0));
    }

    /** It says nothing, since its receiver reads both runs. */
    private static Outgoing toParent(ReplyAddress address) {
        return new Outgoing.Message(address, "{}", null);
    }

    public static Outgoing replyTo(Run run, Entry.ReplyRequested request, long room) {
        ReplyAddress asked = request.address();
        var to = new ReplyAddress(
                asked.broker(), asked.kind(), asked.name(), requireNonNullElse(asked.correlationId(), run.id()));
        return Outgoing.Message.reply(
                run.accepted().client(), to, Json.write(RunReport.of(run, request.duplicate(), Audience.AGENTS, room)));
    }
}
