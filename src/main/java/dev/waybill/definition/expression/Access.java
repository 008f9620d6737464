package dev.waybill.definition.expression;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.navigation.CelNavigableExpr;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeType;

/**
 * How far into a variable an expression reads.
 *
 * @param needed how many of the path's keys have to be there for the expression to have a value
 * @param type what the expression takes the value for, where its operators tell
 */
public record Access(List<Key> path, int needed, @Nullable JsonNodeType type) {

    /** A field of an object, or else an item of a list. */
    public record Key(@Nullable String field, int index) {
        public static final Key EVERY_ITEM = item(-1);

        public static Key field(String name) {
            return new Key(name, 0);
        }

        public static Key item(int index) {
            return new Key(null, index);
        }

        /** What it names in a value. */
        private Stream<JsonNode> in(JsonNode value) {
            return equals(EVERY_ITEM)
                    ? value.valueStream()
                    : Stream.ofNullable(field != null ? value.get(field) : value.get(index));
        }
    }

    private static final Set<String> LOGICAL = Set.of("_&&_", "_||_");
    private static final Set<String> FIRST_DECIDES = Set.of("_?_:_", "or", "orValue");
    private static final Set<String> OPTIONAL = Set.of("_?._", "_[?_]");
    private static final Set<String> ARITHMETIC = Set.of("_*_", "_/_", "_%_", "-_", "div");
    private static final Set<String> BETWEEN_EQUALS =
            Set.of("_+_", "_-_", "_==_", "_!=_", "_<_", "_<=_", "_>_", "_>=_");
    private static final Set<String> ON_TEXT =
            Set.of("startsWith", "endsWith", "matches", "substring", "split", "trim", "lowerAscii", "upperAscii");

    /** The same, in an expression that may never be evaluated. */
    public Access optional() {
        return new Access(path, 0, type);
    }

    /** The values at the end of its path. */
    public Stream<JsonNode> in(JsonNode variable) {
        Stream<JsonNode> values = Stream.of(variable);
        for (Key key : path) {
            values = values.flatMap(key::in);
        }
        return values;
    }

    /** All that is read through this occurrence of a variable, also by way of the loops over its lists. */
    static Stream<Access> through(CelNavigableExpr variable) {
        return new Access(List.of(), 0, null).from(variable, Set.of());
    }

    /** The loop that gives an identifier its value. In {@code input.rows.map(result, result.id)}, {@code result} is the author's own name. */
    static Optional<CelExpr> loopOf(CelNavigableExpr identifier) {
        String name = identifier.expr().ident().name();
        for (CelNavigableExpr node = identifier;
                node.parent().isPresent();
                node = node.parent().get()) {
            CelExpr parent = node.parent().get().expr();
            if (parent.getKind() == Kind.COMPREHENSION
                    && parent.comprehension().iterVar().equals(name)
                    && parent.comprehension().iterRange().id() != node.id()) {
                return Optional.of(parent);
            }
        }
        return Optional.empty();
    }

    /** @param loops those whose items are being followed, so that their bodies count as evaluated */
    private Stream<Access> from(CelNavigableExpr node, Set<Long> loops) {
        CelNavigableExpr outer = node.parent().orElse(null);
        if (outer == null) {
            return Stream.of(this);
        }
        CelExpr parent = outer.expr();
        Optional<FieldPath.Hop> hop = FieldPath.Hop.of(parent);
        if (hop.isPresent()) {
            boolean tested = parent.getKind() == Kind.SELECT && parent.select().testOnly();
            Access deeper = to(new Key(hop.get().field(), hop.get().index()), !tested);
            return tested ? Stream.of(deeper.endingAt(outer, loops, null)) : deeper.from(outer, loops);
        }
        if (parent.getKind() == Kind.CALL && OPTIONAL.contains(parent.call().function())) {
            Optional<Key> key = FieldPath.Hop.subscript(
                            node.expr(), parent.call().args().get(1))
                    .map(found -> new Key(found.field(), found.index()));
            if (key.isPresent()) {
                return to(key.get(), false).from(outer, loops);
            }
        }
        if (parent.getKind() != Kind.COMPREHENSION
                || parent.comprehension().iterRange().id() != node.id()) {
            return Stream.of(endingAt(node, loops, typeIn(parent, node.id())));
        }
        var entered = new HashSet<>(loops);
        entered.add(parent.id());
        return Stream.concat(
                Stream.of(endingAt(node, loops, JsonNodeType.ARRAY)),
                outer.descendants()
                        .filter(inner -> inner.getKind() == Kind.IDENT
                                && loopOf(inner)
                                        .filter(loop -> loop.id() == parent.id())
                                        .isPresent())
                        .flatMap(item -> to(Key.EVERY_ITEM, true).from(item, entered)));
    }

    private Access to(Key key, boolean required) {
        return new Access(
                Stream.concat(path.stream(), Stream.of(key)).toList(),
                required && needed == path.size() ? needed + 1 : needed,
                null);
    }

    private Access endingAt(CelNavigableExpr end, Set<Long> loops, @Nullable JsonNodeType taken) {
        for (CelNavigableExpr node = end;
                node.parent().isPresent();
                node = node.parent().get()) {
            if (canDoWithout(node.parent().get().expr(), node.id(), loops)) {
                return new Access(path, 0, taken);
            }
        }
        return new Access(path, needed, taken);
    }

    /** In CEL, either side of {@code &&} and {@code ||} can make up for a failure of the other. */
    private static boolean canDoWithout(CelExpr parent, long part, Set<Long> loops) {
        if (parent.getKind() == Kind.COMPREHENSION) {
            return parent.comprehension().iterRange().id() != part && !loops.contains(parent.id());
        }
        return parent.getKind() == Kind.CALL
                && (LOGICAL.contains(parent.call().function())
                        || (FIRST_DECIDES.contains(parent.call().function())
                                && operandsOf(parent).get(0).id() != part));
    }

    private static @Nullable JsonNodeType typeIn(CelExpr parent, long part) {
        if (parent.getKind() != Kind.CALL) {
            return null;
        }
        String function = parent.call().function();
        List<CelExpr> operands = operandsOf(parent);
        if (LOGICAL.contains(function)
                || function.equals("!_")
                || (function.equals("_?_:_") && operands.get(0).id() == part)) {
            return JsonNodeType.BOOLEAN;
        }
        if (ARITHMETIC.contains(function)) {
            return JsonNodeType.NUMBER;
        }
        if (ON_TEXT.contains(function) && operands.get(0).id() == part) {
            return JsonNodeType.STRING;
        }
        return operands.stream()
                .filter(other -> BETWEEN_EQUALS.contains(function) && other.getKind() == Kind.CONSTANT)
                .flatMap(other -> Stream.ofNullable(typeOf(other.constant())))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable JsonNodeType typeOf(CelConstant constant) {
        return switch (constant.getKind()) {
            case INT64_VALUE, UINT64_VALUE, DOUBLE_VALUE -> JsonNodeType.NUMBER;
            case STRING_VALUE -> JsonNodeType.STRING;
            case BOOLEAN_VALUE -> JsonNodeType.BOOLEAN;
            default -> null;
        };
    }

    private static List<CelExpr> operandsOf(CelExpr call) {
        return Stream.concat(call.call().target().stream(), call.call().args().stream())
                .toList();
    }
}
