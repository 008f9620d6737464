package dev.waybill.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Writes the random workflows of one home, as YAML. */
final class Generator {
    private static final int DEEPEST = 3;
    private static final int MOST_CALLS = 10;
    private static final int MOST_CALLS_OF_A_CHILD = 3;

    /** Once a workflow has this many steps, no further one holds others. */
    private static final int ENOUGH_STEPS = 6;

    /**
     * @param items how often its lists repeat it
     * @param concurrent whether one of its lists has a concurrency
     */
    private record Nesting(int depth, int lists, int items, boolean concurrent) {
        Nesting deeper() {
            return new Nesting(depth + 1, lists, items, concurrent);
        }
    }

    private final SplittableRandom random;
    private final boolean limited;
    private int steps;

    /** The most that a run of the workflow can make, with its children. */
    private int calls;

    private int callsOfTheChild;

    /** The workflow that steps may run; null if there is none. */
    private String child;

    private Generator(long home) {
        random = new SplittableRandom(home);
        limited = chance(0.15);
    }

    static Workflows workflowsOf(long home) {
        var generator = new Generator(home);
        boolean locks = generator.chance(0.2);
        var files = new ArrayList<String>();
        if (generator.chance(0.25)) {
            for (String name : generator.chance(0.25) ? List.of("grandchild", "child") : List.of("child")) {
                files.add(generator.workflow(name, locks && generator.chance(0.6), 2));
                generator.child = name;
                generator.callsOfTheChild = generator.calls;
            }
        }
        boolean severalRuns = locks || generator.limited || generator.child != null;
        files.add(generator.workflow("first", locks && generator.chance(0.9), severalRuns ? 3 : 4));
        if (locks && generator.chance(0.4)) {
            files.add(generator.workflow("second", generator.chance(0.8), 2));
        }
        return Workflows.parse(files);
    }

    /** Lists and children multiply. A seed that is ten times as long finds less than ten short ones, so a large draft is dropped. */
    private String workflow(String name, boolean locked, int mostStages) {
        int most = name.endsWith("child") ? MOST_CALLS_OF_A_CHILD : MOST_CALLS;
        String file;
        do {
            file = draft(name, locked, mostStages);
        } while (calls > most);
        return file;
    }

    private String draft(String name, boolean locked, int mostStages) {
        steps = 0;
        calls = 0;
        var lines = new ArrayList<>(List.of("workflow: " + name, "owner: ops"));
        if (locked) {
            lines.add("lock: customer ${input.lock}");
        }
        if (limited && chance(0.85)) {
            lines.addAll(limits());
        }
        sometimes(0.8, lines, "on-rejected: " + oneOf("compensate", "compensate", "compensate", "review", "skip"));
        sometimes(0.15, lines, "budget: " + oneOf("{calls: 4}", "{calls: 8}", "{cost: 3}", "{time: 1m}"));
        lines.addAll(stages("steps", random.nextInt(1, mostStages + 1), new Nesting(0, 0, 1, false)));
        return String.join("\n", lines) + "\n";
    }

    /** One limit or two, which a few runs reach. Their windows differ, since two limits may not count the same. */
    private List<String> limits() {
        var lines = new ArrayList<>(List.of("limits:", limit(oneOf("2s", "20s", "1h"))));
        sometimes(0.3, lines, limit(oneOf("5s", "2m")));
        return lines;
    }

    private String limit(String per) {
        String by = chance(0.02) ? "by: '${input.missing}', " : oneOf("", "by: '${input.lock}', ");
        String most = chance(0.02)
                ? "sum: '${input.missing}', max: 4"
                : oneOf("max: 1", "max: 2", "sum: '${input.amount}', max: 3", "sum: '${input.amount}', max: 5");
        return "  - {%s%s, per: %s}".formatted(by, most, per);
    }

    private List<String> stages(String field, int count, Nesting nesting) {
        var lines = new ArrayList<>(List.of(field + ":"));
        for (int i = 0; i < count; i++) {
            String id = "s" + ++steps;
            lines.add("  - id: " + id);
            lines.addAll(indented(indented(stage(id, nesting, field.equals("parallel")))));
        }
        return lines;
    }

    private List<String> within(String field, Nesting nesting) {
        return stages(field, random.nextInt(1, 3), nesting.deeper());
    }

