package dev.waybill.entry.http;

import dev.waybill.core.audit.AuditRecord;
import dev.waybill.definition.config.Client;
import dev.waybill.ledger.search.AuditTrail;
import dev.waybill.service.audit.Audit;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
record AuditApi(Audit audit, Downloads downloads) {
    /** Null if the answer is a download. */
    @GetMapping("/v1/audit")
    @Nullable
    DatedPage<AuditRecord> find(
            HttpServletRequest request, HttpServletResponse response, @AuthenticationPrincipal Client client)
            throws IOException, HttpMediaTypeNotAcceptableException {
        var query = new Parameters(
                request,
                Stream.concat(Audit.FILTERS.stream(), Stream.of("cursor", "limit")).toArray(String[]::new));
        AuditTrail.Filter filter = Audit.filter(query::text);
        if (Downloads.wantedBy(request)) {
            downloads.start(audit.export(filter, client), client, /* marked= */ false, request, response);
            return null;
        }
        return DatedPage.of(audit.find(filter, query.text("cursor"), query.pageSize(), client), filter.period());
    }
}
