package dev.waybill.engine.routes;

import static dev.waybill.testing.Steps.read;
import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.connector.Connector;
import dev.waybill.connector.Connectors;
import dev.waybill.connector.Delivery;
import dev.waybill.connector.Fingerprints;
import dev.waybill.connector.OutboundCall;
import dev.waybill.connector.limits.Limiter;
import dev.waybill.core.answer.CallResult;
import dev.waybill.core.decision.Gap;
import dev.waybill.core.decision.RunRules;
import dev.waybill.core.decision.Story;
import dev.waybill.core.decision.TaskAccount;
import dev.waybill.core.report.Audience;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.report.UndoPlan;
import dev.waybill.core.request.Freezing;
import dev.waybill.core.request.Request;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.review.Choice;
import dev.waybill.core.review.Review;
import dev.waybill.core.review.Revision;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunState;
import dev.waybill.core.run.Spend;
import dev.waybill.core.run.Version;
import dev.waybill.definition.config.Settings;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.definition.destination.Policy;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.engine.scheduler.Overruns;
import dev.waybill.engine.scheduler.WorkerPool;
import dev.waybill.engine.session.Journal;
import dev.waybill.engine.session.RunSession;
import dev.waybill.ledger.log.Append;
import dev.waybill.ledger.log.Custody;
import dev.waybill.ledger.log.StoredRun;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.Share;
import dev.waybill.testing.Declared;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.Shares;
import dev.waybill.testing.Steps;
import dev.waybill.testing.TestClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;

/** The Camel shape on its own: the real routes, with the call route mocked and a list in place of the database. */
class WorkflowRoutesTest extends CamelTestSupport {
    private static final Version VERSION = new Version("w", 1);

    private Share share = Shares.ample();

    private static final CallResult LOST = CallResult.Fault.unknown("lost its reply");

    /** Commits and calls, in the order in which they happened. */
    private final List<String> log = new ArrayList<>();

    private final List<Append> appends = new ArrayList<>();
    private final Map<String, Deque<CallResult>> scripts = new HashMap<>();
    private Policy policy = new Policy(3, Duration.ofMillis(1), 1, Duration.ofMillis(1), 0, Duration.ofHours(1));
    private Predicate<Append> commits = append -> true;
    private RunSession carried;
    private Budget taskBudget;
    private Duration waitForAPermit = Duration.ZERO;
    private Supplier<TaskAccount> account = () -> TaskAccount.EMPTY;
    private final AtomicInteger admitted = new AtomicInteger();
    private final TestClock clock = new TestClock();
    private String properties = "";
    private List<Gap> gaps = List.of();
    private DecisionContexts contexts;
    private RouteRegistry routes;

    @Override
    protected RouteBuilder createRouteBuilder() {
        return new RouteBuilder() {
            @Override
            public void configure() {
                from("direct:calls").to("mock:calls");
            }
        };
    }

    @BeforeEach
    void startTheEngine() {
        contexts = new DecisionContexts(
                version -> policy,
                new Connectors(List.of(new Mocked("http"), new Mocked("jms")), null, context),
                run -> account.get(),
                () -> gaps,
                run -> false);
        routes = new RouteRegistry(
                template,
                this::settings,
                contexts,
                clock,
                Threading.real(),
                new NoLimits(),
                new Overruns((run, news) -> {}, clock),
                (point, run) -> {});
        getMockEndpoint("mock:calls").whenAnyExchangeReceived(exchange -> {
            Request.Http request = (Request.Http)
                    exchange.getMessage().getBody(OutboundCall.class).request();
            String call = request.method() + " " + request.path();
            log.add(call);
            CallResult scripted = scripts.getOrDefault(call, new ArrayDeque<>()).poll();
            exchange.getMessage()
                    .setBody(
                            scripted != null
                                    ? scripted
                                    : CallResult.Response.ok(Json.object().put("id", 1)));
        });
    }

    @Test
    void aWorkflowIsARouteForEachStepAndEachUndo() {
        routes.prepare(VERSION, accepted(undoable("a"), write("b")).run().workflow());

        assertThat(routeIds())
                .containsExactlyInAnyOrder(
                        "w@1", "w@1/a", "w@1/a/attempt", "w@1/a/undo", "w@1/a/undo/attempt", "w@1/b", "w@1/b/attempt");
    }

