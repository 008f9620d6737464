package dev.waybill.cli.client;

import dev.waybill.cli.Screen;
import dev.waybill.cli.Table;
import dev.waybill.core.report.Consequences;
import dev.waybill.core.review.CaseAction;
import dev.waybill.core.review.CaseKind;
import dev.waybill.core.review.Review;
import dev.waybill.definition.guard.GuardWorkflows;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Worded;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Tells a person what a case is about, and what each action on it would do. */
record CaseText(ClientCommand command) {
    static String headline(JsonNode found) {
        return found.path("kind").asString() + " at " + subject(found);
    }

    static String subject(JsonNode found) {
        return (found.path("undo").asBoolean(false) ? "the undo of " : "")
                + found.path("step").asString();
    }

    /** Who has the case, or who resolved it. */
    String standing(JsonNode found) {
        JsonNode resolution = found.path("resolution");
        if (!resolution.isObject()) {
            return "With " + found.path("owner").asString() + ", due " + due(found);
        }
        return Screen.harmless("Resolved with " + resolution.path("action").asString() + part(resolution, "by", " by ")
                + " at " + command.shell().time(resolution.path("at")) + part(resolution, "note", ": ")
                + part(resolution, "message", "; message for the agent: "));
    }

    private static String part(JsonNode resolution, String field, String lead) {
        return resolution.hasNonNull(field) ? lead + resolution.path(field).asString() : "";
    }

    String due(JsonNode found) {
        boolean overdue = !found.hasNonNull("resolution")
                && Instant.parse(found.path("dueAt").asString())
                        .isBefore(command.shell().clock().instant());
        return command.shell().time(found.path("dueAt")) + (overdue ? " (overdue)" : "");
    }

    void tell(JsonNode found, JsonNode run) {
        Screen screen = command.screen();
        screen.line("Case " + found.path("id").asString() + ": " + headline(found));
        screen.indented(Screen.harmless(found.path("reason").asString()));
        screen.indented(standing(found));
        found.path("resolution")
                .path("changes")
                .forEach(change -> screen.indented(Screen.harmless("%s was %s, and is %s"
                        .formatted(
                                change.path("field").asString(),
                                change.has("from") ? Json.write(change.get("from")) : "absent",
                                change.has("to") ? Json.write(change.get("to")) : "absent"))));
        if (found.has("review")) {
            tellReview(found.path("review"));
        }
        screen.heading("Run " + run.path("id").asString() + " of "
                + run.path("workflow").asString());
        screen.indented(Screen.harmless(run.path("summary").asString()));
        if (found.hasNonNull("request")) {
            screen.heading("Request"
                    + found.path("destination")
                            .stringValueOpt()
                            .map(name -> " to " + name)
                            .orElse(""));
            tellRequest(found.path("request"));
        }
        if (found.has("records")) {
            screen.heading("Records that its lookup found");
            found.path("records").forEach(listed -> screen.indented(Screen.harmless(Json.asText(listed))));
        }
        for (JsonNode step : run.path("steps")) {
            if (step.path("id").equals(found.path("step"))
                    && !step.path("attempts").isEmpty()) {
                screen.heading("Attempts");
                new RunText(command).tellStep(step);
            }
        }
        found.path("actions").forEach(action -> offer(found, action.asString()));
    }

    private void tellReview(JsonNode review) {
        Screen screen = command.screen();
        screen.heading(Screen.harmless(review.path("title").asString("About it")));
        var facts = new Table();
        review.path("show").forEachEntry((label, fact) -> facts.row(label, Json.asText(fact)));
        facts.print(screen::indented);
        Stream.of("instructions", "link")
                .filter(review::has)
                .forEach(field ->
                        screen.indented(Screen.harmless(review.path(field).asString())));
    }

    /** Nothing is cut short: this is what a person approves. */
    private void tellRequest(JsonNode request) {
        var parts = new Table();
        request.forEachEntry((name, value) -> {
            if (!value.isObject() || !value.isEmpty()) {
                parts.row(
                        name,
                        name.equals("sql")
                                ? value.asString().strip().replaceAll("\\s*\\R\\s*", " ")
                                : Json.asText(value));
            }
        });
        parts.print(command.screen()::indented);
    }

    private void offer(JsonNode found, String word) {
        Screen screen = command.screen();
        var arguments = new ArrayList<>(List.of("resolve", found.path("id").asString(), word));
        CaseKind kind =
                Worded.parse(CaseKind.class, found.path("kind").asString()).orElseThrow();
        CaseAction action = Worded.parse(CaseAction.class, word).orElseThrow();
        boolean undo = found.path("undo").asBoolean(false);
        boolean guarded = found.path("workflow").asString().startsWith(GuardWorkflows.PREFIX);
        screen.heading(word + ": " + Consequences.of(kind, found.path("step").asString(), undo, action));
        if (Review.needsDidNotHappen(kind, found.has("unchecked"), found.has("leftStanding"), action)) {
            screen.indented("Only once you have checked at the destination that it did not happen:");
            arguments.add("--did-not-happen");
        }
        arguments.addAll(
                switch (action) {
                    case CONFIRM -> undo ? List.of() : List.of("--result", "JSON");
                    case REVISE ->
                        List.of(
                                "--"
                                        + (undo || guarded || found.hasNonNull("request")
                                                ? revisable(found.path("request"))
                                                : "input"),
                                "JSON");
                    case EXTEND -> List.of("--budget", "JSON");
                    default -> List.<String>of();
                });
        arguments.addAll(List.of("--note", "WHY"));
        screen.indented(command.suggest(arguments));
        if (action == CaseAction.REVISE && !undo && !guarded && found.hasNonNull("request")) {
            arguments.set(arguments.indexOf("JSON") - 1, "--input");
            screen.indented(command.suggest(arguments));
        }
    }

    private static String revisable(JsonNode request) {
        return Stream.of("body", "form", "params", "query")
                .filter(request::has)
                .findFirst()
                .orElse("body");
    }
}
