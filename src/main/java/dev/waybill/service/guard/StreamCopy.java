package dev.waybill.service.guard;

import static java.net.HttpURLConnection.HTTP_PARTIAL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.connector.http.OpenAnswer;
import dev.waybill.core.answer.Redactor;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** Copies an answer to its caller as it arrives. It holds back only what may be the start of a secret. */
record StreamCopy(OpenAnswer answer, Duration longestPause, Redactor secrets) {
    private static final int CHUNK = 16 << 10;

    /** While the caller is slow, the destination is not. The container gives up on a caller much sooner. */
    private static final Duration FOR_THE_CALLER = Duration.ofHours(1);

    /** A caller that has left is no failure of the destination's, so it ends the copy quietly. */
    void to(GuardedReads.Receiver receiver, Map<String, String> headers) throws IOException {
        receiver.head(answer.status(), headers);
        byte[] chunk = new byte[answer.length() < 0 ? CHUNK : (int) Math.min(CHUNK, answer.length() + 1)];
        String held = "";
        long copied = 0;
        for (int count = answer.body().read(chunk);
                count >= 0;
                count = answer.body().read(chunk)) {
            copied += count;
            // In this encoding each byte is one character, and a secret of ASCII reads the same.
            String arrived = held + new String(chunk, 0, count, ISO_8859_1);
            String text = answer.status() == HTTP_PARTIAL ? secrets.blank(arrived) : secrets.clean(arrived);
            int safe = secrets.startOfPossibleSecret(text);
            held = text.substring(safe);
            boolean more = copied != answer.length();
            if (more) {
                answer.deadline().accept(FOR_THE_CALLER);
            }
            if (!receiver.body(text.substring(0, safe).getBytes(ISO_8859_1), more)) {
                return;
            }
            if (more) {
                answer.deadline().accept(longestPause);
            }
        }
        receiver.body(held.getBytes(ISO_8859_1), false);
    }
}
