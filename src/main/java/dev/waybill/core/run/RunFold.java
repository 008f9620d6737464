package dev.waybill.core.run;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Plan;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pcollections.PMap;
import org.pcollections.PSet;
import tools.jackson.databind.JsonNode;

/** Applies entries to a run. It is the one place where a run changes. */
final class RunFold {
    private final Run start;
    private final List<Case> cases;
    private final List<Entry.ReplyRequested> replies;
    private Workflow workflow;
    private Entry.Accepted accepted;
    private RunHistory history;
    private PMap<OperationKey, Operation> operations;
    private PMap<String, JsonNode> lists;
    private PSet<OperationKey> skipped;
    private PSet<OperationKey> rejected;
    private PMap<OperationKey, Entry.FellBack> fallbacks;
    private PMap<String, Entry.Signalled> signals;
    private Spend spent;
    private PSet<Answer.Mark> marks;
    private Budget budget;
    private @Nullable Instant reopenedAt;
    private Entry.@Nullable Cancelled cancelled;
    private Entry.@Nullable Stopped stopped;
    private Entry.@Nullable Ended ended;
    private Entry.@Nullable Purged purged;
    private Entry.@Nullable OfLock lock;
    private Family family;
    private Tally tally;
    private boolean unreadable;

    RunFold(Run start) {
        this.start = start;
        workflow = start.workflow();
        accepted = start.accepted();
        history = start.history();
        operations = start.operations();
        lists = start.lists();
        skipped = start.skipped();
        rejected = start.rejected();
        fallbacks = start.fallbacks();
        signals = start.signals();
        spent = start.spent();
        marks = start.marks();
        cases = new ArrayList<>(start.cases());
        replies = new ArrayList<>(start.replies());
        budget = start.budget();
        reopenedAt = start.reopenedAt();
        cancelled = start.cancelled();
        stopped = start.stopped();
        ended = start.ended();
        purged = start.purged();
        lock = start.lock();
        family = start.family();
        tally = start.tally();
        unreadable = start.unreadable();
    }

    Run run() {
        return new Run(
                workflow,
                accepted,
                operations,
                lists,
                skipped,
                rejected,
                fallbacks,
                signals,
                spent,
                marks,
                Collections.unmodifiableList(cases),
                Collections.unmodifiableList(replies),
                budget,
                reopenedAt,
                cancelled,
                stopped,
                ended,
                purged,
                lock,
                family,
                history,
                tally,
                unreadable);
    }

    Run unreadable() {
        unreadable = true;
        return run();
    }

    Run on(RunHistory.Basis basis) {
        workflow = basis.workflow();
        accepted = basis.accepted();
        lists = lists.plusAll(basis.lists());
        operations = operations.plusAll(basis.sets());
        return run();
    }

