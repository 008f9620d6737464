package dev.waybill.tools.drill;

import com.google.common.collect.Lists;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.definition.workflow.Child;
import dev.waybill.tools.drill.checks.Exercise;
import dev.waybill.tools.drill.checks.NoEvidenceException;
import dev.waybill.tools.drill.proxy.Arrival;
import dev.waybill.tools.drill.proxy.ForwardedWrite;
import dev.waybill.tools.sandbox.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One run of the workflow with its children, and all that their destinations answered. Its check sees only the run that has the
 * drilled write, which is called its subject.
 */
public final class Trial {
    private static final Duration POLL = Duration.ofMillis(100);

    private record Place(String run, OperationKey key) {}

    private final DrillContext rig;
    private final String id;
    private final JsonNode input;
    private final Exercise exercise;
    private final List<OperationKey> toTheSubject;
    private final Stalls stalls;
    private final Map<Place, List<ForwardedWrite>> deliveries = new ConcurrentHashMap<>();
    private final Set<Place> arrived = ConcurrentHashMap.newKeySet();
    private final AtomicInteger underway = new AtomicInteger();
    private final CountDownLatch begun = new CountDownLatch(1);
    private volatile boolean over;

    /** @param toTheSubject the operations whose children lead down to it */
    Trial(DrillContext rig, int number, Exercise exercise, List<OperationKey> toTheSubject) {
        this.rig = rig;
        this.id = rig.plan().inputs().id(number);
        this.input = rig.plan().inputs().of(number);
        this.exercise = exercise;
        this.toTheSubject = toTheSubject;
        rig.ledger().follow(id);
        this.stalls = new Stalls(
                rig.plan(),
                (run, key) -> underway.get() > 0 || !deliveries(run, key).isEmpty());
    }

    public String id() {
        return id;
    }

    public DrillContext rig() {
        return rig;
    }

    Exercise exercise() {
        return exercise;
    }

    /** Its subject, as it is now. The trial must have been submitted. */
    public Run run() {
        Run top = rig.ledger().read(id);
        return subject()
                .orElseThrow(() -> new NoEvidenceException(
                        top.state() == RunState.COMPLETED
                                ? "the run had no child of its own there; make the child's key differ between trials"
                                : stopOf(top)));
    }

    /** All its runs, as they are now. */
    public List<Run> family() {
        rig.ledger().read(id);
        return rig.ledger().family(id);
    }

    /** The runs that have the step, as they were last read. */
    List<Run> knownRunsOf(DrilledStep step) {
        List<Run> family = rig.ledger().family(id);
        List<Run> level = family.stream().filter(run -> run.id().equals(id)).toList();
        for (Child child : step.parents()) {
            level = childrenOf(level, key -> key.step().equals(child.id()), family);
        }
        return level;
    }

    /** The operations whose children lead down to one of its runs. */
    List<OperationKey> wayTo(Run run) {
        Entry.ChildOf origin = run.family().origin();
        return origin == null
                ? List.of()
                : Stream.concat(wayTo(rig.ledger().read(origin.parent())).stream(), Stream.of(origin.step()))
                        .toList();
    }

    public boolean tookOver(OperationKey key) {
        return subject().filter(run -> rig.ledger().tookOver(run.id(), key)).isPresent();
    }

    /** Those of its subject. */
    public List<ForwardedWrite> deliveries(OperationKey key) {
        return subject().map(run -> deliveries(run, key)).orElse(List.of());
    }

    List<ForwardedWrite> deliveries(Run run, OperationKey key) {
        return List.copyOf(deliveries.getOrDefault(new Place(run.id(), key), List.of()));
    }

    /** Returns whether the node took it for a copy. */
    public boolean submit(NodeApi node, String requestId) throws InterruptedException {
        return node.submit(rig.plan().workflow().name(), requestId, input);
    }

    /** Submits its request, and sees the run to its end. */
    public Run carryOut() throws InterruptedException {
        submit(rig.first(), id);
        return awaitEnd();
    }

    /** Returns its subject, once its own run has ended. */
    public Run awaitEnd() throws InterruptedException {
        waitUntil(top -> top.ended() != null && underway.get() == 0);
        return run();
    }

