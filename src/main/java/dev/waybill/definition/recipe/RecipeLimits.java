package dev.waybill.definition.recipe;

import dev.waybill.definition.destination.Method;
import dev.waybill.definition.guardrail.SlidingLimit;
import dev.waybill.support.json.Json;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/**
 * The limits of a destination's recipes. They hold for each write that the guard would give that recipe, whoever sends it.
 *
 * @param recipes the most specific first; none if none has limits
 */
public record RecipeLimits(List<Recipe> recipes) {
    public static final RecipeLimits NONE = new RecipeLimits(List.of());

    /** @param path the parts of the request's path that vary in the recipe */
    public record Match(String recipe, List<SlidingLimit> limits, ObjectNode path) {}

    public static RecipeLimits of(Collection<Recipe> all) {
        return all.stream().allMatch(recipe -> recipe.limits().isEmpty())
                ? NONE
                : new RecipeLimits(
                        all.stream().sorted(Recipe.MOST_SPECIFIC_FIRST).toList());
    }

    public Optional<Match> match(Method method, String encodedPath) {
        return first(target -> target instanceof Recipe.Endpoint endpoint && endpoint.method() == method
                ? endpoint.path().match(normalised(encodedPath))
                : Optional.empty());
    }

    public Optional<Match> match(String tool) {
        return first(target -> target.equals(new Recipe.Tool(tool)) ? Optional.of(Json.object()) : Optional.empty());
    }

    private Optional<Match> first(Function<Recipe.Target, Optional<ObjectNode>> parameters) {
        return recipes.stream()
                .flatMap(recipe ->
                        parameters
                                .apply(recipe.target())
                                .map(path -> new Match(recipe.name(), recipe.limits(), path))
                                .stream())
                .findFirst()
                .filter(match -> !match.limits().isEmpty());
    }

    /** As many servers read it: without empty segments and dots. */
    private static String normalised(String path) {
        var segments = new ArrayDeque<String>();
        for (String segment : path.split("/", 0)) {
            String dots = segment.replaceAll("(?i)%2e", ".");
            if (dots.equals("..")) {
                segments.pollLast();
            } else if (!dots.isEmpty() && !dots.equals(".")) {
                segments.add(segment);
            }
        }
        return "/" + String.join("/", segments);
    }
}
