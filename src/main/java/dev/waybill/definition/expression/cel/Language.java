package dev.waybill.definition.expression.cel;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.cel.checker.CelStandardDeclarations;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelListsExtensions;
import dev.cel.extensions.CelMathExtensions;
import dev.cel.extensions.CelOptionalLibrary;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import dev.cel.runtime.CelStandardFunctions;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.support.text.Excerpts;
import dev.waybill.support.text.Spelling;
import java.util.EnumSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Waybill's dialect of CEL: the standard macros, its extensions, optionals, {@link Functions} and decimal arithmetic. */
public final class Language {
    /** Over all the loops of one evaluation. */
    static final int MAX_ITERATIONS = 100_000;

    private static final int MAX_CHARACTERS = 10_000;
    private static final int MAX_NESTING = 64;
    private static final int QUOTED = 200;

    private static final Pattern UNDECLARED = Pattern.compile("undeclared reference to '([^']+)'");

    private static final CelOptions OPTIONS = CelOptions.current()
            .enableHeterogeneousNumericComparisons(true)
            .comprehensionMaxIterations(MAX_ITERATIONS)
            .maxExpressionCodePointSize(MAX_CHARACTERS)
            .maxParseRecursionDepth(MAX_NESTING)
            .maxRegexProgramSize(Patterns.MAX_SIZE)
            .build();

    /** Without the functions that {@link Decimals} stands in for. */
    private static final CelMathExtensions MATH = CelExtensions.math(EnumSet.complementOf(EnumSet.of(
            CelMathExtensions.Function.CEIL,
            CelMathExtensions.Function.FLOOR,
            CelMathExtensions.Function.ROUND,
            CelMathExtensions.Function.TRUNC,
            CelMathExtensions.Function.ABS)));

    private static final CelCompiler COMPILER = compiler();
    private static final CelRuntime RUNTIME = runtime();

    /** Workflows repeat their expressions, and so do the versions of one. */
    private static final Cache<String, CelAbstractSyntaxTree> COMPILED = CacheBuilder.newBuilder()
            .maximumWeight(5L * MAX_CHARACTERS)
            .weigher((String source, CelAbstractSyntaxTree tree) -> source.length())
            .build();

    private Language() {}

    public static CelAbstractSyntaxTree compile(String source, Vocabulary vocabulary) {
        if (source.isBlank()) {
            throw new IllegalArgumentException("an expression is empty; write one such as input.name");
        }
        if (source.codePointCount(0, source.length()) > MAX_CHARACTERS) {
            throw new IllegalArgumentException(
                    "the expression is longer than the limit of 10,000 characters; split it, or move its data into the input");
        }
        CelAbstractSyntaxTree known = COMPILED.getIfPresent(source);
        if (known != null) {
            return known;
        }
        try {
            CelAbstractSyntaxTree tree = COMPILER.compile(source).getAst();
            COMPILED.put(source, tree);
            return tree;
        } catch (CelValidationException invalid) {
            throw new IllegalArgumentException(
                    explain(source, invalid.getErrors().get(0).getMessage(), vocabulary), invalid);
        }
    }

    public static CelRuntime.Program program(CelAbstractSyntaxTree tree) {
        try {
            return RUNTIME.createProgram(tree);
        } catch (CelEvaluationException unusable) {
            throw new IllegalArgumentException(unusable.getMessage(), unusable);
        }
    }

    private static String explain(String source, String issue, Vocabulary vocabulary) {
        Matcher undeclared = UNDECLARED.matcher(issue);
        if (undeclared.find()) {
            String name = undeclared.group(1);
            return source.contains(name + "(")
                    ? "unknown function \"" + name
                            + "\"; CEL's standard functions and its extensions are there, and json, toJson, xpath, sha256, sum, div and round"
                    : Spelling.unknown("name", name, vocabulary.words());
        }
        String quoted = Excerpts.of(source, QUOTED);
        if (issue.contains("'_?_:_'")) {
            return "in " + quoted
                    + ", ? needs a condition and two branches of one type; write dyn(null) or dyn(...) to mix types";
        }
        if (issue.contains("'\u00A0'")) {
            return "the expression " + quoted + " has a no-break space, as copied from a web page; use an ordinary one";
        }
        boolean curly = source.chars().anyMatch(c -> "“”‘’".indexOf(c) >= 0);
        return "cannot read the expression " + quoted + ": " + issue + (curly ? "; use straight quotes" : "");
    }

    private static CelCompiler compiler() {
        CelCompilerBuilder builder = CelCompilerFactory.standardCelCompilerBuilder()
                .setOptions(OPTIONS)
                .setStandardDeclarations(CelStandardDeclarations.newBuilder()
                        .filterFunctions((function, overload) ->
                                !overload.celOverloadDecl().overloadId().equals("divide_int64"))
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addLibraries(
                        CelExtensions.strings(),
                        CelOptionalLibrary.INSTANCE,
                        CelExtensions.lists(),
                        MATH,
                        CelExtensions.sets(),
                        CelExtensions.regex(),
                        CelExtensions.encoders(OPTIONS))
                .addFunctionDeclarations(Decimals.declarations())
                .addFunctionDeclarations(Functions.declarations());
        for (Variable variable : Variable.values()) {
            builder.addVar(variable.word(), SimpleType.DYN);
        }
        return builder.build();
    }

    private static CelRuntime runtime() {
        return CelRuntimeFactory.plannerRuntimeBuilder()
                .setOptions(OPTIONS)
                .setStandardFunctions(CelStandardFunctions.newBuilder()
                        .filterFunctions((function, overload) -> !Decimals.REPLACED.contains(overload)
                                && !Containers.REPLACED.contains(overload)
                                && !TimeFunctions.REPLACED.contains(overload))
                        .build())
                .addLibraries(
                        CelExtensions.strings(EnumSet.complementOf(EnumSet.of(CelStringExtensions.Function.REVERSE))),
                        CelOptionalLibrary.INSTANCE,
                        CelExtensions.lists(EnumSet.complementOf(
                                EnumSet.of(CelListsExtensions.Function.DISTINCT, CelListsExtensions.Function.REVERSE))),
                        MATH,
                        CelExtensions.regex(),
                        CelExtensions.encoders(OPTIONS))
                .addFunctionBindings(Decimals.bindings())
                .addFunctionBindings(Containers.bindings())
                .addFunctionBindings(TimeFunctions.bindings())
                .addFunctionBindings(Functions.bindings())
                .addFunctionBindings(Functions.reversals())
                .build();
    }
}
