package dev.waybill.entry.admission;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.entry.access.IssuedTokens;
import dev.waybill.support.memory.Memory;
import jakarta.servlet.DispatcherType;
import org.apache.coyote.AbstractProtocol;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
class AdmissionSettings {
    private static final int USUAL_THREADS = 200;
    private static final int KEPT_FOR_HEALTH = 8;
    private static final int MOST_CONNECTIONS = 8192;

    /** Tomcat's buffers take about an eighth of this for a connection that is open. */
    private static final int HEAP_FOR_A_CONNECTION = 160 << 10;

    @Bean
    FilterRegistrationBean<AdmissionFilter> admission(
            Memory memory, LiveSetup setup, IssuedTokens issued, WaitingRoom room, Environment environment) {
        int threads = environment.getProperty("server.tomcat.threads.max", Integer.class, USUAL_THREADS);
        var registration = new FilterRegistrationBean<>(
                new AdmissionFilter(memory, setup, issued, new Turns(Math.max(1, threads - KEPT_FOR_HEALTH)), room));
        registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
        registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
        return registration;
    }

    @Bean
    WebServerFactoryCustomizer<TomcatServletWebServerFactory> connections(
            Memory memory, LiveSetup setup, Environment environment) {
        int most = environment.getProperty("server.tomcat.max-connections", Integer.class, (int) Math.min(
                MOST_CONNECTIONS,
                memory.heap()
                        / HEAP_FOR_A_CONNECTION
                        / (1 + setup.get().guardPorts().size())));
        return tomcat -> {
            tomcat.addEngineValves(new SlowConnections());
            tomcat.addConnectorCustomizers(
                    connector -> ((AbstractProtocol<?>) connector.getProtocolHandler()).setMaxConnections(most));
        };
    }
}
