package dev.waybill.scratch;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what a command has opened, last first, whether it ends by itself or by a signal. */
public final class Teardown implements AutoCloseable {
    public interface Opener<T> {
        T open() throws IOException;
    }

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Narrator screen;
    private volatile boolean signalled;
    private boolean closed;

    public Teardown(Narrator screen) {
        this.screen = screen;
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "scratch-stop"));
    }

    /** A signal that comes while it opens waits, so that nothing is opened unseen. */
    public synchronized <T extends AutoCloseable> T own(Opener<T> opener) throws IOException, InterruptedException {
        if (closed) {
            throw new InterruptedException("the command is ending");
        }
        T part = opener.open();
        opened.push(part);
        return part;
    }

    /** After a signal, things fail because they are being closed, which is no news. */
    public boolean signalled() {
        return signalled;
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                screen.line("Something may be left behind: " + e);
            }
        }
    }

    private void onSignal() {
        signalled = true;
        synchronized (this) {
            if (!opened.isEmpty()) {
                screen.farewell("Stopping Waybill, and removing the temporary home.");
            }
            close();
        }
    }
}
