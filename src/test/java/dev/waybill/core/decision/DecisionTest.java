package dev.waybill.core.decision;

import static dev.waybill.core.decision.Story.A;
import static dev.waybill.core.decision.Story.response;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.answer.CallResult;
import dev.waybill.core.run.Entry;
import dev.waybill.definition.destination.Outcome;
import dev.waybill.testing.Declared;
import dev.waybill.testing.Steps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The rules of outcomes, one to a line: the kind of step, all that Waybill does with what the destination says to each,
 * and how it ends. {@code send@3:500} is a send 3 seconds after the start, answered with 500; a missing or an extra call
 * fails the line. The policy has 3 attempts, waits 1, 2, 4 and 8 seconds, and a deadline of 60. A call's timeout is 10.
 */
class DecisionTest {
    private static final String LOOKUP =
            "lookup: {http: GET /a, query: {op: '${op.id}'}, matches: '${response.body.results}'";

    private static final Map<String, List<String>> TRAITS = Map.ofEntries(
            Map.entry("write", List.of()),
            Map.entry("read", List.of("http: POST /search", "risk: read")),
            Map.entry("put", List.of("http: PUT /a")),
            Map.entry("delete", List.of("http: DELETE /a/1")),
            Map.entry("keyed", List.of("to: keyed")),
            Map.entry("harmless", List.of("idempotent: true")),
            Map.entry("high-impact", List.of("risk: high-impact")),
            Map.entry("irreversible", List.of("risk: irreversible")),
            Map.entry("lookup", List.of(LOOKUP + "}")),
            Map.entry("settle", List.of(LOOKUP + ", settle: 5s}")),
            Map.entry("absent-404", List.of(LOOKUP + ", settle: 1s, absent: 'response.status == 404'}")),
            Map.entry("paged", List.of(LOOKUP + ", settle: 1s, absent: '!response.body.has_more'}")),
            Map.entry("batch", List.of(LOOKUP + ", settle: 1s, expect: 2}")),
            Map.entry(
                    "by-number",
                    List.of(
                            "lookup: {http: GET /a, query: {op: '${op.id}'}, matches: '${response.body.results.filter(r, r.no == 7041)}', settle: 1s}")),
            Map.entry("unaimed", List.of("lookup: {http: GET /a, matches: '${response.body.results}', settle: 1s}")),
            Map.entry("unsent-id", List.of("body: {}", LOOKUP + ", settle: 1s}")),
            Map.entry("failed-only", List.of("failed: result.staus == 'failed'")),
            Map.entry("done-only", List.of("done: 'true'")),
            Map.entry("bad-rule", List.of("outcomes: {rejected: response.body.status > 1}")),
            Map.entry("reference", List.of("reference: '${result.id}'")),
            Map.entry("judged", List.of("done: result.status == 'paid'", "failed: result.status == 'failed'")),
            Map.entry(
                    "rules",
                    List.of(
                            "outcomes: {transient: \"response.body.error == 'busy'\", rejected: 'has(response.body.error)', confirmed: response.status == 202}")),
            Map.entry("poll", List.of("poll: {every: 10s, within: 25s}")),
            Map.entry("callback", List.of("callback: {within: 40s}")),
            Map.entry("approval", List.of("approval: input.missing > 1")),
            Map.entry("validate", List.of("validate: result.score > 0.5")),
            Map.entry("cost", List.of("cost: 0.4")),
            Map.entry("unbuildable", List.of("body: {to: '${input.missing}'}")));

