package dev.waybill.service.triggers;

import com.google.common.collect.HashMultiset;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.trigger.Cron;
import dev.waybill.definition.trigger.Trigger;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.queue.ScheduleTable;
import dev.waybill.service.Refusal;
import dev.waybill.service.runs.Submission;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Times;
import dev.waybill.support.threads.Chores;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Starts one run for each time of each schedule. Every node tries, and the ledger's constraint on ids lets one succeed. */
@Component
class Schedules {
    private static final String CLIENT = Trigger.CLIENT + "schedule";

    /** How soon a reload is noticed. Between its times, a schedule costs no query. */
    private static final Duration IDLE = Duration.ofMillis(500);

    /** @param earlier the schedules above it in its workflow */
    private record Declared(String workflow, List<Cron> earlier, Trigger.Schedule schedule) {
        /** Among those that have this time. So no edit of any other schedule changes its run's id, which a restore counts on. */
        long placeAt(Instant time) {
            return earlier.stream()
                    .filter(cron -> cron.after(time.minusSeconds(1)).equals(Optional.of(time)))
                    .count();
        }
    }

    /** @param next null if no time is to come */
    private record Progress(Instant startedUntil, @Nullable Instant next) {}

    private final ScheduleTable table;
    private final TriggeredRuns runs;
    private final LiveSetup setup;
    private final InstantSource clock;
    private final Map<String, Progress> progress = new HashMap<>();
    private Map<String, Declared> declared = Map.of();
    private @Nullable Setup followed;

    Schedules(ScheduleTable table, TriggeredRuns runs, LiveSetup setup, InstantSource clock, Chores chores) {
        this.table = table;
        this.runs = runs;
        this.setup = setup;
        this.clock = clock;
        chores.add("starting scheduled runs", this::runOnce);
    }

    synchronized Duration runOnce() {
        follow(setup.get());
        Instant now = clock.instant();
        Instant wake = now.plus(IDLE);
        for (Map.Entry<String, Declared> each : declared.entrySet()) {
            Progress known = progress.getOrDefault(each.getKey(), new Progress(now, now));
            if (known.next() != null && !known.next().isAfter(now)) {
                ScheduleTable.Window window = table.open(each.getKey(), known.startedUntil(), now);
                start(each.getValue(), window);
                table.finish(each.getKey(), window);
                known = new Progress(
                        window.until(),
                        each.getValue().schedule().cron().after(window.until()).orElse(null));
                progress.put(each.getKey(), known);
            }
            wake = Times.earlier(wake, known.next());
        }
        return Duration.between(clock.instant(), wake);
    }

    @SuppressWarnings("ReferenceEquality") // a reload replaces the setup whole
    private void follow(Setup live) {
        if (live == followed) {
            return;
        }
        declared = declaredIn(live);
        table.forgetAllBut(declared.keySet());
        progress.keySet().retainAll(declared.keySet());
        followed = live;
    }

    /** By a name that outlasts every edit but one to its expression or its zone. */
    private static Map<String, Declared> declaredIn(Setup live) {
        var all = new LinkedHashMap<String, Declared>();
        for (Workflow workflow : live.workflows().values()) {
            var earlier = new ArrayList<Cron>();
            var alike = HashMultiset.<String>create();
            for (Trigger trigger : workflow.triggers()) {
                if (trigger instanceof Trigger.Schedule schedule) {
                    String name = workflow.name() + " " + schedule.cron().source() + " "
                            + schedule.cron().zone();
                    int twins = alike.add(name, 1);
                    all.put(
                            twins == 0 ? name : name + " " + twins,
                            new Declared(workflow.name(), List.copyOf(earlier), schedule));
                    earlier.add(schedule.cron());
                }
            }
        }
        return all;
    }

    private void start(Declared declared, ScheduleTable.Window window) {
        Trigger.Schedule schedule = declared.schedule();
        Cron cron = schedule.cron();
        if (schedule.missed() == Trigger.Missed.LATEST) {
            cron.lastBetween(window.from(), window.until()).ifPresent(time -> start(declared, time, null));
            return;
        }
        List<Instant> times = cron.between(window.from(), window.until())
                .limit(Trigger.Schedule.MOST_MISSED + 1)
                .toList();
        times.stream().limit(Trigger.Schedule.MOST_MISSED).forEach(time -> start(declared, time, null));
        if (times.size() > Trigger.Schedule.MOST_MISSED) {
            Instant last = cron.lastBetween(window.from(), window.until()).orElseThrow();
            start(
                    declared,
                    last,
                    Refusal.Kind.INVALID.because(
                            "the schedule \"%s\" of %s missed more than %d times, and those from %s to %s got no run; a replay starts the last of them"
                                    .formatted(
                                            cron.source(),
                                            declared.workflow(),
                                            Trigger.Schedule.MOST_MISSED,
                                            schedule.spell(times.get(Trigger.Schedule.MOST_MISSED)),
                                            schedule.spell(last))));
        }
    }

    /** @param withheld why the time is to be a dead letter instead */
    private void start(Declared declared, Instant time, @Nullable Refusal withheld) {
        String name = declared.workflow() + "@" + time;
        ObjectNode request = Json.object()
                .put("workflow", declared.workflow())
                .put(
                        "id",
                        name + "-"
                                + runs.digest(name + " " + declared.placeAt(time))
                                        .substring(0, 8));
        Refusal refusal = withheld;
        try {
            request.set("input", declared.schedule().inputAt(time));
        } catch (EvaluationException e) {
            // With this field, the letter cannot be replayed until someone has put an input in its place.
            request.put("scheduledAt", declared.schedule().spell(time));
            refusal = Objects.requireNonNullElse(
                    withheld, Refusal.Kind.INVALID.because("the schedule gives no input: " + e.reason()));
        }
        if (refusal == null) {
            runs.start(CLIENT, request, () -> Optional.of(Submission.of(request)));
        } else {
            runs.refuse(CLIENT, request, refusal);
        }
    }
}