    boolean hasCompleted() {
        return rig.ledger().read(id).state() == RunState.COMPLETED;
    }

    /** Cancels its run, which must have completed, and sees the undos to their end. */
    public Run undo() throws InterruptedException {
        if (!hasCompleted()) {
            throw new NoEvidenceException(stopOf(rig.ledger().read(id)));
        }
        rig.first().cancel(id);
        return awaitEnd();
    }

    /** Waits for its subject to get there. */
    public Run await(Predicate<Run> there) throws InterruptedException {
        waitUntil(top -> subject().map(there::test).orElse(top.ended() != null));
        return subject().orElseGet(this::run);
    }

    /** Meanwhile it resolves the cases of all its runs. */
    private void waitUntil(Predicate<Run> there) throws InterruptedException {
        begun.countDown();
        Run top = rig.ledger().read(id);
        while (true) {
            // Read before the test, so that a case which the test waits for is never resolved here.
            List<Run> family = rig.ledger().family(id);
            if (there.test(top)) {
                return;
            }
            for (Run run : Lists.reverse(family)) {
                Optional<String> stall = stalls.in(run);
                if (stall.isPresent()) {
                    throw new NoEvidenceException(stall.get());
                }
                // The operator goes by what the destinations answered, and so waits for their answers.
                if (!run.openCases().isEmpty() && underway.get() == 0) {
                    new Operator(this, run, run.openCases().get(0)).resolve(rig.first());
                }
            }
            long since = System.nanoTime();
            Thread.sleep(POLL.toMillis());
            top = rig.ledger().read(id, since);
        }
    }

    /** As it was last read. */
    private Optional<Run> subject() {
        List<Run> family = rig.ledger().family(id);
        List<Run> level = family.stream().filter(run -> run.id().equals(id)).toList();
        for (OperationKey step : toTheSubject) {
            level = childrenOf(level, step::equals, family);
        }
        return level.stream().findFirst();
    }

    private static List<Run> childrenOf(List<Run> parents, Predicate<OperationKey> step, List<Run> family) {
        return family.stream()
                .filter(run -> {
                    Entry.ChildOf origin = run.family().origin();
                    return origin != null
                            && step.test(origin.step())
                            && parents.stream().anyMatch(parent -> parent.id().equals(origin.parent()));
                })
                .toList();
    }

    /** Returns once it has submitted its run, or has given up. */
    void awaitBeginning() throws InterruptedException {
        begun.await();
    }

    /** From now on the proxy lets nothing of it through. */
    void end() {
        over = true;
        begun.countDown();
    }

    public boolean over() {
        return over;
    }

    /** A write that comes after its deadline is lost, since Waybill counts on it never being sent so late. */
    public Optional<Reply> meet(
            Run run, Operation operation, String node, Function<ForwardedWrite, Optional<Reply>> relay)
            throws InterruptedException {
        var place = new Place(run.id(), operation.key());
        var arrival = new Arrival(run, operation, !arrived.contains(place), node, () -> deliver(run, operation), relay);
        if (Instant.now().isAfter(arrival.deadline())) {
            return Optional.empty();
        }
        arrived.add(place);
        return subject().filter(subject -> subject.id().equals(run.id())).isPresent()
                ? exercise.meet(arrival)
                : arrival.pass();
    }

    public Stalls stalls() {
        return stalls;
    }

    /** Why a run did not complete. */
    public static String stopOf(Run run) {
        Optional<String> asked = run.cases().stream()
                .filter(found -> found.resolution() != null
                        && Set.of(CaseAction.COMPENSATE, CaseAction.CLOSE)
                                .contains(found.resolution().action()))
                .map(found -> found.opened().reason())
                .findFirst();
        return "the run stopped: " + asked.orElseGet(() -> RunReport.of(run).summary());
    }

    private ForwardedWrite deliver(Run run, Operation operation) {
        underway.incrementAndGet();
        try {
            ForwardedWrite delivery = rig.upstream().write(run, operation);
            deliveries
                    .computeIfAbsent(new Place(run.id(), operation.key()), first -> new CopyOnWriteArrayList<>())
                    .add(delivery);
            stalls.note(operation.action().call().destination().orElseThrow(), delivery.signal());
            return delivery;
        } finally {
            underway.decrementAndGet();
        }
    }
}
