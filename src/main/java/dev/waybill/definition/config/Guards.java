package dev.waybill.definition.config;

import dev.waybill.definition.config.properties.GuardReader;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.guard.Guard;
import dev.waybill.definition.guard.GuardSettings;
import dev.waybill.definition.guard.GuardWorkflows;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.definition.recipe.Recipe;
import dev.waybill.definition.recipe.RecipeBook;
import dev.waybill.definition.workflow.Workflow;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Makes the guard of each destination that has one. To make a recipe's workflow is also how the recipe is checked. */
record Guards(Mistakes mistakes, RecipeBook recipes, Dependencies dependencies) {
    Map<String, Guard> of(Settings settings, GuardReader reader) {
        var guards = new TreeMap<String, Guard>();
        for (Destination destination : settings.destinations().values()) {
            GuardSettings own = reader.read(destination);
            if (own == null) {
                var trial = new GuardWorkflows(
                        destination,
                        destination.admittance().teams().stream().findAny().orElse("nobody"),
                        List.of());
                recipes.of(destination.name()).values().stream()
                        .filter(recipe -> recipe.file().startsWith(RecipeFiles.FOLDER))
                        .forEach(recipe -> checked(recipe, trial));
            } else {
                guardOf(destination, own).ifPresent(guard -> guards.put(destination.name(), guard));
            }
        }
        return Collections.unmodifiableMap(guards);
    }

    private Optional<Guard> guardOf(Destination destination, GuardSettings settings) {
        var workflows = new GuardWorkflows(destination, settings.owner(), settings.mask());
        List<Guard.WithRecipe> withRecipes = recipes.of(destination.name()).values().stream()
                .sorted(Recipe.MOST_SPECIFIC_FIRST)
                .flatMap(recipe ->
                        checked(recipe, workflows).map(workflow -> new Guard.WithRecipe(recipe, workflow)).stream())
                .toList();
        WorkflowFile plain = workflows.plain();
        dependencies.check(
                plain,
                Home.PROPERTIES,
                mistake -> mistakes.add(
                        Location.of(Home.PROPERTIES), "the guard of " + destination.name() + ": " + mistake.message()));
        return Optional.ofNullable(plain.workflow())
                .map(workflow -> new Guard(destination, null, settings, workflow, withRecipes));
    }

    private Optional<Workflow> checked(Recipe recipe, GuardWorkflows workflows) {
        WorkflowFile file = workflows.of(recipe);
        dependencies.check(
                file,
                recipe.file(),
                mistake -> mistakes.add(
                        new Location(
                                recipe.file(),
                                Math.max(mistake.line(), recipe.fields().line())),
                        mistake.message()));
        return Optional.ofNullable(file.workflow());
    }
}
