package dev.waybill.cli.client;

import dev.waybill.cli.Exit;
import dev.waybill.cli.Table;
import dev.waybill.cli.remote.ApiClient;
import dev.waybill.ledger.search.Page;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** A command that lists what the API gives in pages. */
public abstract class ListCommand extends ClientCommand {
    static final int LAST_COLUMN = 80;

    @Option(names = "--limit", paramLabel = "N", description = "List at most so many. Default: ${DEFAULT-VALUE}.")
    private int limit = Page.DEFAULT_SIZE;

    protected abstract String[] headings();

    protected abstract String[] row(JsonNode item);

    /** For a list that the API also gives whole, as CSV. */
    public abstract static class Exportable extends ListCommand {
        @Option(names = "--csv", description = "Print all of them as CSV, whatever the limit.")
        private boolean csv;

        protected final Exit listOrExport(ApiClient remote, String target, String none) {
            if (!csv) {
                return list(remote, target, Map.of(), none);
            }
            if (json()) {
                throw misuse("Give either --csv or --json.");
            }
            remote.download(target, "text/csv", screen().out());
            return Exit.DONE;
        }
    }

    /** @param none what to say of an empty list */
    protected final Exit list(ApiClient remote, String path, Map<String, @Nullable String> filter, String none) {
        if (limit < 1) {
            throw misuse("--limit must be 1 or more.");
        }
        Table table = new Table().row(headings());
        Map<String, @Nullable String> query = new HashMap<>(filter);
        int listed = 0;
        String cursor = null;
        do {
            query.put("cursor", cursor);
            query.put("limit", Integer.toString(Math.min(limit - listed, Page.MAX_SIZE)));
            JsonNode page = remote.get(ApiClient.target(path, query));
            page.path("items").forEach(item -> print(item, shown -> table.row(row(shown))));
            listed += page.path("items").size();
            cursor = page.path("next").stringValueOpt().orElse(null);
        } while (cursor != null && listed < limit);
        if (!json() && listed == 0) {
            screen().line(none);
        } else if (!json()) {
            table.print(screen()::line);
        }
        if (cursor != null) {
            screen().remark("There are more than these " + listed + "; raise --limit to list them.");
        }
        return Exit.DONE;
    }
}
