package dev.waybill.definition.config.properties;

import com.google.common.hash.Hashing;
import dev.waybill.definition.config.Location;
import dev.waybill.definition.config.Mistakes;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.PlaceholderResolutionException;
import org.springframework.util.PropertyPlaceholderHelper;

/** The properties in force: the command line over the environment over the files over presets, under their proper names. */
public final class Configuration {
    private static final PropertyPlaceholderHelper PLACEHOLDERS =
            new PropertyPlaceholderHelper("${", "}", ":", '\\', false);

    /** Anything else between the braces is more likely a piece of a password than the name of a variable. */
    private static final Pattern SHOWABLE = Pattern.compile("[A-Z][A-Z0-9_]*|[a-z][\\w-]*(\\.[\\w-]+)+");

    /** Stands for a secret's own start of a placeholder while placeholders are filled. It is no character, so no text has it. */
    private static final String SEALED = "\uFDD0";

    /** Begins an expression in a Camel URI, such as <code>${file:name}</code>, which would read as a placeholder with a default. */
    private static final Pattern CAMELS_OWN = Pattern.compile("\\\\?\\$\\{(?=(file|date|date-with-timezone):)");

    private final Map<String, Property> file = new LinkedHashMap<>();
    private final Map<String, Property> arguments;
    private final Map<String, Property> inForce = new LinkedHashMap<>();
    private final Set<String> supplied = new HashSet<>();
    private final Map<String, Object> forSpring = new LinkedHashMap<>(Map.of(Imports.PROPERTY, ""));
    private final PropertySource<?> environment;
    private final Map<String, Object> variablesForSpring = new TreeMap<>();
    private final Mistakes mistakes;

    /** Where its placeholders are looked up. */
    private final Configuration whole;

    /** @param files a later one overrides an earlier one */
    public Configuration(
            List<List<Property>> files, Map<String, String> environment, List<Property> arguments, Mistakes mistakes) {
        this.mistakes = mistakes;
        this.whole = this;
        this.environment = new SystemEnvironmentPropertySource(
                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, Map.<String, Object>copyOf(environment));
        environment.forEach((name, value) -> {
            if (value.contains("${")) {
                variablesForSpring.put(name, escaped(value));
            }
        });
        files.forEach(properties -> file.putAll(byProperName(properties)));
        this.arguments = byProperName(arguments);
        inForce.putAll(this.file);
        inForce.putAll(this.arguments);
        file.values().forEach(this::refuseIfSpeltAsVariable);
        new TreeMap<>(environment).forEach(this::applyVariable);
        inForce.putAll(this.arguments);
    }

    private Configuration(Configuration whole) {
        this.whole = whole;
        this.mistakes = whole.mistakes;
        this.environment = whole.environment;
        this.arguments = Map.of();
    }

    /** Just these, each under the prefix and its key. That is quick to search, however large the whole is. */
    Configuration only(String prefix, Map<String, Property> properties) {
        var part = new Configuration(this);
        properties.forEach((key, property) -> {
            String name = prefix + key;
            part.inForce.put(name, property.named(name));
            if (isSupplied(property.name())) {
                part.supplied.add(name);
            }
        });
        return part;
    }

    public Section section(String name) {
        return new Section(this, name, mistakes);
    }

    Optional<Property> find(String name) {
        return Optional.ofNullable(inForce.get(name));
    }

    /** Adds those that nobody has set. An empty value counts as set, which is how a user switches one off. */
    void supply(List<Property> preset) {
        byProperName(preset).forEach((name, property) -> {
            String section = PropertyNames.section(name) + ".";
            // A header's name ignores letter case.
            if (under(section).noneMatch(set -> set.name().equalsIgnoreCase(name))) {
                inForce.put(name, property);
                supplied.add(name);
            }
        });
    }

