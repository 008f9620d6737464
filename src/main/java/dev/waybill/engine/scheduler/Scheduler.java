package dev.waybill.engine.scheduler;

import dev.waybill.connector.Connectors;
import dev.waybill.connector.limits.Limiters;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.engine.routes.CrashPoint;
import dev.waybill.engine.routes.DecisionContexts;
import dev.waybill.engine.routes.RouteRegistry;
import dev.waybill.engine.routes.Threading;
import dev.waybill.engine.session.Parking;
import dev.waybill.engine.session.RunCache;
import dev.waybill.engine.session.RunJournal;
import dev.waybill.engine.session.RunLog;
import dev.waybill.engine.session.RunSession;
import dev.waybill.ledger.budget.TaskAccounts;
import dev.waybill.ledger.log.Custody;
import dev.waybill.ledger.log.Definitions;
import dev.waybill.ledger.log.Ledger;
import dev.waybill.ledger.log.Weights;
import dev.waybill.ledger.queue.Claims;
import dev.waybill.ledger.restore.CatchUp;
import dev.waybill.ledger.search.DuplicateIndex;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.NoRoomException;
import dev.waybill.support.memory.Share;
import dev.waybill.support.text.Times;
import dev.waybill.support.threads.Loop;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.camel.ProducerTemplate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Gives runs to workers: a new one straight from memory, and any other when the ledger says that it is due. */
@Component
public class Scheduler {
    private static final Logger log = LoggerFactory.getLogger(Scheduler.class);

    /** How often an idle node looks for runs that another node has made due. */
    private static final Duration IDLE = Duration.ofMillis(500);

    /** How long stopping waits for outcomes to be recorded, on top of the timeouts of the calls in flight. */
    private static final Duration DRAIN = Duration.ofSeconds(30);

    private static final Duration TIDYING = Duration.ofSeconds(5);

    private final Ledger ledger;
    private final RunJournal journal;
    private final Claims claims;
    private final Definitions definitions;
    private final LiveSetup setup;
    private final InstantSource clock;
    private final Memory memory;
    private final DecisionContexts contexts;
    private final RouteRegistry routes;
    private final RunExecutor executor;
    private final Overruns overruns;
    private final Workers workers;
    private final Duration lease;
    private final Loop claiming = new Loop("claiming runs", this::claimDue);
    private final Loop leasing = new Loop("renewing the lease", this::keepLease);
    /** Stopping a route can take long, and must never make the lease late. */
    private final Loop tidying = new Loop("dropping old routes", this::dropOldRoutes);

    private final Loop waking;
    private volatile boolean open;

    Scheduler(
            Ledger ledger,
            RunJournal journal,
            Claims claims,
            Definitions definitions,
            LiveSetup setup,
            ProducerTemplate producer,
            InstantSource clock,
            Memory memory,
            Limiters limiters,
            TaskAccounts taskAccounts,
            Connectors connectors,
            CatchUp catchUp,
            DuplicateIndex duplicateIndex,
            OtherNodes others,
            Optional<CrashPoint.Observer> crashPoints) {
        this.ledger = ledger;
        this.journal = journal;
        this.claims = claims;
        this.definitions = definitions;
        this.setup = setup;
        this.clock = clock;
        this.memory = memory;
        this.workers = new Workers(setup::settings, claiming::signal);
        this.waking =
                new Loop("waking held runs", new HeldRuns(limiters, claims, setup::settings, clock, this::resume));
        var permits = new PoolPermits(limiters, workers::pool, setup::get, clock, waking::signal);
        this.overruns = new Overruns(this::tell, clock);
        Threading threading = Threading.real();
        this.contexts = new DecisionContexts(
                definitions::policy,
                connectors,
                taskAccounts::besides,
                catchUp::gaps,
                run -> duplicateIndex.successorOf(run.id()).isPresent());
        this.routes = new RouteRegistry(
                producer,
                setup::settings,
                contexts,
                clock,
                threading,
                permits,
                overruns,
                crashPoints.orElse((point, run) -> {}));
        this.executor = new RunExecutor(
                routes,
                overruns,
                journal,
                new LedgerClaimedRuns(new RunCache(ledger), journal, claims),
                memory,
                new Deferrals(),
                clock,
                threading,
                RunLog::defect);
        this.lease = setup.settings().lease();

        others.whenRunsAreDue(claiming::signal);
        journal.listen(append -> {
            boolean unlocks = append.after().workflow().lock() != null && append.custody() instanceof Custody.Release;
            Instant wake = append.custody().wakeAt();
            if ((unlocks || (wake != null && !wake.isAfter(clock.instant())))
                    && (!open || workers.pool(append.after().workflow().pool()).free() == 0)) {
                others.tellOfDueRuns();
            }
            if (unlocks) {
                claiming.signal(); // the commit may have woken a run in the lock's queue
            }
            String heldBy = append.custody().heldBy();
            if (heldBy != null) {
                limiters.of(heldBy).queue();
                waking.signal();
            } else if (append.custody().wakeAt() != null) {
                // Only a pool that this node knows of has its runs claimed.
                workers.pool(append.after().workflow().pool());
                claiming.signal();
            }
        });
    }

    public DecisionContexts contexts() {
        return contexts;
    }

