package dev.waybill.support.text;

import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.net.IDN;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One mail address, as {@code ada@example.com} or {@code Ada <ada@example.com>}.
 *
 * @param address in ASCII
 */
public record Mailbox(@Nullable String name, String address) {
    private static final int LONGEST = 900;

    /** Java spells these by the old rules for domains, as ss for ß, and would so name another domain (Unicode's UTS 46). */
    private static final Pattern DEVIATES = Pattern.compile("[ßς\\u200C\\u200D]");

    /** A list and a group are refused, so that one value never names two people. The message does not quote the text. */
    public static Mailbox parse(String text) {
        if (DEVIATES.matcher(StringUtils.substringAfterLast(text, '@')).find()) {
            throw new IllegalArgumentException(
                    "the address has a letter such as ß in its domain, which has two readings; write the domain in its xn-- form");
        }
        if (text.length() > LONGEST || text.chars().anyMatch(Character::isISOControl)) {
            throw notOne();
        }
        try {
            var parsed = new InternetAddress(text, true);
            String address = parsed.getAddress();
            int at = address.lastIndexOf('@');
            if (parsed.isGroup()
                    || at < 1
                    || address.startsWith("@")
                    || address.chars().limit(at).anyMatch(letter -> letter > '~')) {
                throw notOne();
            }
            // An encoded word in the name may have hidden a line break.
            String name = parsed.getPersonal();
            return new Mailbox(
                    name == null ? null : name.replaceAll("\\p{Cc}+", " "),
                    address.substring(0, at + 1) + IDN.toASCII(address.substring(at + 1)));
        } catch (AddressException | IllegalArgumentException malformed) {
            throw notOne();
        }
    }

    public String domain() {
        return address.substring(address.lastIndexOf('@') + 1);
    }

    private static IllegalArgumentException notOne() {
        return new IllegalArgumentException(
                "this is not one mail address; write it like ada@example.com or Ada <ada@example.com>, and several as a list");
    }
}
