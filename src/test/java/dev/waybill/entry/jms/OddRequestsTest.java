package dev.waybill.entry.jms;

import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.testing.RunView;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestHome;
import dev.waybill.testing.TestNode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.jms.message.JmsMessage;
import org.apache.qpid.jms.provider.amqp.message.AmqpJmsMessageFacade;
import org.apache.qpid.proton.amqp.Binary;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What AMQP allows and JMS does not, as other clients send it. */
class OddRequestsTest {
    @RegisterExtension
    final Scenario s = new Scenario();

    private final JMSContext amqp = new JmsConnectionFactory(
                    "amqp://127.0.0.1:" + TestNode.shared().home().brokerPort())
            .createContext("agent", TestHome.token("agent"));

    @AfterEach
    void disconnect() {
        amqp.close();
    }

    @Test
    void propertiesOfAnyPlainTypeHoldNothingUp() throws JMSException {
        s.steps(write("a"));
        Message request = amqp.createTextMessage(s.request(s.name, "{}"));
        var wire = (AmqpJmsMessageFacade) ((JmsMessage) request).getFacade();
        wire.setApplicationProperty("sent", Date.from(Instant.EPOCH));
        wire.setApplicationProperty("by", new UUID(1, 2));
        wire.setApplicationProperty("traceparent", new Binary(new byte[] {1}));

        send(request);

        assertThat(s.atRest().state()).isEqualTo("completed");
    }

    @Test
    void aMapThatTheBrokerCouldNotDeliverIsRefusedToItsSender() throws JMSException {
        Message request = amqp.createObjectMessage();
        request.setBooleanProperty("JMS_AMQP_TYPED_ENCODING", true);
        ((ObjectMessage) request).setObject(new HashMap<>(Map.of("input", new HashMap<>())));

        assertThatThrownBy(() -> send(request)).hasMessageContaining("as JSON in text or bytes");
    }

    @Test
    void aGroupMayHaveSmallRequestsAndLargeOnes() throws JMSException {
        s.steps(write("a"));
        for (int size : new int[] {1, 100_000, 2}) {
            Message request = amqp.createTextMessage(s.request(s.name + size, "[\"" + "x".repeat(size) + "\"]"));
            request.setStringProperty("JMSXGroupID", s.name);

            send(request);

            assertThat(s.until(s.name + size, RunView::atRest).state()).isEqualTo("completed");
        }
    }

    private void send(Message request) {
        amqp.createProducer().send(amqp.createQueue("waybill.runs"), request);
    }
}
