package dev.waybill.definition.guard;

import dev.waybill.definition.destination.Address;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.definition.recipe.Recipe;
import dev.waybill.definition.recipe.RecipeBook;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.definition.yaml.Yaml;
import dev.waybill.support.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** Writes the guard's workflows. Each has one step, which stands for whatever request is its run's input. */
public record GuardWorkflows(Destination destination, String owner, List<String> mask) {
    public static final String STEP = "write";

    /** No file's workflow has a colon in its name. */
    public static final String PREFIX = "guard:";

    /** Work that the destination has taken and not finished is the caller's to follow, as it is without the guard. */
    private static final String TAKEN = "response.status == 202";

    public WorkflowFile plain() {
        ObjectNode step = step(field -> false);
        return read(
                PREFIX + destination.name(),
                "The writes to " + destination.name() + " that have no recipe.",
                destination.address() instanceof Address.Mcp ? step.put("mcp", "*") : step.put("http", "POST /**"),
                RecipeBook.EMPTY);
    }

    /** Its mistakes are on the lines of the recipe's file. */
    public WorkflowFile of(Recipe recipe) {
        ObjectNode step = step(recipe::has).put("recipe", recipe.name());
        recipe.parameters()
                .forEach(name -> step.withObjectProperty("path").put(name, "${input.parameters['" + name + "']}"));
        return read(
                PREFIX + destination.name() + ":" + recipe.name(),
                "The guard's writes to " + destination.name() + " with " + recipe.target() + ".",
                step,
                new RecipeBook(Map.of(destination.name(), Map.of(recipe.name(), confirmingTakenWork(recipe)))));
    }

    /** A step's rules would replace a recipe's, so the guard's one joins them there. */
    private static Recipe confirmingTakenWork(Recipe recipe) {
        if (recipe.has("done")
                || !(recipe.fields().find("outcomes").orElse(null) instanceof Yaml.Mapping rules)
                || rules.find("confirmed").isPresent()) {
            return recipe;
        }
        int line = rules.line();
        Yaml.Mapping all = rules.with(new Yaml.Field(line, "confirmed", new Yaml.Scalar(line, TAKEN, false)));
        return recipe.with(new Yaml.Field(line, "outcomes", all));
    }

    private ObjectNode step(Predicate<String> ofRecipe) {
        ObjectNode step = Json.object().put("id", STEP).put("to", destination.name());
        if (!ofRecipe.test("risk")) {
            Risk usual = destination.risk();
            step.put("risk", (usual != null && usual.writes() ? usual : Risk.WRITE).word());
        }
        if (!ofRecipe.test("done") && !ofRecipe.test("outcomes") && destination.address() instanceof Address.Http) {
            step.putObject("outcomes").put("confirmed", TAKEN);
        }
        if (!ofRecipe.test("done") && destination.conventions().results().accepted() != null) {
            step.put("done", "true");
        }
        return step;
    }

    private WorkflowFile read(String name, String description, ObjectNode step, RecipeBook recipes) {
        ObjectNode workflow = Json.object()
                .put("workflow", name)
                .put("description", description)
                .put("owner", owner)
                .put("on-rejected", "compensate");
        mask.forEach(workflow.putArray("mask")::add);
        workflow.putArray("steps").add(step);
        return WorkflowFile.read(Json.write(workflow), recipes, true);
    }
}
