package dev.waybill.console;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.home.Client;
import dev.waybill.metrics.Overview;
import dev.waybill.metrics.Overviews;
import dev.waybill.metrics.Period;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.View;

@Controller
class OverviewPage {
    private final Overviews overviews;
    private final Screens screens;

    OverviewPage(Overviews overviews, Screens screens) {
        this.overviews = overviews;
        this.screens = screens;
    }

    @GetMapping("/overview")
    View show(Form form, @AuthenticationPrincipal Client client) {
        Overview overview = overviews.of(requireNonNullElse(form.word("period", Period.class), Period.DAY), client);
        return screens.of("overview", form, Map.of("overview", overview));
    }
}
