package dev.waybill.core.specification;

import dev.waybill.core.specification.Warning.Rule;
import dev.waybill.core.specification.model.Histories;
import dev.waybill.core.specification.model.ModelAction;
import dev.waybill.core.specification.model.ModelFailure;
import dev.waybill.core.specification.model.Pace;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.PlacedMention;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.schema.InputSchema;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.text.Durations;
import dev.waybill.support.text.Spelling;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Collects the warnings of one workflow. */
final class Warnings {
    private final String file;
    private final Source source;
    private final Set<Warning> found = new LinkedHashSet<>();

    Warnings(String file, Source source) {
        this.file = file;
        this.source = source;
    }

    List<Warning> list() {
        return found.stream().sorted(Comparator.comparingInt(Warning::line)).toList();
    }

    void noKey(Workflow workflow) {
        warn(
                Rule.NO_KEY,
                source.lineOfName(),
                workflow.name() + " writes and has no key, so a request that is repeated under a new id is done twice",
                "add its business identity, such as \"key: ${input.order}\"");
    }

    /** A run that follows another has that one's data, and unlike a child is not erased with it. */
    void followsASubject(Workflow workflow, Map<String, Workflow> all) {
        workflow.followed().stream()
                .flatMap(name -> Stream.ofNullable(all.get(name)))
                .filter(followed -> followed.subject() != null && workflow.subject() == null)
                .forEach(followed -> warn(
                        Rule.NO_SUBJECT,
                        source.lineOfName(),
                        "%s follows %s, which has a subject, but has none itself, so an erasure misses its runs"
                                .formatted(workflow.name(), followed.name()),
                        "say whose data it holds, such as \"subject: ${input.customer}\""));
    }

    void input(Workflow workflow, InputSchema schema) {
        for (PlacedMention placed : workflow.mentions()) {
            if (placed.mention().variable() == Variable.INPUT) {
                InputFlaws.unknownIn(placed.mention(), schema)
                        .ifPresent(unknown -> warn(
                                Rule.UNKNOWN_INPUT,
                                placed.line(),
                                "the input's schema has no " + unknown.path(),
                                Spelling.nearest(unknown.name(), unknown.known())
                                                .map(meant -> "write \"" + meant + "\" if you mean that, or else ")
                                                .orElse("")
                                        + "add it to the schema's properties"));
            }
        }
        List<String> loose = workflow.key() == null ? List.of() : InputFlaws.looseIn(workflow.key(), schema);
        if (!loose.isEmpty()) {
            warn(
                    Rule.LOOSE_KEY,
                    source.lineOf(List.of("key")),
                    "the key takes " + String.join(" and ", loose)
                            + " as typed, so a repeat in another letter case or with a space is done twice",
                    "normalise it, as in ${" + loose.get(0) + ".trim().lowerAscii()}, or give the field a pattern");
        }
        for (List<String> path : schema.unfitDefaults()) {
            warn(
                    Rule.UNFIT_DEFAULT,
                    source.lineOf(
                            Stream.concat(Stream.of("input"), path.stream()).toList()),
                    "the default of " + String.join(".", path) + " does not fit there, so it is not used",
                    "correct it, or remove it");
        }
    }

    /** A home with no reviewers at all leaves every case to its admins, by choice. */
    void ownersWithoutReviewer(Workflow workflow, Collection<Client> clients) {
        List<Client> reviewers = clients.stream()
                .filter(client -> client.role() == Client.Role.REVIEWER)
                .toList();
        Stream.concat(Stream.of(workflow.owner()), workflow.actions().map(Action::owner))
                .distinct()
                .filter(owner ->
                        !reviewers.isEmpty() && reviewers.stream().noneMatch(reviewer -> reviewer.mayResolve(owner)))
                .forEach(owner -> warn(
                        Rule.NO_REVIEWER,
                        source.lineOfName(),
                        "no reviewer is in the team " + owner + ", so only an admin sees its cases",
                        "add it to waybill.clients.<reviewer>.teams, or name another owner"));
    }

    void examine(ModelAction subject, List<Histories> histories) {
        for (Histories tried : histories) {
            if (subject.risk().writes()) {
                doubt(subject, tried);
                retention(subject, tried);
            }
            pending(subject, tried);
        }
        LookupSelectivity.flaw(subject)
                .ifPresent(flaw -> warn(
                        Rule.BLIND_LOOKUP,
                        source.lineOf(subject.key(), "lookup"),
                        "the lookup of " + subject.key().describe() + " " + flaw,
                        "send ${op.id} in the write and search for it"
                                + (subject.workflow().key() == null || subject.each() != null
                                        ? ""
                                        : ", or search by the workflow's key")));
    }

