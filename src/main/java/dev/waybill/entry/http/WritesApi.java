package dev.waybill.entry.http;

import dev.waybill.core.report.WriteRow;
import dev.waybill.definition.config.Client;
import dev.waybill.ledger.search.RunFilter;
import dev.waybill.service.writes.Writes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
record WritesApi(Writes writes, Downloads downloads) {
    /** Null if the answer is a download. */
    @GetMapping("/v1/writes")
    @Nullable
    DatedPage<WriteRow> find(
            HttpServletRequest request, HttpServletResponse response, @AuthenticationPrincipal Client client)
            throws IOException, HttpMediaTypeNotAcceptableException {
        var query = Parameters.filtering(request, "destination", "cursor", "limit");
        RunFilter filter = query.runFilter();
        if (Downloads.wantedBy(request)) {
            downloads.start(writes.export(filter, client), client, /* marked= */ false, request, response);
            return null;
        }
        return DatedPage.of(writes.find(filter, query.text("cursor"), query.pageSize(), client), filter.period());
    }
}
