package dev.waybill.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The destination: {@code POST /<delay in ms>/<run>/<effect>}. It shares the cores with what is measured, so it has one
 * thread, reads no body, and holds a call open with a timer.
 */
@SuppressWarnings("FutureReturnValueIgnored") // an answer that is lost shows in its run
final class Provider implements AutoCloseable {
    static final String KEY = "Idempotency-Key";

    /** The one effect that it rejects. */
    static final String REFUSED = "refused";

    private final EventLoopGroup thread = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Books books;
    private final int port;

    Provider(Books books) {
        this.books = books;
        Channel listener = new ServerBootstrap()
                .group(thread)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel connection) {
                        connection.pipeline().addLast(new HttpServerCodec(), new Calls());
                    }
                })
                .bind("127.0.0.1", 0)
                .syncUninterruptibly()
                .channel();
        port = ((InetSocketAddress) listener.localAddress()).getPort();
    }

    String urlThatTakes(Duration delay) {
        return "http://127.0.0.1:" + port + "/" + delay.toMillis();
    }

    @Override
    public void close() {
        thread.shutdownGracefully();
    }

    private final class Calls extends SimpleChannelInboundHandler<HttpObject> {
        @Override
        protected void channelRead0(ChannelHandlerContext connection, HttpObject part) {
            if (!(part instanceof HttpRequest request)) {
                return;
            }
            String[] path = request.uri().split("/", -1);
            long delay = Long.parseLong(path[1]);
            String run = path[2];
            String effect = path[3];
            if (effect.equals(REFUSED)) {
                answer(connection, HttpResponseStatus.UNPROCESSABLE_ENTITY, "{}");
                return;
            }
            books.beginCall(run, request.headers().get(KEY), effect);
            Runnable confirm = () -> {
                books.endCall(run, effect);
                answer(connection, HttpResponseStatus.CREATED, "{\"id\":\"" + effect + "-" + run + "\"}");
            };
            if (delay == 0) {
                confirm.run();
            } else {
                connection.executor().schedule(confirm, delay, TimeUnit.MILLISECONDS);
            }
        }

        /** A node that stops resets its connections. */
        @Override
        public void exceptionCaught(ChannelHandlerContext connection, Throwable failure) {
            connection.close();
            if (!(failure instanceof IOException)) {
                connection.fireExceptionCaught(failure);
            }
        }

        private void answer(ChannelHandlerContext connection, HttpResponseStatus status, String json) {
            byte[] body = json.getBytes(UTF_8);
            var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
            response.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
            connection.writeAndFlush(response);
        }
    }
}
