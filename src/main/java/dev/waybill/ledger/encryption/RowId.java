package dev.waybill.ledger.encryption;

import static java.util.Objects.requireNonNullElse;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Where encrypted bytes belong. It is their associated data, so they cannot be moved, and its texts are a stored format. */
public record RowId(String text) {
    static final RowId DIGEST_KEY = new RowId("digest key");

    public static RowId ofEntries(String run, int seq) {
        return new RowId("entries\0" + run + "\0" + seq);
    }

    public static RowId ofBrief(String run, int seq) {
        return new RowId("brief\0" + run + "\0" + seq);
    }

    /** A message gets a new number whenever it is put back, so it is known by whom it is for and about. */
    public static RowId ofMessage(@Nullable String team, @Nullable String broker, @Nullable String run) {
        return new RowId(String.join(
                "\0",
                "message",
                requireNonNullElse(team, ""),
                requireNonNullElse(broker, ""),
                requireNonNullElse(run, "")));
    }

    public static RowId ofEvent(String destination, String id) {
        return new RowId("event\0" + destination + "\0" + id);
    }

    public static RowId ofEnvelope(UUID letter) {
        return new RowId("envelope\0" + letter);
    }

    public static RowId ofLetter(UUID letter) {
        return new RowId("letter\0" + letter);
    }
}
