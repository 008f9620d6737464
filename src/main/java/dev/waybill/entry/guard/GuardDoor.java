package dev.waybill.entry.guard;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.entry.access.IssuedTokens;
import dev.waybill.service.Failures;
import dev.waybill.service.guard.GuardedReads;
import dev.waybill.service.guard.GuardedWrites;
import dev.waybill.support.memory.Memory;
import jakarta.servlet.DispatcherType;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.servlet.DelegatingFilterProxyRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;

@Configuration(proxyBeanMethods = false)
class GuardDoor {
    @Bean
    Relays relays(Memory memory) {
        return new Relays(memory.heap());
    }

    @Bean
    GuardFilter guardFilter(
            LiveSetup setup,
            IssuedTokens issued,
            Relays relays,
            GuardedReads reads,
            GuardedWrites writes,
            Failures failures,
            Memory memory) {
        Map<Integer, String> ports = setup.get().guardPorts().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));
        return new GuardFilter(
                setup,
                issued,
                ports,
                relays,
                new ApiGuard(reads, writes, memory),
                new McpGuard(reads, writes, memory),
                failures,
                memory);
    }

    /** By name, or all that the filter needs would be built while Tomcat starts, which buries a failure's one line under its own. */
    @Bean
    DelegatingFilterProxyRegistrationBean guard() {
        var registration = new DelegatingFilterProxyRegistrationBean("guardFilter");
        registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 2);
        registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
        return registration;
    }

    /** Boot would add further ports as they are. These have the server's address, TLS and limits. */
    @Bean
    TomcatServletWebServerFactory tomcat(LiveSetup setup, List<TomcatConnectorCustomizer> customizers) {
        var factory = new TomcatServletWebServerFactory() {
            @Override
            protected TomcatWebServer getTomcatWebServer(Tomcat tomcat) {
                for (int port : setup.get().guardPorts().values()) {
                    var connector = new Connector(getProtocol());
                    connector.setThrowOnFailure(true);
                    tomcat.getService().addConnector(connector);
                    customizeConnector(connector);
                    connector.setPort(port);
                }
                return super.getTomcatWebServer(tomcat);
            }
        };
        factory.getConnectorCustomizers().addAll(customizers);
        return factory;
    }
}
