package dev.waybill.demo;

import dev.waybill.scratch.Narrator;
import dev.waybill.scratch.ScratchHome;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Tells a person which cases are open, and where to resolve them. */
record Invitation(Narrator screen) {
    private static final String ROW = "  %-17s%-13s%-28s%s";

    void print(List<JsonNode> cases, ScratchHome home, String sandboxUrl) {
        screen.line("");
        screen.line(screen.styled(Narrator.Style.STRONG, ROW.formatted("Open cases", "Owner", "Step", "Run")));
        screen.line("  " + screen.styled(Narrator.Style.FAINT, "-".repeat(76)));
        for (JsonNode found : cases) {
            screen.line(ROW.formatted(
                    text(found, "kind"),
                    text(found, "owner"),
                    text(found, "workflow") + "/" + text(found, "step"),
                    text(found, "run")));
        }
        screen.line("");
        screen.line("  The destinations now behave. Resolve the cases as " + ScratchHome.OPERATOR + ":");
        offer("in the console", home.signInLink());
        offer(
                "from another terminal",
                "./waybill cases --home " + quoted(home.root().toString()));
        offer("and see which texts really went out", "curl " + sandboxUrl + "/texts");
        screen.line("");
        screen.line("  Ctrl-C stops Waybill and removes the temporary home.");
    }

    private void offer(String label, String paste) {
        screen.line("");
        screen.line("    " + label);
        screen.line("    " + screen.styled(Narrator.Style.STRONG, paste));
    }

    private static String text(JsonNode found, String field) {
        return found.path(field).asString();
    }

    private static String quoted(String word) {
        return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
