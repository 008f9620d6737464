package dev.waybill.cli.client;

import static java.util.stream.Collectors.joining;

import dev.waybill.cli.Candidates;
import dev.waybill.cli.Exit;
import dev.waybill.cli.Table;
import dev.waybill.cli.remote.ApiClient;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "resolve",
        customSynopsis = {
            "waybill resolve CASE ACTION --note WHY [OPTIONS]",
            "       waybill resolve ACTION --destination|--workflow|--kind NAME --note WHY [OPTIONS]",
            "       waybill resolve ACTION --cases CASE,... --note WHY [OPTIONS]"
        },
        description = {
            "Resolves a case, or all that match a filter.",
            "\"waybill cases CASE\" says which actions apply, and what each would do. In place of any JSON, @FILE reads it from a file. Approvals, confirmations and revisions are never given in bulk."
        },
        footer = {
            "",
            "Examples:",
            "  waybill resolve CASE confirm --result '{\"id\": \"ch_81\"}' --note 'It is in the dashboard'",
            "  waybill resolve CASE resend --did-not-happen --note 'Support found no charge'",
            "  waybill resolve CASE revise --input @corrected.json --note 'The VAT id was wrong'",
            "  waybill resolve CASE extend --budget '{\"cost\": 5}' --note 'A large account'",
            "  waybill resolve resend --destination crm --kind denied --note 'The token is renewed'",
            "  waybill resolve migrate --workflow refund --note 'The path is mended'"
        })
public final class ResolveCommand extends ClientCommand {
    @Parameters(
            arity = "1..2",
            paramLabel = "[CASE] ACTION",
            hideParamSyntax = true,
            completionCandidates = Candidates.CaseActions.class,
            description = "The case's id, unless there is a filter, and one of: ${COMPLETION-CANDIDATES}.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--cases", split = ",", paramLabel = "CASE", description = "Only these cases, up to 1,000.")
    private @Nullable List<String> named;

    @Mixin
    private ChoiceOptions choice = new ChoiceOptions();

    @Mixin
    private CaseFilter filter = new CaseFilter();

    @Override
    protected Exit run(ApiClient remote) {
        boolean bulk = filter.given() || named != null;
        if (words.size() != (bulk ? 1 : 2)) {
            throw misuse(
                    "Give a case and an action; or an action alone, with --cases, --destination, --workflow or --kind.");
        }
        String path = words.stream().map(UrlEncoding::escape).collect(joining("/"));
        if (bulk) {
            return resolveAll(remote, "/v1/cases/bulk/" + path);
        }
        return print(remote.post("/v1/cases/" + path, Json.write(choice.json())), found -> {
            screen().line(new CaseText(this).standing(found));
            screen().line(new RunText(this).invitation(found.path("run").asString()));
        });
    }

    private Exit resolveAll(ApiClient remote, String path) {
        ObjectNode sent = choice.json();
        if (named != null) {
            named.forEach(sent.putArray("cases")::add);
        }
        String body = Json.write(sent);
        Map<String, @Nullable String> query = filter.parameters();
        long resolved = 0;
        long refused = 0;
        long stoppedAgain = 0;
        long underWay = 0;
        do {
            JsonNode report = remote.post(ApiClient.target(path, query), body);
            var table = new Table();
            for (JsonNode item : report.path("items")) {
                print(
                        item,
                        shown -> table.row(
                                shown.path("case").asString(), shown.path("run").asString(""), outcome(shown)));
            }
            table.print(screen()::line);
            resolved += report.path("resolved").asLong();
            refused += report.path("refused").asLong();
            stoppedAgain += report.path("stoppedAgain").asLong();
            underWay += report.path("underWay").asLong();
            query.put("cursor", report.path("next").stringValueOpt().orElse(null));
        } while (query.get("cursor") != null);
        screen().remark(
                        resolved + refused == 0
                                ? "No open case matches."
                                : resolved + " resolved, " + refused + " refused."
                                        + (stoppedAgain == 0
                                                ? ""
                                                : " " + stoppedAgain + " stopped again, in a new case.")
                                        + (underWay == 0 ? "" : " " + underWay + " still under way."));
        return refused == 0 ? Exit.DONE : Exit.FAILED;
    }

    private static String outcome(JsonNode item) {
        if (!item.path("resolved").asBoolean()) {
            return "refused: " + item.path("detail").asString();
        }
        return item.hasNonNull("nextCase")
                ? "resolved, but its run stopped again in case "
                        + item.path("nextCase").asString()
                : "resolved; its run is " + item.path("runState").asString("gone");
    }
}
