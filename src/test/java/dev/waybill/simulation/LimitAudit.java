package dev.waybill.simulation;

import com.google.common.collect.Comparators;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.guardrail.SlidingLimit;
import dev.waybill.ledger.log.Append;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;

/**
 * No run passes a sliding limit unless a person has approved a case that said so. It adds up the inputs of the runs that have written,
 * and reads neither the counters nor what a run says that it has counted.
 */
final class LimitAudit {
    /** A run that has written. */
    private static final class Writer {
        final Run run;
        final Instant since;
        final boolean approved;

        /** Null while it is open. */
        Instant endedAt;

        /** Whether a write stood at that end. */
        boolean stood;

        /** The longest time for which it was ended before it was reopened. A shorter window had let go of it, so others could take its room. */
        Duration longestRest = Duration.ZERO;

        Writer(Run run, Instant since, boolean approved) {
            this.run = run;
            this.since = since;
            this.approved = approved;
        }

        Duration rest(Instant now) {
            Duration latest = endedAt == null ? Duration.ZERO : stood ? Duration.between(endedAt, now) : FOR_EVER;
            return Comparators.max(latest, longestRest);
        }
    }

    private static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

    private final Timeline time;
    private final Families families;
    private final Map<String, Writer> writers = new HashMap<>();

    LimitAudit(Timeline time, Families families) {
        this.time = time;
        this.families = families;
    }

    void admit(Append append) {
        Run run = append.after();
        if (run.workflow().limits().isEmpty()) {
            return;
        }
        if (!writers.containsKey(run.id()) && append.entries().stream().anyMatch(entry -> writes(run, entry))) {
            boolean approved = isApproved(run);
            if (!approved) {
                run.workflow().limits().forEach(limit -> requireRoom(run, limit));
            }
            writers.put(run.id(), new Writer(run, time.now(), approved));
        }
        Writer writer = writers.get(run.id());
        if (writer != null && !Objects.equals(run.ended(), append.before().run().ended())) {
            writer.longestRest = writer.rest(time.now());
            writer.endedAt = run.ended() == null ? null : run.ended().at();
            writer.stood = families.standsWithin(run.id());
        }
    }

    /** An approved run may have been counted after this one, unless it wrote before this one was accepted. */
    private void requireRoom(Run run, SlidingLimit limit) {
        JsonNode by = valueOf(limit.by(), run);
        Violation.unless(
                !by.isMissingNode() && valueOf(limit.sum(), run).isInt(),
                "%s writes without approval, although its limit cannot be counted",
                run.id());
        int total = valueOf(limit.sum(), run).intValue()
                + writers.values().stream()
                        .filter(other -> other.run
                                        .workflow()
                                        .name()
                                        .equals(run.workflow().name())
                                && valueOf(limit.by(), other.run).equals(by)
                                && other.rest(time.now()).compareTo(limit.per()) < 0
                                && (!other.approved
                                        || other.since.isBefore(run.accepted().at())))
                        .mapToInt(other -> valueOf(limit.sum(), other.run).intValue())
                        .sum();
        Violation.unless(
                total <= limit.max().intValue(),
                "%s passes a limit without approval: it makes %d of %s",
                run.id(),
                total,
                limit.max());
    }

    /** To start a child counts as a write. */
    private static boolean writes(Run run, Entry entry) {
        if (entry instanceof Entry.Sent sent) {
            return run.operation(sent.key()).risk().writes();
        }
        return entry instanceof Entry.Looked word
                && word.answer().outcome() == Outcome.ACCEPTED
                && run.operation(word.key()).isOfChild();
    }

    private static boolean isApproved(Run run) {
        return run.cases().stream()
                .anyMatch(found -> found.kind() == CaseKind.APPROVAL
                        && found.opened().reason().contains("limit")
                        && !found.open()
                        && found.resolution().action() == CaseAction.APPROVE);
    }

    /** A generated term names a field of the input. */
    private static JsonNode valueOf(SlidingLimit.Term term, Run run) {
        return term == null
                ? IntNode.valueOf(1)
                : run.accepted()
                        .input()
                        .path(term.source()
                                .substring("${input.".length(), term.source().length() - 1));
    }
}
