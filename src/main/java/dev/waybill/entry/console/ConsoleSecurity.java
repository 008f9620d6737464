package dev.waybill.entry.console;

import dev.waybill.entry.console.view.Links;
import dev.waybill.entry.http.SignIn;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.context.NullSecurityContextRepository;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

/** Guards every path that no earlier chain has claimed. Only the sign-in and the static files are open. */
@Configuration(proxyBeanMethods = false)
class ConsoleSecurity {
    private static final String SIGN_OUT = "/sign-out";
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

    /** Whether the request came through this chain, which is the only one that deals in CSRF tokens. */
    static boolean guards(HttpServletRequest request) {
        return request.getAttribute(CsrfToken.class.getName()) != null;
    }

    @Bean
    @Order(2)
    SecurityFilterChain console(HttpSecurity http, Sessions sessions, SignInPage signIn, ErrorPages errors) {
        return http.sessionManagement(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .securityContext(context -> context.securityContextRepository(new NullSecurityContextRepository()))
                // Without a session there is no authority to borrow, and a sign-in brings its own, as its link does.
                // So a stranger needs no CSRF token, and gets no session to keep one in.
                .csrf(csrf -> csrf.ignoringRequestMatchers(Links.SIGN_IN, Links.TO_ISSUER)
                        .ignoringRequestMatchers(request -> request.getSession(false) == null))
                .addFilterBefore(new SignIn(sessions::client), AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ERROR)
                        .permitAll()
                        .requestMatchers(Links.SIGN_IN, Links.TO_ISSUER, Links.FROM_ISSUER, StaticFiles.PATHS)
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_POLICY))
                        .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)))
                .logout(logout -> logout.logoutUrl(SIGN_OUT)
                        .logoutSuccessHandler((request, response, who) -> new Redirect(Links.SIGN_IN).send(response)))
                .exceptionHandling(failures -> failures.authenticationEntryPoint(
                                (request, response, e) -> signIn.demand(request, response))
                        .accessDeniedHandler(
                                (request, response, e) -> staleForm(request, response, sessions, signIn, errors)))
                .build();
    }

    /** A form whose CSRF token is not this session's: someone has signed in anew since its page was shown. */
    private static void staleForm(
            HttpServletRequest request,
            HttpServletResponse response,
            Sessions sessions,
            SignInPage signIn,
            ErrorPages errors)
            throws IOException {
        Optional<String> fields = UnsentForm.fieldsOf(request);
        if (request.getRequestURI().equals(SIGN_OUT) && UnsentForm.fromOwnPage(request)) {
            request.getSession().invalidate();
            new Redirect(Links.SIGN_IN).send(response);
        } else if (fields.isEmpty()) {
            errors.staleForm(request).send(request, response);
        } else if (sessions.client(request).isEmpty()) {
            signIn.demand(request, response);
        } else {
            UnsentForm.keep(request, Links.addressOf(request), fields.get()).send(response);
        }
    }
}
