package dev.waybill.entry.mcp;

import static dev.waybill.service.Refusal.Kind.UNREADABLE;

import dev.waybill.core.report.Audience;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.report.TaskReport;
import dev.waybill.core.run.RepeatMarker;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Client;
import dev.waybill.service.Document;
import dev.waybill.service.runs.Catalog;
import dev.waybill.service.runs.Intake;
import dev.waybill.service.runs.Receipt;
import dev.waybill.service.runs.RunWaiters;
import dev.waybill.service.runs.Runs;
import dev.waybill.service.runs.Signal;
import dev.waybill.service.runs.Signalling;
import dev.waybill.service.runs.Submission;
import dev.waybill.service.runs.Tasks;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.Memory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/** What each tool asks of {@code runs}. A refusal is thrown before there is anything to wait for. */
record Calls(
        Intake intake,
        RunWaiters watch,
        Runs runs,
        Tasks tasks,
        Signalling signalling,
        Catalog catalog,
        Memory memory) {
    /** Hosts commonly give up on a tool after 30 or 60 seconds. */
    static final Duration PATIENCE = Duration.ofSeconds(20);

    /** @param facts a report, as the HTTP API gives it */
    record Answer(Record facts, String advice) {}

    Mono<Answer> make(String tool, ObjectNode arguments, Caller caller) {
        return switch (tool) {
            case ToolList.GET_RUN -> Mono.just(get(Document.of(arguments), caller.client()));
            case ToolList.CANCEL_RUN -> Mono.just(cancel(Document.of(arguments), caller.client()));
            case ToolList.SIGNAL_RUN ->
                catalog.has(tool)
                        ? start(tool, arguments, caller)
                        : Mono.just(signal(Signal.of(Document.of(arguments)), caller.client()));
            default -> start(tool, arguments, caller);
        };
    }

    private Mono<Answer> start(String workflow, ObjectNode arguments, Caller caller) {
        Document.of(arguments).allowOnly(List.of("id", "input", "correlationId", RepeatMarker.ARGUMENT));
        String repeat = Document.of(arguments)
                .given(RepeatMarker.ARGUMENT)
                .map(Json::asText)
                .orElse(null);
        arguments.remove(RepeatMarker.ARGUMENT);
        var request =
                Submission.of(Document.of(arguments.put("workflow", workflow))).inTrace(caller.traceparent());
        return Mono.fromFuture(watch.await(
                        intake.submit(request, caller.client(), RepeatMarker.of(repeat, request.correlationId())),
                        PATIENCE))
                // The wait ends on the thread that commits for every run, which has no time to write answers.
                .publishOn(Schedulers.boundedElastic())
                .map(later -> memory.briefly(() -> {
                    Receipt receipt = later.get();
                    return answer(receipt.run(), receipt.duplicate(), Advice::on);
                }));
    }

    private Answer get(Document arguments, Client client) {
        arguments.allowOnly(List.of("id", "path", "offset"));
        String id = identifier(arguments, "id").orElseThrow(() -> UNREADABLE.because("give the run's \"id\""));
        Optional<String> path = arguments.text("path").filter(text -> !text.isEmpty());
        JsonNode offset = arguments.given("offset").orElse(IntNode.valueOf(0));
        if (!offset.isIntegralNumber()
                || !offset.canConvertToInt()
                || offset.intValue() < 0
                || (path.isEmpty() && offset.intValue() > 0)) {
            throw UNREADABLE.because("\"offset\" is the nextOffset of the last result, and goes with its \"path\"");
        }
        Run run = runs.load(id, client);
        return path.isEmpty()
                ? answer(run, false, Advice::on)
                : Results.partOf(
                        RunReport.of(run, false, Audience.MODELS, memory.largestMessage()),
                        path.get().replaceFirst("^/?", "/"),
                        offset.intValue());
    }

    private Answer cancel(Document arguments, Client client) {
        arguments.allowOnly(List.of("id", "correlationId"));
        Optional<String> run = identifier(arguments, "id");
        Optional<String> task = identifier(arguments, "correlationId");
        if (run.isPresent() == task.isPresent()) {
            throw UNREADABLE.because("give either \"id\", for one run, or \"correlationId\", for all runs of a task");
        }
        if (task.isPresent()) {
            TaskReport cancelled = tasks.cancel(task.get(), /* owner= */ null, client);
            return new Answer(cancelled, Advice.onCancelling(cancelled));
        }
        return answer(runs.cancel(run.orElseThrow(), client), false, Advice::onCancelling);
    }

    private Answer signal(Signal signal, Client client) {
        Receipt receipt = signalling.signal(signal, /* replyTo= */ null, client);
        return answer(receipt.run(), receipt.duplicate(), Advice::onSignalling);
    }

    private static Optional<String> identifier(Document arguments, String field) {
        return arguments.given(field).map(value -> Submission.identifier(field, value));
    }

    /** A result has the report twice, and the SDK copies it again. */
    private Answer answer(Run run, boolean duplicate, Function<RunReport, String> advice) {
        RunReport report = RunReport.of(run, duplicate, Audience.MODELS, memory.largestMessage() / 16);
        return new Answer(report, advice.apply(report));
    }
}
