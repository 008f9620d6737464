package dev.waybill.definition.expression.cel;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.exceptions.CelDivideByZeroException;
import dev.cel.common.exceptions.CelNumericOverflowException;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.standard.AddOperator.AddOverload;
import dev.cel.runtime.standard.CelStandardOverload;
import dev.cel.runtime.standard.DivideOperator.DivideOverload;
import dev.cel.runtime.standard.IntFunction.IntOverload;
import dev.cel.runtime.standard.MultiplyOperator.MultiplyOverload;
import dev.cel.runtime.standard.NegateOperator.NegateOverload;
import dev.cel.runtime.standard.StringFunction.StringOverload;
import dev.cel.runtime.standard.SubtractOperator.SubtractOverload;
import dev.waybill.support.json.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.node.DecimalNode;

/**
 * Makes CEL's doubles behave as decimals, since they are so often money: {@code 19.90} keeps its digits on the way
 * through an expression, and {@code 19.90 * 3} is {@code 59.7}.
 */
final class Decimals {
    /** The standard overloads that {@link #bindings} stands in for. */
    static final Set<CelStandardOverload> REPLACED = Set.of(
            AddOverload.ADD_DOUBLE,
            SubtractOverload.SUBTRACT_DOUBLE,
            MultiplyOverload.MULTIPLY_DOUBLE,
            DivideOverload.DIVIDE_DOUBLE,
            DivideOverload.DIVIDE_INT64,
            DivideOverload.DIVIDE_UINT64,
            IntOverload.DOUBLE_TO_INT64,
            IntOverload.INT64_TO_INT64,
            NegateOverload.NEGATE_DOUBLE,
            NegateOverload.NEGATE_INT64,
            StringOverload.STRING_TO_STRING,
            StringOverload.DOUBLE_TO_STRING);

    /**
     * CEL has no decimal type and {@code Double} is final, but CEL hands on the very box that it was given. So the digits
     * that a double cannot hold are kept here, by the identity of its box and for as long as that box lives.
     */
    private static final Cache<Double, BigDecimal> DIGITS =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    private static final int MAX_PLACES = 400;

    static Double box(BigDecimal number) {
        Double box = number.doubleValue();
        if (!box.toString().equals(number.toString())) {
            DIGITS.put(box, number);
        }
        return box;
    }

    /** @throws NumberFormatException for NaN and the infinities */
    static BigDecimal exact(Number number) {
        BigDecimal digits = number instanceof Double box ? DIGITS.getIfPresent(box) : null;
        return digits != null ? digits : new BigDecimal(number.toString());
    }

    static boolean equal(Number left, Number right) {
        if (left instanceof Long && right instanceof Long) {
            return left.equals(right);
        }
        return left.doubleValue() == right.doubleValue()
                && (!Double.isFinite(left.doubleValue()) || exact(left).compareTo(exact(right)) == 0);
    }

    /** Standard CEL has no arithmetic between an integer and a double. */
    static List<CelFunctionDecl> declarations() {
        return Stream.concat(
                        Stream.of(Operator.values()).map(Operator::mixedDeclaration),
                        Stream.of(
                                Functions.declare("sum", SimpleType.DYN, ListType.create(SimpleType.DYN)),
                                ofNumber("math.abs"),
                                ofNumber("math.ceil"),
                                ofNumber("math.floor"),
                                ofNumber("math.round"),
                                ofNumber("math.trunc"),
                                CelFunctionDecl.newFunctionDeclaration(
                                        "_/_",
                                        CelOverloadDecl.newGlobalOverload(
                                                "divide_int64", SimpleType.DYN, SimpleType.INT, SimpleType.INT)),
                                CelFunctionDecl.newFunctionDeclaration(
                                        "div",
                                        CelOverloadDecl.newGlobalOverload(
                                                "div_numbers", SimpleType.DYN, SimpleType.DYN, SimpleType.DYN)),
                                CelFunctionDecl.newFunctionDeclaration(
                                        "round",
                                        CelOverloadDecl.newGlobalOverload(
                                                "round_number", SimpleType.DYN, SimpleType.DYN),
                                        CelOverloadDecl.newGlobalOverload(
                                                "round_number_places",
                                                SimpleType.DYN,
                                                SimpleType.DYN,
                                                SimpleType.INT))))
                .toList();
    }

    private static CelFunctionDecl ofNumber(String function) {
        return Functions.declare(function, SimpleType.DYN, SimpleType.DYN);
    }

    private static Number sum(Collection<?> numbers) {
        Double sum = 0.0;
        for (Object number : numbers) {
            sum = Operator.ADD.apply(sum, (Number) number);
        }
        return numbers.isEmpty() ? (Number) 0L : narrowed(sum);
    }

    private static CelFunctionBinding whole(String overload, RoundingMode mode) {
        return CelFunctionBinding.from(overload, Number.class, number -> round(number, 0L, mode));
    }

    private static Long integer(Double number) {
        if (Double.isFinite(number) && round(number, 0L, RoundingMode.DOWN) instanceof Long whole) {
            return whole;
        }
        throw new CelNumericOverflowException("the number is too large for an int");
    }

    /** To exactly that many decimals. */
    private static Number round(Number number, Long places, RoundingMode mode) {
        BigDecimal digits = exact(number);
        // Moving the point costs as much as the digits that it passes.
        if (Math.abs((long) digits.scale()) > MAX_PLACES || places < 0 || places > MAX_PLACES) {
            throw new CelNumericOverflowException("round takes 0 to " + MAX_PLACES + " places");
        }
        return narrowed(box(digits.setScale(places.intValue(), mode)));
    }

