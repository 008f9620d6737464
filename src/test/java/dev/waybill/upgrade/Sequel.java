package dev.waybill.upgrade;

import java.util.List;

/**
 * What becomes of a run of a fixture once it is opened.
 *
 * @param path what an admin or a destination has to post for it to go on, with {@code {case}} for its open case; or null
 * @param calls all that its correlation id then sends, in any order
 */
record Sequel(String path, String body, String state, List<String> calls) {
    static Sequel byItself(String state, String... calls) {
        return new Sequel(null, null, state, List.of(calls));
    }

    /** @param fields JSON, each with a comma after it */
    static Sequel ruled(String action, String fields, String state, String... calls) {
        return new Sequel("/v1/cases/{case}/" + action, "{" + fields + "\"note\": \"checked\"}", state, List.of(calls));
    }
}