    @Test
    void anOldVersionKeepsItsRoutesWhileARunComesBackToThem() {
        Workflow workflow = accepted(write("a")).run().workflow();
        routes.prepare(VERSION, workflow);
        Route compiled = context.getRoute("w@1/a");

        for (int poll = 0; poll < 3; poll++) {
            clock.advance(RouteRegistry.KEPT_WHILE_IDLE.dividedBy(2));
            routes.retain(Set.of());
            routes.prepare(VERSION, workflow);
        }
        assertThat(context.getRoute("w@1/a")).isSameAs(compiled);

        clock.advance(RouteRegistry.KEPT_WHILE_IDLE.plusSeconds(1));
        routes.retain(Set.of());
        assertThat(routeIds()).isEmpty();
    }

    @Test
    void eachIntentIsCommittedBeforeItsCallAndNStepsCostNPlusOneCommits() throws InterruptedException {
        getMockEndpoint("mock:calls").expectedMessageCount(2);

        carry(accepted(write("a"), write("b")));

        getMockEndpoint("mock:calls").assertIsSatisfied();
        assertThat(log)
                .containsExactly(
                        "[Accepted, Frozen, Sent]",
                        "POST /a",
                        "[Answered, Frozen, Sent]",
                        "POST /b",
                        "[Answered, Ended]");
    }

    @Test
    void aRedeliveryDecidesAgainAndRecordsItsOwnIntent() {
        script("POST /keyed", LOST);

        assertThat(carry(accepted(write("keyed"))).state()).isEqualTo(RunState.COMPLETED);
        assertThat(log)
                .filteredOn(line -> line.contains("Sent") || line.startsWith("POST"))
                .map(line -> line.replaceAll(".*Sent.*", "intent"))
                .containsExactly("intent", "POST /keyed", "intent", "POST /keyed");
    }

    @Test
    void aLongWaitParksTheRunInsteadOfHoldingItsThread() {
        policy = new Policy(3, Duration.ofMinutes(5), 1, Duration.ofMinutes(5), 0, Duration.ofHours(1));
        script("GET /a", LOST);

        Run run = carry(accepted(read("a"), write("b")));

        Instant ended = run.operation(OperationKey.call("a")).attempts().get(0).endedAt();
        assertThat(lastAppend().custody()).isEqualTo(new Custody.Release(ended.plus(Duration.ofMinutes(5)), null));
        assertThat(log).doesNotContain("POST /b");
    }

    @Test
    void theDeadLetterChannelOpensTheCaseAndNothingGoesOnOrIsUndone() {
        script("POST /b", LOST);

        Run run = carry(accepted(undoable("a"), write("b"), write("c")));

        assertThat(run.openCases()).extracting(Case::kind).containsExactly(CaseKind.UNKNOWN_OUTCOME);
        assertThat(calls()).containsExactly("POST /a", "POST /b");
    }

    @Test
    void completionsUndoInReverseOnceTheStopIsRecorded() {
        script("POST /c", new CallResult.Response(400, Map.of(), Json.NULL, "", false, null));

        assertThat(carry(accepted(undoable("a"), undoable("b"), undoable("c"))).state())
                .isEqualTo(RunState.COMPENSATED);
        assertThat(log)
                .endsWith(
                        "POST /c",
                        "[Answered, Stopped, Frozen, Sent]",
                        "DELETE /b/1",
                        "[Answered, Frozen, Sent]",
                        "DELETE /a/1",
                        "[Answered, Ended]");
    }

    @Test
    void resumingPassesOverWhatIsSettledAndRegistersItsUndosAgain() {
        script("POST /c", new CallResult.Response(400, Map.of(), Json.NULL, "", false, null));
        commits = append -> !append.after().undone(OperationKey.call("b"));
        assertThatThrownBy(() -> carry(accepted(undoable("a"), undoable("b"), write("c"))))
                .isInstanceOf(RunSession.Overtaken.class);
        commits = append -> true;
        log.clear();

        RunSession resumed = sessionOf(new StoredRun(lastAppend().after(), appends.size(), null, 0, 0));
        resumed.record(new Entry.TakenOver(Instant.now(), OperationKey.undo("b")));
        resumed.record(new Entry.Vouched(Instant.now(), OperationKey.undo("b"), Json.NULL, null));

        assertThat(carry(resumed).state()).isEqualTo(RunState.COMPENSATED);
        assertThat(calls()).containsExactly("DELETE /a/1");
    }

