package dev.waybill.entry.console;

import dev.waybill.core.audit.AuditRecord;
import dev.waybill.definition.config.Client;
import dev.waybill.entry.console.view.Form;
import dev.waybill.entry.http.Downloads;
import dev.waybill.ledger.search.Page;
import dev.waybill.service.Refusal;
import dev.waybill.service.audit.Audit;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.View;

@Controller
record AuditPage(Audit audit, Downloads downloads, Templates templates) {
    @GetMapping("/audit")
    View find(Form form, @AuthenticationPrincipal Client client) {
        try {
            return page(form, audit.find(Audit.filter(form::given), form.given("cursor"), Page.DEFAULT_SIZE, client));
        } catch (Refusal refusal) {
            if (refusal.kind() != Refusal.Kind.UNREADABLE) {
                throw refusal;
            }
            return page(form.refused(refusal), new Page<>(List.of(), null));
        }
    }

    @GetMapping("/audit.csv")
    void download(
            Form form, HttpServletRequest request, HttpServletResponse response, @AuthenticationPrincipal Client client)
            throws IOException {
        downloads.start(audit.export(Audit.filter(form::given), client), client, /* marked= */ true, request, response);
    }

    private View page(Form form, Page<AuditRecord> records) {
        return templates.of("audit", form, Map.of("records", records));
    }
}