    private void doubt(ModelAction subject, Histories tried) {
        String name = subject.key().describe();
        if (subject.risk() == Risk.HIGH_IMPACT && subject.action().lookup() == null) {
            warn(
                    Rule.NO_LOOKUP,
                    source.lineOf(subject.key()),
                    name
                            + " is high-impact and has no lookup, so Waybill can neither find it nor repeat it after a timeout",
                    "add a lookup that searches for ${op.id}");
        } else if (tried.of(ModelFailure.LOST_REPLY, Pace.PLAIN).needsPerson()
                && tried.of(ModelFailure.LOST_REQUEST, Pace.PLAIN).needsPerson()) {
            warn(
                    Rule.TIMEOUT_NEEDS_PERSON,
                    source.lineOf(subject.key()),
                    "any timeout sends " + name + " to a person",
                    remedy(subject, tried));
        }
    }

    private static String remedy(ModelAction subject, Histories tried) {
        Action action = subject.action();
        boolean irreversible = subject.risk() == Risk.IRREVERSIBLE;
        if (action.lookup() != null || (!irreversible && (action.harmless() || subject.keyRetention() != null))) {
            return "give it a shorter timeout, or the policy " + tried.policyName()
                    + " the attempts and the deadline to try again"
                    + (action.lookup() == null ? ", or add a lookup" : "");
        }
        if (irreversible) {
            return "add a lookup that searches for ${op.id}";
        }
        return "add a lookup, "
                + action.call()
                        .destination()
                        .filter(to -> !(action.call() instanceof Call.Mail))
                        .map(to -> "set waybill.destinations." + to + ".idempotency.* if it takes a key, ")
                        .orElse("")
                + "or say \"idempotent: true\" if a repeat is harmless";
    }

    private void retention(ModelAction subject, Histories tried) {
        Duration retention = subject.keyRetention();
        Duration deadline = tried.policy().deadline();
        boolean needsKey = !subject.action().harmless() && subject.risk() != Risk.IRREVERSIBLE;
        if (retention != null && needsKey && deadline.compareTo(retention) > 0) {
            warn(
                    Rule.SHORT_RETENTION,
                    source.lineOf(subject.key()),
                    "%s has a deadline of %s, but its key protects a repeat for only %s"
                            .formatted(
                                    subject.key().describe(), Durations.format(deadline), Durations.format(retention)),
                    "set waybill.policies.%s.deadline to %s or less, or give it another policy"
                            .formatted(tried.policyName(), Durations.format(retention)));
        }
    }

    private void pending(ModelAction subject, Histories tried) {
        if (!subject.expectsPending() || (!subject.callsAccepted() && decidedAtOnce(subject.action()))) {
            return;
        }
        if (tried.of(ModelFailure.ACCEPTED, Pace.PLAIN).needsPerson()) {
            Action action = subject.action();
            boolean followed = action.poll() != null || action.lookup() != null;
            warn(
                    Rule.UNSETTLED_WORK,
                    source.lineOf(subject.key(), "done", "outcomes"),
                    subject.key().describe() + " can be left pending, and then only a person can settle it",
                    followed
                            ? "its first look would come after the deadline of the policy " + tried.policyName()
                                    + ", so look sooner or lengthen that"
                            : "add a poll, a callback or a lookup, or say with \"failed\" that all else is a rejection");
        }
    }

    /** Whether {@code done} and {@code failed} leave nothing between them. A statement that has committed is over. */
    private static boolean decidedAtOnce(Action action) {
        Condition done = action.judgement().done();
        Condition failed = action.judgement().failed();
        return done != null
                && failed != null
                && (action.call() instanceof Call.Sql || negates(done, failed) || negates(failed, done));
    }

    private static boolean negates(Condition one, Condition other) {
        String plain = one.source().replaceAll("\\s", "");
        String negated = other.source().replaceAll("\\s", "");
        boolean single = !plain.contains("&&") && !plain.contains("||");
        return negated.equals("!(" + plain + ")")
                || (single && negated.equals("!" + plain))
                || (single && plain.contains("==") && negated.equals(plain.replace("==", "!=")));
    }

    private void warn(Rule rule, int line, String cause, String suggestion) {
        found.add(new Warning(rule, file, line, cause, suggestion, source.accepts(line, rule)));
    }
}
