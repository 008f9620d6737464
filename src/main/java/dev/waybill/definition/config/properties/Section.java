package dev.waybill.definition.config.properties;

import static java.util.Objects.requireNonNull;

import dev.waybill.definition.config.Home;
import dev.waybill.definition.config.Location;
import dev.waybill.definition.config.Mistakes;
import dev.waybill.definition.parser.Scalars;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The properties under one prefix, such as {@code waybill.destinations.crm}. One that is absent or empty reads as null;
 * so does one that is wrong, once its mistake is noted.
 */
public record Section(Configuration configuration, String path, Mistakes mistakes) {
    /** The last word of its prefix. */
    String name() {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    public Section section(String key) {
        return configuration.section(fullName(key));
    }

    /** The words that follow its prefix, in the order written. */
    public List<String> keys() {
        return configuration.wordsAfter(path + ".");
    }

    /** What {@code reader} makes of each section beneath this one, by the name that the user chose for it. */
    <T> Map<String, T> each(Function<Section, @Nullable T> reader) {
        var all = new TreeMap<String, T>();
        for (String key : keys()) {
            Section section = section(key);
            section.requireGoodName();
            Optional.ofNullable(reader.apply(section)).ifPresent(read -> all.put(key, read));
        }
        return Collections.unmodifiableMap(all);
    }

    void requireGoodName() {
        try {
            Scalars.name(name());
        } catch (IllegalArgumentException badName) {
            mistakes.add(firstOrigin(), path.substring(0, path.lastIndexOf('.')) + ": " + badName.getMessage());
        }
    }

    /** All beneath it, by the rest of their names. */
    Map<String, Property> properties() {
        var all = new LinkedHashMap<String, Property>();
        configuration
                .under(path + ".")
                .forEach(property -> all.put(property.name().substring(path.length() + 1), property));
        return all;
    }

    /** The same section with only these properties, by the rest of their names. A header's name ignores letter case. */
    Section over(Map<String, Property> inherited, Map<String, Property> own) {
        var merged = new TreeMap<String, Property>(String.CASE_INSENSITIVE_ORDER);
        merged.putAll(own);
        inherited.forEach(merged::putIfAbsent);
        return new Section(configuration.only(path + ".", merged), path, mistakes);
    }

    /** @param reader throws an {@link IllegalArgumentException} with advice, which must not quote a secret */
    public <T> @Nullable T get(String key, Function<String, T> reader) {
        try {
            return text(key).map(reader).orElse(null);
        } catch (IllegalArgumentException wrong) {
            Optional<T> assumed = configuration
                    .find(fullName(key))
                    .filter(any -> mistakes.excusesSecrets())
                    .flatMap(property -> StandIns.read(this, property, reader));
            if (assumed.isEmpty()) {
                mistake(key, requireNonNull(wrong.getMessage()));
            }
            return assumed.orElse(null);
        }
    }

    public <T> T get(String key, Function<String, T> reader, T otherwise) {
        T value = get(key, reader);
        return value != null ? value : otherwise;
    }

    /** Values between commas. */
    public <T> List<T> list(String key, Function<String, T> reader) {
        return get(
                key,
                text -> Arrays.stream(text.split(","))
                        .map(String::strip)
                        .filter(item -> !item.isEmpty())
                        .map(reader)
                        .toList(),
                List.of());
    }

    /** Whether it is set to anything, right or wrong. */
    public boolean has(String key) {
        try {
            return text(key).isPresent();
        } catch (IllegalArgumentException unresolved) {
            return true;
        }
    }

    /** Whether it is set, and not by a preset. */
    public boolean written(String key) {
        return has(key) && !configuration.isSupplied(fullName(key));
    }

    /** Gives it these properties, named from here, wherever it has none of its own. */
    void supply(List<Property> preset) {
        configuration.supply(preset.stream()
                .map(property -> property.named(fullName(property.name())))
                .toList());
    }

    /** Whether the home is judged without its secrets. If so, it notes what this property lacks. */
    public boolean excuses(String key, String what) {
        return mistakes.excuse(origin(key), fullName(key), what);
    }

    public void require(String key, String advice) {
        if (!has(key) && StandIns.SECRETS.contains(key) && excuses(key, "a value")) {
            configuration.assume(new Property(fullName(key), StandIns.token(fullName(key)), origin(key)));
        } else if (!has(key)) {
            mistakes.add(origin(key), fullName(key) + " is missing; " + advice);
        }
    }

    /** Refuses the property, and any beneath it. */
    void forbid(String key, String reason) {
        if (has(key)) {
            mistake(key, reason);
        }
        Section beneath = section(key);
        beneath.keys().forEach(inner -> beneath.forbid(inner, reason));
    }

    public void mistake(String key, String message) {
        mistakes.add(origin(key), fullName(key) + ": " + message);
    }

    private Optional<String> text(String key) {
        return configuration.find(fullName(key)).map(configuration::resolve).filter(text -> !text.isEmpty());
    }

    private String fullName(String key) {
        return path + "." + key;
    }

    Location origin(String key) {
        return configuration.find(fullName(key)).map(Property::origin).orElseGet(this::firstOrigin);
    }

    private Location firstOrigin() {
        return configuration.under(path + ".").findFirst().map(Property::origin).orElse(Location.of(Home.PROPERTIES));
    }
}
