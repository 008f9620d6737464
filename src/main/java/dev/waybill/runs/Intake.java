package dev.waybill.runs;

import static dev.waybill.runs.Refusal.Kind.CONFLICT;
import static dev.waybill.runs.Refusal.Kind.FORBIDDEN;
import static dev.waybill.runs.Refusal.Kind.INVALID;
import static dev.waybill.runs.Refusal.Kind.UNAVAILABLE;
import static dev.waybill.runs.Refusal.Kind.UNREADABLE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.destination.Trace;
import dev.waybill.engine.Dispatcher;
import dev.waybill.expression.EvaluationException;
import dev.waybill.expression.Scope;
import dev.waybill.expression.Variable;
import dev.waybill.home.Client;
import dev.waybill.home.LiveSetup;
import dev.waybill.home.Settings;
import dev.waybill.home.Setup;
import dev.waybill.json.Json;
import dev.waybill.ledger.CancelledTasks;
import dev.waybill.ledger.Definitions;
import dev.waybill.ledger.Ledger;
import dev.waybill.ledger.Originals;
import dev.waybill.recovery.Entry;
import dev.waybill.recovery.Ids;
import dev.waybill.recovery.OperationKey;
import dev.waybill.recovery.Run;
import dev.waybill.recovery.TaskId;
import dev.waybill.recovery.Version;
import dev.waybill.report.Mask;
import dev.waybill.workflow.Budget;
import dev.waybill.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/**
 * Turns a request into a run, once. It tries to start the run first, and lets the ledger's constraints say whether the
 * request is a copy, so a new request costs no read.
 */
@Component
public class Intake {
    private static final int MAX_KEY_LENGTH = 500;
    private static final int MAX_VIOLATIONS_TOLD = 10;

    /** While a copy of the request is being committed, its run is taken but cannot be read yet. */
    private static final Duration PAUSE = Duration.ofMillis(5);

    private static final int MAX_PAUSES = 1000;

    private final LiveSetup setup;
    private final Definitions definitions;
    private final Dispatcher dispatcher;
    private final Ledger ledger;
    private final Originals originals;
    private final CancelledTasks cancelledTasks;
    private final Trace.Sampling sampling;
    private final InstantSource clock;
    private final List<Consumer<Run>> repeatListeners = new CopyOnWriteArrayList<>();

    Intake(
            LiveSetup setup,
            Definitions definitions,
            Dispatcher dispatcher,
            Ledger ledger,
            Originals originals,
            CancelledTasks cancelledTasks,
            Trace.Sampling sampling,
            InstantSource clock) {
        this.setup = setup;
        this.definitions = definitions;
        this.dispatcher = dispatcher;
        this.ledger = ledger;
        this.originals = originals;
        this.cancelledTasks = cancelledTasks;
        this.sampling = sampling;
        this.clock = clock;
    }

    /** The listener hears of each request that starts nothing because it is a copy, which the ledger does not record. */
    public void onRepeat(Consumer<Run> listener) {
        repeatListeners.add(listener);
    }

