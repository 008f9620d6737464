package dev.waybill.node.embedded.broker;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Utf8;
import dev.waybill.definition.config.QueueNames;
import dev.waybill.support.memory.Memory;
import io.netty.channel.ChannelPipeline;
import java.util.Optional;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.core.postoffice.RoutingStatus;
import org.apache.activemq.artemis.core.protocol.stomp.ActiveMQStompException;
import org.apache.activemq.artemis.core.protocol.stomp.Stomp;
import org.apache.activemq.artemis.core.protocol.stomp.StompConnection;
import org.apache.activemq.artemis.core.protocol.stomp.StompFrame;
import org.apache.activemq.artemis.core.protocol.stomp.StompFrameInterceptor;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyConnection;
import org.apache.activemq.artemis.core.server.ServerSession;
import org.apache.activemq.artemis.core.server.plugin.ActiveMQServerConnectionPlugin;
import org.apache.activemq.artemis.core.server.plugin.ActiveMQServerMessagePlugin;
import org.apache.activemq.artemis.core.transaction.Transaction;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;

/** Artemis gathers a STOMP frame or an AMQP message in memory, and has no setting that bounds them. This gives each connection a {@link FrameGate}. */
record IncomingFrames(Memory memory)
        implements ActiveMQServerConnectionPlugin, ActiveMQServerMessagePlugin, StompFrameInterceptor {
    @Override
    public void afterCreateConnection(RemotingConnection connection) {
        if (connection instanceof StompConnection stomp) {
            pipelineOf(connection).ifPresent(pipeline -> pipeline.addFirst(FrameGate.forStomp(memory, stomp::isValid)));
        } else if (connection.getProtocolName().equals("AMQP")) {
            pipelineOf(connection).ifPresent(pipeline -> pipeline.addFirst(FrameGate.forAmqp(memory)));
        }
    }

    /** Called for each whole STOMP frame. Artemis's own refusal of a large request would quote it. */
    @Override
    public boolean intercept(StompFrame frame, RemotingConnection connection) {
        gateOf(connection).ifPresent(FrameGate::frameEnded);
        byte[] body = requireNonNullElse(frame.getBodyAsBytes(), new byte[0]);
        boolean request = QueueNames.REQUESTS.equals(frame.getHeader(Stomp.Headers.Send.DESTINATION));
        if (request && !Utf8.isWellFormed(body)) {
            // As text, its bytes would be replaced before Waybill could refuse them.
            frame.addHeader(Stomp.Headers.CONTENT_LENGTH, Integer.toString(body.length));
        }
        // Without a content-length it is text, which takes two bytes a character.
        long stored = (frame.hasHeader(Stomp.Headers.CONTENT_LENGTH) ? 1L : 2L) * body.length;
        if (stored < BrokerSafeguards.MAX_MESSAGE_BYTES || !request) {
            return true;
        }
        var stomp = (StompConnection) connection;
        stomp.sendFrame(new ActiveMQStompException(stomp, BrokerSafeguards.TOO_LARGE).getFrame(), null);
        return false;
    }

    @Override
    public void afterSend(
            ServerSession session,
            Transaction transaction,
            Message message,
            boolean direct,
            boolean noAutoCreate,
            RoutingStatus result) {
        if (!(session.getRemotingConnection() instanceof StompConnection)) {
            gateOf(session.getRemotingConnection()).ifPresent(FrameGate::frameEnded);
        }
    }

    private static Optional<FrameGate> gateOf(RemotingConnection connection) {
        return pipelineOf(connection).map(pipeline -> pipeline.get(FrameGate.class));
    }

    private static Optional<ChannelPipeline> pipelineOf(RemotingConnection connection) {
        return connection.getTransportConnection() instanceof NettyConnection netty
                ? Optional.of(netty.getChannel().pipeline())
                : Optional.empty();
    }
}
