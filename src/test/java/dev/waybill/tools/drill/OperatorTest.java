package dev.waybill.tools.drill;

import static dev.waybill.core.decision.Story.A;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.core.decision.Next;
import dev.waybill.core.decision.Story;
import dev.waybill.core.review.Case;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.Review;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Spend;
import dev.waybill.testing.Steps;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class OperatorTest {
    @Test
    void aMessageThatAKillCaughtOnTheOtherNodesBrokerIsSentAgain() {
        var story = new Story("", Steps.step("a", "jms: 'queue:news'")).begin(A);
        story.run = story.run.after(List.of(
                new Entry.Sent(story.now, A, 1, Duration.ZERO, "the other node's broker", null, Spend.NOTHING),
                new Entry.TakenOver(story.now, A, null)));
        var ask = (Next.Ask) story.next(A);
        story.run = story.run.after(List.of(
                new Entry.CaseOpened(story.now, new UUID(0, 1), A, ask.kind(), "ops", story.now, ask.reason())));
        Case open = story.run.openCases().get(0);

        assertThat(ask.reason()).contains("sent to another broker");
        assertThat(new Operator(null, story.run, open).preferences())
                .containsExactly(CaseAction.RESEND)
                .isSubsetOf(new Review(story.run, open).offered());
    }
}