    /** A quotient that is whole is an integer, so that it can be used wherever one could. */
    private static Number narrowed(Double number) {
        BigDecimal digits = exact(number);
        return digits.scale() == 0 && digits.unscaledValue().bitLength() < Long.SIZE
                ? (Number) digits.longValue()
                : number;
    }

    /** JSON has no static types, so each is bound under its function too: that is how CEL picks one as it runs. */
    static List<CelFunctionBinding> bindings() {
        var bindings = new ArrayList<CelFunctionBinding>();
        Stream.of(Operator.values()).forEach(operator -> bindings.addAll(operator.bindings()));
        bindings.add(CelFunctionBinding.from(
                "div_numbers",
                Number.class,
                Number.class,
                (left, right) -> narrowed(Operator.calculate(
                        left, right, (a, b) -> a.divideToIntegralValue(b, MathContext.DECIMAL128)))));
        bindings.addAll(List.of(
                whole("round_number", RoundingMode.HALF_UP),
                whole("math.round", RoundingMode.HALF_UP),
                whole("math.ceil", RoundingMode.CEILING),
                whole("math.floor", RoundingMode.FLOOR),
                whole("math.trunc", RoundingMode.DOWN),
                CelFunctionBinding.from(
                        "math.abs",
                        Number.class,
                        number -> narrowed(box(exact(number).abs()))),
                CelFunctionBinding.from("sum", Collection.class, Decimals::sum)));
        bindings.add(CelFunctionBinding.from(
                "round_number_places",
                Number.class,
                Long.class,
                (number, places) -> round(number, places, RoundingMode.HALF_UP)));
        // CEL adds overloads to a standard function only in groups; a lone one would claim the whole function.
        bindings.addAll(CelFunctionBinding.fromOverloads(
                "-_",
                CelFunctionBinding.from(
                        "negate_double",
                        Double.class,
                        number -> box(exact(number).negate())),
                CelFunctionBinding.from("negate_int64", Long.class, Math::negateExact)));
        bindings.addAll(CelFunctionBinding.fromOverloads(
                "int",
                CelFunctionBinding.from("double_to_int64", Double.class, Decimals::integer),
                CelFunctionBinding.from("int64_to_int64", Long.class, number -> number)));
        bindings.addAll(CelFunctionBinding.fromOverloads(
                "string",
                CelFunctionBinding.from(
                        "double_to_string", Double.class, number -> Json.asText(DecimalNode.valueOf(exact(number)))),
                CelFunctionBinding.from("string_to_string", String.class, text -> text)));
        return bindings;
    }

    private enum Operator {
        ADD("_+_"),
        SUBTRACT("_-_"),
        MULTIPLY("_*_"),
        DIVIDE("_/_");

        private final String function;
        private final String id = name().toLowerCase(Locale.ROOT);

        Operator(String function) {
            this.function = function;
        }

        CelFunctionDecl mixedDeclaration() {
            return CelFunctionDecl.newFunctionDeclaration(
                    function,
                    CelOverloadDecl.newGlobalOverload(
                            id + "_int64_double", SimpleType.DOUBLE, SimpleType.INT, SimpleType.DOUBLE),
                    CelOverloadDecl.newGlobalOverload(
                            id + "_double_int64", SimpleType.DOUBLE, SimpleType.DOUBLE, SimpleType.INT));
        }

        Set<CelFunctionBinding> bindings() {
            var overloads = new ArrayList<>(List.of(
                    CelFunctionBinding.from(id + "_double", Double.class, Double.class, this::apply),
                    CelFunctionBinding.from(id + "_int64_double", Long.class, Double.class, this::apply),
                    CelFunctionBinding.from(id + "_double_int64", Double.class, Long.class, this::apply)));
            if (this == DIVIDE) {
                overloads.add(CelFunctionBinding.from(
                        "divide_int64", Long.class, Long.class, (left, right) -> narrowed(DIVIDE.apply(left, right))));
                overloads.add(CelFunctionBinding.from(
                        "divide_uint64", UnsignedLong.class, UnsignedLong.class, UnsignedLong::dividedBy));
            }
            return CelFunctionBinding.fromOverloads(function, overloads);
        }

        Double apply(Number left, Number right) {
            return calculate(left, right, (a, b) -> switch (this) {
                case ADD -> a.add(b, MathContext.DECIMAL128);
                case SUBTRACT -> a.subtract(b, MathContext.DECIMAL128);
                case MULTIPLY -> a.multiply(b, MathContext.DECIMAL128);
                case DIVIDE -> quotient(a, b);
            });
        }

        /** One that comes out even keeps all its digits. */
        private static BigDecimal quotient(BigDecimal a, BigDecimal b) {
            BigDecimal precise = a.divide(b, MathContext.DECIMAL128);
            return precise.multiply(b).compareTo(a) == 0 ? precise : a.divide(b, MathContext.DECIMAL64);
        }

        static Double calculate(Number left, Number right, BinaryOperator<BigDecimal> operation) {
            BigDecimal operand = exact(right);
            try {
                // 17.10 * 100 is 1710, which is neither 1710.00 nor 1.71E+3 to an API that wants an integer.
                BigDecimal result = operation.apply(exact(left), operand).stripTrailingZeros();
                boolean shortened = result.scale() < 0 && result.scale() > -MathContext.DECIMAL128.getPrecision();
                return box(shortened ? result.setScale(0) : result);
            } catch (ArithmeticException impossible) {
                throw operand.signum() == 0
                        ? new CelDivideByZeroException(impossible)
                        : new CelNumericOverflowException(impossible);
            }
        }
    }
}
