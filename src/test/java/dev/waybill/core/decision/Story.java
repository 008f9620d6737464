package dev.waybill.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.answer.CallResult;
import dev.waybill.core.answer.Conversation;
import dev.waybill.core.answer.Judge;
import dev.waybill.core.answer.LookupSearch;
import dev.waybill.core.request.Freezing;
import dev.waybill.core.request.Request;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.OperationKey;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.Spend;
import dev.waybill.core.run.Version;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.destination.Policy;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.parser.WorkflowFile;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Declared;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** One run in memory, with the real rules and no I/O. Its policy waits 1s, 2s, 4s and so on, and gives up after a minute. */
public final class Story {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    static final Policy POLICY =
            new Policy(3, Duration.ofSeconds(1), 2, Duration.ofSeconds(8), 0, Duration.ofMinutes(1));
    public static final OperationKey A = OperationKey.call("a");

    public Map<String, Destination> destinations = Declared.destinations("http://127.0.0.1:1");
    public Instant now = START;
    public Run run;
    boolean refreshable;
    String account = "first";
    Gap gap;

    private long attempts;

    /** @param fields the workflow's own, as YAML */
    public Story(String fields, String... steps) {
        Workflow workflow =
                WorkflowFile.parse("workflow: w\nowner: ops\n" + fields + "\nsteps:\n" + String.join("", steps));
        Map<OperationKey, Version> policies = OperationKey.allIn(workflow).stream()
                .collect(Collectors.toMap(key -> key, key -> new Version("default", 1)));
        run = Run.start(
                workflow,
                Entry.Accepted.plain(
                        now, "r", new UUID(1, 2), new Version("w", 1), policies, "agent", "r", 4, Json.object(), null));
    }

    void record(Entry entry) {
        run = run.after(List.of(entry));
    }

    public Story begin(OperationKey key) {
        record(Freezing.begin(run, key, destinations, now));
        return this;
    }

    DecisionContext context(OperationKey key) {
        DecisionContext live = DecisionContext.of(run, run.operation(key), POLICY, destinations, now);
        return new DecisionContext(
                POLICY,
                live.timeout(),
                live.site(),
                account,
                live.keyRetention(),
                live.sendsOperationId(),
                refreshable,
                live.freshFor(),
                live.undone(),
                live.halted(),
                live.overBudget(),
                null,
                gap,
                live.unapproved());
    }

    /** What the decision comes to once its waits are over. */
    public Next next(OperationKey key) {
        Next next = Decision.next(run.operation(key), context(key), now);
        while (next instanceof Next.WaitUntil || next instanceof Next.Doubt) {
            if (next instanceof Next.WaitUntil wait) {
                assertThat(wait.time()).as("a wait ends in the future").isAfter(now);
                now = wait.time();
            } else {
                record(((Next.Doubt) next).entry());
            }
            next = Decision.next(run.operation(key), context(key), now);
        }
        return next;
    }

    public Entry.Sent send(OperationKey key) {
        var sent = new Entry.Sent(
                now,
                key,
                ++attempts,
                context(key).timeout(),
                context(key).site(),
                account,
                Spend.priceOf(run, run.operation(key)));
        record(sent);
        return sent;
    }

    public void answer(Entry.Sent sent, CallResult signal) {
        record(judge(sent.key()).call(sent, signal));
    }

    /** What a lookup of {@code a} that gets this one page comes to. */
    Entry.Observation looked(CallResult page) {
        return search(A, new Next.LookUp()).take(page, now).orElseThrow();
    }

    /** Makes a lookup that gets these pages, and returns the requests that it took. */
    public List<Request> look(OperationKey key, Next.LookUp asked, CallResult... pages) {
        return inquire(search(key, asked), pages);
    }

    private LookupSearch search(OperationKey key, Next.LookUp asked) {
        Operation operation =
                run.operation(asked.later() == null ? key : asked.later().key());
        try {
            return new LookupSearch(run, operation, asked, context(operation.key()), destinations.get("plain"), now);
        } catch (EvaluationException e) {
            throw new AssertionError(e);
        }
    }

    public List<Request> inquire(Conversation conversation, CallResult... pages) {
        var requests = new ArrayList<Request>();
        for (CallResult page : pages) {
            requests.add(conversation.request());
            Optional<Entry.Observation> outcome = conversation.take(page, now);
            assertThat(outcome.isPresent())
                    .as("whether page %d is the last", requests.size())
                    .isEqualTo(requests.size() == pages.length);
            outcome.ifPresent(this::record);
        }
        return requests;
    }

    Judge judge(OperationKey key) {
        Operation operation = run.operation(key);
        return new Judge(run, operation, operation.action().call().destinationIn(destinations), now);
    }

    public static CallResult response(int status, String body, String... headers) {
        var named = new HashMap<String, String>();
        for (int i = 0; i < headers.length; i += 2) {
            named.put(headers[i], headers[i + 1]);
        }
        Optional<JsonNode> json = Json.parse(body);
        return new CallResult.Response(
                status, named, json.orElse(Json.string(body)), body, body.startsWith("{") && json.isEmpty(), null);
    }
}