    /** Begins to carry runs. Until then, and once it is stopping, new runs are only stored. */
    public void open() {
        setup.get()
                .withGuards()
                .values()
                .forEach(workflow -> routes.prepare(definitions.versionOf(workflow), workflow));
        claims.join(lease, setup.settings().pools().keySet());
        open = true;
        leasing.start();
        claiming.start();
        waking.start();
        tidying.start();
    }

    /**
     * Starts a new run, and returns once it is durable: with the intent of its first call, if a worker and memory are free.
     */
    public Start start(Run run, List<Entry> entries) {
        WorkerPool pool = workers.pool(run.workflow().pool());
        Share own = memory.forAnotherThread(Memory.Claimant.RUN);
        long weight = Weights.of(entries);
        // The caller waits for the run, and the run for a worker. Neither may do so while others wait for its memory.
        boolean overdrawn = memory.current().overdrawn();
        boolean room = !overdrawn
                && own.tryAdmit(
                        Weights.partOf(run.id()),
                        Weights.held(weight, run.workflow(), memory) + Weights.inTransit(weight))
                && !own.overdrawn();
        if (!room) {
            own.close();
        }
        var session = new RunSession(journal, ledger.fresh(run), pool, room ? own : memory.current());
        entries.forEach(session::record);
        var stay = new Workers.Stay(session.firstCommit(), new CompletableFuture<>());
        Optional<Workers.Stay> earlier = workers.takeUp(run.id(), stay);
        if (earlier.isPresent()) {
            own.close();
            if (overdrawn && earlier.get().awaitsItsFirstCommit()) {
                throw NoRoomException.forNow();
            }
            outcomeOf(earlier.get());
            return new Start.Taken();
        }
        if (open && room && pool.admit()) {
            workers.start(run.id(), pool, () -> {
                try (Share entered = own.enter()) {
                    executor.carry(session, pool);
                }
            });
        } else {
            try (own) {
                store(session);
            }
        }
        return outcomeOf(stay);
    }

    /** A copy is waited for until it has left, so that its id is free again. */
    private static Start outcomeOf(Workers.Stay stay) {
        if (stay.firstCommit() == null) {
            return new Start.Taken();
        }
        try {
            return stay.firstCommit().join().<Start>map(Start.Started::new).orElseGet(() -> {
                stay.end().join();
                return new Start.Taken();
            });
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Lets the calls in flight finish, before anything that they need is shut down. */
    @EventListener(ContextClosedEvent.class)
    @Order(Ordered.HIGHEST_PRECEDENCE)
    void drain() throws InterruptedException {
        if (!open) {
            return;
        }
        open = false;
        Duration patience = routes.drain().plus(DRAIN);
        claiming.close();
        waking.close();
        tidying.close();
        workers.awaitIdle(patience);
        leasing.close();
        workers.stop();
        try {
            claims.leave();
        } catch (DataAccessException unreachable) {
            log.warn("the ledger is unreachable, so this node's lease runs out by itself");
        }
    }

    private void store(RunSession session) {
        try {
            Instant now = clock.instant();
            session.park(Parking.of(now, null, now));
            session.release();
        } catch (RuntimeException e) {
            session.fail(e);
        } finally {
            workers.putDown(session.run().id());
        }
    }

    private Duration claimDue() {
        Instant now = clock.instant();
        overruns.giveUpOverdue(now).forEach(this::resume);
        // With nothing due, this is the only query, however many pools there are.
        Optional<Instant> first = claims.nextWake(Instant.EPOCH);
        boolean anyDue = first.filter(time -> !time.isAfter(now)).isPresent();
        for (WorkerPool pool : workers.pools()) {
            int free = pool.free();
            List<Claims.Claim> due = free == 0 || !anyDue ? List.of() : claims.claimDue(pool.name(), free, now);
            pool.backlog(due.size() == free);
            for (Claims.Claim claim : due) {
                resume(claim);
            }
        }
        Instant next = Times.earlier(now.plus(IDLE), (anyDue ? claims.nextWake(now) : first).orElse(null));
        return Duration.between(clock.instant(), next);
    }

    private Duration keepLease() {
        claims.renew(lease);
        if (claims.freeOrphans(clock.instant()) > 0) {
            claiming.signal();
        }
        // A claim whose answer was lost, or a call that outlives its timeout, leaves a run held but not carried.
        if (open) {
            claims.held().stream().filter(claim -> !workers.has(claim.run())).forEach(this::resume);
        }
        return lease.dividedBy(3);
    }

    private Duration dropOldRoutes() {
        routes.retain(setup.get().withGuards().values().stream()
                .map(definitions::versionOf)
                .collect(Collectors.toSet()));
        return TIDYING;
    }

    private void tell(Claims.Claim claim, Function<Run, List<Entry>> news) {
        executor.tell(claim.run(), news);
        if (open) {
            resume(claim);
        }
    }

    private void resume(Claims.Claim claim) {
        resume(claim, () -> {});
    }

    private void resume(Claims.Claim claim, Runnable afterwards) {
        WorkerPool pool = workers.pool(claim.pool());
        workers.resume(claim.run(), pool, () -> {
            try (Share own = memory.open(Memory.Claimant.RUN)) {
                executor.resume(claim.run(), pool);
            } finally {
                afterwards.run();
            }
        });
    }
}
