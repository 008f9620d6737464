package dev.waybill.simulation;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.run.Entry;

/** Entries as the lines of a history. */
final class Wording {
    private Wording() {}

    static String of(Entry entry) {
        if (entry instanceof Entry.Sent sent) {
            return "intends to send " + sent.key() + " at " + Timeline.seconds(sent.at());
        }
        if (entry instanceof Entry.Answered answered) {
            return "%s %s (%s, at %s)"
                    .formatted(
                            answered.key(),
                            answered.answer().reason(),
                            answered.answer().outcome().word(),
                            Timeline.seconds(answered.at()));
        }
        if (entry instanceof Entry.Looked looked) {
            return "the %s of %s from %s %s"
                    .formatted(
                            looked.kind().word(),
                            looked.key(),
                            Timeline.seconds(looked.began()),
                            looked.answer().reason());
        }
        if (entry instanceof Entry.CaseOpened opened) {
            return "opens a case, " + opened.kind().word() + ": " + opened.reason();
        }
        return entry.getClass().getSimpleName() + " " + subject(entry);
    }

    private static String subject(Entry entry) {
        if (entry instanceof Entry.Ruled ruled) {
            return ruled.key() + " " + ruled.ruling().word();
        }
        if (entry instanceof Entry.OfOperation about) {
            return about.key().toString();
        }
        if (entry instanceof Entry.Accepted accepted) {
            return "%s %s, in %s with %s"
                    .formatted(accepted.workflow(), accepted.input(), accepted.correlationId(), accepted.taskBudget());
        }
        if (entry instanceof Entry.FellBack fell) {
            return fell.key() + " " + fell.outcome();
        }
        if (entry instanceof Entry.Counted counted) {
            return requireNonNullElse(counted.excess(), "within its limits");
        }
        if (entry instanceof Entry.Signalled signal) {
            return signal.name();
        }
        if (entry instanceof Entry.Skipped skipped) {
            return skipped.key().toString();
        }
        if (entry instanceof Entry.CaseResolved resolved) {
            return resolved.action().word();
        }
        return entry instanceof Entry.Ended ended ? ended.state().word() : "";
    }
}
