package dev.waybill.service.deadletters;

import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Api;
import dev.waybill.testing.DeadMail;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestNode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

@Tag("slow")
class DeadLetterImportIT {
    private static final String LETTERS = "/v1/dead-letters";

    @RegisterExtension
    final Scenario s = new Scenario();

    final Api admin = s.as("admin");

    /** The letters are 63 MB, more than the broker keeps in memory or reads ahead. */
    @Test
    void hundredsOfLargeLettersFromFormatOneAreImportedAndPaged() throws JMSException {
        s.steps(write("a"));
        int count = 700;
        try (JMSContext owner = DeadMail.connect("admin");
                JMSContext jms = owner.createContext(JMSContext.SESSION_TRANSACTED)) {
            Queue dead = jms.createQueue("waybill.dead");
            for (int n = 0; n < count; n++) {
                Message letter = jms.createTextMessage("x".repeat(45_000));
                letter.setStringProperty("WaybillLetter", UUID.randomUUID().toString());
                letter.setLongProperty("WaybillAt", n / 7);
                letter.setStringProperty("WaybillClient", s.name);
                jms.createProducer().send(dead, letter);
                if (n % 100 == 99) {
                    jms.commit();
                }
            }
            TestNode.shared().bean(DeadLetterQueue.class).importEarlierLetters();
            String last = DeadMail.send("oops");

            assertThat(admin.post(LETTERS + "/" + last + "/replay", s.request(s.name, "{}"))
                            .status())
                    .isIn(200, 202);
            assertThat(idsOf(s.name)).hasSize(count).doesNotHaveDuplicates();

            JMSConsumer rest = owner.createConsumer(dead);
            while (rest.receive(500) != null) {}
            TestNode.shared()
                    .bean(JdbcClient.class)
                    .sql("DELETE FROM dead_letters")
                    .update();
        }
    }

    private List<String> idsOf(String client) {
        var ids = new ArrayList<String>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = admin.get(LETTERS + "?limit=200&cursor=" + cursor).json();
            page.path("items")
                    .valueStream()
                    .filter(letter -> letter.path("client").asString("").equals(client))
                    .forEach(letter -> ids.add(letter.path("id").asString()));
            cursor = page.path("next").stringValueOpt().orElse(null);
        }
        return ids;
    }
}
