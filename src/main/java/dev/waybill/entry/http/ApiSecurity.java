package dev.waybill.entry.http;

import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.entry.access.IssuedTokens;
import dev.waybill.entry.admission.BearerTokens;
import dev.waybill.entry.admission.ProblemDetails;
import dev.waybill.service.Refusal;
import jakarta.servlet.DispatcherType;
import java.util.stream.Stream;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.context.NullSecurityContextRepository;

/** Every request but a health check or a webhook needs a client's bearer token. What each role may do is decided in {@code service}. */
@Configuration(proxyBeanMethods = false)
class ApiSecurity {

    @Bean
    @Order(1)
    SecurityFilterChain api(HttpSecurity http, LiveSetup setup, IssuedTokens issued) {
        return http.securityMatcher("/v1/**", "/v3/api-docs/**", "/mcp", "/actuator/**")
                // There are no cookies here, so there is nothing to forge and no session to keep.
                .csrf(AbstractHttpConfigurer::disable)
                .sessionManagement(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .securityContext(context -> context.securityContextRepository(new NullSecurityContextRepository()))
                .addFilterBefore(
                        new SignIn(request -> BearerTokens.of(request)
                                .flatMap(token -> setup.authenticate(token)
                                        .or(() -> issued.clientOf(request, Stream.of(token))))),
                        AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(
                        requests -> requests.dispatcherTypeMatchers(DispatcherType.ASYNC, DispatcherType.ERROR)
                                .permitAll()
                                .requestMatchers("/actuator/health", "/actuator/health/**", "/v1/webhooks/*")
                                .permitAll()
                                .requestMatchers(MetricsApi.PATH)
                                .authenticated()
                                .requestMatchers("/actuator/**")
                                .hasRole(Client.Role.ADMIN.name())
                                .anyRequest()
                                .authenticated())
                .exceptionHandling(failures -> failures.authenticationEntryPoint((request, response, e) -> {
                            Refusal refusal = issued.refusalOf(
                                    request, "send a client's token as \"Authorization: Bearer <token>\"");
                            if (refusal.kind() == Refusal.Kind.UNAUTHENTICATED) {
                                response.setHeader(HttpHeaders.WWW_AUTHENTICATE, issued.challengeFor(request));
                            }
                            ProblemDetails.write(response, refusal.problem());
                        })
                        .accessDeniedHandler((request, response, e) -> ProblemDetails.write(
                                response,
                                Refusal.Kind.FORBIDDEN
                                        .because("this is for admins")
                                        .problem())))
                .build();
    }
}
