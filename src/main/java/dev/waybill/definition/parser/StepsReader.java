package dev.waybill.definition.parser;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.definition.review.ReviewTemplate;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Block;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Child;
import dev.waybill.definition.workflow.Control;
import dev.waybill.definition.workflow.Each;
import dev.waybill.definition.workflow.OnRejected;
import dev.waybill.definition.workflow.Parallel;
import dev.waybill.definition.workflow.Stage;
import dev.waybill.definition.workflow.Step;
import dev.waybill.definition.workflow.Switch;
import dev.waybill.definition.workflow.Undo;
import dev.waybill.definition.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.IntNode;

/** Reads the steps in order, so that each may mention those before it. */
final class StepsReader {
    private static final int MAX_STEPS = 200;
    private static final int MAX_DEPTH = 8;

    private final Findings findings;
    private final RecipeMerger recipes;
    private final Setting outermost;
    private final StepIds ids = new StepIds();

    /** The steps so far whose results can be read from here on. Those within a list cannot be, once that has ended. */
    private final List<String> visible = new ArrayList<>();

    private final Map<String, ReviewTemplate> reviews = new HashMap<>();

    private int count;

    StepsReader(Findings findings, RecipeMerger recipes, String owner, @Nullable OnRejected onRejected) {
        this.findings = findings;
        this.recipes = recipes;
        this.outermost = new Setting(
                findings.vocabulary(Variable.INPUT, Variable.VARS, Variable.RUN, Variable.STEPS),
                new ActionReader.Inherited(null, null, owner, null, null),
                onRejected,
                null,
                new Setting.Nesting(0, 0, false));
    }

    /** What may be mentioned after the steps read so far. */
    Vocabulary vocabulary() {
        return afterAll(outermost.vocabulary(), 0);
    }

    /** By the ids of the steps read so far. */
    Map<String, ReviewTemplate> reviews() {
        return Map.copyOf(reviews);
    }

    List<Stage> read(Yaml node) {
        return inOrder(node, outermost);
    }

    /** Each sees those before it. */
    private List<Stage> inOrder(Yaml node, Setting setting) {
        int first = visible.size();
        return list(node, () -> setting.seeing(afterAll(setting.vocabulary(), first)));
    }

    private Vocabulary afterAll(Vocabulary before, int first) {
        return visible.subList(first, visible.size()).stream()
                .reduce(before, Vocabulary::withStep, (one, other) -> other);
    }

    private List<Stage> list(Yaml node, Supplier<Setting> setting) {
        if (!(node instanceof Yaml.Sequence list) || list.items().isEmpty()) {
            throw new IllegalArgumentException("this is a list of at least one step; start each with \"- id:\"");
        }
        count += list.items().size();
        if (count > MAX_STEPS) {
            throw new IllegalArgumentException("there are more than " + MAX_STEPS + "; split the workflow");
        }
        if (setting.get().around().depth() > MAX_DEPTH) {
            throw new IllegalArgumentException(
                    "these steps are nested more than " + MAX_DEPTH + " levels deep; flatten them");
        }
        var stages = new ArrayList<Stage>();
        for (Yaml item : list.items()) {
            Optional.ofNullable(Fields.of(item, Level.ofStep(item), findings))
                    .map(fields -> stage(fields, setting.get()))
                    .ifPresent(stages::add);
        }
        return List.copyOf(stages);
    }

    private @Nullable Stage stage(Fields fields, Setting outer) {
        fields.require("id", "give it a name such as charge");
        // A step with no id is a mistake already, and is read on only to find the others.
        String id = requireNonNullElse(fields.text("id", text -> ids.take(text, fields.line("id"))), "");
        OnRejected own = fields.choice("on-rejected", OnRejected.class);
        var setting = new Setting(
                outer.vocabulary(),
                outer.inherited(),
                own != null ? own : outer.onRejected(),
                outer.when(),
                outer.around());
        if (fields.level() != Level.STEP) {
            review(id, fields, setting.vocabularyOf(fields));
        }
        int before = visible.size();
        Stage stage = switch (fields.level()) {
            case STEP -> step(id, fields, setting);
            case CHILD -> child(id, fields, setting);
            case PARALLEL -> parallel(id, fields, setting);
            case BLOCK -> block(id, fields, setting);
            case SWITCH -> choice(id, fields, setting);
            default -> control(id, fields, setting);
        };
        if (fields.has("each")) {
            visible.subList(before, visible.size()).clear();
        }
        if (!id.isEmpty()) {
            visible.add(id);
        }
        return stage;
    }

    private void review(String id, Fields fields, Vocabulary vocabulary) {
        if (fields.has("review")) {
            reviews.put(id, ReviewReader.read(fields, vocabulary));
        }
    }

    /** Every branch sees only what came before them all. */
    private @Nullable Parallel parallel(String id, Fields fields, Setting outer) {
        var setting = new Setting(
                outer.vocabulary(),
                outer.inherited().overriddenBy(fields),
                outer.onRejected(),
                outer.conditionOf(fields),
                outer.around());
        List<Stage> branches = fields.node("parallel", node -> list(node, () -> setting));
        return branches == null ? null : new Parallel(id, branches);
    }

