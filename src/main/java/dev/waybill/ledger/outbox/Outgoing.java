package dev.waybill.ledger.outbox;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.common.hash.Hashing;
import dev.waybill.core.report.Event;
import dev.waybill.core.run.ReplyAddress;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Something that the world has to be told. It is committed with its cause, and delivered at least once. */
public sealed interface Outgoing {
    /** The header that names the client whose request a reply answers, or a dead letter holds. */
    String CLIENT_HEADER = "WaybillClient";

    /**
     * @param error for a dead letter, its cause
     * @param client for a reply, whom it is for
     */
    record Message(
            ReplyAddress to,
            String body,
            @Nullable String error,
            @Nullable String client) implements Outgoing {
        public Message(ReplyAddress to, String body, @Nullable String error) {
            this(to, body, error, null);
        }

        /** What it shares with the messages that it must not overtake: those about the same run to the same address. */
        public @Nullable Long lineOf(String run) {
            return to.correlationId() == null || to.kind() == ReplyAddress.Kind.PARENT
                    ? null
                    : Hashing.murmur3_128().hashUnencodedChars(run + to).asLong();
        }

        public static Message reply(String client, ReplyAddress to, String body) {
            return new Message(to, body, null, client);
        }
    }

    /** For a team's webhook, whose address is looked up when it is sent. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
    @JsonSubTypes({@JsonSubTypes.Type(Announcement.class), @JsonSubTypes.Type(RefusalNotice.class)})
    sealed interface ForTeam extends Outgoing {
        String team();
    }

    record Announcement(String team, Event event) implements ForTeam {}

    /** Tells a team of admins that a request has become a dead letter. */
    record RefusalNotice(String team, UUID id) implements ForTeam {}
}
