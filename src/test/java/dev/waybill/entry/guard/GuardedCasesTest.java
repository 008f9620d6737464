package dev.waybill.entry.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.entry.console.view.Visitor;
import dev.waybill.testing.Api;
import dev.waybill.testing.Scenario;
import dev.waybill.tools.sandbox.Behaviour;
import dev.waybill.tools.sandbox.Reply;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What people see of a guarded write, and can do about it. */
class GuardedCasesTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final Guarded guard = new Guarded(s);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    UTF-8      | to=a&url=1&url=2                 | {"to": "b", "url": ["1", "2"]}                  | to=b&url=1&url=2
                    UTF-8      | url=1&to=a+b&url=2               | {"to": "a b", "url": ["1", "3", "4"], "n": [5]} | url=1&to=a+b&url=3&url=4&n%5B0%5D=5
                    UTF-8      | i[][k]=a&i[][v]=1&i[][k]=b&old=1 | {"i[][k]": ["a", "b"], "i[][v]": "1"}           | i[][k]=a&i[][v]=1&i[][k]=b
                    ISO-8859-1 | name=Ren%E9e&to=a                | {"name": "Renée", "to": "ü"}                    | name=Ren%E9e&to=%FC
                    """)
    void aRevisionLeavesTheOtherFieldsAsTheyWereSent(String charset, String form, String revised, String expected) {
        guard.open();
        var sent = new AtomicReference<String>();
        s.world.script("POST a", Behaviour.status(403), (visit, work) -> {
            sent.set(visit.rawQuery() + " " + visit.text());
            return Optional.of(Reply.of(200, "{}"));
        });
        Api.Answer denied = guard.post(
                "/a?flag&by=Ren%E9e&n=1",
                form, "Content-Type", "application/x-www-form-urlencoded; charset=" + charset);

        s.resolve(
                guard.runOf(denied).openCase("denied"),
                "revise",
                "\"query\": {\"flag\": \"\", \"by\": \"Ren\\ufffde\", \"n\": 2}, \"form\": " + revised);

        assertThat(guard.runOf(denied).state()).isEqualTo("completed");
        assertThat(sent).hasValue("flag&by=Ren%E9e&n=2 " + expected);
    }

    @Test
    void aBodyThatHasNoFieldsIsNotOfferedForRevision() {
        guard.open();
        s.world.script("POST a", Behaviour.status(403));

        JsonNode found = guard.runOf(guard.post("/a", "<a/>", "Content-Type", "text/xml"))
                .openCase("denied");

        assertThat(found.path("actions"))
                .map(JsonNode::asString)
                .contains("resend")
                .doesNotContain("revise");
    }

    @Test
    void aCaseBeginsWithWhatWasAskedForAndNotWithHeaders() {
        guard.open();
        s.world.script("POST a", Behaviour.status(500));
        Api.Answer answer = guard.post("/a", "{\"amount\": 1250}", "Accept-Language", "fi");

        Visitor.Sheet page = Visitor.signedIn("reviewer")
                .open("/cases/"
                        + guard.runOf(answer)
                                .openCase("unknown-outcome")
                                .path("id")
                                .asString());

        assertThat(page.text("h1")).isEqualTo("The write may have happened");
        assertThat(page.text("#about dd")).containsPattern("^Method POST Path /a Body › Amount 1250 ");
    }

    @Test
    void aCaseSaysIfItsRequestIsNoLongerTheOneThatWasAskedFor() {
        guard.open();
        s.world.script("POST a", Behaviour.status(403), Behaviour.status(500));
        JsonNode denied = guard.runOf(guard.post("/a", "{\"to\": \"old\"}")).openCase("denied");
        String id = s.resolve(denied, "revise", "\"body\": {\"to\": \"new\"}")
                .openCase("unknown-outcome")
                .path("id")
                .asString();
        Visitor reviewer = Visitor.signedIn("reviewer");

        assertThat(reviewer.open("/cases/" + id).text("#briefing")).contains("A person has revised this request");
        assertThat(reviewer.open("/cases/" + denied.path("id").asString()).text("#briefing"))
                .doesNotContain("has revised");
    }

    @Test
    void onlyItsOwnersSeeWhereWritesHaveGone() {
        guard.open();
        guard.post("/a/alice/dismissal", "{}");

        assertThat(Stream.of("reviewer", "lawyer"))
                .map(client -> s.as(client)
                        .get("/v1/destinations/" + guard.name() + "/recipes")
                        .text()
                        .contains("alice"))
                .containsExactly(true, false);
    }
}
