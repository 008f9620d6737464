package dev.waybill.core.specification;

import dev.waybill.definition.guardrail.SlidingLimit;
import dev.waybill.definition.trigger.Trigger;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.text.Durations;
import java.util.ArrayList;
import java.util.List;

/** Words what starts a workflow's runs, and what they wait for. */
final class StartFacts {
    private StartFacts() {}

    static List<Fact> of(Workflow workflow, Source source) {
        var facts = new ArrayList<Fact>();
        workflow.triggers().forEach(trigger -> facts.add(new Fact(Fact.Topic.TRIGGER, describe(trigger))));
        if (workflow.tenant() != null) {
            facts.add(
                    new Fact(
                            Fact.Topic.TENANT,
                            Phrase.of(
                                    "A run acts for one tenant, whose own are its key, its lock, its limits and its credentials")));
        }
        if (workflow.subject() != null) {
            facts.add(new Fact(
                    Fact.Topic.SUBJECT,
                    Phrase.of(
                            "An erasure of {} purges a run once it has ended, and it can then no longer be cancelled",
                            workflow.subject().source())));
        }
        workflow.limits().forEach(limit -> facts.add(new Fact(Fact.Topic.LIMIT, describe(limit))));
        if (workflow.lock() != null) {
            facts.add(new Fact(
                    Fact.Topic.LOCK,
                    Phrase.of(
                            "One run at a time for {}, in any workflow and in order of acceptance; a run keeps the lock until it ends, also while it has a case",
                            source.lock())));
        }
        return facts;
    }

    static Phrase describe(SlidingLimit limit) {
        Phrase most = limit.sum() == null
                ? Phrase.of("More than " + limit.max().toPlainString() + " runs")
                : Phrase.of(
                        "A total of {} above " + limit.max().toPlainString(),
                        limit.sum().source());
        return (limit.by() == null ? most : most.then(" for one {}", limit.by().source()))
                .then(" within " + Durations.format(limit.per()) + " takes an approval");
    }

    private static Phrase describe(Trigger trigger) {
        if (trigger instanceof Trigger.Event end && end.origin() == Trigger.Origin.ENDED) {
            Phrase each = Phrase.of("One run for each run of {} that ends", end.source());
            return end.when() == null ? each : each.then(" where {}", end.when().source());
        }
        if (trigger instanceof Trigger.Event event) {
            Phrase each = Phrase.of("One run for each verified event from {}", event.source());
            return (event.when() == null
                            ? each
                            : each.then(" where {}", event.when().source()))
                    .then(", however often it is delivered");
        }
        var schedule = (Trigger.Schedule) trigger;
        return Phrase.of(
                        "One run at each time of {} in {}; after an outage, ",
                        schedule.cron().source(),
                        schedule.cron().zone().getId())
                .then(
                        schedule.missed() == Trigger.Missed.LATEST
                                ? "one for the latest time missed"
                                : "one for each time missed, and past " + Trigger.Schedule.MOST_MISSED
                                        + " a dead letter for the rest");
    }
}
