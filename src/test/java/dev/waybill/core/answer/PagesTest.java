package dev.waybill.core.answer;

import static dev.waybill.core.decision.Story.A;
import static dev.waybill.core.decision.Story.response;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.decision.Next;
import dev.waybill.core.decision.Story;
import dev.waybill.core.request.Request;
import dev.waybill.core.review.Revision;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Knowledge;
import dev.waybill.core.run.Operation;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Steps;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PagesTest {
    private static final String CURSOR =
            "pages: {next: '${response.body.cursor}', query: after, items: '${response.body.results}', max: 3}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    true  | "has_more": true                                       |
    true  | "pageInfo": {"hasNextPage": true}                      |
    true  | "response_metadata": {"next_cursor": "abc"}            |
    true  | "paging": {"next": {"after": "20"}}                    |
    true  | "@odata.nextLink": "https://elsewhere.example/a"       |
    true  | "links": [{"rel": "next", "href": "/a?page=2"}]        |
    true  | "incomplete_results": true, "has_more": false          |
    true  | "done": false                                          |
    true  | "meta": {"total_count": "3"}                           |
    true  | "hits": {"total": {"value": 3}}                        |
    true  | "total_pages": 2                                       |
    true  | "page": 1                                              | x-total-count: 3
    true  | "page": 1                                              | content-range: 0-1/3
    true  | "page": 1                                              | link: <https://elsewhere.example/a?page=2>; rel="next"
    true  | "has_more": 1                                          |
    true  | "offset": "itr7/rec9"                                  |
    true  | "total": 3, "included": [1, 2, 3, 4]                   |
    true  | "page": 1                                              | age: 2
    false | "has_more": 0, "offset": "20"                          | age: 0
    false | "total": 2, "total_pages": 1                           |
    false | "next": null, "next_cursor": "", "next_page": 0        |
    false | "_links": {"next": {"href": null}}                     |
    false | "meta": {"has_more": false, "after_cursor": "abc"}     |
    false | "links": [{"rel": "self"}, {"rel": "prev"}]            |
    false | "page": 1                                              | link: </a?page=1>; rel="prev"; title="rel=next, </b>"
    """)
    void theUsualSignsTellAPartOfAList(boolean partial, String fields, String header) {
        Story story = inDoubt("");
        story.look(
                A,
                new Next.LookUp(),
                response(
                        200,
                        "{\"results\": [{\"op\": \"x\", \"next\": 5}, {\"op\": \"y\", \"total\": 9}], " + fields + "}",
                        header == null ? new String[0] : header.split(": ", 2)));
        assertThat(story.run.operation(A).knowledge() instanceof Knowledge.Absent)
                .isEqualTo(!partial);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    true  | <r><IsTruncated>true</IsTruncated></r>                          |
    true  | <s:E xmlns:s="s"><s:B><r><NextToken>a</NextToken></r></s:B></s:E> |
    true  | <r total="3"><i/><i/></r>                                       |
    true  | <feed><link rel="self"/><link rel="next"/></feed>               |
    true  | <r><i>1</i></r>                                                 | x-total-count: 2
    true  | one line                                                        | x-total-count: 2
    false | <r><IsTruncated>false</IsTruncated><NextToken/></r>             | x-total-count: 1
    false | <r total="2"><i><total>9</total></i><i><next>4</next></i></r>   |
    false | <r><broken                                                      |
    """)
    void theSignsCountInXmlAndInLinesToo(boolean partial, String text, String header) {
        var response = new CallResult.Response(
                200,
                header == null ? Map.of() : Map.of(header.split(": ", 2)[0], header.split(": ", 2)[1]),
                Json.string(text),
                text,
                false,
                null);
        var signs = new PageSigns(response);

        assertThat(signs.partial(signs.items(), 1)).isEqualTo(partial);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    true  | op.id | {"op": "OLD", "run": "AGENT", "list": "news", "n": 2}
    true  | op.id | {"op": "reworded, OLD", "run": "AGENT", "list": "news"}
    false | op.id | {"run": "AGENT", "list": "news", "n": 1}
    false | op.id | {"note": "OLD", "run": "AGENT", "list": "news", "n": 1}
    false | op.id | {"op": "OLD", "run": "AGENT", "list": "other", "n": 1}
    false | op.id + run.client | {"op": "OLD", "run": "AGENT-2", "list": "news", "n": 1}
    true  | run.client | {"op": "OLD", "run": "AGENT", "list": "news", "n": 1}
    false | run.client | {"op": "OLD", "run": "other", "list": "news", "n": 1}
    false | run.client | {"op": "OLD", "run": "AGENT", "list": "news", "n": 1, "archived": true}
    """)
    void onlyItsIdProvesAbsentAWriteThatAPersonHasChanged(boolean proves, String sought, String body)
            throws EvaluationException {
        Story story = new Story(
                        "",
                        Steps.write(
                                "a",
                                "body: {op: '${op.id}', run: '${run.client.upperAscii()}', list: news, n: 1}",
                                "lookup: {http: 'GET /a/${" + sought
                                        + "}/${run.acceptedAt}', query: {list: news}, matches: '${response.body}', settle: 1s}"))
                .begin(A);
        Operation old = story.run.operation(A);
        JsonNode revised = Json.MAPPER.readTree(body.replace("OLD", old.id().toString()));
        story.run = story.run.after(List.of(
                new Revision(revised, null, null, null, null).of(story.run, old, story.destinations, story.now)));
        story.answer(story.send(A), CallResult.Fault.unknown("lost its reply"));
        story.now = story.now.plusSeconds(1);

        story.look(A, new Next.LookUp(), response(200, "[]"));

        assertThat(story.run.operation(A).knowledge() instanceof Knowledge.Absent)
                .isEqualTo(proves);
    }

    @Test
    void aLookupsOwnPartialReplacesThem() {
        Story story = inDoubt(", partial: 'false'");
        story.look(A, new Next.LookUp(), response(200, "{\"results\": [], \"total\": 12}"));
        assertThat(story.run.operation(A).knowledge()).isInstanceOf(Knowledge.Absent.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    </b?page=2>; rel="next"                                   | /b?page=2
    <?page=2>; REL=Next                                       | /a?page=2
    <../../c?ids=1,2>; title="a, b"; rel="last next"          | /c?ids=1,2
    </z>; rel="prev", <http://127.0.0.1:1/b?q=a b>; rel=next  | /b?q=a%20b
    """)
    void aLookupFollowsTheLinkHeader(String link, String path) {
        Story story = inDoubt("");
        List<Request> made =
                story.look(A, new Next.LookUp(), response(200, "{\"results\": []}", "link", link), mine(story, 1));
        assertThat(((Request.Http) made.get(1)).path()).isEqualTo("http://127.0.0.1:1" + path);
        assertThat(story.run.operation(A).confirmed()).isTrue();
    }

    @Test
    void theMatchesOfAllPagesCountButOneThatMovedToTheNextPageCountsOnce() {
        Story twice = inDoubt("");
        twice.look(A, new Next.LookUp(), mine(twice, 1, "link", "</2>; rel=next"), mine(twice, 2));
        Story once = inDoubt("");
        once.look(A, new Next.LookUp(), mine(once, 1, "link", "</2>; rel=next"), mine(once, 1));
        assertThat(twice.run.operation(A).contradiction()).contains("2 records");
        assertThat(once.run.operation(A).confirmed()).isTrue();
    }

    @Test
    void aLaterPageThatIsMissingIsNoAbsence() {
        Story story = inDoubt(", absent: response.status == 404");
        story.look(
                A,
                new Next.LookUp(),
                response(200, "{\"results\": []}", "link", "</2>; rel=next"),
                response(404, "{}"));
        assertThat(story.run.operation(A).knowledge()).isInstanceOf(Knowledge.InDoubt.class);
    }

    @Test
    void aReadJoinsItsPagesAndCountsEach() {
        Story story = new Story("", Steps.read("a", "query: {after: 0, size: 2}", CURSOR)).begin(A);
        List<Request> made = read(story, page("[1, 2]", "\"a&b\""), page("[3]", "null"));
        assertThat(made)
                .extracting(request -> ((Request.Http) request).query())
                .containsExactly("after=0&size=2", "size=2&after=a%26b");
        assertThat(story.run.operation(A).result().toString()).isEqualTo("[1,2,3]");
        assertThat(story.run.spent().calls()).isEqualTo(2);
    }

    @Test
    void aReadLeavesNothingOutSilently() {
        assertThat(rejection(page("[1]", "7"), page("[2]", "7"))).contains("circle");
        assertThat(rejection(page("[1]", "1"), page("[2]", "2"), page("[3]", "3")))
                .contains("more than 3 pages");
        assertThat(rejection(response(200, "{\"results\": [1], \"has_more\": true}")))
                .contains("only part of a list");
        assertThat(rejection(page("{}", "null"))).contains("items is no list");
    }

    @Test
    void aPageThatFailsFailsTheAttempt() {
        Story story = new Story("", Steps.read("a", CURSOR)).begin(A);
        read(story, page("[1]", "1"), response(500, "{}"));
        assertThat(story.next(A)).isEqualTo(new Next.Send());
    }

    private static String rejection(CallResult... pages) {
        Story story = new Story("", Steps.read("a", CURSOR)).begin(A);
        read(story, pages);
        return ((Next.Reject) story.next(A)).reason();
    }

    private static List<Request> read(Story story, CallResult... pages) {
        Entry.Sent intent = story.send(A);
        return story.inquire(
                Conversation.sending(story.run, story.run.operation(A), intent, story.destinations.get("plain")),
                pages);
    }

    private static CallResult page(String items, String cursor) {
        return response(200, "{\"results\": %s, \"cursor\": %s}".formatted(items, cursor));
    }

    private static CallResult mine(Story story, int id, String... headers) {
        return response(
                200,
                "{\"results\": [{\"id\": %d, \"op\": \"%s\"}]}"
                        .formatted(id, story.run.operation(A).id()),
                headers);
    }

    private static Story inDoubt(String more) {
        Story story = new Story(
                        "",
                        Steps.write(
                                "a",
                                "lookup: {http: GET /a, matches: '${response.body.results.filter(r, r.op == op.id)}', settle: 1s"
                                        + more + "}"))
                .begin(A);
        story.answer(story.send(A), CallResult.Fault.unknown("lost its reply"));
        story.now = story.now.plusSeconds(1);
        return story;
    }
}
