package dev.waybill.service.triggers;

import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.ledger.queue.ScheduleTable;
import dev.waybill.support.threads.Chores;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class SchedulesTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final TestNode node = TestNode.shared();

    /** A schedule's times are whole minutes from here, and half a minute off the present. */
    private final Instant first =
            node.clock().instant().truncatedTo(ChronoUnit.SECONDS).plusSeconds(30);

    @AfterEach
    void stopTheSchedule() {
        node.home().delete(s.file());
        node.reload();
    }

    @Test
    void severalNodesStartOneRunForEachTimeInOrder() {
        everyMinute("");
        List<Schedules> nodes = List.of(node.bean(Schedules.class), anotherNode(), anotherNode());
        nodes.forEach(Schedules::runOnce);

        node.clock().advance(Duration.ofMinutes(3));
        nodes.parallelStream().forEach(Schedules::runOnce);

        assertThat(times()).isEqualTo(minutes(0, 3));
        s.reached("POST a", 3);
        assertThat(s.story()).hasSize(3);
        assertThat(letters()).isEmpty();
    }

    @Test
    void timesThatACrashLeftHalfStartedAreFinishedOnceEvenAfterAnEdit() {
        everyMinute("");
        pass(2);
        s.workflow(triggers("").replace("at:", "edited: true, at:"), write("a"));
        node.bean(JdbcClient.class)
                .sql("UPDATE schedules SET started_until = started_until - interval '2 minutes' WHERE name LIKE ?")
                .param(s.name + " %")
                .update();

        anotherNode().runOnce();
        pass(1);

        assertThat(times()).isEqualTo(minutes(0, 3));
        assertThat(letters()).isEmpty();
    }

    @Test
    void missedLatestStartsOnlyTheLastTimeOfAnOutage() {
        everyMinute(", missed: latest");

        pass(5);

        assertThat(times()).isEqualTo(minutes(4, 5));
    }

    @Test
    void pastAHundredMissedTimesTheRestAreOneDeadLetterThatReplaysTheLast() {
        everyMinute("");

        pass(103);
        anotherNode().runOnce();

        assertThat(times()).isEqualTo(minutes(0, 100));
        assertThat(letters()).singleElement().satisfies(letter -> {
            assertThat(letter.path("cause").asString())
                    .contains("from " + minutes(100, 101).get(0) + " to "
                            + minutes(102, 103).get(0));
            assertThat(s.as("admin")
                            .post("/v1/dead-letters/" + letter.path("id").asString() + "/replay", "")
                            .json()
                            .at("/input/at")
                            .asString())
                    .isEqualTo(minutes(102, 103).get(0));
        });
        s.reached("POST a", 101);
    }

    @Test
    void aScheduleThatComesBackHasMissedNothing() {
        everyMinute("");
        s.steps(write("a"));
        pass(2);

        everyMinute("");
        pass(1);

        assertThat(times()).isEqualTo(minutes(2, 3));
    }

    @Test
    void aScheduleThatIsAddedAboveOthersChangesNeitherTheirRunsNorTheirProgress() {
        String twins = triggers("").replaceFirst("\\[(.*)]", "[$1, $1]");
        s.workflow(twins, write("a"));
        node.bean(Schedules.class).runOnce();
        pass(1);
        s.workflow(twins.replace("[{", "[{schedule: '0 0 29 2 *'}, {"), write("a"));
        node.bean(JdbcClient.class)
                .sql("UPDATE schedules SET started_until = started_until - interval '1 minute' WHERE name LIKE ?")
                .param(s.name + " %* * * * * %")
                .update();

        anotherNode().runOnce();
        pass(1);

        assertThat(times())
                .containsExactlyInAnyOrderElementsOf(minutes(0, 2).stream()
                        .flatMap(time -> Stream.of(time, time))
                        .toList());
    }

    private void everyMinute(String more) {
        s.workflow(triggers(more), write("a"));
        node.bean(Schedules.class).runOnce();
    }

    private String triggers(String more) {
        return "triggers: [{schedule: '%d * * * * *', input: {at: '${scheduledAt}'}%s}]"
                .formatted(first.atZone(ZoneOffset.UTC).getSecond(), more);
    }

    private void pass(int minutes) {
        node.clock().advance(Duration.ofMinutes(minutes));
        node.bean(Schedules.class).runOnce();
    }

    /** It shares the ledger, and remembers nothing. */
    private Schedules anotherNode() {
        return new Schedules(
                node.bean(ScheduleTable.class),
                node.bean(TriggeredRuns.class),
                node.bean(LiveSetup.class),
                node.clock(),
                new Chores());
    }

    private List<String> minutes(int from, int until) {
        return IntStream.range(from, until)
                .mapToObj(minute -> first.plusSeconds(60L * minute).toString())
                .toList();
    }

    /** Of its runs, in the order of their acceptance. */
    private List<String> times() {
        return node.bean(JdbcClient.class)
                .sql("SELECT substring(id FROM '@(.*Z)-') FROM runs WHERE workflow = ? ORDER BY number")
                .param(s.name)
                .query((row, n) -> row.getString(1))
                .list();
    }

    private List<JsonNode> letters() {
        return s.as("admin")
                .get("/v1/dead-letters")
                .json()
                .path("items")
                .valueStream()
                .filter(letter -> letter.path("body").asString("").contains(s.name + "@"))
                .toList();
    }
}
