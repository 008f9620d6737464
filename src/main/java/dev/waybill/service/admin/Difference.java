package dev.waybill.service.admin;

import com.google.common.collect.Maps;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.text.Worded;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One thing that a reload would change. It holds no value, since that may be a secret.
 *
 * @param name of a workflow, a Camel file, or a group of properties
 */
public record Difference(Subject subject, String name, Change change) {
    public enum Subject implements Worded {
        WORKFLOW,
        CAMEL_FILE,
        PROPERTIES
    }

    public enum Change implements Worded {
        ADDED,
        CHANGED,
        REMOVED
    }

    static List<Difference> between(Setup now, Setup next) {
        return Stream.of(
                        between(
                                Subject.WORKFLOW,
                                Maps.transformValues(now.withGuards(), Workflow::content),
                                Maps.transformValues(next.withGuards(), Workflow::content)),
                        between(Subject.CAMEL_FILE, camelFilesOf(now), camelFilesOf(next)),
                        between(Subject.PROPERTIES, now.digests(), next.digests()))
                .flatMap(List::stream)
                .toList();
    }

    static List<Difference> between(Subject subject, Map<String, ?> now, Map<String, ?> next) {
        var names = new TreeSet<>(now.keySet());
        names.addAll(next.keySet());
        return names.stream()
                .filter(name -> !Objects.equals(now.get(name), next.get(name)))
                .map(name -> new Difference(
                        subject,
                        name,
                        !now.containsKey(name)
                                ? Change.ADDED
                                : next.containsKey(name) ? Change.CHANGED : Change.REMOVED))
                .toList();
    }

    private static Map<String, String> camelFilesOf(Setup setup) {
        return setup.camelRoutes().stream().collect(Collectors.toMap(Setup.CamelFile::name, Setup.CamelFile::text));
    }
}
