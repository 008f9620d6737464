package dev.waybill.connector.mcp;

import dev.waybill.connector.Delivery;
import dev.waybill.connector.OutboundCall;
import dev.waybill.connector.http.HttpConnector;
import java.time.InstantSource;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Streamable HTTP: each message is a POST, and its reply is JSON or one event of a stream. */
record HttpChannel(HttpConnector http, String url, InstantSource clock) implements Channel {
    @Override
    public Delivery.Finished exchange(ObjectNode message, Map<String, String> headers, OutboundCall call) {
        return new HttpExchange(this, message, headers, call).make();
    }

    @Override
    public boolean ended() {
        return false;
    }

    @Override
    public void close() {}
}
