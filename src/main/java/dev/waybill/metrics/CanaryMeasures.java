package dev.waybill.metrics;

import dev.waybill.home.Settings;
import dev.waybill.json.Worded;
import dev.waybill.recovery.CaseKind;
import dev.waybill.recovery.Entry;
import dev.waybill.recovery.OperationKey;
import dev.waybill.recovery.Run;
import dev.waybill.recovery.RunState;
import dev.waybill.recovery.Version;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Counts what becomes of the runs that were drawn between a policy and its canary. A step that names the canary itself
 * is in no draw, and would only blur the comparison.
 */
record CanaryMeasures(Settings settings, Consumer<Measurement> sink) {
    /** Each happens to a run at most once, unless it is reopened after its end. */
    enum Event implements Worded {
        STARTED,
        ENDED,
        REVIEWED,
        DUPLICATED
    }

    /** @param policy the version of the parent or of the canary that a run drew */
    private record Draw(String parent, String canary, Version policy) {}

    /** A workflow asks for these whatever its policy does. */
    private static final Set<CaseKind> BY_DESIGN = Set.of(CaseKind.APPROVAL, CaseKind.VALIDATION);

    void measure(Change change) {
        if (settings.canaries().isEmpty()) {
            return;
        }
        Run run = change.after();
        if (change.entry() instanceof Entry.Accepted) {
            drawsOf(run).forEach(draw -> count(draw, Event.STARTED));
        } else if (change.entry() instanceof Entry.Ended ended) {
            drawsOf(run).forEach(draw -> ended(draw, run, ended));
        } else if (change.entry() instanceof Entry.CaseOpened opened) {
            drawOf(run, opened.key()).ifPresent(draw -> {
                countFirstCase(run, draw, opened, Event.REVIEWED, kind -> !BY_DESIGN.contains(kind));
                countFirstCase(run, draw, opened, Event.DUPLICATED, kind -> kind == CaseKind.DUPLICATE);
            });
        }
    }

    private void ended(Draw draw, Run run, Entry.Ended ended) {
        count(draw, Event.ENDED);
        if (ended.state() == RunState.COMPLETED) {
            sink.accept(Metric.CANARY_DURATION
                    .of(draw.parent(), draw.canary(), draw.policy().toString())
                    .took(Duration.between(run.accepted().at(), ended.at())));
        }
    }

    private void countFirstCase(Run run, Draw draw, Entry.CaseOpened opened, Event event, Predicate<CaseKind> kinds) {
        long cases = run.cases().stream()
                .filter(found ->
                        kinds.test(found.kind()) && drawOf(run, found.key()).equals(Optional.of(draw)))
                .count();
        if (kinds.test(opened.kind()) && cases == 1) {
            count(draw, event);
        }
    }

    private void count(Draw draw, Event event) {
        sink.accept(Metric.CANARY_RUNS
                .of(draw.parent(), draw.canary(), draw.policy().toString(), event.word())
                .once());
    }

    private Stream<Draw> drawsOf(Run run) {
        return run.accepted().policies().keySet().stream()
                .flatMap(key -> drawOf(run, key).stream())
                .distinct();
    }

    private Optional<Draw> drawOf(Run run, OperationKey key) {
        String parent = settings.policyName(key.actionIn(run.workflow()));
        Settings.Canary canary = settings.canaries().get(parent);
        Version policy = run.policyOf(key);
        return canary != null && (policy.name().equals(parent) || policy.name().equals(canary.policy()))
                ? Optional.of(new Draw(parent, canary.policy(), policy))
                : Optional.empty();
    }
}
