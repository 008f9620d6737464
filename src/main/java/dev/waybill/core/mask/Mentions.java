package dev.waybill.core.mask;

import java.util.regex.Pattern;

/** Finds a value as a whole word in text of any shape, even where it is escaped. */
public record Mentions(String value) {
    private static final Pattern LIKE_AN_AMOUNT = Pattern.compile("[-0-9.]{1,6}");

    /** A short word or number stands for too much else. */
    public boolean distinctive() {
        return value.length() >= MaskedValues.DISTINCTIVE
                && !LIKE_AN_AMOUNT.matcher(value).matches();
    }

    /** Never for a value that is not distinctive. */
    public boolean areIn(String text) {
        // Where an address is escaped, a plus before it is a form's space.
        String joiners = text.contains(value) ? "'+" : "'";
        return distinctive() && Decoded.layersOf(text).stream().anyMatch(layer -> standsIn(layer.text(), joiners));
    }

    private boolean standsIn(String text, String joiners) {
        for (int start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
            if (MaskedValues.standsAlone(text, start, start + value.length())
                    && !endsAnotherAddress(text, start, joiners)) {
                return true;
            }
        }
        return false;
    }

    /** As {@code neil@example.com} ends {@code o'neil@example.com}. */
    private boolean endsAnotherAddress(String text, int start, String joiners) {
        return value.contains("@")
                && start >= 2
                && joiners.indexOf(text.charAt(start - 1)) >= 0
                && Character.isLetterOrDigit(text.charAt(start - 2));
    }
}
