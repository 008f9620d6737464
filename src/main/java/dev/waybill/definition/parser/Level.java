package dev.waybill.definition.parser;

import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.yaml.Yaml;
import dev.waybill.support.text.Spelling;
import dev.waybill.support.text.Worded;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The places in a workflow file that have fields, and the fields of each. Any other field is a mistake. */
enum Level {
    WORKFLOW(
            "a workflow",
            "workflow description owner input key key-window labels mask budget pool priority triggers lock tenant subject limits on-rejected review steps output"),
    LIMIT("a limit", "by sum max per"),
    BUDGET("a budget", "calls cost tokens time"),
    SCHEDULE("a schedule", "schedule zone missed input"),
    WEBHOOK("a webhook trigger", "webhook when input"),
    ENDED("an ended trigger", "ended when input"),
    STEP(
            "a step",
            "id",
            Shared.CALL,
            Shared.ACTION,
            "each concurrency pages stale validate undo fallback on-rejected review recipe path"),
    CHILD(
            "a child workflow",
            "id workflow input when each concurrency owner approval undo fallback on-rejected review"),
    WAIT("a wait", "id wait when owner on-rejected review"),
    PARALLEL("a parallel step", "id parallel when to owner policy timeout on-rejected review"),
    BLOCK("a block", "id steps when each concurrency to owner policy timeout on-rejected review"),
    SWITCH("a switch", "id switch when to owner policy timeout on-rejected review"),
    BRANCH("a branch of a switch", "when steps"),
    SET("a set step", "id set when owner on-rejected review"),
    FAIL("a fail step", "id fail when owner on-rejected review"),
    SIGNAL("a wait for a signal", "id signal within when owner fallback on-rejected review"),
    UNDO("an undo", Shared.CALL, Shared.ACTION),
    LOOKUP("a lookup", Shared.CALL, "matches absent settle pages partial expect watch audit"),
    MAIL("a mail", "from to cc bcc reply-to subject text html attachments"),
    REVIEW("a review", "title instructions link show"),
    PAGES("a pages setting", "next items max query"),
    POLL("a poll", "url every within result"),
    CALLBACK("a callback", "for within result"),
    OUTCOMES("a set of outcomes", String.join(" ", Worded.words(Outcome.class))),
    RECIPE("a recipe", "recipe http mcp mark key limits found", Shared.CONDUCT, "validate undo review"),
    FOUND("a found answer", "status body");

    /** The fields that make a step something other than a call. */
    static final List<String> NO_CALL =
            List.of("wait", "parallel", "steps", "switch", "set", "fail", "signal", "workflow");

    private static final class Shared {
        static final String CALL = "to http query headers body form multipart sql params jms route mcp mail";
        static final String CONDUCT = "owner policy timeout risk idempotent outcomes result reference done failed"
                + " lookup poll callback approval cost tokens";
        static final String ACTION = "when " + CONDUCT;
    }

    private final String noun;
    private final String fields;

    Level(String noun, String... fields) {
        this.noun = noun;
        this.fields = String.join(" ", fields);
    }

    /** What kind of step this is. */
    static Level ofStep(Yaml step) {
        Set<String> fields =
                step instanceof Yaml.Mapping mapping ? mapping.fields().keySet() : Set.of();
        return Stream.of(PARALLEL, BLOCK, SWITCH, WAIT, SET, FAIL, SIGNAL, CHILD)
                .filter(level -> fields.contains(level.fields().get(1)))
                .findFirst()
                .orElse(STEP);
    }

    String noun() {
        return noun;
    }

    List<String> fields() {
        return List.of(fields.split(" "));
    }

    /** Why {@code field} cannot stand here, beside the others. */
    String refusal(String field, Set<String> others) {
        if (fields().size() > 1
                && fields().get(0).equals("id")
                && this != STEP
                && STEP.fields().contains(field)) {
            return noun + " makes no call of its own, so it takes no \"" + field + "\"; move that to a step which does";
        }
        if (this == RECIPE && STEP.fields().contains(field)) {
            return "a recipe says how a request is made safe, and \"" + field
                    + "\" belongs to the step that takes it; leave it out";
        }
        List<Level> homes = Arrays.stream(values())
                .filter(level -> level.fields().contains(field))
                .toList();
        for (Level home : homes) {
            String opener = home.name().toLowerCase(Locale.ROOT);
            if (home.isNested() && others.contains(opener) && fields().contains(opener)) {
                return home.owns(field, this) + "; indent it under \"" + opener + "\"";
            }
        }
        if (isNested() && this != BUDGET && homes.contains(STEP)) {
            return STEP.owns(field, this) + "; move it out to the step";
        }
        Optional<String> usual = FieldHints.forField(field, suggestions());
        if (usual.isPresent()) {
            return "unknown field \"" + field + "\"; " + usual.get();
        }
        if (homes.isEmpty()) {
            return Spelling.unknown("field", field, suggestions());
        }
        return homes.get(0).owns(field, this) + Spelling.advice(field, suggestions());
    }

    /** Whether it is the value of a field that has its name. */
    private boolean isNested() {
        return EnumSet.of(BUDGET, UNDO, LOOKUP, MAIL, PAGES, POLL, CALLBACK, OUTCOMES, FOUND)
                .contains(this);
    }

    private String owns(String field, Level here) {
        return "\"" + field + "\" is a field of " + noun + ", not of " + here.noun;
    }

    /** A misspelt one of {@link #NO_CALL} makes its step look like a call. */
    List<String> suggestions() {
        return this == STEP ? Stream.concat(fields().stream(), NO_CALL.stream()).toList() : fields();
    }
}
