package dev.waybill.expression;

import java.util.stream.Stream;

/** The path of an HTTP call, and perhaps a query, in which the value of each expression stays in its place. */
public interface UrlTemplate {
    /**
     * The percent-encoded path and query.
     *
     * @throws EvaluationException also when an expression makes a path segment that is empty, {@code .} or {@code ..}
     */
    String render(Scope scope) throws EvaluationException;

    /** The path without its query, and with {@code {}} for each expression: {@code /contacts/{}}. */
    String shape();

    /** As the author wrote it. */
    String source();

    /** All that its expressions read. */
    Stream<Mention> mentions();

    /** Whether any of its expressions reads this field of the variable, or the variable as a whole. */
    default boolean reads(Variable variable, String field) {
        return mentions().anyMatch(mention -> mention.covers(variable, field));
    }
}