    private List<String> stage(String id, Nesting nesting, boolean branch) {
        boolean mayNest = nesting.depth() < DEEPEST && steps < ENOUGH_STEPS;
        var fields = new ArrayList<String>();
        if (mayNest && chance(0.12)) {
            return stages("parallel", random.nextInt(2, 4), nesting.deeper());
        } else if (mayNest && chance(branch ? 0.25 : 0.12)) {
            sometimes(0.3, fields, "when: " + condition());
            Nesting inner = chance(0.6) ? each(fields, nesting) : nesting;
            fields.addAll(within("steps", inner));
        } else if (mayNest && chance(0.08)) {
            fields.addAll(choice(nesting));
        } else if (chance(0.1)) {
            fields.add(oneOf(
                    "wait: 500ms",
                    "wait: 5s",
                    "wait: 3m",
                    "wait: ${input.missing}",
                    "set: ${input.p}",
                    "set: ${input.p}",
                    "set: ${input.missing}",
                    "fail: It cannot go on"));
        } else {
            boolean signal = nesting.lists() == 0 && chance(0.07);
            fields.addAll(signal ? List.of("signal: " + id) : step(id));
            sometimes(signal ? 0.7 : 0, fields, "within: " + oneOf("500ms", "5s", "1m"));
            Nesting inner = !signal && chance(0.15) ? each(fields, nesting) : nesting;
            calls += inner.items() * (fields.get(0).startsWith("workflow") ? 1 + callsOfTheChild : 1);
            if (mayNest && chance(0.25)) {
                if (signal && fields.stream().noneMatch(field -> field.startsWith("within"))) {
                    fields.add("within: 5s"); // or it could never fail
                }
                fields.addAll(within("fallback", inner));
            }
        }
        sometimes(0.05, fields, "on-rejected: " + oneOf("skip", "review"));
        return fields;
    }

    /** Makes the stage a list, and returns the nesting of its items. */
    private Nesting each(List<String> fields, Nesting nesting) {
        if (nesting.lists() == 2) {
            return nesting;
        }
        int items = random.nextInt(2, 4);
        fields.add("each: "
                + (chance(0.2)
                        ? oneOf("${[]}", "${input.missing}")
                        : items == 3 ? "${[1, 2, 3]}" : oneOf("${[1, 1]}", "${[1, 2]}")));
        boolean concurrent = !nesting.concurrent() && chance(0.5);
        if (concurrent) {
            fields.add("concurrency: " + oneOf("2", "2", "3"));
        }
        return new Nesting(
                nesting.depth(), nesting.lists() + 1, nesting.items() * items, nesting.concurrent() || concurrent);
    }

    private List<String> choice(Nesting nesting) {
        var fields = new ArrayList<>(List.of("switch:"));
        for (int left = random.nextInt(1, 3); left >= 0; left--) {
            boolean otherwise = left == 0 && chance(0.5);
            List<String> taken = indented(indented(within("steps", nesting)));
            fields.add(otherwise ? "  - steps:" : "  - when: " + condition());
            fields.addAll(taken.subList(otherwise ? 1 : 0, taken.size()));
        }
        return fields;
    }

    private String condition() {
        return chance(0.05) ? "input.missing" : oneOf("input.p", "input.q");
    }

    private List<String> step(String id) {
        if (child != null && chance(0.45)) {
            // No child needs x while its parent has y, so no two families wait for each other.
            var fields = new ArrayList<>(List.of(
                    "workflow: " + child,
                    "input: {p: '${input.q}', q: '${input.p}', amount: '${input.amount}', lock: %s}"
                            .formatted(oneOf("'${input.lock}'", "'${input.lock}'", "'y'"))));
            sometimes(0.1, fields, "undo: none");
            sometimes(0.05, fields, "approval: 'true'");
            return fields;
        }
        if (chance(0.15)) {
            return List.of("to: plain", "http: GET /" + id);
        }
        List<String> fields = write("POST /" + id);
        sometimes(0.05, fields, "validate: result.id % 2 == 0");
        sometimes(0.2, fields, "cost: 1");
        if (chance(0.75)) {
            fields.add("undo:");
            fields.addAll(indented(write(oneOf("DELETE", "POST") + " /" + id + "/${result.id}")));
        } else {
            sometimes(0.5, fields, "undo: none");
        }
        return fields;
    }

    private List<String> write(String request) {
        var fields = new ArrayList<>(
                List.of("to: " + oneOf("plain", "keyed"), "http: " + request, "query: {op: '${op.id}'}"));
        sometimes(0.25, fields, "idempotent: true");
        sometimes(0.25, fields, "risk: " + oneOf("high-impact", "high-impact", "irreversible"));
        sometimes(0.05, fields, "approval: 'true'");
        sometimes(0.03, fields, "when: 'false'");
        sometimes(
                0.65,
                fields,
                "lookup: {http: GET /search, query: {op: '${op.id}'}, matches: '${response.body.results}', watch: 10m, audit: %s%s}"
                        .formatted(oneOf("0", "1"), oneOf("", ", settle: 1s", ", settle: 4s", ", settle: 10s")));
        if (!request.startsWith("DELETE") && chance(0.3)) {
            fields.addAll(List.of("done: result.status == 'done'", "failed: result.status == 'failed'"));
            sometimes(0.6, fields, oneOf("poll: {every: 5s}", "poll: {every: 2s, within: 25s}"));
            sometimes(0.6, fields, oneOf("callback: {within: 25s}", "callback: {within: 2m}"));
        }
        return fields;
    }

    private void sometimes(double probability, List<String> lines, String line) {
        if (chance(probability)) {
            lines.add(line);
        }
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    private String oneOf(String... options) {
        return options[random.nextInt(options.length)];
    }

    private static List<String> indented(List<String> lines) {
        return lines.stream().map(line -> "  " + line).toList();
    }
}