    /** An environment variable that has a value. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.getProperty(name))
                .map(value -> value.toString().strip())
                .filter(value -> !value.isEmpty());
    }

    boolean isSupplied(String name) {
        return supplied.contains(name);
    }

    /** Spring's own reading of one of its own groups of properties. */
    <T> T bind(String prefix, Class<T> type) {
        var values = new LinkedHashMap<String, Object>();
        Section section = section(prefix);
        under(prefix + ".")
                .forEach(property -> Optional.ofNullable(
                                section.get(property.name().substring(prefix.length() + 1), text -> text))
                        .ifPresent(value -> values.put(property.name(), value)));
        List<PropertySource<?>> sources = List.of(new MapPropertySource(prefix, values), environment);
        return new Binder(ConfigurationPropertySources.from(sources)).bindOrCreate(prefix, type);
    }

    /** Has Spring see this value, whatever was written. It never sees the imports, which are followed already. */
    void tellSpring(String name, String value) {
        forSpring.put(name, value);
    }

    public Stream<Property> under(String prefix) {
        return inForce.values().stream().filter(property -> property.name().startsWith(prefix));
    }

    /** A loop, since each of thousands of tenants asks a dozen times. */
    List<String> wordsAfter(String prefix) {
        var words = new LinkedHashSet<String>();
        for (String name : inForce.keySet()) {
            if (name.startsWith(prefix)) {
                words.add(StringUtils.substringBefore(name.substring(prefix.length()), '.'));
            }
        }
        return List.copyOf(words);
    }

    /** @throws IllegalArgumentException if a placeholder has no value, or the value is no text */
    public String resolve(Property property) {
        String value = filled(property);
        // Secrets' files and the environment are decoded before anyone knows which of them are meant as text.
        if (value.indexOf('\uFFFD') >= 0 || value.indexOf('\0') >= 0) {
            throw new IllegalArgumentException(
                    "the value is not UTF-8; save its file as UTF-8, or for a variable set LC_ALL=C.UTF-8");
        }
        return value;
    }

    private String filled(Property property) {
        try {
            return PLACEHOLDERS
                    .replacePlaceholders(sealed(property), whole::placeholder)
                    .replace(SEALED, "${")
                    .strip();
        } catch (PlaceholderResolutionException unresolved) {
            String name = SHOWABLE.matcher(unresolved.getPlaceholder()).matches() ? unresolved.getPlaceholder() : "...";
            throw new IllegalArgumentException(
                    "${%1$s} has no value; set it in the environment, or give a default as ${%1$s:default}"
                            .formatted(name));
        }
    }

    /** A sum does not depend on the order in which the properties are written. */
    public Map<String, Long> digests() {
        var digests = new HashMap<String, Long>();
        for (Property property : inForce.values()) {
            String value = filledWith(property, new HashMap<>(), name -> "").orElse(property.value());
            if (!value.isEmpty()) {
                digests.merge(
                        PropertyNames.section(property.name()),
                        Hashing.farmHashFingerprint64()
                                .hashUnencodedChars(property.name() + "=" + value)
                                .asLong(),
                        Long::sum);
            }
        }
        return Map.copyOf(digests);
    }

    /**
     * Its value, with something else for each placeholder that has none. Nothing if they refer to each other in a circle.
     *
     * @param assumed gets those, by name
     */
    Optional<String> filledWith(Property property, Map<String, String> assumed, UnaryOperator<String> standIn) {
        while (true) {
            try {
                return Optional.of(PLACEHOLDERS
                        .replacePlaceholders(
                                sealed(property),
                                name -> assumed.containsKey(name) ? assumed.get(name) : whole.placeholder(name))
                        .replace(SEALED, "${")
                        .strip());
            } catch (PlaceholderResolutionException unresolved) {
                String name = unresolved.getPlaceholder();
                if (whole.placeholder(name) != null || assumed.putIfAbsent(name, standIn.apply(name)) != null) {
                    return Optional.empty();
                }
            }
        }
    }

    /** Notes that a property lacks these variables. */
    void excuse(Property property, Collection<String> variables) {
        mistakes.excuse(
                property.origin(),
                property.name(),
                variables.stream()
                        .sorted()
                        .map(name -> SHOWABLE.matcher(name).matches() ? "${" + name + "}" : "${...}")
                        .collect(Collectors.joining(" and ")));
    }

