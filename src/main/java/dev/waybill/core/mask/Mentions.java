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
        return distinctive() && Decoded.layersOf(text).stream().anyMatch(layer -> standsIn(layer.text()));
    }

    private boolean standsIn(String text) {
        for (int start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
            if (MaskedValues.standsAlone(text, start, start + value.length())) {
                return true;
            }
        }
        return false;
    }
}
