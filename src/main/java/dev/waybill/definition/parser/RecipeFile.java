package dev.waybill.definition.parser;

import static java.util.Objects.requireNonNull;

import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.definition.guardrail.SlidingLimit;
import dev.waybill.definition.recipe.PathPattern;
import dev.waybill.definition.recipe.Recipe;
import dev.waybill.definition.recipe.RecipeBook;
import dev.waybill.definition.yaml.Mistake;
import dev.waybill.definition.yaml.Yaml;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a list of recipes, as far as to know what each is called, is for and limits. Their other fields are read where a step takes them. */
public final class RecipeFile {
    private RecipeFile() {}

    /** @return by name, in the file's order */
    public static Map<String, Recipe> read(String file, String text, Consumer<Mistake> mistakes) {
        var findings = new Findings();
        var recipes = new LinkedHashMap<String, Recipe>();
        Yaml document = Yaml.read(text, findings::add).orElse(null);
        if (document instanceof Yaml.Sequence list) {
            for (Yaml item : list.items()) {
                Recipe recipe = recipe(file, item, findings);
                Recipe earlier = recipe == null ? null : recipes.putIfAbsent(recipe.name(), recipe);
                if (earlier != null) {
                    findings.mistake(
                            item.line(),
                            "\"" + earlier.name() + "\" is already the name of the recipe on line "
                                    + earlier.fields().line() + "; rename one of them");
                }
            }
        } else if (document != null && !document.json().isNull()) {
            findings.mistake(document.line(), "this file is a list of recipes; start each with \"- recipe:\"");
        }
        findings.mistakes().forEach(mistakes);
        return recipes;
    }

    /** Those that a stored workflow keeps, by destination and name. */
    static RecipeBook stored(JsonNode kept) {
        var book = new HashMap<String, Map<String, Recipe>>();
        kept.forEachEntry((destination, recipes) ->
                recipes.forEachEntry((name, fields) -> book.computeIfAbsent(destination, any -> new HashMap<>())
                        .put(name, requireNonNull(recipe("the ledger", Yaml.of(fields, 1), new Findings())))));
        return new RecipeBook(book);
    }

    private static @Nullable Recipe recipe(String file, Yaml item, Findings findings) {
        Fields fields = Fields.of(item, Level.RECIPE, findings);
        if (fields == null) {
            return null;
        }
        fields.require("recipe", "give its name, such as \"recipe: create-issue\"");
        String name = fields.text("recipe", Scalars::name);
        Recipe.Target target;
        if (fields.has("mcp")) {
            fields.forbid("http", "there is already \"mcp\" here; a recipe is for one endpoint or tool");
            target = fields.text("mcp", tool -> new Recipe.Tool(Scalars.toolName(tool)));
        } else {
            fields.require(
                    "http", "name its endpoint, such as \"http: POST /orders/{id}/refunds\", or its tool with \"mcp\"");
            target = fields.text("http", RecipeFile::endpoint);
        }
        var known = new LinkedHashMap<>(fields.mapping().fields());
        known.keySet().retainAll(Level.RECIPE.fields());
        var written = new Yaml.Mapping(item.line(), known);
        // Mistakes in them are told with those of its other fields.
        List<SlidingLimit> limits = LimitsReader.read(
                new Fields(written, Level.RECIPE, new Findings()), Vocabulary.of(Variable.PATH, Variable.REQUEST));
        return name == null || target == null ? null : new Recipe(name, target, file, written, limits);
    }

    private static Recipe.Target endpoint(String text) {
        return CallReader.requestLine(text, (method, path) -> new Recipe.Endpoint(method, new PathPattern(path)));
    }
}
