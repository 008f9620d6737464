package dev.waybill.entry.http;

import dev.waybill.core.audit.AuditRecord;
import dev.waybill.definition.config.Client;
import dev.waybill.entry.admission.RequestBody;
import dev.waybill.ledger.search.AuditTrail;
import dev.waybill.service.Document;
import dev.waybill.service.admin.Erasures;
import dev.waybill.service.audit.Audit;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The audit trail and erasure. */
@RestController
record SecurityApi(Audit audit, Erasures erasures, Downloads downloads) {
    @PostMapping("/v1/erasures")
    Erasures.Report erase(HttpServletRequest request, @AuthenticationPrincipal Client client) throws IOException {
        byte[] body = RequestBody.of(request);
        return erasures.erase(() -> Document.read(body), client);
    }

    /** Null if the answer is a download. */
    @GetMapping("/v1/audit")
    @Nullable
    DatedPage<AuditRecord> find(
            HttpServletRequest request, HttpServletResponse response, @AuthenticationPrincipal Client client)
            throws IOException, HttpMediaTypeNotAcceptableException {
        var query = new Parameters(
                request,
                Stream.concat(Audit.FILTERS.stream(), Stream.of("cursor", "limit"))
                        .toArray(String[]::new));
        AuditTrail.Filter filter = Audit.filter(query::text);
        if (Downloads.wantedBy(request)) {
            downloads.start(audit.export(filter, client), client, /* marked= */ false, request, response);
            return null;
        }
        return DatedPage.of(audit.find(filter, query.text("cursor"), query.pageSize(), client), filter.period());
    }
}
