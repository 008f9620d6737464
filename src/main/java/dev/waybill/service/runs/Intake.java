package dev.waybill.service.runs;

import static dev.waybill.service.Refusal.Kind.CONFLICT;
import static dev.waybill.service.Refusal.Kind.FORBIDDEN;
import static dev.waybill.service.Refusal.Kind.UNAVAILABLE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.connector.Trace;
import dev.waybill.core.decision.Terms;
import dev.waybill.core.guard.GuardedWrite;
import dev.waybill.core.review.Decline;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.RepeatMarker;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.TaskId;
import dev.waybill.core.run.Version;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Step;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.engine.scheduler.Scheduler;
import dev.waybill.engine.scheduler.Start;
import dev.waybill.ledger.log.Definitions;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.queue.CancelledTasks;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.service.Failures;
import dev.waybill.service.Refusal;
import dev.waybill.service.Rights;
import dev.waybill.service.health.Readiness;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Ids;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/**
 * Turns a request into a run, once. It tries to start the run first, and lets the ledger's constraints say whether the
 * request is a copy, so most new requests cost no read.
 */
@Component
public record Intake(
        LiveSetup setup,
        Definitions definitions,
        Scheduler scheduler,
        Ledger ledger,
        DuplicateIndex duplicateIndex,
        DuplicateRequests copies,
        CancelledTasks cancelledTasks,
        Trace.Sampling sampling,
        InstantSource clock,
        Readiness readiness) {
    /** A request is tried again when the run in its way has just given up its key. */
    private static final int MAX_TRIES = 10;

    /** Returns once the run is durable. */
    public Receipt submit(Submission request, Client client) {
        return submit(request, client, null);
    }

    /** @param occasion of a model's request, which may be a retry under a new id */
    public Receipt submit(Submission request, Client client, @Nullable RepeatMarker occasion) {
        if (!client.maySubmit(request.workflow())) {
            throw FORBIDDEN.because(client.name() + " may not submit " + request.workflow());
        }
        return start(inheriting(Client.tenantOfTrigger(client.name()), request), client, occasion, List.of());
    }

    /**
     * Starts a child, which its parent's client needs no right to.
     *
     * @param opening what follows its acceptance, beginning with its origin
     */
    Receipt submitChild(Submission request, Client client, List<Entry> opening) {
        return start(inheriting(((Entry.ChildOf) opening.get(0)).tenant(), request), client, null, opening);
    }

    private Submission inheriting(@Nullable String tenant, Submission request) {
        Workflow workflow = setup.get().workflows().get(request.workflow());
        return tenant == null || (workflow != null && workflow.tenant() != null) ? request : request.inheriting(tenant);
    }

    private Receipt start(Submission request, Client client, @Nullable RepeatMarker occasion, List<Entry> opening) {
        requireRoom();
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            Optional<Receipt> receipt =
                    ledger.encryption().steadily(() -> tryToSubmit(request, client, occasion, opening));
            if (receipt.isPresent()) {
                return receipt.get();
            }
        }
        throw UNAVAILABLE.because("the ledger has not yet confirmed an earlier copy of this request; send it again");
    }

    /**
     * Tries to start the run of a write that has come through the guard, and returns once it is durable.
     *
     * @return nothing if its id or its key is taken
     */
    public Optional<Run> start(
            Submission request, Client client, @Nullable String tenant, Workflow workflow, GuardedWrite write) {
        requireRoom();
        Entry.Accepted accepted = accept(
                requireNonNull(request.id()),
                request,
                client,
                tenant,
                workflow,
                write.key(),
                write.hasKeyOfItsRecipe() && mayAsk(workflow, setup.settings())
                        ? declinedUnder(workflow, write.key(), write.essence())
                                .or(() -> declinedUnder(workflow, write.keyWithoutRepeat(), write.essence()))
                                .orElse(null)
                        : null,
                null,
                write,
                /* child= */ false,
                setup.settings());
        if (scheduler.start(Run.start(workflow, accepted), List.of(accepted)) instanceof Start.Started started) {
            return Optional.of(started.run());
        }
        if (cancelledTasks.find(TaskId.of(accepted)).isPresent()
                && duplicateIndex.byId(accepted.id(), write.essence()).isEmpty()) {
            throw cancelled(TaskId.of(accepted));
        }
        return Optional.empty();
    }

    private void requireRoom() {
        readiness.fullDisk().ifPresent(cause -> {
            throw Failures.unavailable(cause);
        });
    }

    private Optional<Receipt> tryToSubmit(
            Submission sent, Client client, @Nullable RepeatMarker given, List<Entry> opening) {
        Setup live = setup.get();
        Entry.ChildOf origin = opening.isEmpty() ? null : (Entry.ChildOf) opening.get(0);
        Workflow workflow;
        String tenant;
        String key;
        try {
            workflow = Requirements.workflowOf(sent, client, live);
            tenant = Requirements.tenantOf(sent, workflow, origin == null ? sent.inheritedTenant() : origin.tenant());
            Rights.requireTenant(client, tenant);
            key = Requirements.keyOf(sent, workflow, tenant);
        } catch (Refusal refusal) {
            // The workflow may have changed or gone since the first copy of this request was taken.
            return Optional.of(copies.find(sent, client, null).orElseThrow(() -> refusal));
        }
        Submission request = sent.withDefaultsOf(workflow);
        Optional<Receipt> stored = key == null || tenant != null
                ? Optional.empty()
                : Requirements.keyAsSpelt(request, workflow)
                        .filter(Predicate.not(key::equals))
                        .flatMap(spelt -> copies.find(request, client, spelt));
        if (stored.isPresent()) {
            return stored;
        }
        RepeatMarker occasion = key == null && live.writes(workflow) ? given : null;
        Optional<Receipt> retry = occasion == null ? Optional.empty() : copies.findRetry(request, client, occasion);
        if (retry.isPresent()) {
            return retry;
        }
        Decline declined = origin == null ? null : origin.declined();
        if (key != null && mayAsk(workflow, live.settings())) {
            // The copy is sought first, since a run that still holds the key may yet be declined.
            Optional<Receipt> copy = copies.find(request, client, key);
            if (copy.isPresent()) {
                return copy;
            }
            declined = declinedUnder(workflow, key, request.essence()).orElse(declined);
        }
        String id = request.id();
        if (id == null) {
            Optional<DuplicateIndex.Original> last = duplicateIndex.byKey(workflow.name(), key, request.essence());
            if (last.isPresent() && !last.get().windowPassed(clock.instant())) {
                return Optional.of(copies.duplicate(request, client, last.get(), DuplicateRequests.Shared.KEY));
            }
            // Copies that race derive the same id, and nobody who lacks the ledger's identity can take it beforehand.
            String lineage = "key " + workflow.name() + "\0" + key + "\0"
                    + last.map(DuplicateIndex.Original::run).orElse("");
            String digest = ledger.encryption().digests().stored(Ids.digest(ledger.identity() + lineage));
            id = workflow.name() + "-" + digest.substring(0, 16);
        }
        Entry.Accepted accepted = accept(
                id, request, client, tenant, workflow, key, declined, occasion, null, origin != null, live.settings());
        List<Entry> entries = Stream.of(List.<Entry>of(accepted), opening, request.replyEntries(accepted.at(), false))
                .flatMap(List::stream)
                .toList();
        if (scheduler.start(Run.start(workflow, accepted), entries) instanceof Start.Started started) {
            return Optional.of(new Receipt(started.run(), false));
        }
        return copies.find(request, client, key).or(() -> refuseIfCancelled(TaskId.of(accepted), request, client, key));
    }

    private Optional<Decline> declinedUnder(Workflow workflow, String key, JsonNode input) {
        return duplicateIndex
                .byKey(workflow.name(), key, input)
                .flatMap(last -> ledger.load(last.run()))
                .map(last -> Decline.firstOf(last.run()));
    }

    /** Whether a step, its destination or a child may ask for an approval. */
    private static boolean mayAsk(Workflow workflow, Settings settings) {
        return !workflow.children().isEmpty()
                || workflow.steps().stream().map(Step::action).anyMatch(action -> {
                    Destination destination = settings.destinationOf(action.call());
                    return action.approval() != null
                            || (destination != null && destination.admittance().approval() != null);
                });
    }

    private Optional<Receipt> refuseIfCancelled(TaskId task, Submission request, Client client, @Nullable String key) {
        if (cancelledTasks.find(task).isEmpty()) {
            return Optional.empty();
        }
        // A copy of the request may have got in just ahead of the cancellation.
        return Optional.of(copies.find(request, client, key).orElseThrow(() -> cancelled(task)));
    }

    private static Refusal cancelled(TaskId task) {
        return CONFLICT.because("the task " + Json.write(task.correlationId())
                + " is cancelled, and takes no new runs; new work needs a new correlationId");
    }

    private Entry.Accepted accept(
            String id,
            Submission request,
            Client client,
            @Nullable String tenant,
            Workflow workflow,
            @Nullable String key,
            @Nullable Decline declined,
            @Nullable RepeatMarker occasion,
            @Nullable GuardedWrite guarded,
            boolean child,
            Settings settings) {
        Instant now = clock.instant();
        // A child's id is that of an operation, and so is never used again.
        UUID seed = Ids.derive(
                ledger.identity(), child ? id : Terms.of(settings.lifetimes()).nameOf(id, now));

        return new Entry.Accepted(
                now,
                id,
                seed,
                definitions.versionOf(workflow),
                definitions.policiesOf(workflow, seed, settings),
                client.name(),
                requireNonNullElse(request.correlationId(), id),
                requireNonNullElse(request.priority(), workflow.priority()),
                workflow.input() == null ? request.input() : workflow.input().normalized(request.input()),
                key,
                sampling.traceparent(request.traceparent(), seed),
                client.budget().equals(Budget.NONE) ? null : client.budget(),
                declined,
                occasion,
                guarded,
                canariesOf(settings),
                tenant,
                settings.vars().readBy(workflow));
    }

    private @Nullable List<Version> canariesOf(Settings settings) {
        List<Version> canaries = settings.canaries().values().stream()
                .filter(canary -> canary.share() > 0)
                .map(Settings.Canary::policy)
                .map(name -> definitions.versionOf(
                        name, requireNonNull(settings.policies().get(name))))
                .toList();
        return canaries.isEmpty() ? null : canaries;
    }
}
