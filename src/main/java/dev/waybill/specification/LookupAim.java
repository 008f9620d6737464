package dev.waybill.specification;

import dev.waybill.expression.Mention;
import dev.waybill.expression.Value;
import dev.waybill.expression.Variable;
import dev.waybill.workflow.Call;
import dev.waybill.workflow.Lookup;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a lookup can tell its own write from all others, as far as what its expressions read shows. */
final class LookupAim {
    private LookupAim() {}

    /** Completes "the lookup of a step", if something is wrong with it. */
    static Optional<String> flaw(Subject subject) {
        Lookup lookup = subject.action().lookup();
        if (lookup == null) {
            return Optional.empty();
        }
        List<Mention> read = Stream.concat(
                        mentions(lookup.call()), lookup.matches().mentions())
                .toList();
        if (read.stream().anyMatch(LookupAim::isOperationId)) {
            return sendsOperationId(subject)
                    ? Optional.empty()
                    : Optional.of(
                            "searches for op.id, which the write never sends, so it may miss a write that happened");
        }
        return read.stream().anyMatch(mention -> identifies(mention, subject))
                ? Optional.empty()
                : Optional.of("does not depend on the operation, so it may take another's record for its own");
    }

    private static boolean isOperationId(Mention mention) {
        return mention.covers(Variable.OP, "id");
    }

    /** A message and a route get it as a header. */
    private static boolean sendsOperationId(Subject subject) {
        Call call = subject.action().call();
        return call.destination().isEmpty()
                || subject.action().keyPlaceAt(subject.destination()).isPresent()
                || mentions(call).anyMatch(LookupAim::isOperationId);
    }

    /** Without a key nothing says which part of the input is the identity, and the missing key has its own warning. */
    private static boolean identifies(Mention mention, Subject subject) {
        Value key = subject.workflow().key();
        String field = mention.field();
        // All the items of a list share what their run has.
        boolean alone = subject.each() == null;
        return switch (mention.variable()) {
            case ITEM, INDEX, RESULT -> true;
            case RUN, STEPS -> alone;
            case INPUT -> alone && (key == null || field == null || key.reads(Variable.INPUT, field));
            case OP, RESPONSE, EVENT -> false;
        };
    }

    private static Stream<Mention> mentions(Call call) {
        if (call instanceof Call.Http http) {
            return Stream.concat(
                    http.path().mentions(), mentions(http.query(), http.headers(), http.body(), http.form()));
        }
        if (call instanceof Call.Sql sql) {
            return mentions(sql.params());
        }
        return mentions(call instanceof Call.Route route ? route.body() : ((Call.Jms) call).body());
    }

    private static Stream<Mention> mentions(@Nullable Value... values) {
        return Stream.of(values).filter(Objects::nonNull).flatMap(Value::mentions);
    }
}
