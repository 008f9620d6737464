package dev.waybill.core.decision;

import dev.waybill.core.review.CaseKind;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Attempt;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What an operation needs now. */
public sealed interface Next {
    /** Whether it is to make a call now: a send, a lookup or a poll. */
    default boolean calls() {
        return this instanceof Send || this instanceof LookUp || this instanceof PollAt;
    }

    record Send() implements Next {}

    /** @param later null while the operation's own outcome is sought */
    record LookUp(@Nullable Later later) implements Next {
        public LookUp() {
            this(null);
        }

        public UUID idIn(Operation operation) {
            return later == null ? operation.id() : later.id();
        }

        public Entry.Looked answered(Operation operation, Instant began, Answer answer, Instant now) {
            return new Entry.Looked(
                    now,
                    operation.key(),
                    idIn(operation),
                    Attempt.Kind.LOOKUP,
                    began,
                    answer,
                    later == null ? null : Attempt.Role.LATER);
        }
    }

    /**
     * The write that one of the {@link LaterLooks} is about.
     *
     * @param keyTaken whether another run has taken this one's key, and its lookup would find that run's records too
     */
    record Later(OperationKey key, UUID id, boolean keyTaken) {}

    /** It is to be put in doubt, since the ledger may have lost an attempt. */
    record Doubt(Entry.Doubted entry) implements Next {}

    record PollAt(String url) implements Next {}

    record WaitUntil(Instant time) implements Next {}

    /** It calls nothing, and its time has come. */
    record TimeIsUp() implements Next {}

    /** A person has to decide. */
    record Ask(
            OperationKey key,
            CaseKind kind,
            String reason,
            @Nullable String team) implements Next {
        /** Of the team that owns the step. */
        public Ask(OperationKey key, CaseKind kind, String reason) {
            this(key, kind, reason, null);
        }

        static Ask about(Operation operation, CaseKind kind, String predicate) {
            return new Ask(operation.key(), kind, operation.key().describe() + " " + predicate);
        }

        public static Ask ofDefects(OperationKey key, int failures) {
            return new Ask(
                    key,
                    CaseKind.STUCK,
                    "the run failed inside Waybill %d times running at %s; the log has the cause"
                            .formatted(failures, key.describe()));
        }

        public static Ask ofOutgrowing(OperationKey key) {
            return new Ask(
                    key,
                    CaseKind.STUCK,
                    "the run has grown too large for this node's heap before " + key.describe()
                            + "; give the nodes a larger heap, and then let it try again");
        }

        static Ask ofContradiction(Operation operation) {
            return about(operation, CaseKind.DUPLICATE, "is not as the ledger has it: " + operation.contradiction());
        }
    }

    /** It has failed, nothing of it stands, and its fallback is to run. */
    record FallBack(String outcome, String reason) implements Next {}

    /** It will not happen, and {@code on-rejected} says what follows. */
    record Reject(String reason) implements Next {}

    /** It is confirmed, or nothing of it stands in a run that is to send nothing new. */
    record Done() implements Next {}
}
