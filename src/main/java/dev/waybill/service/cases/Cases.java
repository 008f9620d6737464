package dev.waybill.service.cases;

import static dev.waybill.service.Refusal.Kind.CONFLICT;
import static dev.waybill.service.Refusal.Kind.FORBIDDEN;
import static dev.waybill.service.Refusal.Kind.INVALID;
import static dev.waybill.service.Refusal.Kind.NOT_FOUND;
import static java.util.Objects.requireNonNull;

import dev.waybill.core.report.CaseReport;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.Choice;
import dev.waybill.core.review.Migration;
import dev.waybill.core.review.Review;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.engine.scheduler.Scheduler;
import dev.waybill.engine.session.RunJournal;
import dev.waybill.ledger.log.Definitions;
import dev.waybill.ledger.log.Detail;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.ledger.search.CaseIndex;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.ledger.search.Page;
import dev.waybill.service.Refusal;
import dev.waybill.service.Rights;
import dev.waybill.support.json.Json;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Shows, finds and resolves cases. A resolution is an append, so of many clicks at once exactly one counts. */
@Component
public record Cases(
        Ledger ledger,
        RunJournal journal,
        Scheduler scheduler,
        CaseIndex index,
        DuplicateIndex keys,
        Definitions definitions,
        LiveSetup setup,
        InstantSource clock) {
    private static final String UNIQUE_VIOLATION = "23505";

    public CaseReport show(String id, Client client) {
        return report(runOf(id, client), parse(id));
    }

    public CaseView view(String id, Client client) {
        Run run = runOf(id, client);
        return CaseView.of(parse(id), run, RunReport.of(run), client);
    }

    /** The earliest due first. Large runs make the page shorter. A brief one has no requests and no records. */
    public Page<CaseReport> find(
            CaseIndex.Filter filter, @Nullable String cursor, int size, boolean brief, Client client) {
        Rights.requirePerson(client, "cases");
        return read(
                index.find(filter, Rights.teamsBounding(client), cursor, size),
                brief,
                (run, found) -> CaseReport.of(run, found, brief ? RunReport.BRIEF : RunReport.WHOLE));
    }

    /** For people: open cases as {@link #find} has them, and resolved ones with the latest first. */
    public Page<CaseRow> rows(CaseIndex.Filter filter, @Nullable String cursor, int size, Client client) {
        Rights.requirePerson(client, "cases");
        Set<String> readers = Rights.teamsBounding(client);
        return read(
                filter.state() == CaseReport.State.RESOLVED
                        ? index.latestResolved(filter, readers, cursor, size)
                        : index.find(filter, readers, cursor, size),
                true,
                (run, found) -> CaseRow.of(run, found, client));
    }

    private <T> Page<T> read(Page<CaseIndex.Found> found, boolean brief, BiFunction<Run, Case, T> shown) {
        Map<String, Run> runs = ledger
                .loadPage(
                        found.items().stream()
                                .map(CaseIndex.Found::run)
                                .distinct()
                                .toList(),
                        brief ? Detail.SUMMARY : Detail.WHOLE)
                .stream()
                .collect(Collectors.toMap(stored -> stored.run().id(), StoredRun::run));
        Page<CaseIndex.Found> page = found.first(
                (int) found.items().stream()
                        .takeWhile(one -> runs.containsKey(one.run()))
                        .count(),
                CaseIndex.Found::cursor);
        // A run may have been purged since its case was found.
        return new Page<>(
                page.items().stream()
                        .flatMap(one -> {
                            Run run = requireNonNull(runs.get(one.run()));
                            return run.findCase(one.id()).map(kept -> shown.apply(run, kept)).stream();
                        })
                        .toList(),
                page.next());
    }

    public long count(CaseIndex.Filter filter, Client client) {
        Rights.requirePerson(client, "cases");
        return index.count(filter, Rights.teamsBounding(client));
    }

    /** @param choice read only once the client is known to have the right, and the case to be open */
    public CaseReport resolve(String id, Supplier<Choice> choice, Client client) {
        Rights.requirePerson(client, "cases");
        UUID uuid = parse(id);
        try {
            return index.runOf(uuid)
                    .flatMap(run -> journal.amend(
                            run,
                            current -> resolution(
                                    current, current.findCase(uuid).orElseThrow(() -> notFound(id)), choice, client)))
                    .map(run -> report(run, uuid))
                    .orElseThrow(() -> notFound(id));
        } catch (IllegalStateException e) {
            if (e.getCause() instanceof SQLException refused && UNIQUE_VIOLATION.equals(refused.getSQLState())) {
                throw CONFLICT.because("another run has just taken the key of the corrected input");
            }
            throw e;
        }
    }

    public Run runOf(String id, Client client) {
        Rights.requirePerson(client, "cases");
        UUID uuid = parse(id);
        return index.runOf(uuid)
                .flatMap(ledger::load)
                .map(StoredRun::run)
                .filter(run -> run.findCase(uuid).isPresent() && Rights.mayRead(client, run))
                .orElseThrow(() -> notFound(id));
    }

    private List<Entry> resolution(Run run, Case found, Supplier<Choice> sent, Client client) {
        if (!client.mayResolve(found.owner())) {
            throw FORBIDDEN.because(
                    "this case is with " + found.owner() + ", and " + client.name() + " is not in that team");
        }
        if (found.resolution() != null) {
            throw CONFLICT.because("%s has already resolved this case with %s"
                    .formatted(
                            found.resolution().by(), found.resolution().action().word()));
        }
        if (found.overtaken()) {
            throw CONFLICT.because("evidence has just resolved this case");
        }
        Choice choice = sent.get();
        Setup live = setup.get();
        var review = new Review(run, found, choice.action() == CaseAction.MIGRATE ? migrationOf(run, live) : null);
        Optional<String> objection = Rights.objectionTo(choice.action(), run, found, client);
        if (objection.isPresent() && review.offered().contains(choice.action())) {
            throw FORBIDDEN.because(objection.get());
        }
        try {
            Instant now = clock.instant();
            Map<String, Destination> destinations = live.settings().destinations();
            var entries = new ArrayList<Entry>();
            if (choice.action() == CaseAction.DECLINE) {
                entries.addAll(scheduler.contexts().beforeDeclining(run, found, destinations, now));
            }
            entries.addAll(review.resolve(choice, client.name(), destinations, now));
            entries.forEach(entry -> requireFreeKey(run, entry));
            List<Entry> ofSiblings = entries.stream()
                    .filter(entry ->
                            entry instanceof Entry.Frozen anew && !anew.key().equals(found.key()))
                    .toList();
            scheduler
                    .contexts()
                    .forgottenAmong(ofSiblings, run, destinations, now)
                    .ifPresent(sibling -> {
                        throw INVALID.because("the ledger was restored, and " + sibling.name()
                                + " may have been sent in the time that it lost; let that step go on first");
                    });
            return entries;
        } catch (Review.InvalidChoiceException e) {
            throw INVALID.because(requireNonNull(e.getMessage()));
        }
    }

    private @Nullable Migration migrationOf(Run run, Setup live) {
        Workflow present = live.workflows().get(run.workflow().name());
        return present == null
                ? null
                : new Migration(
                        present,
                        definitions.versionOf(present),
                        definitions.policiesOf(present, run.accepted().seed(), live.settings()),
                        live.settings().vars().readBy(present));
    }

    private void requireFreeKey(Run run, Entry entry) {
        if (entry instanceof Entry.Corrected corrected && corrected.inputKey() != null) {
            for (DuplicateIndex.Original holder : keys.otherHolders(
                    run.id(), run.workflow().name(), corrected.inputKey(), run.essenceOf(corrected.input()))) {
                if (!holder.windowPassed(entry.at())) {
                    throw new Refusal(
                            CONFLICT,
                            "the run " + Json.write(holder.run())
                                    + " holds the key of the corrected input, so this one would do its work again",
                            holder.run());
                }
                keys.expireKey(holder.run(), entry.at());
            }
        }
    }

    private static CaseReport report(Run run, UUID id) {
        return CaseReport.of(run, run.findCase(id).orElseThrow(), RunReport.WHOLE);
    }

    public static UUID parse(String id) {
        try {
            return UUID.fromString(id);
        } catch (IllegalArgumentException e) {
            throw notFound(id);
        }
    }

    private static Refusal notFound(String id) {
        return NOT_FOUND.because("there is no case " + Json.write(id) + "; it may have been purged with its run");
    }
}
