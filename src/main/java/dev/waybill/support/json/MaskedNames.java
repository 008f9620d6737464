package dev.waybill.support.json;

import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The names under {@code mask}, which match in any letter case. */
public final class MaskedNames {
    /** This one also hides a run's tenant. */
    public static final String TENANT = "tenant";

    /** A form calls a nested field {@code payee[iban]}, and some APIs {@code payee.iban}. */
    private static final Pattern NESTING = Pattern.compile("[.\\[\\]]");

    private final Set<String> names;

    public MaskedNames(Collection<String> names) {
        this.names = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    }

    public boolean include(String field) {
        return NESTING.splitAsStream(field.toLowerCase(Locale.ROOT)).anyMatch(names::contains);
    }

    /** The values of those fields, at any depth. */
    public Stream<JsonNode> valuesIn(JsonNode json) {
        return json.isObject()
                ? json.propertyStream()
                        .flatMap(field ->
                                include(field.getKey()) ? Stream.of(field.getValue()) : valuesIn(field.getValue()))
                : json.valueStream().flatMap(this::valuesIn);
    }
}
