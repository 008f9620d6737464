package dev.waybill.definition.recipe;

import dev.waybill.definition.destination.Method;
import dev.waybill.definition.guardrail.SlidingLimit;
import dev.waybill.definition.yaml.Yaml;
import java.util.Comparator;
import java.util.List;

/**
 * How one endpoint or tool is made safe.
 *
 * @param file where it is written, for people
 * @param fields as they are written there; most are a step's
 */
public record Recipe(String name, Target target, String file, Yaml.Mapping fields, List<SlidingLimit> limits) {
    /** The requests that it is for. */
    public sealed interface Target {}

    public record Endpoint(Method method, PathPattern path) implements Target {
        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    public record Tool(String name) implements Target {
        @Override
        public String toString() {
            return "tool " + name;
        }
    }

    /** Those that match the same request, the one that is meant first. */
    public static final Comparator<Recipe> MOST_SPECIFIC_FIRST = Comparator.comparingInt(recipe ->
            recipe.target instanceof Endpoint endpoint ? -endpoint.path().fixedLength() : 0);

    /** The names of the parts of its path that vary. */
    public List<String> parameters() {
        return target instanceof Endpoint endpoint ? endpoint.path().names() : List.of();
    }

    public Recipe with(Yaml.Field field) {
        return new Recipe(name, target, file, fields.with(field), limits);
    }

    public boolean has(String field) {
        return fields.fields().containsKey(field);
    }
}
