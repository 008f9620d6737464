package dev.waybill.service.signin;

import static dev.waybill.service.Refusal.Kind.UNAVAILABLE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import dev.waybill.definition.config.Oidc;
import dev.waybill.service.Refusal;
import dev.waybill.support.threads.Threads;
import dev.waybill.support.threads.ThrottledWarning;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps what one issuer has published, also while it is down. It is fetched by one thread at a time, and only a few requests wait for that,
 * briefly. So neither an outage nor a flood of tokens under unknown keys takes the threads that other callers need.
 */
final class Issuer {
    /** Past this, a use has it fetched again, without waiting. That is how a withdrawn key goes. */
    private static final Duration FRESH = Duration.ofMinutes(5);

    /** Past this, as on an idle node, a use waits for that. */
    private static final Duration STALE = Duration.ofHours(1);

    private static final Duration BETWEEN_FETCHES = Duration.ofMillis(500);
    private static final int MOST_WAITING = 32;
    private static final ThreadFactory THREADS = Threads.named("waybill-issuer");

    private final String url;
    private final InstantSource clock;
    private final Semaphore waiting = new Semaphore(MOST_WAITING);
    private final ThrottledWarning outage;

    private volatile @Nullable Publication published;
    private volatile Instant triedAt = Instant.EPOCH;
    private volatile long restsUntilNanos = System.nanoTime();
    private CompletableFuture<Boolean> fetch = CompletableFuture.completedFuture(false);

    Issuer(String url, InstantSource clock) {
        this.url = url;
        this.clock = clock;
        this.outage = new ThrottledWarning(
                LoggerFactory.getLogger(Issuer.class),
                "the issuer " + url + " cannot be used, so only static tokens and the keys already fetched are taken");
    }

    String url() {
        return url;
    }

    /** @throws Refusal if it has never been reached, and is not now */
    Publication published(Oidc oidc) {
        Duration age = Duration.between(triedAt, clock.instant());
        if (published == null || age.compareTo(STALE) > 0) {
            awaitFetch(oidc);
        } else if (age.compareTo(FRESH) > 0) {
            refresh(oidc);
        }
        Publication known = published;
        if (known == null) {
            throw unreachable();
        }
        return known;
    }

    /** A key that is not known may be new, so the issuer is asked before a token is refused for it. */
    List<JWK> keys(JWKSelector selector, Oidc oidc) {
        List<JWK> known = selector.select(published(oidc).keys());
        if (!known.isEmpty()) {
            return known;
        }
        if (!awaitFetch(oidc)) {
            throw unreachable();
        }
        return selector.select(published(oidc).keys());
    }

    /** Does something that waits for the issuer, unless too many do already. */
    <T> T consult(Supplier<T> call) {
        if (!waiting.tryAcquire()) {
            throw unreachable();
        }
        try {
            return call.get();
        } finally {
            waiting.release();
        }
    }

    /** Starts a fetch, unless one is under way. */
    synchronized void refresh(Oidc oidc) {
        if (fetch.isDone()) {
            fetch = CompletableFuture.supplyAsync(
                    () -> fetchNow(oidc), work -> THREADS.newThread(work).start());
        }
    }

    static Refusal unreachable() {
        return UNAVAILABLE.because("the issuer cannot be asked just now, and Waybill's log says why; try again");
    }

    /** Returns whether it has succeeded. */
    private boolean awaitFetch(Oidc oidc) {
        CompletableFuture<Boolean> own;
        synchronized (this) {
            refresh(oidc);
            own = fetch;
        }
        if (!waiting.tryAcquire()) {
            return false;
        }
        try {
            return own.copy()
                    .completeOnTimeout(false, IssuerHttp.DEADLINE.toMillis(), MILLISECONDS)
                    .join();
        } finally {
            waiting.release();
        }
    }

    private boolean fetchNow(Oidc oidc) {
        Uninterruptibles.sleepUninterruptibly(restsUntilNanos - System.nanoTime(), NANOSECONDS);
        try {
            published = Publication.fetch(oidc);
            return true;
        } catch (RuntimeException failure) {
            outage.make(String.valueOf(failure.getMessage()));
            return false;
        } finally {
            triedAt = clock.instant();
            restsUntilNanos = System.nanoTime() + BETWEEN_FETCHES.toNanos();
        }
    }
}
