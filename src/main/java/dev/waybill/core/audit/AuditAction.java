package dev.waybill.core.audit;

import dev.waybill.core.review.CaseAction;
import dev.waybill.support.text.Worded;
import java.util.List;
import java.util.stream.Stream;

/** What the audit trail records besides resolutions, which it has under their own actions, such as {@code approve}. */
public enum AuditAction implements Worded {
    CANCEL,
    REVEAL,
    RELOAD,
    PAUSE,
    RESUME,
    PROBE,
    REPLAY,
    DISCARD,
    END_CATCH_UP,
    ERASE,
    SIGN_IN;

    /** Every action that a record can have, in alphabetical order. */
    public static List<String> allWords() {
        return Stream.concat(Stream.of(CaseAction.values()).filter(CaseAction::chosen), Stream.<Worded>of(values()))
                .map(Worded::word)
                .distinct()
                .sorted()
                .toList();
    }
}
