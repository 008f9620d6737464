package dev.waybill.drill;

import static java.util.Objects.requireNonNull;

import dev.waybill.expression.Value;
import dev.waybill.expression.Variable;
import dev.waybill.home.Settings;
import dev.waybill.recovery.Operation;
import dev.waybill.recovery.OperationKey;
import dev.waybill.recovery.Run;
import dev.waybill.workflow.Action;
import dev.waybill.workflow.Address;
import dev.waybill.workflow.Call;
import dev.waybill.workflow.Callback;
import dev.waybill.workflow.Destination;
import dev.waybill.workflow.Lookup;
import dev.waybill.workflow.Method;
import dev.waybill.workflow.Policy;
import dev.waybill.workflow.Risk;
import dev.waybill.workflow.Undo;
import dev.waybill.workflow.Workflow;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call that changes something, with what its workflow and its destination claim of it. */
record DrilledWrite(OperationKey key, Workflow workflow, Settings settings) {
    Action action() {
        return key.actionIn(workflow);
    }

    @Nullable
    Destination destination() {
        return settings.destinationOf(action().call());
    }

    boolean overHttp() {
        return action().call() instanceof Call.Http;
    }

    Optional<DrilledWrite> undo() {
        return workflow.step(key.step()).undo() instanceof Undo.By
                ? Optional.of(new DrilledWrite(key.undo(), workflow, settings))
                : Optional.empty();
    }

    boolean keyed() {
        return action().keyedAt(destination());
    }

    boolean absorbsRepeats() {
        return keyed() || action().harmless();
    }

    boolean deletes() {
        return action().call() instanceof Call.Http http && http.method() == Method.DELETE;
    }

    boolean refreshesToken() {
        Destination destination = destination();
        return destination != null
                && destination.address() instanceof Address.Http http
                && http.credentials().refreshable();
    }

    /** Whether the drill can make its lookup itself. */
    boolean searchable() {
        Lookup lookup = action().lookup();
        return lookup != null && lookup.call() instanceof Call.Http;
    }

    Optional<Duration> settle() {
        return Optional.ofNullable(action().lookup()).map(Lookup::settle);
    }

    /** What should follow when the destination has the write, and Waybill has not heard so. */
    Ending afterLostReply() {
        if (action().lookup() != null) {
            return Ending.FOUND;
        }
        if (repeatedInDoubt()) {
            return Ending.SENT_AGAIN;
        }
        Callback callback = action().callback();
        return callback == null || readsTheAnswer(callback.correlation()) ? Ending.PERSON : Ending.WEBHOOK;
    }

    /** What should follow when the destination does not have the write, and Waybill cannot know. */
    Ending afterLostRequest() {
        if (repeatedInDoubt()) {
            return Ending.SENT_AGAIN;
        }
        return settle().isPresent() && everRepeated() ? Ending.PROVEN_ABSENT : Ending.PERSON;
    }

    Operation confirmedIn(Run run) {
        return run.find(key).filter(Operation::confirmed).orElseThrow(() -> new NoEvidenceException(Trial.stopOf(run)));
    }

    void requireSearchable() {
        if (!searchable()) {
            throw new NoEvidenceException("its lookup is not an HTTP call, and the drill makes no others");
        }
    }

    private boolean repeatedInDoubt() {
        return absorbsRepeats() && everRepeated() && (risk() != Risk.HIGH_IMPACT || action().lookup() != null);
    }

    private boolean everRepeated() {
        Policy policy = requireNonNull(settings.policies().get(settings.policyName(action())));
        return risk() != Risk.IRREVERSIBLE && policy.attempts() > 1;
    }

    private Risk risk() {
        return action().riskAt(destination());
    }

    private static boolean readsTheAnswer(@Nullable Value value) {
        return value != null && (value.reads(Variable.RESPONSE, "body") || value.reads(Variable.RESPONSE, "headers"));
    }
}
