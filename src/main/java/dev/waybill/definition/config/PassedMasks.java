package dev.waybill.definition.config;

import static java.util.Objects.requireNonNull;

import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.MaskedNames;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

/**
 * A child, and the run of an {@code ended} trigger, get another run's real values, perhaps under other names. So their workflows have to hide those too.
 *
 * @param written as their files have them
 * @param workflows those that get the further masks
 */
record PassedMasks(Map<String, Workflow> written, Map<String, Workflow> workflows) {
    void passOn() {
        List.copyOf(workflows.keySet()).forEach(this::passOnFrom);
    }

    private void passOnFrom(String source) {
        List<String> mask = requireNonNull(workflows.get(source)).mask();
        if (mask.isEmpty()) {
            return;
        }
        // A run keeps its tenant when its input is purged, and passes it on without that.
        var tenant = new TreeSet<String>();
        addThoseMadeFrom(
                mask,
                Json.object()
                        .set(
                                MaskedNames.TENANT,
                                Json.string(fileOf(source).path("tenant").toString())),
                tenant);
        hide(source, List.copyOf(tenant));
        for (JsonNode step : fileOf(source).path("steps").findParents("workflow")) {
            var renamed = new TreeSet<String>();
            addThoseMadeFrom(mask, step.path("input"), renamed);
            hide(step.path("workflow").stringValue(""), List.copyOf(renamed));
        }
        for (String name : List.copyOf(workflows.keySet())) {
            if (requireNonNull(workflows.get(name)).followed().contains(source)) {
                Set<String> hidden = new TreeSet<>(mask);
                addThoseMadeFrom(List.copyOf(hidden), fileOf(source).path("output"), hidden);
                List<String> inTheRun = List.copyOf(hidden);
                fileOf(name)
                        .path("triggers")
                        .forEach(trigger -> addThoseMadeFrom(inTheRun, trigger.path("input"), hidden));
                hide(name, List.copyOf(hidden));
            }
        }
    }

    private void hide(String name, List<String> fields) {
        Workflow workflow = workflows.get(name);
        if (workflow != null && !workflow.mask().containsAll(fields)) {
            workflows.put(name, workflow.inheritingMask(fields));
            workflow.children().forEach(child -> hide(child.workflow(), fields));
            passOnFrom(name);
        }
    }

    /** Adds the fields of a value whose expressions name a masked one, as {@code to} does in <code>to: ${ended.input.email}</code>. */
    private static void addThoseMadeFrom(Collection<String> masked, JsonNode value, Set<String> found) {
        value.forEachEntry((field, inner) -> {
            String text = inner.isObject() ? "" : Json.write(inner).toLowerCase(Locale.ROOT);
            if (text.contains("${")
                    && masked.stream()
                            .anyMatch(name -> Pattern.compile(
                                            "(?<!\\w)" + Pattern.quote(name.toLowerCase(Locale.ROOT)) + "(?!\\w)")
                                    .matcher(text)
                                    .find())) {
                found.add(field);
            }
            addThoseMadeFrom(masked, inner, found);
        });
    }

    private JsonNode fileOf(String name) {
        return Json.MAPPER
                .readerFor(JsonNode.class)
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readValue(requireNonNull(written.get(name)).content());
    }
}
