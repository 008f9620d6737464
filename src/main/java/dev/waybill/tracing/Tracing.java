package dev.waybill.tracing;

import dev.waybill.destination.Trace;
import dev.waybill.ledger.Ledger;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
class Tracing {

    @Bean
    Trace.Sampling sampling(Environment environment, Ledger ledger) {
        ExportSettings settings = ExportSettings.of(environment);
        if (!settings.enabled()) {
            return Trace.Sampling.OFF;
        }
        var export = new Export(settings);
        ledger.listen((append, news) -> export.committed(append));
        return export;
    }
}
