package dev.waybill.entry.guard;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.guard.CallersRequest;
import dev.waybill.core.guard.Compression;
import dev.waybill.core.guard.GuardAnswer;
import dev.waybill.core.guard.RequestTarget;
import dev.waybill.core.request.Request;
import dev.waybill.definition.destination.Method;
import dev.waybill.definition.guard.Guard;
import dev.waybill.entry.admission.Handover;
import dev.waybill.service.Document;
import dev.waybill.service.Refusal;
import dev.waybill.service.guard.GuardCaller;
import dev.waybill.service.guard.GuardedReads;
import dev.waybill.service.guard.GuardedWrites;
import dev.waybill.service.guard.WriteReport;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.Share;
import dev.waybill.support.memory.Spool;
import dev.waybill.support.text.Worded;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands in for an HTTP API. */
record ApiGuard(GuardedReads reads, GuardedWrites writes, Memory memory) {
    private static final String REPEAT = "the header Waybill-Repeat";

    void serve(Visit visit, Handover caller) throws IOException {
        GuardedWrites.Ticket ticket;
        try (Share share = memory.open(Memory.Claimant.CALLER)) {
            ticket = take(visit, caller);
        }
        if (ticket != null) {
            ticket.rest().join();
            Reply reply = memory.briefly(() -> replyTo(visit, writes.report(ticket, caller::callerListens)));
            try (Spool body = reply.body()) {
                caller.answer(reply::writeTo);
            }
            caller.close(); // so that its connection's next request need not wait for the ledger
            writes.reported(ticket);
        }
    }

    /** Null for a read, which has then been answered. */
    private GuardedWrites.@Nullable Ticket take(Visit visit, Handover caller) throws IOException {
        Guard guard = visit.guard();
        CallersRequest given;
        Guard.Match match;
        Request.Http request;
        try {
            Method method = Worded.parse(Method.class, visit.method())
                    .orElseThrow(
                            () -> new IllegalArgumentException("the guard does not know the method " + visit.method()));
            RequestTarget target = RequestTarget.of(visit.path(), visit.query());
            if (!target.isAmong(guard.settings().endpoints(), method)) {
                throw Refusal.Kind.FORBIDDEN.because("this endpoint is not among the guard.allow of " + guard.name());
            }
            if (Compression.isDeclaredIn(visit.headers())) {
                memory.current().admit(Compression.class, Compression.MEMORY);
            }
            given = new CallersRequest(method, target, visit.headers(), caller.body());
            match = guard.match(method, target.path());
            // A recipe reads the body's fields, and adds to them.
            request = (match.step().recipe() == null ? given : given.inflated())
                    .toward(guard.destination(), visit.client().tokens());
        } catch (Compression.TooLargeException bomb) {
            throw Document.tooLarge();
        } catch (IllegalArgumentException unusable) {
            throw Refusal.Kind.UNREADABLE.because(requireNonNull(unusable.getMessage()));
        }
        GuardCaller who = visit.caller(given.key(request, guard.destination()).orElse(null), null, null);
        if (!reads.onlyReads(guard, request, match)) {
            return writes.submit(who, request, match);
        }
        reads.stream(who, request, new ReadReply(visit, caller));
        return null;
    }

    private Reply replyTo(Visit visit, WriteReport report) {
        Reply reply;
        if (!report.answers()) {
            ObjectNode more = Json.object().put("state", report.state().word()).set("answer", quoted(report.answer()));
            reply = Reply.problem(
                    new Refusal(Refusal.Kind.CONFLICT, report.words(REPEAT), report.run()),
                    more,
                    visit.userAgent(),
                    memory);
        } else if (report.answer() instanceof GuardAnswer.Own own) {
            reply = restated(
                    visit,
                    own.verbatim().status(),
                    own.verbatim().headers(),
                    own.verbatim().bytes());
        } else {
            var found = (GuardAnswer.Found) report.answer();
            reply = restated(visit, found.status(), Reply.JSON, Json.MAPPER.writeValueAsBytes(found.body()));
        }
        reply = reply.with("Waybill-Run", UrlEncoding.escape(report.run()));
        return report.kind() == WriteReport.Kind.COPY ? reply.with("Waybill-Duplicate", "true") : reply;
    }

    private Reply restated(Visit visit, int status, Map<String, String> headers, byte[] body) {
        return Reply.of(
                status,
                new Addresses(visit).restated(headers),
                new BodyAddresses(visit, headers).restated(body, false),
                memory);
    }

    private static JsonNode quoted(GuardAnswer answer) {
        if (answer instanceof GuardAnswer.Found found) {
            return Json.object().put("status", found.status()).set("body", found.body());
        }
        if (answer instanceof GuardAnswer.Own own) {
            return Json.object()
                    .put("status", own.verbatim().status())
                    .set(
                            own.verbatim().base64() ? "base64" : "body",
                            parsed(own.verbatim().body()));
        }
        String last = ((GuardAnswer.Withheld) answer).lastAnswer();
        return last == null ? Json.NULL : Json.object().set("body", parsed(last));
    }

    private static JsonNode parsed(String text) {
        return Json.parse(text).filter(JsonNode::isContainer).orElseGet(() -> Json.string(text));
    }
}