    void apply(Entry entry) {
        if (entry instanceof Entry.OfOperation ofOperation) {
            apply(ofOperation);
        } else if (entry instanceof Entry.Skipped skip) {
            skipped = skipped.plus(skip.key());
            rejected = rejected.minus(skip.key());
        } else if (entry instanceof Entry.FellBack fallback) {
            apply(new Entry.Skipped(fallback.at(), fallback.key()));
            fallbacks = fallbacks.plus(fallback.key(), fallback);
        } else if (entry instanceof Entry.Signalled signal) {
            signals = signals.plus(signal.name(), signal);
        } else if (entry instanceof Entry.Listed listed) {
            lists = lists.plus(listed.step(), listed.items());
            // A list that could not be built had an operation in its place, until a person mended it.
            operations = operations.minus(OperationKey.parse(listed.step()));
            rejected = rejected.minus(OperationKey.parse(listed.step()));
        } else if (entry instanceof Entry.Amendment amendment) {
            amend(amendment);
        } else if (entry instanceof Entry.Kept) {
            cancelled = null;
            stopped = null;
            skipped = skipped.minusAll(
                    skipped.stream().filter(OperationKey::undoes).toList());
        } else if (entry instanceof Entry.ReplyRequested reply) {
            // A message that the broker delivers again asks for the reply that is already owed.
            if (replies.stream().noneMatch(earlier -> earlier.address().equals(reply.address()))) {
                replies.add(reply);
            }
        } else if (entry instanceof Entry.BudgetExtended extended) {
            budget = extended.shared() ? budget : budget.replacing(extended.limits());
            marks = marks.minus(Answer.Mark.COST_UNKNOWN).minus(Answer.Mark.TOKENS_UNKNOWN);
        } else if (entry instanceof Entry.CaseOpened opened) {
            if (opened.kind() == CaseKind.STUCK && ended != null && ended.state() == RunState.COMPLETED) {
                reopen(opened.at());
            }
            cases.add(Case.of(
                    opened,
                    Optional.ofNullable(operations.get(opened.key()))
                            .map(about -> about.frozen().request())
                            .orElse(null)));
        } else if (entry instanceof Entry.CaseOverdue overdue) {
            cases.replaceAll(found -> found.id().equals(overdue.id()) ? found.after(overdue) : found);
        } else if (entry instanceof Entry.CaseResolved resolved) {
            apply(resolved);
        } else if (entry instanceof Entry.Cancelled cancel) {
            if (cancelled == null) {
                renewUndos(cancel.at());
            }
            cancelled = cancel;
            reopen(cancel.at());
        } else if (entry instanceof Entry.Stopped stop) {
            stopped = stop;
        } else if (entry instanceof Entry.Ended end) {
            ended = end;
            history = history.after(end);
            lock = null;
            // Its task goes on without it, so if late evidence reopens it, no turn will come.
            cancelled = cancelled != null && cancelled.queued()
                    ? new Entry.Cancelled(cancelled.at(), cancelled.by())
                    : cancelled;
        } else if (entry instanceof Entry.OfLock place) {
            lock = place;
        } else if (entry instanceof Entry.Counted counted) {
            tally = tally.after(counted);
        } else if (entry instanceof Entry.ChildOf origin) {
            family = family.after(origin);
            budget = family.bounding(budget);
        } else if (entry instanceof Entry.ChildEnded child) {
            family = family.after(child);
        } else if (entry instanceof Entry.Purged purge) {
            purged = purge;
            spent = purge.spent();
        } else if (!entry.equals(start.accepted())) {
            throw new IllegalArgumentException(
                    "run " + start.id() + " cannot take a " + entry.getClass().getSimpleName());
        }
    }

    private void apply(Entry.OfOperation entry) {
        OperationKey key = entry.key();
        Operation before = operations.get(key);
        if (before == null) {
            put(Operation.of(actionOf((Entry.Frozen) entry), (Entry.Frozen) entry, List.of(), Watched.NOTHING));
            return;
        }
        if (entry instanceof Entry.Frozen revision) {
            history = history.after(revision, before);
            before = before.with(actionOf(revision));
        }
        Operation after = OperationFold.apply(before, entry, writtenOff(before, entry));
        put(after);
        if (entry instanceof Entry.Sent || entry instanceof Entry.Answered) {
            spent = spent.minus(before.spent()).plus(after.spent());
        }

        if (entry instanceof Entry.Observation seen) {
            marks = marks.plusAll(seen.answer().allMarks());
        }
        boolean contradicted = before.contradiction() == null && after.contradiction() != null;
        if (contradicted) {
            reopen(entry.at());
        }
        if (entry instanceof Entry.Vouched) {
            skipped = skipped.minus(key);
        }
        if (entry instanceof Entry.Observation && (contradicted || learnt(before, after))) {
            cases.replaceAll(found -> found.open() && found.key().equals(key) ? found.overtake() : found);
        }
    }

    private Action actionOf(Entry.Frozen frozen) {
        OperationKey key = frozen.key();
        RunHistory.Basis basis = history.builtOn()
                .get(key.undoes() ? requireNonNull(operations.get(key.call())).id() : frozen.id());
        return key.actionIn(basis == null ? workflow : basis.workflow());
    }