    private @Nullable Block block(String id, Fields fields, Setting setting) {
        Vocabulary vocabulary = setting.vocabularyOf(fields);
        Repetition repetition = Repetition.read(fields, setting, fields.condition("when", vocabulary));
        Setting inner = setting.within(fields, vocabulary, repetition.each());
        List<Stage> steps = fields.node("steps", node -> inOrder(node, inner));
        var taken = new Call.Local(Call.Local.Type.CHOICE, "", Value.literal(IntNode.valueOf(0)));
        return steps == null
                ? null
                : new Block(
                        id,
                        Action.local(taken, repetition.when(), inner.inherited().owner()),
                        setting.onRejected(),
                        repetition.each(),
                        steps);
    }

    private @Nullable Switch choice(String id, Fields fields, Setting setting) {
        Setting inner = setting.within(fields, setting.vocabulary(), null);
        List<Switch.Branch> branches = fields.node("switch", node -> branches(node, inner));
        if (branches == null) {
            return null;
        }
        var chosen = new Call.Local(
                Call.Local.Type.CHOICE,
                "",
                Value.firstThatHolds(branches.stream().map(Switch.Branch::when).toList()));
        return new Switch(
                id,
                Action.local(
                        chosen, setting.conditionOf(fields), inner.inherited().owner()),
                setting.onRejected(),
                branches);
    }

    private List<Switch.Branch> branches(Yaml node, Setting setting) {
        if (!(node instanceof Yaml.Sequence list) || list.items().isEmpty()) {
            throw new IllegalArgumentException("this is a list of at least one branch; start each with \"- when:\"");
        }
        var branches = new ArrayList<Switch.Branch>();
        for (int i = 0; i < list.items().size(); i++) {
            Fields branch = Fields.of(list.items().get(i), Level.BRANCH, findings);
            if (branch != null) {
                branch.require("steps", "list what it does");
                if (i < list.items().size() - 1) {
                    branch.require("when", "without one it is always taken, so it has to come last");
                }
                branches.add(new Switch.Branch(
                        branch.condition("when", setting.vocabulary()),
                        requireNonNullElse(branch.node("steps", steps -> inOrder(steps, setting)), List.of())));
            }
        }
        return List.copyOf(branches);
    }

    private @Nullable Control control(String id, Fields fields, Setting setting) {
        Condition when = setting.conditionOf(fields);
        Call.Local work = new ControlReader(fields, setting.vocabulary()).read();
        if (!fields.has("within") && fields.level() == Level.SIGNAL) {
            fields.forbid("fallback", "without \"within\", the signal is waited for until it comes; add that");
        }
        List<Stage> fallback =
                fields.level() == Level.SIGNAL ? fallback(fields, setting, setting.vocabulary(), null) : List.of();
        return work == null
                ? null
                : new Control(
                        id,
                        Action.local(
                                work,
                                when,
                                setting.inherited().overriddenBy(fields).owner()),
                        setting.onRejected(),
                        fallback);
    }

    private @Nullable Step step(String id, Fields written, Setting setting) {
        RecipeMerger.Merged merged = recipes.merge(
                written,
                written.has("to")
                        ? written.text("to", Scalars::name)
                        : setting.inherited().to(),
                setting.vocabularyOf(written));
        if (merged == null) {
            return null;
        }
        Fields fields = merged.fields();
        review(id, fields, merged.vocabulary());
        var reader = new ActionReader(fields, merged.vocabulary(), setting.inherited());
        Repetition repetition = Repetition.read(fields, setting, reader.condition());
        Action action = reader.read(repetition.when(), merged.mark());
        Undo undo = UndoReader.read(fields, merged.vocabulary().withStep(id), reader.bequest());
        List<Stage> fallback = fallback(fields, setting, setting.vocabularyOf(written), repetition.each());
        if (action == null) {
            return null;
        }
        if (undo instanceof Undo.By) {
            reader.expectWrite(action, "undo", "undo: a read leaves nothing to undo");
        }
        return new Step(id, action, undo, setting.onRejected(), repetition.each(), merged.recipe(), fallback);
    }

    private @Nullable Child child(String id, Fields fields, Setting setting) {
        Vocabulary vocabulary = setting.vocabularyOf(fields);
        Repetition repetition =
                Repetition.read(fields, setting, fields.condition("when", vocabulary.with(Variable.OP)));
        var reader = new ChildReader(
                fields,
                vocabulary.with(Variable.OP),
                setting.inherited().overriddenBy(fields).owner());
        Action action = reader.read(repetition.when());
        List<Stage> fallback = fallback(fields, setting, vocabulary, repetition.each());
        return action == null
                ? null
                : new Child(id, action, reader.undoOf(action), setting.onRejected(), repetition.each(), fallback);
    }

    /** Its steps inherit nothing from the step that they stand in for, whose destination has just failed. */
    private List<Stage> fallback(Fields fields, Setting setting, Vocabulary vocabulary, @Nullable Each each) {
        var inner = new Setting(
                vocabulary.with(Variable.ERROR),
                setting.inherited(),
                setting.onRejected(),
                null,
                setting.around().within(each));
        return requireNonNullElse(fields.node("fallback", node -> inOrder(node, inner)), List.of());
    }
}
