package dev.waybill.definition.workflow;

import dev.waybill.definition.expression.PlacedMention;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.guardrail.SlidingLimit;
import dev.waybill.definition.review.Reviews;
import dev.waybill.definition.schema.InputSchema;
import dev.waybill.definition.trigger.Trigger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One workflow file. It does not depend on the destinations or policies that it names, so a stored version can be read
 * again whatever has happened to those.
 *
 * @param owner the team that gets its cases
 * @param labels by name, in the order of the file
 * @param tenant the customer in whose name a run acts
 * @param subject whose data a run holds
 * @param mask the names of the fields that reports hide
 * @param superseded whether the ledger has a later version of it
 * @param guarded whether the guard has made it, so that its one step sends the request that is its input
 * @param mentions all that its steps, key, lock and output read
 * @param source the file's text
 * @param recipes those that its steps take, by destination and name
 * @param content the file as canonical JSON: a new version begins when this changes, not when a comment does
 */
public record Workflow(
        String name,
        String description,
        String owner,
        @Nullable InputSchema input,
        @Nullable Value key,
        @Nullable Duration keyWindow,
        List<Trigger> triggers,
        @Nullable Value lock,
        @Nullable Value tenant,
        @Nullable Subject subject,
        List<SlidingLimit> limits,
        Map<String, Value> labels,
        List<String> mask,
        Budget budget,
        String pool,
        int priority,
        Plan plan,
        @Nullable Value output,
        Reviews reviews,
        boolean superseded,
        boolean guarded,
        List<PlacedMention> mentions,
        String source,
        JsonNode recipes,
        String content) {
    public static final String DEFAULT_POOL = "default";
    public static final int DEFAULT_PRIORITY = 4;

    /** Those that follow one another, as the file lists them. */
    public List<Stage> stages() {
        return plan.stages();
    }

    /** All its calls, branches too, in the order of the file. */
    public List<Step> steps() {
        return plan.steps();
    }

    /** Those of its steps, and of their undos. */
    public Stream<Action> actions() {
        return steps().stream()
                .flatMap(step -> step.undo() instanceof Undo.By by
                        ? Stream.of(step.action(), by.action())
                        : Stream.of(step.action()));
    }

    public List<Trigger.Event> triggersFor(Trigger.Origin origin, String from) {
        return triggers.stream()
                .flatMap(trigger -> trigger instanceof Trigger.Event event
                                && event.origin() == origin
                                && event.source().equals(from)
                        ? Stream.of(event)
                        : Stream.empty())
                .toList();
    }

    /** The workflows for whose ends it has a trigger. */
    public List<String> followed() {
        return triggers.stream()
                .flatMap(trigger -> trigger instanceof Trigger.Event event && event.origin() == Trigger.Origin.ENDED
                        ? Stream.of(event.source())
                        : Stream.empty())
                .distinct()
                .toList();
    }

    /** Its steps that run other workflows. */
    public List<Child> children() {
        return plan.all().stream()
                .filter(Child.class::isInstance)
                .map(Child.class::cast)
                .toList();
    }

    public Step step(String id) {
        return (Step) plan.stage(id);
    }

    public Workflow alsoMasking(List<String> fields) {
        return masking(fields, content, superseded);
    }

    /** The same for the fields that its parents and children mask, which make another version of it. */
    public Workflow inheritingMask(List<String> fields) {
        return mask.containsAll(fields) ? this : masking(fields, content + fields, superseded);
    }

    /** An earlier version also hides what the latest masks. */
    public Workflow supersededBy(Workflow latest) {
        return masking(latest.mask, content, true);
    }

    private Workflow masking(List<String> fields, String content, boolean superseded) {
        return new Workflow(
                name,
                description,
                owner,
                input,
                key,
                keyWindow,
                triggers,
                lock,
                tenant,
                subject,
                limits,
                labels,
                Stream.concat(mask.stream(), fields.stream()).distinct().toList(),
                budget,
                pool,
                priority,
                plan,
                output,
                reviews,
                superseded,
                guarded,
                mentions,
                source,
                recipes,
                content);
    }

    public Workflow withOnly(Step step) {
        return new Workflow(
                name,
                description,
                owner,
                input,
                key,
                keyWindow,
                triggers,
                lock,
                tenant,
                subject,
                limits,
                labels,
                mask,
                budget,
                pool,
                priority,
                new Plan(List.of(step)),
                output,
                reviews,
                superseded,
                guarded,
                mentions,
                source,
                recipes,
                content);
    }
}
