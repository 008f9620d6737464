package dev.waybill.fuzz;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A parser of Waybill's own, and what must hold of it whatever it is given. */
public interface Target {
    /** Texts to start from. One that has ever broken the parser stays here. */
    List<String> samples();

    /** Returns if the parser has read the text soundly, or has refused it in the way that it promises. */
    void check(String text);

    /** Runs a parser whose way to refuse is an {@link IllegalArgumentException} with advice. */
    static <T> Optional<T> unlessRefused(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (IllegalArgumentException refusal) {
            // A subclass, such as NumberFormatException, has slipped through with a message that is not ours.
            if (refusal.getClass() != IllegalArgumentException.class || refusal.getMessage() == null) {
                throw refusal;
            }
            return Optional.empty();
        }
    }
}
