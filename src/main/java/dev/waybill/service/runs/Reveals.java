package dev.waybill.service.runs;

import static dev.waybill.service.Refusal.Kind.FORBIDDEN;
import static java.util.stream.Collectors.joining;

import dev.waybill.core.report.Audience;
import dev.waybill.core.report.CaseReport;
import dev.waybill.core.report.Reveal;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Version;
import dev.waybill.definition.config.Client;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.log.Definitions;
import dev.waybill.ledger.search.RevealLog;
import dev.waybill.service.cases.CaseView;
import dev.waybill.service.cases.Cases;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The only way to a run's masked values. Whoever takes it is on record before they see anything. */
@Component
public record Reveals(Runs runs, Cases cases, RevealLog log, Definitions definitions, InstantSource clock) {
    /** So long a page may follow a run unmasked, on one entry in the record. */
    private static final Duration LASTS = Duration.ofMinutes(15);

    public RunReport ofRun(String id, Client client) {
        return reveal(runs.load(id, client), null, client);
    }

    public CaseView ofCase(String id, Client client) {
        Run run = cases.runOf(id, client);
        UUID about = Cases.parse(id);
        return CaseView.of(about, run, reveal(run, about, client), client);
    }

    /** Whether the run hides anything that this client may reveal. */
    public boolean offered(RunReport run, Client client) {
        return hides(run) && owners(run).anyMatch(client::mayResolve);
    }

    /** The run unmasked, if this client's reveal of it is recent, and it still has the right. */
    Optional<RunReport> again(Run run, Client client) {
        Instant since = clock.instant().minus(LASTS);
        boolean lasts = log.of(run.id()).stream()
                        .anyMatch(reveal -> client.is(reveal.by())
                                && reveal.about() == null
                                && reveal.at().isAfter(since))
                && offered(RunReport.of(run, false, Audience.PEOPLE, RunReport.BRIEF), client);
        return lasts ? Optional.of(RunReport.unmasked(run, runs.revealsOf(run))) : Optional.empty();
    }

    private RunReport reveal(Run run, @Nullable UUID about, Client client) {
        RunReport report = RunReport.of(run, false, Audience.PEOPLE, RunReport.BRIEF);
        if (owners(report).noneMatch(client::mayResolve)) {
            throw FORBIDDEN.because("only an admin, or a reviewer of %s, may reveal what this run masks"
                    .formatted(owners(report).distinct().collect(joining(" or "))));
        }
        if (hides(report)) {
            log.record(run, new Reveal(client.name(), clock.instant(), about));
        }
        return RunReport.unmasked(run, runs.revealsOf(run));
    }

    private boolean hides(RunReport run) {
        return run.purgedAt() == null && !workflowOf(run).mask().isEmpty();
    }

    /** A team that has to decide a case must be able to see what it decides on, for as long as the case is open. */
    private Stream<String> owners(RunReport run) {
        return Stream.concat(
                Stream.of(workflowOf(run).owner()),
                run.cases().stream().filter(found -> found.resolution() == null).map(CaseReport::owner));
    }

    private Workflow workflowOf(RunReport run) {
        return definitions.workflow(new Version(run.workflow(), run.version()));
    }
}
