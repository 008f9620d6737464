package dev.waybill.definition.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.definition.yaml.Mistake;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkflowMistakesTest {
    private static final String HEAD = "workflow: ticket\nowner: ops\nsteps:\n";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            idempotant: true                           | unknown field "idempotant". Did you mean "idempotent"?
            url: https://example.com                   | unknown field "url"; write "http: POST /path"
            description: Charge the card               | unknown field "description"; describe a step in a # comment
            retries: 3                                 | name a retry policy
            time: 5s                                   | "time" is a field of a budget, not of a step
            settle: 5s                                 | "settle" is a field of a lookup, not of a step
            timeout: 30                                | write 30s
            timeout: 0s                                | at least 1ms
            risk: high impact                          | Did you mean "high-impact"?
            idempotent: yes                            | use one of: true, key, false
            when:                                      | the value is missing
            when: result.ok                            | "result" is not available here
            done: response.status == 200               | "response" is not available here
            body: ${steps.open.id}                     | "open" is not an earlier step
            body: {"${input.a}": 1}                    | a name cannot hold an expression
            reference: result.id                       | write an expression as ${result.id}
            cost: free                                 | not a number
            cost: -1                                   | the least is 0
            query: a=b                                 | made of fields
            headers: {Host: a}                         | sets the header Host itself
            headers: {X Name: a}                       | not a header's name
            headers: {X-A: 1, x-a: 2}                  | given twice
            params: {a: 1}                             | does not go with "http"
            sql: SELECT 1                              | one call in each step
            outcomes: {rejectd: "true"}                | Did you mean "rejected"?
            undo: never                                | or the word none
            undo: {http: GET /a}                       | a read undoes nothing
            undo: {http: DELETE /a, undo: none}        | not of an undo
            lookup: {http: GET /a}                     | needs "matches"
            lookup: {http: DELETE /a, matches: []}     | must only read
            lookup: {sql: DELETE FROM a, matches: []}  | must only read
            lookup: {jms: "queue:a", matches: []}      | use http, sql, route or mcp
            """)
    void aWrongFieldOfAStepIsReportedOnItsLine(String field, String advice) {
        assertOneMistake(HEAD + "  - id: open\n    to: desk\n    http: POST /tickets\n    " + field, 7, advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            to: d, http: GET /a                                        | a step needs "id"
            id: send-mail, to: d, http: GET /a                         | such as send_mail
            id: a, to: d                                               | nothing to call
            id: a, to: d, htpp: GET /a                                 | Did you mean "http"?
            id: a, http: GET /a                                        | needs "to"
            id: a, to: d, http: /a                                     | a method and a path
            id: a, to: d, http: PSOT /a                                | Did you mean "POST"?
            id: a, to: d, http: "GET https://example.com/a"            | a path starts with /
            id: a, to: d, http: GET /a, body: 1                        | a GET sends none
            id: a, to: d, http: PUT /a, body: 1, form: {}              | a body or a form
            id: a, to: d, http: PUT /a, poll: {}                       | needs "done"
            id: a, to: d, http: PUT /a, callback: {}                   | needs "done"
            id: a, to: d, http: GET /a, undo: {http: DELETE /a}        | nothing to undo
            id: a, to: d, http: GET /a, lookup: {http: GET /a, matches: []} | a read is simply sent again
            id: a, to: d, sql: "SELECT :#a"                            | :#a has no value
            id: a, to: d, sql: "SELECT ':#a'", params: {a: 1}          | never uses "a"
            id: a, to: d, sql: SELECT 1, poll: {}, done: true          | only an http call can be polled
            id: a, query: {}, jms: "queue:a"                           | does not go with "jms"
            id: a, to: d, mail: {to: a@example.com}                    | needs "from"
            id: a, to: d, mail: {from: a@example.com, to: "b@x, c@x"}  | not one mail address
            id: a, to: d, mail: {from: a@straße.example, to: b@x}      | its xn-- form
            id: a, jms: "topic:a"                                      | is not queue:NAME
            id: a, jms: "queue:${input.a}"                             | a fixed name
            id: a, jms: "queue:waybill.runs"                           | Waybill's own
            id: a, route: "direct:a?block=false"                       | a fixed name
            id: a, route: "direct:waybill-dead"                        | Waybill's own
            id: a, wait: 5                                             | 5 has no unit
            id: a, wait: 5s, http: GET /a                              | a wait makes no call
            id: a, wiat: 5s                                            | Did you mean "wait"?
            id: a, parallel: []                                        | at least one step
            id: a, parallel: [{id: a, wait: 1s}]                       | already the id
            id: a, parallel: [{id: b, wait: 1s}], each: "${input.a}"   | takes no "each"
            id: a, parallel: [{id: b, wait: 1s}, {id: c, wait: "${steps.b}"}] | not an earlier step
            id: a, to: d, http: GET /a, each: input.lines              | as ${input.lines}
            id: a, to: d, http: "GET /a/${item}"                       | "item" is not available
            """)
    void aStepThatDoesNotAddUpIsRefused(String fields, String advice) {
        assertOneMistake(HEAD + "  - {" + fields + "}", 4, advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key: input.order       | write an expression as ${input.order}
            key: ${run.id}         | this field sees input
            key-window: 1d         | there is no key
            priority: 10           | the most is 9
            budget: {calls: 1.5}   | not a whole number
            output: ${op.id}       | "op" is not available here
            """)
    void aWrongFieldOfTheWorkflowIsReportedOnItsLine(String field, String advice) {
        assertOneMistake(HEAD + "  - {id: a, to: d, http: GET /a}\n" + field, 5, advice);
    }

    @Test
    void aFileThatIsNoWorkflowSaysWhatOneIs() {
        assertOneMistake("# nothing yet\n", 1, "a workflow is made of fields");
        assertOneMistake("- route: {}", 1, "move it to routes/camel");
    }

    @Test
    void allMistakesAreReportedAtOnceInOrderOfLine() {
        String source = """
                workflow: a/b
                owner: ops
                steps:
                  - id: open
                    to: desk
                    http: POST /tickets
                    body:
                      title: ${input.}
                      tags:
                        - ${steps.later}
                  - id: open
                    jms: queue:a
                """;

        assertThat(WorkflowFile.read(source).mistakes())
                .extracting(Mistake::line)
                .containsExactly(1, 8, 10, 11);
        assertThatThrownBy(() -> WorkflowFile.parse(source))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("line 11: id: \"open\" is already the id of the step on line 4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        iban               | a list of names
        [payee.iban]       | give the name alone
        ["${input.iban}"]  | give the name alone
        [{iban: true}]     | give the name alone
        """)
    void aMaskThatWouldMatchNothingIsReported(String mask, String advice) {
        assertOneMistake("mask: " + mask + "\n" + HEAD + "  - {id: a, to: d, http: GET /a}", 1, advice);
    }

    private static void assertOneMistake(String source, int line, String advice) {
        assertThat(WorkflowFile.read(source).mistakes()).singleElement().satisfies(mistake -> {
            assertThat(mistake.message()).contains(advice);
            assertThat(mistake.line()).isEqualTo(line);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lookup: {http: GET /a}, settle: 5s   | "settle" is a field of a lookup, not of a step; indent it under "lookup"
            lookup: {http: GET /a, risk: write}  | "risk" is a field of a step, not of a lookup; move it out to the step
            cc: sales                            | "cc" is a field of a mail, not of a step
            """)
    void indentationIsBlamedOnlyWhereItCanBeTheCause(String fields, String message) {
        assertThat(WorkflowFile.read(
                                "{workflow: w, owner: ops, steps: [{id: a, to: d, http: POST /a, " + fields + "}]}")
                        .mistakes())
                .extracting(mistake -> mistake.message())
                .contains(message);
    }
}
