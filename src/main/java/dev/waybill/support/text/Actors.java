package dev.waybill.support.text;

import java.util.regex.Pattern;

/**
 * The names under which deeds are recorded. A client has the one that it is declared with. A person who signs in at an issuer has one like
 * {@code ada@example.com (#3f9a1c2b7d4e)}, which no client can have: people read its first part, and its second tells them apart.
 */
public final class Actors {
    /** Between the two parts. */
    public static final String MARK = " (#";

    private static final int LONGEST_NAME = 80;
    private static final int DIGITS = 12;

    /** All that could pass for a second mark, a second person in a list, or one of Waybill's own prefixes. */
    private static final Pattern MISLEADING = Pattern.compile("[^\\p{L}\\p{M}\\p{N}@._+'-]+");

    private Actors() {}

    public static String person(String name, String subject) {
        String plain = Excerpts.of(MISLEADING.matcher(name).replaceAll(" ").strip(), LONGEST_NAME);
        return (plain.isEmpty() ? "someone" : plain) + MARK
                + Ids.digest(subject).substring(0, DIGITS) + ")";
    }

    /** What stays when a person's name changes. */
    public static String identityOf(String actor) {
        int mark = actor.length() - MARK.length() - DIGITS - 1;
        return actor.startsWith(MARK, mark) ? actor.substring(mark) : actor;
    }

    /** Without what tells people apart, for where there is only one. */
    public static String shortNameOf(String actor) {
        String identity = identityOf(actor);
        return identity.equals(actor) ? actor : actor.substring(0, actor.length() - identity.length());
    }

    public static boolean same(String one, String other) {
        return identityOf(one).equals(identityOf(other));
    }
}
