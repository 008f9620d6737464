package dev.waybill.cli.client;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.cli.CommandException;
import dev.waybill.cli.Exit;
import dev.waybill.cli.Screen;
import dev.waybill.cli.Table;
import dev.waybill.cli.TextInput;
import dev.waybill.cli.remote.ApiClient;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.support.text.Worded;
import java.nio.file.Path;
import java.util.HashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "dead",
        description = {
            "Lists, shows, replays and discards dead letters.",
            "A request that could not start a run is replayed as its sender, and its letter stays if it is refused again. An exhausted run is resumed through its case instead."
        },
        footer = {
            "",
            "Examples:",
            "  waybill dead",
            "  waybill dead show LETTER --json | jq -r .body > request.json",
            "  waybill dead replay LETTER --body request.json",
            "  waybill dead discard LETTER"
        })
public final class DeadCommand extends ListCommand {
    private static final String LETTERS = "/v1/dead-letters";

    enum Verb implements Worded {
        LIST,
        SHOW,
        REPLAY,
        DISCARD;

        /** Help and completion show a constant by this. */
        @Override
        public String toString() {
            return word();
        }
    }

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "VERB",
            description = "One of: ${COMPLETION-CANDIDATES}. Default: list.")
    private Verb verb = Verb.LIST;

    @Parameters(index = "1", arity = "0..1", paramLabel = "LETTER", description = "The letter's id.")
    private @Nullable String id;

    @Option(names = "--body", paramLabel = "FILE", description = "For replay: a file with the corrected request.")
    private @Nullable String corrected;

    @Override
    protected Exit run(ApiClient remote) {
        if ((id == null) != (verb == Verb.LIST)) {
            throw misuse(verb + (id == null ? " needs a letter's id." : " takes no id."));
        }
        if (corrected != null && verb != Verb.REPLAY) {
            throw misuse("--body is for replay.");
        }
        String letter = LETTERS + "/" + UrlEncoding.escape(requireNonNullElse(id, ""));
        return switch (verb) {
            case LIST -> list(remote, LETTERS, new HashMap<>(), "No dead letters.");
            case SHOW -> print(remote.get(letter), this::tell);
            case REPLAY ->
                print(
                        remote.post(letter + "/replay", correction()),
                        run -> screen().line("Replayed as " + RunText.headline(run)));
            case DISCARD -> print(remote.post(letter + "/discard", ""), gone -> screen().line("Discarded " + id + "."));
        };
    }

    @Override
    protected String[] headings() {
        return new String[] {"LETTER", "TIME", "KIND", "CLIENT OR RUN", "CAUSE"};
    }

    @Override
    protected String[] row(JsonNode letter) {
        return new String[] {
            letter.path("id").asString(),
            shell().time(letter.path("at")),
            letter.path("kind").asString(),
            letter.path(letter.hasNonNull("run") ? "run" : "client").asString(""),
            Screen.brief(letter.path("cause").asString(), LAST_COLUMN)
        };
    }

    /** To the server, no body means the letter's own. The @ that resolve's --body needs is allowed here too. */
    private String correction() {
        if (corrected == null) {
            return "";
        }
        String request = TextInput.read(Path.of(corrected.replaceFirst("^@", "")));
        if (request.isBlank()) {
            throw new CommandException(Exit.FAILED, corrected + " is empty.");
        }
        return request;
    }

    private void tell(JsonNode letter) {
        new Table()
                .field("Letter", letter.path("id"))
                .row("Time", shell().time(letter.path("at")))
                .field("Kind", letter.path("kind"))
                .field("Client", letter.path("client"))
                .field("Source", letter.path("source"))
                .field("Run", letter.path("run"))
                .field("Cause", letter.path("cause"))
                .print(screen()::line);
        screen().heading(letter.path("truncated").asBoolean() ? "The start of its body" : "Body");
        screen().indented(letter.path("body").stringValueOpt().orElse("It is neither text nor bytes."));
    }
}