    private static final Map<String, CallResult> ANSWERS = Map.ofEntries(
            Map.entry("refused", CallResult.Fault.neverLeft("refused")),
            Map.entry("lost", CallResult.Fault.unknown("lost its reply")),
            Map.entry(
                    "left-late",
                    new CallResult.Fault(Outcome.UNKNOWN, "timed out", null, null, Duration.ofSeconds(3), true, null)),
            Map.entry("429+20s", response(429, "{}", "retry-after", "20")),
            Map.entry("429+date", response(429, "{}", "retry-after", "Tue, 01 Jan 2030 00:00:30 GMT")),
            Map.entry("429+1h", response(429, "{}", "retry-after", "3600")),
            Map.entry("503+20s", response(503, "{}", "retry-after", "20")),
            Map.entry("202+job", response(202, "{}", "location", "/jobs/1")),
            Map.entry("202+elsewhere", response(202, "{}", "location", "http://127.0.0.1:2/jobs/1")),
            Map.entry("broken", response(200, "{\"id\": ")),
            Map.entry("no-id", response(200, "{}")),
            Map.entry("busy", response(200, "{\"error\": \"busy\"}")),
            Map.entry("error", response(200, "{\"error\": \"no such channel\"}")),
            Map.entry("403+quota", response(403, "{\"error\": \"quota\"}")),
            Map.entry("paid", response(200, "{\"status\": \"paid\"}")),
            Map.entry("failed", response(200, "{\"status\": \"failed\"}")),
            Map.entry("working", response(200, "{\"status\": \"working\"}")),
            Map.entry("none", response(200, "{\"results\": [], \"has_more\": false}")),
            Map.entry("500+none", response(500, "{\"results\": [], \"has_more\": false}")),
            Map.entry("401+none", response(401, "{\"has_more\": false}")),
            Map.entry("more", response(200, "{\"results\": [], \"has_more\": true}")),
            Map.entry("one", response(200, "{\"results\": [{\"id\": 1, \"status\": \"paid\"}]}")),
            Map.entry("one-working", response(200, "{\"results\": [{\"status\": \"working\"}]}")),
            Map.entry("one-failed", response(200, "{\"results\": [{\"status\": \"failed\"}]}")),
            Map.entry("three", response(200, "{\"results\": [{}, {}, {}]}")),
            Map.entry("as-text", response(200, "{\"results\": [{\"no\": \"7041\"}]}")),
            Map.entry("503+1s", response(503, "{}", "retry-after", "1")),
            Map.entry("not-ok", response(200, "{\"ok\": false, \"results\": []}")),
            Map.entry("no-success", response(200, "{\"Success\": \"false\"}")),
            Map.entry("errors", response(200, "{\"errors\": [{}]}")),
            Map.entry("no-errors", response(200, "{\"errors\": [], \"job\": {\"ok\": false}}")),
            Map.entry("web-page", response(200, " <!-- sign in --><!DOCTYPE HTML><html>")),
            Map.entry("two", response(200, "{\"results\": [{}, {}]}")),
            Map.entry("page", response(200, "<form>")));

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            never left: back off, and send again    | irreversible | send@0:refused send@1:refused send@3:201 | done
            2xx confirms                            | write        | send:200                                 | done
            2xx with broken JSON is unknown         | write        | send:broken                              | unknown-outcome
            2xx without its reference is unknown    | reference    | send:no-id                               | unknown-outcome
            202 is no confirmation                  | keyed        | send:202                                 | unknown-outcome: no poll, callback or lookup
            429 waits for Retry-After               | write        | send@0:429+20s send@20:201               | done
            Retry-After may be a date               | write        | send@0:429+date send@30:201              | done
            throttling backs off, and is not counted | write       | send@0:429 send@1:429 send@3:429 send@7:201 | done
            503 with Retry-After throttles          | write        | send@0:503+20s send@20:201               | done
            but not a high-impact write             | high-impact  | send:503+20s                             | unknown-outcome
            nor an irreversible one                 | irreversible | send:503+20s                             | unknown-outcome
            401 with nothing to refresh is denied   | write        | send:401                                 | denied
            401 gets one new token                  | refreshable  | send@0:401 send@0:201                    | done
            a second 401 is denied                  | refreshable  | send:401 send:401                        | denied
            403 is denied                           | refreshable  | send:403                                 | denied
            409 is sent again under a key           | keyed        | send:409 send:201                        | done
            409 is not, if a repeat is only harmless | harmless    | send:409                                 | unknown-outcome: only under a key
            409 is not, even when proven absent     | settle       | send:409 look:none look:none look:none   | unknown-outcome: is proven absent
            other 4xx rejects                       | write        | send:422                                 | rejected
            408 is unknown                          | write        | send:408                                 | unknown-outcome
            5xx is unknown                          | write        | send:503                                 | unknown-outcome
            a redirect of a write is unknown        | write        | send:307                                 | unknown-outcome
            a crash is unknown                      | write        | send:crash                               | unknown-outcome
            rules come before the status, in order  | rules        | send:busy send:error                     | rejected
            a rule may make 202 final               | rules        | send:202                                 | done
            the rules of the destination apply      | write        | send:403+quota send:201                  | done
            the rules of the step come first        | rules        | send:403+quota                           | rejected
            done confirms                           | judged       | send:paid                                | done
            failed rejects                          | judged       | send:failed                              | rejected
            neither leaves it pending               | judged keyed | send:working                             | unknown-outcome
            """)
    void eachSignalHasItsOutcome(String rule, String step, String dialogue, String end) {
        check(step, dialogue, end);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a read is simply sent again             | read              | send@0:lost send@1:500 send@3:200 | done
            a plain write goes to a person          | write             | send:lost                         | unknown-outcome: not proven absent
            a PUT is not assumed to be harmless     | put               | send:lost                         | unknown-outcome
            a harmless write is repeated            | harmless          | send:lost send:201                | done
            a keyed write is repeated               | keyed             | send:lost send:502 send:201       | done
            but not past the retention of its key   | keyed             | send:lost send:429+20s            | unknown-outcome: forgotten its key
            look first, and one match is evidence   | keyed lookup      | send@0:lost look@1:one            | done
            several matches are a duplicate         | settle            | send:lost look:two                | duplicate
            a match is judged like an answer        | settle judged     | send:lost look:one-working look:one-failed | rejected
            a match is never sent again             | settle reference  | send:lost look:one-working look:none look:none look:one | done
            a failed lookup authorises nothing      | keyed settle      | send:lost look:500 look:404 look:page look:lost look:500 look:500 look:500 look:500 look@55:500 | unknown-outcome: its lookup answered 500
            proof comes only after settle           | settle            | send@0:lost look@1:none look@3:none look@5:none send@5:201 | done
            a write that left late settles later    | settle            | send@0:left-late look@4:none look@6:none look@8:none send@8:201 | done
            a search that lags causes no duplicate  | settle            | send:lost look:none look:none look:one | done
            a crashed attempt ends at its timeout   | settle            | send@0:crash look@11:none look@13:none look@15:none send:201 | done
            or when it is taken over, if later      | settle            | send@0:crash+30s look@31:none look@33:none look@35:none send:201 | done
            and nobody is asked before it has ended | write             | send@0:crash                      | unknown-outcome@10
            without settle nothing is proven        | lookup            | send:lost look:none look:none look:none | unknown-outcome: proves nothing without settle
            absent says what absence looks like     | absent-404        | send:lost look:404 send:201       | done
            an empty first page proves nothing      | paged             | send:lost look:more look:none send:201 | done
            nor does a failure that looks empty     | paged             | send:lost look:500+none look:one  | done
            nor does a refused login                | paged             | send:lost look:401+none look:one  | done
            high-impact needs a lookup, key or not  | high-impact keyed | send:lost                         | unknown-outcome: without a lookup
            high-impact goes on if it finds nothing | high-impact keyed lookup | send:lost look:none send:201 | done
            irreversible is never repeated          | irreversible keyed settle | send:lost look:none look:none look:none | unknown-outcome: is proven absent
            but a person may have it looked up again | irreversible settle | send:lost look:none look:none look:none recheck look:one | done
            attempts run out in doubt               | keyed             | send:lost send:lost send:lost     | unknown-outcome: 3 attempts are spent
            and the lookup goes on when they have   | keyed settle      | send:lost look:none send:lost look:none send:lost look:none look:one | done
            the budget runs out in doubt            | keyed cost        | send:lost send:lost               | unknown-outcome: cost budget
            a key means nothing at another url      | keyed             | send:lost moved                   | unknown-outcome: has changed
            a callback has its time before a person | judged callback   | send:lost                         | unknown-outcome@40
            a callback settles doubt                | judged callback   | send:lost event:paid              | done
            """)
    void aWriteInDoubtIsLookedUpAndRepeatedOnlyWhenThatIsSafe(String rule, String step, String dialogue, String end) {
        check(step, dialogue, end);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a later rejection says nothing          | keyed            | send:lost send:400                 | unknown-outcome
            a later denial says nothing             | keyed            | send:lost send:403                 | unknown-outcome
            a later refusal says nothing            | keyed            | send:lost send:refused send:refused | unknown-outcome
            a later throttle says nothing           | keyed            | send:lost send:429+1h              | unknown-outcome
            after a rejection the lookup goes on    | keyed settle     | send:lost look:none send:400 look:none look:one | done
            once proven absent, a rejection stands  | keyed settle     | send:lost look:none send:400 look:none look:none look:none | rejected
            a DELETE in doubt is confirmed by 404   | delete           | send:lost send:404                 | done
            or by 410                               | delete           | send:500 send:410                  | done
            a first 404 is a rejection              | delete           | send:refused send:404              | rejected
            a halted run settles doubt under a key  | keyed            | send:lost cancel send:201          | done
            but does not resend what proves absent  | keyed settle     | send:lost cancel look:none look:none look:none | dropped
            nor what was turned away                | write            | send:429 cancel                    | dropped
            """)
    void doubtIsSticky(String rule, String step, String dialogue, String end) {
        check(step, dialogue, end);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a poll settles it, through errors       | judged poll      | send@0:202+job poll@10:500 poll@20:paid | done
            a failed job is a rejection             | judged poll      | send:202+job poll:failed           | rejected
            a poll honours Retry-After              | judged poll      | send:202+job poll@10:429+20s       | unknown-outcome
            after within, a person gets it          | judged poll keyed | send:202+job poll@10:working poll@20:working poll@25:working | unknown-outcome@25
            a poll stays on its origin              | judged poll      | send:202+elsewhere                 | unknown-outcome@0: own origin
            it is never proven absent               | settle           | send:202 look:none look:none look:none look:none look:one | done
            a callback settles it                   | judged callback  | send:working event:working event:paid | done
            a callback that never comes             | judged callback  | send:202                           | unknown-outcome@40
            progress after the end changes nothing  | judged callback  | send:202 event:failed event:working | rejected
            a failure after success is a duplicate  | judged callback  | send:202 event:paid event:failed   | duplicate
            """)
    void pendingWorkIsFollowedAndNeverSentAgain(String rule, String step, String dialogue, String end) {
        check(step, dialogue, end);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            spent attempts are exhausted            | read        | send:500 send:500 send:500         | exhausted: 3 attempts are spent
            so are those that never left            | write       | send:refused send:refused send:refused | exhausted
            a wait past the deadline stops at once  | write       | send:429+1h                        | exhausted@0: deadline
            what cannot be built is rejected unsent | unbuildable |                                    | rejected: missing
            an approval that errs asks a person     | approval    |                                    | approval
            so does a validation                    | validate    | send:200                           | validation
            a known cost must fit the budget        | read cost   | send:500 send:500                  | budget: spent 0.8
            a call that never left costs nothing    | read cost   | send:refused send:500 send:200     | done
            """)
    void withoutDoubtAutomationStopsPlainly(String rule, String step, String dialogue, String end) {
        check(step, dialogue, end);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
    207                                  | write       | send:207          | unknown-outcome: several outcomes
    ok: false                            | write       | send:not-ok       | unknown-outcome: ok: false
    success: false, however it is spelt  | write       | send:no-success   | unknown-outcome
    errors                               | write       | send:errors       | unknown-outcome
    a web page                           | write       | send:web-page     | unknown-outcome: web page
    but not empty or nested ones         | write       | send:no-errors    | done
    nor in a read                        | read        | send:not-ok       | done
    nor if done judges it                | done-only   | send:not-ok       | done
    a failed that cannot be evaluated    | failed-only | send:failed       | unknown-outcome: staus
    a rule that errs                     | bad-rule    | send:paid         | unknown-outcome: response.body.status > 1
    but not one that misses its field    | bad-rule    | send:201          | done
    """)
    void aSuccessThatMayBeNoneConfirmsNothing(String rule, String step, String dialogue, String end) {
        check(step, dialogue, end);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
    part of a list                       | settle    | send:lost look:more look:more look:more             | unknown-outcome: part of a list
    though a whole one after it does     | settle    | send:lost look:more look:more look:none send:201    | done
    a failure dressed as an empty list   | settle    | send:lost look:not-ok look:not-ok look:not-ok       | unknown-outcome: ok: false
    a number compared with text          | by-number | send:lost look:as-text look:as-text look:as-text    | unknown-outcome: r.no == 7041
    a lookup that reads nothing          | unaimed   | send:lost look:one look:one look:one                | unknown-outcome: nothing of the run
    an id that was never sent            | unsent-id | send:lost look:none look:none look:none             | unknown-outcome: never sent
    another account                      | settle    | send:lost rotated look:none look:none look:none     | unknown-outcome: credentials
    which may still confirm it           | settle    | send:lost rotated look:one                          | done
    a key does not count there           | keyed     | send:lost rotated                                   | unknown-outcome: credentials
    nor the 404 of a DELETE              | delete    | send:lost rotated send:404                          | unknown-outcome
    a key makes up for a partial list    | keyed settle | send:lost look:more send:201                     | done
    but not for a high-impact write      | keyed settle high-impact | send:lost look:more look:more look:more | unknown-outcome
    half a batch                         | batch     | send:lost look:one look:one look:one                | unknown-outcome: 1 of its 2 records
    even if it then vanishes             | batch keyed | send:lost look:one look:none look:none            | unknown-outcome: 1 of its 2 records
    a whole batch is confirmed           | batch     | send:lost look:one look:two                         | done
    and more than that is a duplicate    | batch     | send:lost look:three                                | duplicate: where there should be 2
    """)
    void someLookupsProveNothing(String rule, String step, String dialogue, String end) {
        check(step, dialogue, end);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
    a 503 is looked up once it has settled | settle | send@0:503+1s look@5:one                                       | done
    and is sent again if it is not there   | settle | send@0:503+1s look@5:none send@5:201                           | done
    a 429 needs no look                    | settle | send:429 send:201                                              | done
    nor does a key                         | keyed settle | send:503+1s send:201                                     | done
    proof does not outlast a throttle      | settle | send:lost look:none look:none look@5:none send:429+20s look@25:one | done
    nor any other wait                     | settle | send:lost look:none look:none look:none idle:3 look:none send:201 | done
    a last look that fails allows nothing  | settle | send:503+1s look:500 look:500 look:none send:201               | done
    nor does a partial one                 | settle | send:503+1s look:more look:more look:more                      | unknown-outcome: part of a list
    a resend by a person is looked up too  | lookup | send:lost look:none look:none look:none overruled look:one     | done
    but needs no lookup that works         | lookup | send:lost look:none look:none look:none overruled look:500 send:201 | done
    and overrules half a batch             | batch  | send:lost look:one look:one look:one overruled look:one send:201 | done
    """)
    void aResendFollowsDirectlyOnALook(String rule, String step, String dialogue, String end) {
        check(step, dialogue, end);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
    a plain write goes to a person        | write        | restored:5                                 | unknown-outcome@10: went back in time
    who is asked only once                | write        | restored:5 asked overruled send:201        | done
    a lookup finds it at once             | settle       | restored:5 look@0:one                      | done
    or proves it absent                   | settle irreversible | restored:5 look@0:none look:none look:none look:none look@15:none send:201 | done
    a read is simply sent                 | read         | restored:5 send@0:200                      | done
    so is a harmless write                | harmless     | restored:5 send@0:200                      | done
    and one whose key is still remembered | keyed        | restored:5 send@0:201                      | done
    which counts from the last entry      | keyed        | restored:25                                | unknown-outcome: forgotten its key
    a refusal says nothing of the lost send | keyed      | restored:5 send@0:422                      | unknown-outcome
    a DELETE that finds nothing is done   | delete       | restored:5 send@0:404                      | done
    also for a repeat                     | keyed        | restored:19 send@0:lost idle:2             | unknown-outcome: forgotten its key
    also if its deadline has passed since | write        | idle:70 restored:70                        | unknown-outcome: went back in time
    a run of a later term had other ids   | keyed        | restored-across:0                          | unknown-outcome: another operation id
    so no lookup proves it absent         | settle       | restored-across:0                          | unknown-outcome: another operation id
    until a person says so                | keyed        | restored-across:0 asked overruled send:lost send:201 | done
    but one of the same term had not      | keyed        | restored-across:1 send@0:201               | done
    """)
    void afterAGapInTheLedgerAWriteBeginsInDoubt(String rule, String step, String dialogue, String end) {
        check(step, dialogue, end);
    }

    private static void check(String step, String dialogue, String end) {
        List<String> traits = List.of(step.split(" +"));
        String[] fields = traits.stream()
                .flatMap(trait -> TRAITS.getOrDefault(trait, List.of()).stream())
                .toArray(String[]::new);
        Story story = new Story("budget: {cost: 1}", Steps.write("a", fields));
        story.refreshable = traits.contains("refreshable");
        story.begin(A);

        for (String line : dialogue == null ? new String[0] : dialogue.split(" +", -1)) {
            play(story, line);
        }

        Next last = story.next(A);
        String[] expected = end.split(": ", 2);
        assertThat(expected[0].contains("@") ? nameOf(last, story) + "@" + seconds(story) : nameOf(last, story))
                .as("%s", last)
                .isEqualTo(expected[0]);
        assertThat(last.toString()).contains(expected.length > 1 ? expected[1] : "");
    }

    private static void play(Story story, String line) {
        String[] parts = line.split(":", 2);
        String said = parts.length > 1 ? parts[1] : "";
        switch (parts[0]) {
            case "moved" -> story.destinations = Declared.destinations("http://127.0.0.1:2");
            case "rotated" -> story.account = "second";
            case "restored" ->
                story.gap = new Gap(
                        story.now.minusSeconds(Long.parseLong(said)), story.now, story.now.plusSeconds(600), null);
            case "restored-across" ->
                story.gap = Gap.of(
                        story.run,
                        List.of(new Gap(
                                story.now.minusSeconds(5),
                                story.now,
                                story.now.plusSeconds(600),
                                Story.START.plusSeconds(Long.parseLong(said)))));
            case "overruled" -> story.record(new Entry.Ruled(story.now, A, Entry.Ruled.Ruling.DID_NOT_HAPPEN));
            case "idle" -> story.now = story.now.plusSeconds(Long.parseLong(said));
            case "recheck" -> story.record(new Entry.Ruled(story.now, A, Entry.Ruled.Ruling.LOOK_AGAIN));
            case "asked" -> assertThat(story.next(A)).isInstanceOf(Next.Ask.class);
            case "cancel" -> story.record(new Entry.Cancelled(story.now, "agent"));
            case "event" ->
                story.record(story.judge(A)
                        .event(story.run.operation(A).id(), said, ((CallResult.Response) signalOf(said)).text()));
            default -> {
                Next next = story.next(A);
                assertThat(parts[0].contains("@") ? nameOf(next, story) + "@" + seconds(story) : nameOf(next, story))
                        .as("%s", next)
                        .isEqualTo(parts[0]);
                call(story, next, said);
            }
        }
    }

    private static void call(Story story, Next next, String said) {
        if (next instanceof Next.LookUp) {
            story.record(story.looked(signalOf(said)));
        } else if (next instanceof Next.PollAt) {
            story.record(story.judge(A).poll(story.now, signalOf(said)));
        } else if (said.startsWith("crash")) {
            story.send(A);
            story.now = story.now.plusSeconds(said.equals("crash") ? 0 : 30);
            story.record(new Entry.TakenOver(story.now, A));
        } else {
            story.answer(story.send(A), signalOf(said));
        }
    }

    private static CallResult signalOf(String said) {
        return ANSWERS.containsKey(said) ? ANSWERS.get(said) : response(Integer.parseInt(said), "{\"id\": 1}");
    }

    private static String nameOf(Next next, Story story) {
        if (next instanceof Next.Ask ask) {
            return ask.kind().word();
        }
        if (next instanceof Next.Done) {
            return story.run.operation(A).confirmed() ? "done" : "dropped";
        }
        return Map.of(
                        Next.Send.class,
                        "send",
                        Next.LookUp.class,
                        "look",
                        Next.PollAt.class,
                        "poll",
                        Next.Reject.class,
                        "rejected")
                .get(next.getClass());
    }

    private static long seconds(Story story) {
        return Duration.between(Story.START, story.now).toSeconds();
    }
}
