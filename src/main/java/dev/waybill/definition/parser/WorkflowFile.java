package dev.waybill.definition.parser;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.recipe.RecipeBook;
import dev.waybill.definition.review.Reviews;
import dev.waybill.definition.schema.InputSchema;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.OnRejected;
import dev.waybill.definition.workflow.Plan;
import dev.waybill.definition.workflow.Subject;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.definition.yaml.Mistake;
import dev.waybill.definition.yaml.Yaml;
import dev.waybill.support.json.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;

/**
 * What the text of a workflow file says, judged on its own.
 *
 * @param workflow null if there are mistakes
 * @param mistakes in order of line
 * @param dependencies what it expects of its home, as far as it could be read
 */
public record WorkflowFile(@Nullable Workflow workflow, List<Mistake> mistakes, List<Dependency> dependencies) {
    private static final long BYTES_OF_A_CHARACTER = 6;
    private static final long BYTES_OF_AN_EXPRESSION = 700;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,99}");

    private static final int HIGHEST_PRIORITY = 9;
    private static final int MOST_LABELS = 20;

    /** It starts a second document, which no workflow's file may have. */
    private static final String APPENDIX = "\n--- # kept with it\n";

    /**
     * For text that is known to be valid, such as a version from the ledger.
     *
     * @throws IllegalArgumentException with one mistake a line
     */
    public static Workflow parse(String stored) {
        int end = stored.lastIndexOf(APPENDIX + "{");
        JsonNode appendix = end < 0 ? Json.object() : Json.MAPPER.readTree(stored.substring(end + APPENDIX.length()));
        WorkflowFile file = read(
                end < 0 ? stored : stored.substring(0, end),
                RecipeFile.stored(appendix.path("recipes")),
                appendix.path("guarded").asBoolean(false));
        if (file.workflow == null) {
            throw new IllegalArgumentException(file.mistakes.stream()
                    .map(mistake -> "line " + mistake.line() + ": " + mistake.message())
                    .collect(joining("\n")));
        }
        return file.workflow.alsoMasking(
                appendix.path("mask").valueStream().map(JsonNode::asString).toList());
    }

    /** What the ledger keeps of a workflow: its file, and after that all else that {@link #parse} needs. */
    public static String stored(Workflow workflow) {
        return workflow.recipes().isEmpty()
                        && !workflow.guarded()
                        && workflow.mask().isEmpty()
                ? workflow.source()
                : workflow.source()
                        + APPENDIX
                        + Json.write(Json.object()
                                .put("guarded", workflow.guarded())
                                .putPOJO("mask", workflow.mask())
                                .set("recipes", workflow.recipes()));
    }

    public static WorkflowFile read(String source) {
        return read(source, RecipeBook.EMPTY, false);
    }

    /** @param guarded whether the guard has written the text */
    public static WorkflowFile read(String source, RecipeBook recipes, boolean guarded) {
        var findings = new Findings();
        Workflow workflow = Yaml.read(source, findings::add)
                .map(document -> workflow(document, source, new RecipeMerger(recipes, guarded), guarded, findings))
                .orElse(null);
        List<Mistake> mistakes = findings.mistakes();
        return new WorkflowFile(mistakes.isEmpty() ? workflow : null, mistakes, findings.dependencies());
    }

    private static @Nullable Workflow workflow(
            Yaml document, String source, RecipeMerger recipes, boolean guarded, Findings findings) {
        if (document instanceof Yaml.Sequence) {
            findings.mistake(
                    document.line(),
                    "a workflow is made of fields, not a list; if this is a Camel route, move it to routes/camel");
            return null;
        }
        Fields fields = Fields.of(document, Level.WORKFLOW, findings);
        if (fields == null) {
            return null;
        }
        fields.require("workflow", "give its name, such as \"workflow: refund\"");
        fields.require("owner", "name the team that gets its cases");
        fields.require("steps", "list the calls that it makes");
        if (!fields.has("key")) {
            fields.forbid("key-window", "there is no key; add one, or remove the window");
        }
        if (fields.find("tenant").orElse(null) instanceof Yaml.Scalar tenant
                && tenant.text().strip().matches("|input([.\\[].*)?")) {
            fields.mistake("tenant", "tenant: give the customer's name, or an expression such as ${input.shop}");
        }
        String name = fields.text("workflow", text -> guarded ? text : name(text));
        if (name != null) {
            findings.depend(new Dependency.OnName(fields.line("workflow"), name));
        }
        String owner = requireNonNullElse(fields.name("owner", Dependency.OnTeam::new), "");
        var steps = new StepsReader(findings, recipes, owner, fields.choice("on-rejected", OnRejected.class));
        InputSchema input = fields.node("input", schema -> SchemaReader.read(schema, findings));
        var triggers = new TriggerReader(input, fields.has("key") && !fields.has("key-window"), findings);
        return new Workflow(
                requireNonNullElse(name, ""),
                requireNonNullElse(fields.node("description", WorkflowFile::description), ""),
                owner,
                input,
                fields.computed("key", fields.findings().vocabulary(Variable.INPUT)),
                fields.duration("key-window"),
                requireNonNullElse(fields.node("triggers", triggers::read), List.of()),
                lock(fields),
                fields.value("tenant", findings.vocabulary(Variable.INPUT)),
                subject(fields),
                LimitsReader.read(fields, findings.vocabulary(Variable.INPUT)),
                requireNonNullElse(fields.node("labels", node -> labels(node, findings)), Map.of()),
                requireNonNullElse(fields.node("mask", WorkflowFile::mask), List.of()),
                requireNonNullElse(fields.nested("budget", Level.BUDGET, WorkflowFile::budget), Budget.NONE),
                requireNonNullElse(fields.name("pool", Dependency.OnPool::new), Workflow.DEFAULT_POOL),
                requireNonNullElse(
                        fields.text("priority", text -> Scalars.whole(text, 0, HIGHEST_PRIORITY)),
                        Workflow.DEFAULT_PRIORITY),
                new Plan(requireNonNullElse(fields.node("steps", steps::read), List.of())),
                fields.value("output", steps.vocabulary()),
                new Reviews(ReviewReader.read(fields, steps.vocabulary()), steps.reviews()),
                false,
                guarded,
                findings.mentions(),
                source,
                recipes.taken(),
                content(document.json()) + (recipes.taken().isEmpty() ? "" : content(recipes.taken())));
    }

    private static String name(String text) {
        if (!NAME.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" cannot be part of a URL; use up to 100 letters a to z, digits, ., - and _");
        }
        if (text.equals("get_run") || text.equals("cancel_run")) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is the name of one of Waybill's own MCP tools; choose another");
        }
        return text;
    }

    /** Fixed text is one lock for all runs, unless it looks like an expression without its <code>${ }</code>. */
    private static @Nullable Value lock(Fields fields) {
        if (fields.find("lock").orElse(null) instanceof Yaml.Scalar scalar) {
            if (scalar.text().strip().matches("input([.\\[].*)?")) {
                return fields.computed("lock", fields.findings().vocabulary(Variable.INPUT));
            }
            if (scalar.text().isBlank()
                    || scalar.json().isNull()
                    || scalar.json().isBoolean()) {
                fields.mistake(
                        "lock",
                        "lock: give what runs take turns on, such as ${input.customer}, or a name for all of them");
            }
        }
        return fields.value("lock", fields.findings().vocabulary(Variable.INPUT));
    }

    private static @Nullable Subject subject(Fields fields) {
        Yaml typed = fields.find("subject").orElse(null);
        if (typed instanceof Yaml.Mapping
                || (typed instanceof Yaml.Sequence list
                        && (list.items().isEmpty()
                                || !list.items().stream()
                                        .allMatch(item -> item instanceof Yaml.Scalar scalar
                                                && scalar.text().contains("${"))))) {
            fields.mistake("subject", "subject: give an expression such as ${input.customer}, or a list of them");
            return null;
        }
        Value value = fields.computed("subject", fields.findings().vocabulary(Variable.INPUT));
        return typed == null || value == null
                ? null
                : new Subject(
                        value, typed instanceof Yaml.Scalar one ? one.text().strip() : Json.write(typed.json()));
    }

    private static Map<String, Value> labels(Yaml node, Findings findings) {
        if (!(node instanceof Yaml.Mapping mapping)) {
            throw new IllegalArgumentException("these are names with values, such as \"customer: ${input.customer}\"");
        }
        if (mapping.fields().size() > MOST_LABELS) {
            throw new IllegalArgumentException("a workflow may have at most " + MOST_LABELS);
        }
        var values = new ValueReader("labels", findings.vocabulary(Variable.INPUT), findings);
        var labels = new LinkedHashMap<String, Value>();
        for (Yaml.Field label : mapping.fields().values()) {
            Value value = findings.attempt(label.line(), "labels", () -> values.read(valueOfLabel(label)));
            if (value != null) {
                labels.put(label.name(), value);
            }
        }
        return Collections.unmodifiableMap(labels);
    }

    private static Yaml valueOfLabel(Yaml.Field label) {
        String name = Scalars.name(label.name());
        if (!(label.value() instanceof Yaml.Scalar scalar)
                || scalar.text().isBlank()
                || scalar.json().isNull()) {
            throw new IllegalArgumentException(name + " takes a single value, such as ${input." + name + "}");
        }
        if (scalar.text().strip().matches("input[.\\[].*")) {
            throw new IllegalArgumentException(name + " would be the same in every run; write an expression as ${"
                    + scalar.text().strip() + "}");
        }
        return scalar;
    }

    private static String description(Yaml node) {
        if (!(node instanceof Yaml.Scalar scalar)) {
            throw new IllegalArgumentException("this is text; put it in quotes");
        }
        return scalar.text().strip();
    }

    private static List<String> mask(Yaml node) {
        if (!(node instanceof Yaml.Sequence list)) {
            throw new IllegalArgumentException("this is a list of names of fields, such as [iban, password]");
        }
        return list.items().stream()
                .map(item -> Scalars.maskedName(
                        item instanceof Yaml.Scalar scalar ? scalar.text().strip() : Json.write(item.json())))
                .toList();
    }

    private static Budget budget(Fields budget) {
        return new Budget(
                budget.text("calls", text -> (long) Scalars.whole(text, 0, Integer.MAX_VALUE)),
                budget.text("cost", Scalars::amount),
                budget.text("tokens", Scalars::amount),
                budget.duration("time"));
    }

    /** Numbers keep their digits, since a request with {@code 1.10} is not the one with {@code 1.1}. */
    private static String content(JsonNode document) {
        return Json.MAPPER
                .writer()
                .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                .writeValueAsString(document);
    }

    /** About the bytes of memory that the workflow takes once it is read. */
    public static long weightOf(String text) {
        return BYTES_OF_A_CHARACTER * text.length() + BYTES_OF_AN_EXPRESSION * StringUtils.countMatches(text, "${");
    }
}