    /** Returns once the run is durable. */
    public Receipt submit(Submission request, Client client) {
        if (!client.maySubmit(request.workflow())) {
            throw FORBIDDEN.because(client.name() + " may not submit " + request.workflow());
        }
        for (int pauses = 0; pauses < MAX_PAUSES; pauses++) {
            Optional<Receipt> receipt = tryToSubmit(request, client);
            if (receipt.isPresent()) {
                return receipt.get();
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        throw UNAVAILABLE.because("the ledger has not yet confirmed an earlier copy of this request; send it again");
    }

    private Optional<Receipt> tryToSubmit(Submission request, Client client) {
        Setup live = setup.get();
        Workflow workflow;
        String key;
        try {
            workflow = admit(request, live);
            key = keyOf(request, workflow);
        } catch (Refusal refusal) {
            // The workflow may have changed or gone since the first copy of this request was taken.
            return Optional.of(asCopy(request, client, null).orElseThrow(() -> refusal));
        }
        String id = request.id();
        if (id == null) {
            Optional<Originals.Original> last = originals.byKey(workflow.name(), key, request.input());
            if (last.isPresent() && !last.get().windowPassed(clock.instant())) {
                return Optional.of(duplicate(request, client, last.get(), "key"));
            }
            // Copies that race derive the same id, and nobody who lacks the ledger's identity can take it beforehand.
            String lineage = "key " + workflow.name() + "\0" + key + "\0"
                    + last.map(Originals.Original::run).orElse("");
            id = workflow.name() + "-" + Ids.digest(ledger.identity() + lineage).substring(0, 16);
        }
        Entry.Accepted accepted = accept(id, request, client, workflow, key, live.settings());
        List<Entry> entries = Stream.concat(Stream.of(accepted), replyTo(request, false).stream())
                .toList();
        return dispatcher
                .start(Run.start(workflow, accepted), entries)
                .map(run -> new Receipt(run, false))
                .or(() -> asCopy(request, client, key))
                .or(() -> refuseIfCancelled(TaskId.of(accepted), request, client, key));
    }

    private Optional<Receipt> refuseIfCancelled(TaskId task, Submission request, Client client, @Nullable String key) {
        if (cancelledTasks.find(task).isEmpty()) {
            return Optional.empty();
        }
        // A copy of the request may have got in just ahead of the cancellation.
        return Optional.of(asCopy(request, client, key)
                .orElseThrow(() -> CONFLICT.because("the task " + Json.write(task.correlationId())
                        + " is cancelled, and takes no new runs; new work needs a new correlationId")));
    }

    private static Workflow admit(Submission request, Setup live) {
        Workflow workflow = live.workflows().get(request.workflow());
        if (workflow == null) {
            throw INVALID.because(
                    "there is no workflow " + Json.write(request.workflow()) + "; GET /v1/workflows lists them");
        }
        if (request.id() == null && workflow.key() == null) {
            throw UNREADABLE.because("the request has no \"id\", and " + workflow.name()
                    + " has no key, so a repeat could not be recognised");
        }
        List<String> violations =
                workflow.input() == null ? List.of() : workflow.input().violations(request.input());
        if (!violations.isEmpty()) {
            throw INVALID.because("the input does not fit " + workflow.name() + ": "
                    + Mask.of(workflow.mask(), request.input())
                            .sentence(violations.stream()
                                    .limit(MAX_VIOLATIONS_TOLD)
                                    .collect(joining("; "))));
        }
        return workflow;
    }

    private static @Nullable String keyOf(Submission request, Workflow workflow) {
        if (workflow.key() == null) {
            return null;
        }
        try {
            JsonNode value = workflow.key().evaluate(Scope.EMPTY.with(Variable.INPUT, request.input()));
            String key = value.isString() ? value.stringValue() : Json.canonical(value);
            if (value.isNull() || key.isBlank() || key.length() > MAX_KEY_LENGTH || key.indexOf(0) >= 0) {
                throw INVALID.because("the input gives no usable key: it must have 1 to " + MAX_KEY_LENGTH
                        + " characters, none of them NUL");
            }
            return key;
        } catch (EvaluationException e) {
            throw INVALID.because("the input gives no key: " + e.reason());
        }
    }

    private Entry.Accepted accept(
            String id, Submission request, Client client, Workflow workflow, @Nullable String key, Settings settings) {
        UUID seed = Ids.derive(ledger.identity(), id);
        var policies = new LinkedHashMap<OperationKey, Version>();
        for (OperationKey operation : OperationKey.allIn(workflow)) {
            String name = settings.policyName(operation.actionIn(workflow), seed);
            policies.put(
                    operation,
                    definitions.versionOf(
                            name, requireNonNull(settings.policies().get(name))));
        }
        return new Entry.Accepted(
                clock.instant(),
                id,
                seed,
                definitions.versionOf(workflow),
                policies,
                client.name(),
                requireNonNullElse(request.correlationId(), id),
                requireNonNullElse(request.priority(), workflow.priority()),
                request.input(),
                key,
                sampling.traceparent(request.traceparent(), seed),
                client.budget().equals(Budget.NONE) ? null : client.budget());
    }

    /** The run that has the request's id or holds its key, if there is one. */
    private Optional<Receipt> asCopy(Submission request, Client client, @Nullable String key) {
        String id = request.id();
        Optional<Originals.Original> named = id == null ? Optional.empty() : originals.byId(id, request.input());
        if (named.isPresent()) {
            return Optional.of(duplicate(request, client, named.get(), "id"));
        }
        Originals.Original keyed = request.workflow().indexOf(0) >= 0
                ? null
                : originals.byKey(request.workflow(), key, request.input()).orElse(null);
        if (keyed == null || (id != null && !keyed.holdsKey())) {
            return Optional.empty();
        }
        Instant now = clock.instant();
        if (keyed.windowPassed(now)) {
            originals.expireKey(keyed.run(), now);
            return Optional.empty();
        }
        requireSame(request, client, keyed, "key");
        boolean raced = id != null && !originals.alias(id, keyed.run());
        return raced ? asCopy(request, client, key) : Optional.of(duplicate(request, client, keyed, "key"));
    }

    private Receipt duplicate(Submission request, Client client, Originals.Original original, String shared) {
        requireSame(request, client, original, shared);
        Run first = ledger.amend(original.run(), run -> replyTo(request, true)).orElseThrow();
        repeatListeners.forEach(listener -> listener.accept(first));
        return new Receipt(first, true);
    }

    private static void requireSame(Submission request, Client client, Originals.Original original, String shared) {
        String difference = !original.client().equals(client.name())
                ? "from another client"
                : !original.workflow().equals(request.workflow())
                        ? "for another workflow"
                        : original.sameInput() ? null : "with another input";
        if (difference != null) {
            String advice = shared.equals("id") || !original.holdsKey() ? "; new work needs a new id" : "";
            throw new Refusal(
                    CONFLICT,
                    "the run %s has this %s, %s%s".formatted(Json.write(original.run()), shared, difference, advice),
                    original.run());
        }
    }

    private List<Entry> replyTo(Submission request, boolean duplicate) {
        return request.replyTo() == null
                ? List.of()
                : List.of(new Entry.ReplyRequested(clock.instant(), request.replyTo(), duplicate));
    }
}
