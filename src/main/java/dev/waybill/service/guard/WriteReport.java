package dev.waybill.service.guard;

import dev.waybill.core.guard.GuardAnswer;
import dev.waybill.core.run.RunState;
import dev.waybill.support.text.Worded;

/** What the caller of a write is told. */
public record WriteReport(Kind kind, String run, RunState state, GuardAnswer answer) {
    /** What the write was, and so whose run and answer these are. */
    public enum Kind implements Worded {
        /** Its own. */
        WRITE,
        COPY,
        /** It was not sent, because an equal one has been answered. */
        REPEAT,
        /** It was not sent, because another has the same key of their recipe. */
        REWORDED,
        /** It was not sent, because its task has a write in doubt there. */
        HELD,
        /** It was not sent, because an earlier write there could still overwrite it. */
        EARLY;

        /** Whether the run does what its caller has asked for. */
        boolean isTheRunsOwn() {
            return this == WRITE || this == COPY;
        }
    }

    public boolean answers() {
        return kind.isTheRunsOwn() && !(answer instanceof GuardAnswer.Withheld);
    }

    /**
     * For a model, unless the write simply {@link #answers}.
     *
     * @param marker what a caller adds to a write that is meant again
     */
    public String words(String marker) {
        String again = " If you do mean to make another, send it again with " + marker
                + " set to a value that you have not used before.";
        String earlier = answer instanceof GuardAnswer.Withheld withheld
                ? " Of that one: " + withheld.words()
                : " Its answer is included.";
        return switch (kind) {
                    case WRITE, COPY ->
                        answer instanceof GuardAnswer.Withheld withheld
                                ? withheld.words()
                                : "This was a copy of an earlier write, and has that one's answer. Nothing was done twice."
                                        + again;
                    case REPEAT ->
                        "This was not sent, because an equal write has just been made. Nothing was done twice."
                                + earlier + again;
                    case REWORDED ->
                        "This was not sent, because the same write has been asked for in other words. Nothing was done twice."
                                + earlier + again;
                    case HELD ->
                        "This was not sent, because an earlier write of your task to the same place may have happened, and this may be the same thing in other words. Wait until that one is settled."
                                + again;
                    case EARLY ->
                        "This was not sent, because your earlier write to the same path is still being tried, and could overwrite it. Send this again once that one is settled. If their order does not matter, send it with "
                                + marker + " set to a value that you have not used before.";
                }
                + " (Waybill run " + run + ")";
    }
}
