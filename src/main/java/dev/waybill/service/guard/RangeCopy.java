package dev.waybill.service.guard;

import dev.waybill.core.guard.ByteRange;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.http.HttpStatus;

/** Passes on the part of a widened range that its caller has asked for. */
final class RangeCopy implements GuardedReads.Receiver {
    private final GuardedReads.Receiver caller;
    private final ByteRange.Part part;
    private long position;

    RangeCopy(GuardedReads.Receiver caller, ByteRange.Part part) {
        this.caller = caller;
        this.part = part;
    }

    @Override
    public void head(int status, Map<String, String> headers) {
        var own = new LinkedHashMap<>(headers);
        own.keySet().removeIf(name -> name.matches("content-(md5|digest)"));
        own.put("content-range", part.contentRange());
        caller.head(part.length() == 0 ? HttpStatus.REQUESTED_RANGE_NOT_SATISFIABLE.value() : status, own);
    }

    @Override
    public boolean body(byte[] bytes, boolean more) {
        byte[] wanted =
                Arrays.copyOfRange(bytes, indexOf(part.offset(), bytes), indexOf(part.offset() + part.length(), bytes));
        position += bytes.length;
        return caller.body(wanted, more);
    }

    private int indexOf(long offset, byte[] bytes) {
        return (int) Math.max(0, Math.min(bytes.length, offset - position));
    }
}