    @Test
    void aMessageInDoubtIsNotRepeatedAtAnotherBroker() {
        RunSession session = accepted(Steps.step("tell", "jms: queue:orders"));
        OperationKey tell = OperationKey.call("tell");
        Instant past = Instant.now().minusSeconds(60);
        session.record(Freezing.begin(session.run(), tell, Map.of(), past));
        session.record(new Entry.Sent(past, tell, 1, Duration.ofSeconds(1), "another broker", null, Spend.NOTHING));
        session.record(new Entry.TakenOver(past, tell));

        assertThat(carry(session).openCases()).extracting(Case::kind).containsExactly(CaseKind.UNKNOWN_OUTCOME);
        assertThat(calls()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"step", "destination"})
    void afterARestoreAWriteIsDoubtedBeforeItsApprovalAndItsKeyDoesNotLetItPass(String asker) throws Exception {
        restore();

        Run run = carry(accepted(needingApproval(asker)));
        run = resolve(run, CaseKind.UNKNOWN_OUTCOME, CaseAction.RESEND);
        assertThat(calls()).isEmpty();

        assertThat(resolve(run, CaseKind.APPROVAL, CaseAction.APPROVE).state()).isEqualTo(RunState.COMPLETED);
        assertThat(calls()).containsExactly("POST /keyed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"step", "destination"})
    void afterARestoreAWriteThatIsProvenAbsentStillNeedsItsApproval(String asker) throws Exception {
        restore();
        script("GET /keyed", Story.response(200, "{\"results\": []}"));

        Run run = carry(accepted(needingApproval(asker, Steps.lookup("keyed", "1ms"))));

        assertThat(resolve(run, CaseKind.APPROVAL, CaseAction.DECLINE).state()).isEqualTo(RunState.FAILED);
        assertThat(calls()).containsExactly("GET /keyed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"step", "destination"})
    void decliningACaseFromBeforeARestorePutsItsWriteInDoubtAndSendsNothing(String asker) throws Exception {
        Run run = carry(accepted(needingApproval(asker)));
        restore();
        properties = "";

        run = resolve(run, CaseKind.APPROVAL, CaseAction.DECLINE);

        assertThat(run.standing()).containsExactly("keyed");
        assertThat(resolve(run, CaseKind.UNKNOWN_OUTCOME, CaseAction.COMPENSATE).state())
                .isEqualTo(RunState.FAILED);
        assertThat(calls()).isEmpty();
    }

    @Test
    void aWriteThatWaitedWhenTheBackupWasTakenCannotBeGivenANewId() {
        Run run = carry(accepted(needingApproval("step")));
        OperationKey key = run.openCases().get(0).key();
        List<Entry> anew = List.of(run.operation(key).frozen());
        assertThat(contexts.forgottenAmong(anew, run, settings().destinations(), clock.instant()))
                .isEmpty();

        restore();

        assertThat(contexts.forgottenAmong(anew, run, settings().destinations(), clock.instant()))
                .hasValue(key);
    }

    @Test
    void aRestoredRunThatIsCancelledAsksAboutItsLaterWritesBeforeItUndoesAnything() throws Exception {
        Run run = carry(
                accepted(Steps.undoable("a"), Steps.step("s", "signal: go"), Steps.read("r"), write("b"), write("c")));
        restore();

        run = after(run, RunRules.cancel(run, "agent", clock.instant()));
        run = after(run, List.of());

        Case open = run.openCases().get(0);
        assertThat(open.opened().unchecked()).containsExactly("b", "c");
        assertThat(new Review(run, open).offered()).containsExactly(CaseAction.COMPENSATE, CaseAction.CLOSE);
        assertThat(calls()).containsExactly("POST /a");
        assertThat(resolve(run, CaseKind.REJECTED, CaseAction.COMPENSATE).state())
                .isEqualTo(RunState.COMPENSATED);
        assertThat(calls()).hasSize(2);
    }

    @Test
    void soDoesOneThatAPersonStopsAtACaseFromBeforeTheRestore() throws Exception {
        script("GET /r", Story.response(404, "{}"));
        Run run = carry(accepted(Steps.undoable("a"), Steps.read("r", "on-rejected: review"), write("b")));
        restore();

        run = resolve(run, CaseKind.REJECTED, CaseAction.COMPENSATE);

        assertThat(run.openCases().get(0).opened().unchecked()).containsExactly("b");
        assertThat(calls()).containsExactly("POST /a", "GET /r");
        assertThat(resolve(run, CaseKind.REJECTED, CaseAction.COMPENSATE).state())
                .isEqualTo(RunState.COMPENSATED);
    }

    @Test
    void afterARestoreARejectedReadDoesNotShowThatNothingWasWritten() throws Exception {
        restore();
        script("GET /unpaid", Story.response(404, "{}"));

        Run run = carry(accepted(Steps.read("unpaid"), write("pay")));

        assertThat(run.openCases().get(0).opened().reason()).contains("pay may have happened");
        assertThat(resolve(run, CaseKind.REJECTED, CaseAction.COMPENSATE).state())
                .isEqualTo(RunState.FAILED);
    }

    @Test
    void afterARestoreNobodyIsAskedAboutWritesThatCannotHaveBeenReached() {
        restore();
        script("GET /a", Story.response(200, "{\"results\": []}"));
        script("GET /r", Story.response(404, "{}"));

        Run run = carry(
                accepted(Steps.undoable("a", Steps.lookup("a", "1ms"), "undo: none"), Steps.read("r"), write("b")));

        assertThat(calls()).containsSubsequence("GET /a", "POST /a", "GET /r");
        assertThat(run.state()).isEqualTo(RunState.COMPENSATED);
    }

    @Test
    void norAboutThoseAfterAWaitThatWasNotOver() {
        Run run = carry(accepted(Steps.step("pause", "wait: 30d"), write("b")));
        clock.advance(Duration.ofDays(1));
        restore();

        assertThat(after(run, RunRules.cancel(run, "agent", clock.instant())).state())
                .isEqualTo(RunState.FAILED);
    }

    @Test
    void aWriteThatItsLookupFindsAfterARestoreMayHaveBeenFollowedByOthers() {
        restore();
        script("GET /a", Story.response(200, "{\"results\": [{\"id\": 1}]}"));

        Run run = carry(accepted(
                Steps.undoable("a", Steps.lookup("a", "1ms")), Steps.step("no", "fail: It cannot go on"), write("b")));

        assertThat(run.standing()).containsExactly("a", "b");
        assertThat(calls()).containsExactly("GET /a");
    }

    @Test
    void uncheckedWritesStandUntilAPersonSaysOtherwise() throws Exception {
        restore();
        Run run = carry(accepted(Steps.step("no", "fail: It cannot go on"), write("b")));
        var unchecked = new Choice(CaseAction.COMPENSATE, "unchecked", null, false, null, Revision.NONE, null);

        assertThatThrownBy(() -> new Review(run, run.openCases().get(0))
                        .resolve(unchecked, "reviewer", Map.of(), clock.instant()))
                .hasMessageContainingAll("b may have happened", "didNotHappen");
        Run closed = resolve(run, CaseKind.REJECTED, CaseAction.CLOSE);

        assertThat(closed.standing()).containsExactly("b");
        assertThat(RunReport.of(closed, false, Audience.AGENTS, RunReport.BRIEF).summary())
                .endsWith("was restored: b.");
        assertThat(UndoPlan.of(run).staying()).containsExactly("b");
    }

    @Test
    void withoutACommittedIntentThereIsNoCallAndWhatWasSeenIsKept() {
        commits = append -> {
            if (!appends.isEmpty()) {
                throw new DataAccessResourceFailureException("the ledger is down");
            }
            return true;
        };
        RunSession session = accepted(undoable("a"), write("b"));

        assertThatThrownBy(() -> carry(session)).isInstanceOf(DataAccessException.class);

        assertThat(calls()).containsExactly("POST /a");
        assertThat(session.uncommittedObservations())
                .extracting(seen -> ((Entry.Answered) seen).answer().outcome())
                .containsExactly(Outcome.CONFIRMED, Outcome.TRANSIENT);
    }

    @Test
    void theStartOfAChildIsDecidedAnewAfterACollision() {
        commits = append -> false;
        RunSession session = accepted(Steps.step("c", "workflow: other"));

        assertThatThrownBy(() -> carry(session)).isInstanceOf(RunSession.Overtaken.class);

        assertThat(session.run().operation(OperationKey.call("c")).awaitsWord()).isTrue();
        assertThat(session.uncommittedObservations()).isEmpty();
    }

    @Test
    void aCallGivesBackItsPlaceIfTheLedgerFailsJustAfterItWasAdmitted() {
        taskBudget = new Budget(5L, null, null, null);
        waitForAPermit = Duration.ofSeconds(1);
        account = () -> {
            if (admitted.get() > 0) {
                throw new DataAccessResourceFailureException("the ledger is down");
            }
            return TaskAccount.EMPTY;
        };

        assertThatThrownBy(() -> carry(accepted(write("a")))).isInstanceOf(DataAccessException.class);

        assertThat(calls()).isEmpty();
        assertThat(admitted).hasValue(0);
    }

    @Test
    void aRunThatHasEndedIsNotWokenForABranchThatWasWaiting() {
        getMockEndpoint("mock:calls").whenAnyExchangeReceived(exchange -> {
            Scenario.patiently()
                    .until(() -> carried.run().find(OperationKey.call("pause")).isPresent());
            exchange.getMessage().setBody(new CallResult.Response(400, Map.of(), Json.NULL, "", false, null));
        });

        Run run = carry(accepted(Steps.parallel("both", Steps.step("pause", "wait: 300d"), write("a"))));

        assertThat(run.state()).isEqualTo(RunState.FAILED);
        assertThat(lastAppend().custody()).isEqualTo(new Custody.Release(null, null));
    }

    @Test
    void branchesThatWaitForAWorkerOrForATimeHoldNoThread() {
        var branches = new ArrayList<String>();
        IntStream.range(0, 20)
                .forEach(i -> branches.addAll(
                        List.of(Steps.step("pause" + i, "wait: 1h"), write("a").replace("id: a", "id: a" + i))));
        getMockEndpoint("mock:calls").whenAnyExchangeReceived(exchange -> {
            // The run's own worker and eight of the pool. Threads that are changing hands soon leave.
            Scenario.patiently().until(() -> threadsInBranches() <= 9);
            exchange.getMessage().setBody(CallResult.Response.ok(Json.NULL));
        });

        Run run = carry(accepted(Steps.parallel("all", branches.toArray(String[]::new))));

        assertThat(run.confirmedWrites()).hasSize(20);
        assertThat(lastAppend().custody().wakeAt()).isAfter(clock.instant().plus(Duration.ofMinutes(59)));
    }

    private static long threadsInBranches() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack ->
                        Stream.of(stack).anyMatch(frame -> frame.getClassName().equals(BranchWorkers.class.getName())))
                .count();
    }

    private final class Mocked implements Connector {
        private final String kind;

        Mocked(String kind) {
            this.kind = kind;
        }

        @Override
        public String kind() {
            return kind;
        }

        @Override
        public Delivery send(OutboundCall call) {
            return Delivery.of(template.requestBody("direct:calls", call, CallResult.class));
        }

        @Override
        public String account(Call call, Destination destination, Fingerprints fingerprints) {
            return "";
        }
    }

    private final class NoLimits implements Permits {
        @Override
        public Limiter.Admission enter(Run run, Destination destination, Duration timeout) {
            admitted.incrementAndGet();
            clock.advance(waitForAPermit);
            return new Limiter.Admission.Admitted(Instant.EPOCH);
        }

        @Override
        public Limiter.Admission enterFirst(Run run, Destination destination, Duration timeout) {
            return enter(run, destination, timeout);
        }

        @Override
        public void depart(Destination destination) {}

        @Override
        public void leave(Run run, Destination destination, Answer answer, boolean write) {
            admitted.decrementAndGet();
        }
    }

    @Test
    void aRunThatHasOutgrownTheHeapStopsInACaseBeforeItsNextCall() {
        share = new Memory(2000, Path.of("unused")).forAnotherThread(Memory.Claimant.RUN);

        Run run = carry(accepted(Steps.write("a")));

        assertThat(run.openCases()).singleElement().satisfies(found -> {
            assertThat(found.kind()).isEqualTo(CaseKind.STUCK);
            assertThat(found.opened().reason()).contains("too large for this node's heap before a");
        });
        assertThat(run.operation(OperationKey.call("a")).attempts()).isEmpty();
    }

    private Settings settings() {
        return Declared.settings("http://127.0.0.1:1", properties);
    }

    /** So long ago that a forgotten call has ended, and so lately that its key is remembered. */
    private void restore() {
        Instant since = clock.instant().minusSeconds(11);
        gaps = List.of(new Gap(since, since, since.plus(Duration.ofDays(1)), null));
    }

    private String needingApproval(String asker, String... more) {
        var fields = new ArrayList<>(List.of(more));
        if (asker.equals("step")) {
            fields.add("approval: true");
        } else {
            properties = "waybill.destinations.keyed.approval=true\nwaybill.destinations.keyed.approvers=legal\n";
        }
        return write("keyed", fields.toArray(String[]::new));
    }

    private Run resolve(Run run, CaseKind kind, CaseAction action) throws Review.InvalidChoiceException {
        assertThat(run.openCases()).extracting(Case::kind).containsExactly(kind);
        Case open = run.openCases().get(0);
        Map<String, Destination> destinations = settings().destinations();
        var choice = new Choice(action, "checked", null, true, null, Revision.NONE, null);
        var entries = new ArrayList<Entry>();
        if (action == CaseAction.DECLINE) {
            entries.addAll(contexts.beforeDeclining(run, open, destinations, clock.instant()));
        }
        entries.addAll(new Review(run, open).resolve(choice, "reviewer", destinations, clock.instant()));
        return after(run, entries);
    }

    private Run after(Run run, List<Entry> entries) {
        return carry(sessionOf(new StoredRun(run.after(entries), appends.size(), null, 0, 0)));
    }

    private RunSession accepted(String... steps) {
        Workflow workflow = WorkflowFile.parse(
                "workflow: w\nowner: ops\non-rejected: compensate\nsteps:\n" + String.join("", steps));
        Map<OperationKey, Version> policies =
                OperationKey.allIn(workflow).stream().collect(Collectors.toMap(key -> key, key -> VERSION));
        var accepted = new Entry.Accepted(
                Instant.now(),
                "r",
                new UUID(1, 2),
                VERSION,
                policies,
                "agent",
                "r",
                4,
                Json.object(),
                null,
                null,
                taskBudget,
                null,
                null,
                null,
                null,
                null,
                null);
        RunSession session = sessionOf(new StoredRun(Run.start(workflow, accepted), 0, null, 0, 0));
        session.record(accepted);
        return session;
    }

    private RunSession sessionOf(StoredRun stored) {
        Journal journal = append -> commits.test(append)
                && appends.add(append)
                && log.add(append.entries().stream()
                        .map(entry -> entry.getClass().getSimpleName())
                        .toList()
                        .toString());
        return new RunSession(journal, stored, new WorkerPool("default", 8), share);
    }

    private Run carry(RunSession session) {
        carried = session;
        routes.carry(session);
        session.release();
        return session.run();
    }

    private void script(String call, CallResult... signals) {
        scripts.put(call, new ArrayDeque<>(List.of(signals)));
    }

    private List<String> calls() {
        return log.stream().filter(line -> !line.startsWith("[")).toList();
    }

    private Append lastAppend() {
        return appends.get(appends.size() - 1);
    }

    private List<String> routeIds() {
        return context.getRoutes().stream()
                .map(Route::getId)
                .filter(id -> id.startsWith("w@"))
                .toList();
    }
}
