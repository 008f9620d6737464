package dev.waybill.service.runs;

import static dev.waybill.service.Refusal.Kind.CONFLICT;
import static dev.waybill.service.Refusal.Kind.FORBIDDEN;
import static dev.waybill.service.Refusal.Kind.NOT_FOUND;

import dev.waybill.core.decision.RunRules;
import dev.waybill.core.report.Audience;
import dev.waybill.core.report.Reveal;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.review.Unreadable;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.engine.session.RunJournal;
import dev.waybill.ledger.log.Detail;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.search.Page;
import dev.waybill.ledger.search.RevealLog;
import dev.waybill.ledger.search.RunFilter;
import dev.waybill.ledger.search.RunIndex;
import dev.waybill.service.Refusal;
import dev.waybill.service.Rights;
import dev.waybill.support.json.Json;
import java.time.InstantSource;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Shows, finds and cancels runs. A run that a client may not read does not exist for it. */
@Component
public record Runs(Ledger ledger, RunJournal journal, RunIndex index, RevealLog reveals, InstantSource clock) {
    private static final long SMALL_REQUEST = 32 * 1024;

    public RunReport show(String id, Client client) {
        Run run = load(id, client);
        return Audience.of(client) == Audience.PEOPLE
                ? RunReport.withReveals(run, revealsOf(run))
                : RunReport.of(run, false, Audience.AGENTS, RunReport.WHOLE);
    }

    /** Newest first. Large runs make the page shorter. A brief one has no payloads. */
    public Page<RunReport> find(RunFilter filter, @Nullable String cursor, int size, boolean brief, Client client) {
        return find(
                filter,
                cursor,
                size,
                brief ? Detail.SUMMARY : Detail.WHOLE,
                run -> brief ? RunReport.BRIEF : RunReport.WHOLE,
                client);
    }

    /** Brief ones for a person to read. A guarded write is known by its request, so it keeps a small one. */
    public Page<RunReport> browse(RunFilter filter, @Nullable String cursor, Client client) {
        return find(
                filter,
                cursor,
                Page.DEFAULT_SIZE,
                Detail.SUMMARY,
                run -> run.accepted().guarded() == null ? RunReport.BRIEF : SMALL_REQUEST,
                client);
    }

    private Page<RunReport> find(
            RunFilter filter,
            @Nullable String cursor,
            int size,
            Detail detail,
            ToLongFunction<Run> room,
            Client client) {
        Page<RunIndex.Found> found = index.find(Rights.search(filter, client, /* forWrites= */ false), cursor, size);
        List<RunReport> runs = ledger.loadPage(found.map(RunIndex.Found::id).items(), detail).stream()
                .map(StoredRun::run)
                .map(run -> RunReport.of(run, false, Audience.of(client), room.applyAsLong(run)))
                .toList();
        return new Page<>(runs, found.first(runs.size(), RunIndex.Found::cursor).next());
    }

    /** Sends nothing new, settles what is in flight or in doubt, and then compensates. */
    public Run cancel(String id, Client client) {
        return journal.amend(id, run -> cancellation(visible(run, id, client), client))
                .orElseThrow(() -> notFound(id));
    }

    public Run load(String id, Client client) {
        return visible(ledger.load(id).orElseThrow(() -> notFound(id)).run(), id, client);
    }

    @Nullable
    List<Reveal> revealsOf(Run run) {
        return run.workflow().mask().isEmpty() ? null : reveals.of(run.id());
    }

    private List<Entry> cancellation(Run run, Client client) {
        if (!client.actsFor(run.accepted().client())) {
            throw FORBIDDEN.because("only its requester or an admin may cancel a run");
        }
        if (run.purged() != null) {
            throw CONFLICT.because("the run has been purged, so what its undos would need is gone");
        }
        if (run.unreadable() && run.ended() != null) {
            throw CONFLICT.because(Unreadable.REASON + ", so what its undos would need is lost");
        }
        if (run.state().beyondCancelling()) {
            throw CONFLICT.because("the run has already ended as " + run.state().word());
        }
        return RunRules.cancel(run, client.name(), clock.instant());
    }

    static Run visible(Run run, String id, Client client) {
        if (!Rights.mayRead(client, run)) {
            throw notFound(id);
        }
        return run;
    }

    static Refusal notFound(String id) {
        return NOT_FOUND.because("there is no run " + Json.write(id));
    }
}