    private void amend(Entry.Amendment amendment) {
        history = history.after(amendment, run());
        if (amendment instanceof Entry.Corrected corrected) {
            accepted = accepted.amended(accepted.workflow(), accepted.policies(), corrected.input(), accepted.vars());
        } else if (amendment instanceof Entry.Migrated migrated) {
            Workflow present = requireNonNull(migrated.workflow());
            budget = budget.equals(family.bounding(workflow.budget())) ? family.bounding(present.budget()) : budget;
            workflow = present.alsoMasking(workflow.mask());
            accepted = accepted.amended(
                    migrated.version(),
                    migrated.policies(),
                    present.input() == null || !accepted.input().isObject()
                            ? accepted.input()
                            : present.input().withDefaults(accepted.input()),
                    migrated.vars());
        }
    }

    /** The undos that a withdrawn cancellation left behind have all their attempts again. */
    private void renewUndos(Instant at) {
        operations.values().stream()
                .filter(undo -> undo.key().undoes() && stopped == null)
                .forEach(undo -> put(undo.with(new Operation.Round(
                        Times.later(at, undo.frozen().notBefore()),
                        undo.attempts().size(),
                        null,
                        undo.round().approved()))));
    }

    private void reopen(Instant at) {
        reopenedAt = ended == null ? reopenedAt : at;
        ended = null;
    }

    private void put(Operation operation) {
        OperationKey key = operation.key();
        operations = operations.plus(key, operation);
        boolean isRejected = !key.undoes() && operation.rejection().isPresent() && !skipped.contains(key);
        rejected = isRejected ? rejected.plus(key) : rejected.minus(key);
    }

    /** An operation's deadline begins anew after its case, and so do those of the siblings that its rejection, or a limit, held back. */
    private void apply(Entry.CaseResolved resolved) {
        Case found = cases.stream()
                .filter(open -> open.id().equals(resolved.id()))
                .findFirst()
                .orElseThrow();
        cases.set(cases.indexOf(found), found.after(resolved));
        Stage stage = workflow.plan().around(found.key().step());
        boolean heldSiblings = stage.all().anyMatch(Plan::forks)
                && (rejected.contains(found.key()) || tally.unapproved().contains(Tally.OF_THE_RUN));
        if (found.kind() == CaseKind.APPROVAL && resolved.action() == CaseAction.APPROVE) {
            tally = tally.afterApproving(found);
        }
        for (OperationKey key : heldSiblings ? run().keysOf(stage) : List.of(found.key())) {
            Operation operation = operations.get(key);
            if (operation != null) {
                Operation.Round round = operation.round();
                Instant since = Times.later(resolved.at(), round.since());
                put(operation.with(new Operation.Round(since, round.firstAttempt(), null, round.approved())));
            }
        }
    }

    /** Whether the run has gone on as if nothing of the operation stood. Word that an undone write has failed is no surprise. */
    private boolean writtenOff(Operation operation, Entry entry) {
        OperationKey key = operation.key();
        if (!operation.confirmed()) {
            // An undo in a run that has completed and not stopped since is one whose cancellation was withdrawn.
            return skipped.contains(key)
                    || (key.undoes()
                            ? stopped == null && history.completion() != null
                            : stopped != null && !operation.awaitsWord());
        }
        return !key.undoes()
                && operations.containsKey(key.undo())
                && entry instanceof Entry.Looked looked
                && looked.answer().finding() instanceof Finding.Failed;
    }

    /** Whether evidence has shown that it is done, has failed or is under way, which no open case allowed for. */
    private static boolean learnt(Operation before, Operation after) {
        Knowledge known = after.knowledge();
        return !known.getClass().equals(before.knowledge().getClass())
                && (known instanceof Knowledge.Confirmed
                        || known instanceof Knowledge.Failed
                        || known instanceof Knowledge.Pending);
    }
}
