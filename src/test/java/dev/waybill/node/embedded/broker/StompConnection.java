package dev.waybill.node.embedded.broker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/** Just enough STOMP 1.2 to be a client. Headers are given as {@code name:value}, and frames come back as text. */
public final class StompConnection implements AutoCloseable {
    private final Socket socket;
    private final InputStream input;
    private final Deque<String> messages = new ArrayDeque<>();

    public StompConnection(int port, String login, String passcode) throws IOException {
        this(new Socket(InetAddress.getLoopbackAddress(), port), login, passcode);
    }

    public StompConnection(Socket socket, String login, String passcode) throws IOException {
        this.socket = socket;
        socket.setSoTimeout((int) TestBroker.PATIENCE_MILLIS);
        input = new BufferedInputStream(socket.getInputStream());
        write("CONNECT\naccept-version:1.2\nhost:localhost\nlogin:" + login + "\npasscode:" + passcode, "");
        expect("CONNECTED");
    }

    public void send(String destination, String body, String... headers) throws IOException {
        write("SEND\nreceipt:sent\ndestination:" + destination + lines(headers), body);
        expect("RECEIPT");
    }

    public void sendInLatin1(String destination, String body) throws IOException {
        socket.getOutputStream()
                .write(("SEND\nreceipt:sent\ndestination:" + destination + "\n\n" + body + "\0").getBytes(ISO_8859_1));
        expect("RECEIPT");
    }

    public void subscribe(String destination, String... headers) throws IOException {
        write("SUBSCRIBE\nreceipt:subscribed\nid:" + destination + "\ndestination:" + destination + lines(headers), "");
        expect("RECEIPT");
    }

    public String message() throws IOException {
        return messages.isEmpty() ? read() : messages.removeFirst();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private static String lines(String... headers) {
        return Stream.of(headers).map(header -> "\n" + header).collect(joining());
    }

    private void write(String head, String body) throws IOException {
        socket.getOutputStream().write((head + "\n\n" + body + "\0").getBytes(UTF_8));
    }

    private void expect(String command) throws IOException {
        String frame = read();
        for (; frame.startsWith("MESSAGE"); frame = read()) {
            messages.addLast(frame);
        }
        if (!frame.startsWith(command)) {
            close();
            throw new IOException("refused: " + frame);
        }
    }

    private String read() throws IOException {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        for (int next = input.read(); next > 0; next = input.read()) {
            frame.write(next);
        }
        return frame.toString(UTF_8).stripLeading();
    }
}
