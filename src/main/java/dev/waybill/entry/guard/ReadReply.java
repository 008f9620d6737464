package dev.waybill.entry.guard;

import dev.waybill.entry.admission.Handover;
import dev.waybill.service.guard.GuardedReads;
import java.util.Map;

/** Writes the answer to a read as it arrives. */
final class ReadReply implements GuardedReads.Receiver {
    private final Visit visit;
    private final Handover caller;
    private BodyAddresses addresses;

    ReadReply(Visit visit, Handover caller) {
        this.visit = visit;
        this.caller = caller;
        this.addresses = new BodyAddresses(visit, Map.of());
    }

    @Override
    public void head(int status, Map<String, String> headers) {
        addresses = new BodyAddresses(visit, headers);
        caller.answer(response -> {
            response.setStatus(status);
            new Addresses(visit).restated(headers).forEach(response::setHeader);
        });
    }

    @Override
    public boolean body(byte[] bytes, boolean more) {
        return caller.answer(response -> {
            response.getOutputStream().write(addresses.restated(bytes, more));
            if (more) {
                response.flushBuffer();
            }
        });
    }
}
