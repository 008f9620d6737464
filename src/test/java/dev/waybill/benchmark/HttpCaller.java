package dev.waybill.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.json.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import tools.jackson.databind.JsonNode;

/** One bare connection. A whole HTTP client would take several times the CPU away from the node. */
final class HttpCaller implements Caller {
    private final DefaultBHttpClientConnection connection = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
    private final URI node;
    private final String token;

    HttpCaller(String url, String token) throws IOException {
        this.node = URI.create(url);
        this.token = token;
        var socket = new Socket(node.getHost(), node.getPort());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(Math.toIntExact(PATIENCE.multipliedBy(2).toMillis()));
        connection.bind(socket);
    }

    @Override
    public JsonNode submit(Job job) throws IOException, HttpException {
        byte[] body = job.request().getBytes(UTF_8);
        var request = new BasicClassicHttpRequest("POST", "/v1/runs");
        request.addHeader("Host", node.getAuthority());
        request.addHeader("Authorization", "Bearer " + token);
        request.addHeader("Prefer", "wait=" + PATIENCE.toSeconds());
        request.addHeader("Content-Type", "application/json");
        request.addHeader("Content-Length", body.length);
        request.setEntity(new ByteArrayEntity(body, null));
        connection.sendRequestHeader(request);
        connection.sendRequestEntity(request);
        connection.flush();
        ClassicHttpResponse response = connection.receiveResponseHeader();
        connection.receiveResponseEntity(response);
        return Json.MAPPER.readTree(EntityUtils.toByteArray(response.getEntity()));
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
