package dev.waybill.entry.console;

import dev.waybill.definition.config.Client;
import dev.waybill.entry.console.view.Form;
import dev.waybill.entry.console.view.Links;
import dev.waybill.entry.http.Downloads;
import dev.waybill.service.writes.Writes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
record WritesDownload(Writes writes, Downloads downloads) {
    @GetMapping(Links.WRITES)
    void download(
            Form form, HttpServletRequest request, HttpServletResponse response, @AuthenticationPrincipal Client client)
            throws IOException {
        downloads.start(writes.export(form.runFilter(), client), client, /* marked= */ true, request, response);
    }
}