    /** Where secrets are excused, those that only Spring or a Camel route reads get their stand-ins too. */
    public void excuseTheRest() {
        for (Property property : mistakes.excusesSecrets() ? inForce.values() : List.<Property>of()) {
            var assumed = new HashMap<String, String>();
            if (!PropertyNames.isOurs(property.name())
                    && filledWith(property, assumed, StandIns::token).isPresent()
                    && !assumed.isEmpty()) {
                excuse(property, assumed.keySet());
                forSpring.putAll(assumed);
            }
        }
    }

    /** Gives a property that is missing a value. */
    void assume(Property property) {
        inForce.put(property.name(), property);
    }

    /** The command line, then the file. Where the environment overrides the file, the file's source says the same. */
    public List<PropertySource<?>> sources() {
        return List.of(
                new MapPropertySource("waybillHome", Map.copyOf(forSpring)),
                source("waybillCommandLine", arguments),
                new SystemEnvironmentPropertySource("waybill-systemEnvironment", Map.copyOf(variablesForSpring)),
                source("waybillFile", file));
    }

    private PropertySource<?> source(String name, Map<String, Property> properties) {
        var values = new LinkedHashMap<String, Object>();
        // Spring has no use for those of tenants, and would search them all for each of its own.
        properties.keySet().stream()
                .filter(key -> !PropertyNames.isOfATenant(key))
                .forEach(key -> values.put(
                        key,
                        find(key)
                                .map(property -> property.literal() ? escaped(property.value()) : property.value())
                                .orElseThrow()));
        return new MapPropertySource(name, Collections.unmodifiableMap(values));
    }

    private static String sealed(Property property) {
        if (property.literal()) {
            return property.value().replace("${", SEALED);
        }
        return property.name().startsWith("waybill.sources.")
                ? CAMELS_OWN.matcher(property.value()).replaceAll(SEALED)
                : property.value();
    }

    /** Spring fills placeholders again in whatever it reads. */
    private static String escaped(String literal) {
        return literal.replaceAll("\\$\\{(?=.*})", "\\\\\\${");
    }

    private @Nullable String placeholder(String name) {
        return find(PropertyNames.proper(name).orElse(name))
                .map(Configuration::sealed)
                .or(() -> Optional.ofNullable(environment.getProperty(name))
                        .map(value -> value.toString().replace("${", SEALED)))
                .orElseGet(() -> name.isEmpty() ? null : System.getProperty(name));
    }

    private Map<String, Property> byProperName(List<Property> written) {
        var properties = new LinkedHashMap<String, Property>();
        for (Property property : written) {
            String name = property.name();
            Optional<String> proper = PropertyNames.isOurs(name) ? PropertyNames.proper(name) : Optional.of(name);
            if (proper.isEmpty()) {
                mistakes.add(property.origin(), "unknown property \"" + name + "\"" + PropertyNames.advice(name));
                continue;
            }
            Property earlier = properties.put(proper.get(), property.named(proper.get()));
            if (earlier != null
                    && earlier.origin().line() > 0
                    && !earlier.value().equals(property.value())) {
                mistakes.add(
                        property.origin(),
                        name + " already has another value on line "
                                + earlier.origin().line() + "; keep one of them");
            }
        }
        return properties;
    }

    /** It would be taken for a name of the user's own, and have no effect. */
    private void refuseIfSpeltAsVariable(Property property) {
        String name = property.name();
        if (name.startsWith("WAYBILL_") && !isPlaceholder(name)) {
            VariableNames.propertyOf(name, inForce.keySet())
                    .ifPresent(proper -> mistakes.add(
                            property.origin(), name + " is the spelling for the environment; here, write " + proper));
        }
    }

    private boolean isPlaceholder(String name) {
        return under("").anyMatch(property -> property.value().contains("${" + name));
    }

    private void applyVariable(String variable, String value) {
        var origin = Location.of("environment variable " + variable);
        Optional<String> name = VariableNames.propertyOf(variable, inForce.keySet());
        if (name.isPresent()) {
            inForce.put(name.get(), new Property(name.get(), value, origin, true));
        } else if (PropertyNames.claims(variable) && !isPlaceholder(variable)) {
            mistakes.add(
                    origin,
                    "this is no property"
                            + PropertyNames.advice(
                                    variable.toLowerCase(Locale.ROOT).replace('_', '.')));
        }
    }
}
