package dev.waybill.connector.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.connector.OutboundCall;
import dev.waybill.support.memory.Spool;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOPredicate;
import org.jspecify.annotations.Nullable;

/** Takes messages off a stream, in bounded memory however long a line is. */
final class MessageReader {
    /** Past the limit of an answer, so that one which is too large can still be told to its caller: its id may come last. */
    private static final long MOST_BYTES = 8L * OutboundCall.MAX_ANSWER_BYTES;

    private static final byte[] DATA = "data:".getBytes(UTF_8);

    private final InputStream in;
    private final Supplier<Spool> spools;
    private final byte[] buffer = new byte[8 << 10];
    private int position;
    private int end;

    MessageReader(InputStream in, Supplier<Spool> spools) {
        this.in = in;
        this.spools = spools;
    }

    /** Over stdio, each line is a message. Null at the end. */
    @Nullable
    Message nextLine() throws IOException {
        return gather(spool -> copyLine(spool, MOST_BYTES));
    }

    /** Of server-sent events, the data is a message. Null at the end. */
    @Nullable
    Message nextEvent(Bookmark bookmark) throws IOException {
        bookmark.beginEvent();
        return gather(spool -> {
            while (true) {
                int matched = 0;
                while (matched < DATA.length && fill() && buffer[position] == DATA[matched]) {
                    position++;
                    matched++;
                }
                var field = new ByteArrayOutputStream();
                field.write(DATA, 0, matched);
                if (!(matched == DATA.length
                        ? copyLine(spool, MOST_BYTES - spool.length())
                        : copyLine(field, Bookmark.LONGEST_LINE))) {
                    return false;
                }
                String line = field.toString(UTF_8);
                bookmark.read(line);
                if (line.isEmpty() || line.equals("\r")) {
                    bookmark.endEvent();
                    if (spool.length() > 0) {
                        return true;
                    }
                }
            }
        });
    }

    private @Nullable Message gather(IOPredicate<Spool> filling) throws IOException {
        Spool spool = spools.get();
        Message message = null;
        try {
            message = filling.test(spool) ? Message.of(spool) : null;
            return message;
        } finally {
            if (message == null) {
                spool.close();
            }
        }
    }

    /** Drops what is beyond the limit. Returns false if the stream ends first. */
    private boolean copyLine(OutputStream target, long limit) throws IOException {
        long room = limit;
        while (fill()) {
            int stop = position;
            while (stop < end && buffer[stop] != '\n') {
                stop++;
            }
            if (room > 0) {
                target.write(buffer, position, stop - position);
                room -= stop - position;
            }
            position = Math.min(stop + 1, end);
            if (stop < end) {
                return true;
            }
        }
        return false;
    }

    private boolean fill() throws IOException {
        if (position == end) {
            position = 0;
            end = Math.max(0, in.read(buffer));
        }
        return position < end;
    }
}
