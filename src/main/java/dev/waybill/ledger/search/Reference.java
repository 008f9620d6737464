package dev.waybill.ledger.search;

import com.google.common.base.Ascii;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.ledger.encryption.Digests;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A text by which a run can be found, such as a destination's id for something that it has done. */
public record Reference(String text, String run) {
    /** A longer one is stored and shown, but cannot be searched for. */
    private static final int SEARCHABLE = 500;

    public static boolean searchable(String text) {
        return text.length() <= SEARCHABLE && text.indexOf(0) < 0;
    }

    /** As the index holds it. A search cannot fold the case of a keyed digest, so that is of small letters. */
    public static Reference stored(String text, String run, Digests digests) {
        return new Reference(digests.keyed() ? digests.stored(Ascii.toLowerCase(text)) : text, run);
    }

    /** Each form in which the index may hold it. */
    public static Stream<String> sought(String text, Digests digests) {
        String small = Ascii.toLowerCase(text);
        return Stream.of(digests.sought(small)).map(form -> form.equals(small) ? text : form);
    }

    /** The digest of a key is found only as it is spelt, so one in mixed case is also kept in small letters, until its run is purged. */
    public static Optional<String> ofKey(Run run) {
        return Optional.ofNullable(run.accepted().key())
                .filter(key -> !key.equals(key.toUpperCase(Locale.ROOT)) && !key.equals(key.toLowerCase(Locale.ROOT)))
                .map(key -> key.toLowerCase(Locale.ROOT))
                .filter(Reference::searchable);
    }

    /** The id that a destination knows a write by, once that has been sent. */
    public static Optional<String> ofOperation(Operation operation) {
        return operation.risk().writes() && !operation.sends().isEmpty()
                ? Optional.of(operation.id().toString())
                : Optional.empty();
    }
}
