package dev.waybill.testing;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.SecurityContext;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterAutoConfiguration;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.server.authorization.OAuth2TokenType;
import org.springframework.security.oauth2.server.authorization.authentication.OAuth2AuthorizationGrantAuthenticationToken;
import org.springframework.security.oauth2.server.authorization.client.InMemoryRegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClient;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.settings.AuthorizationServerSettings;
import org.springframework.security.oauth2.server.authorization.settings.ClientSettings;
import org.springframework.security.oauth2.server.authorization.token.JwtEncodingContext;
import org.springframework.security.oauth2.server.authorization.token.OAuth2TokenCustomizer;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.LoginUrlAuthenticationEntryPoint;

/**
 * Spring Authorization Server, with its own sign-in form. It knows the users ada (ops) and root (platform), and the clients waybill,
 * planner (a program) and mcp-host (which has no secret).
 */
@Configuration(proxyBeanMethods = false)
@EnableWebSecurity
@ImportAutoConfiguration({
    TomcatServletWebServerAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    SecurityFilterAutoConfiguration.class
})
public class AuthorizationServer {
    /** Of every user and client. It has what must be encoded in a Basic login. */
    public static final String SECRET = "a+secret~/with:signs";

    public static ConfigurableApplicationContext start(int port, String waybill) {
        return SpringApplication.run(
                AuthorizationServer.class,
                "--server.address=127.0.0.1",
                "--server.port=" + port,
                "--relying-party=" + waybill,
                "--spring.config.location=optional:classpath:/none/",
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn");
    }

    @Bean
    SecurityFilterChain endpoints(HttpSecurity http) {
        return http.oauth2AuthorizationServer(server -> server.oidc(Customizer.withDefaults()))
                .authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .formLogin(Customizer.withDefaults())
                .exceptionHandling(failures -> failures.defaultAuthenticationEntryPointFor(
                        new LoginUrlAuthenticationEntryPoint("/login"),
                        request -> request.getRequestURI().equals("/oauth2/authorize")))
                .build();
    }

    @Bean
    UserDetailsService users() {
        return new InMemoryUserDetailsManager(
                User.withUsername("ada").password("{noop}" + SECRET).build(),
                User.withUsername("root").password("{noop}" + SECRET).build());
    }

    @Bean
    RegisteredClientRepository clients(@Value("${relying-party}") String waybill) {
        return new InMemoryRegisteredClientRepository(
                client("waybill", AuthorizationGrantType.AUTHORIZATION_CODE)
                        .clientSecret("{noop}" + SECRET)
                        .redirectUri(waybill + "/sign-in/callback")
                        .scope("openid")
                        .scope("profile")
                        .build(),
                client("planner", AuthorizationGrantType.CLIENT_CREDENTIALS)
                        .clientSecret("{noop}planners-secret")
                        .build(),
                client("mcp-host", AuthorizationGrantType.AUTHORIZATION_CODE)
                        .clientAuthenticationMethod(ClientAuthenticationMethod.NONE)
                        .redirectUri("http://127.0.0.1/callback")
                        .clientSettings(ClientSettings.builder()
                                .requireProofKey(true)
                                .requireAuthorizationConsent(false)
                                .build())
                        .build());
    }

    @Bean
    JWKSource<SecurityContext> keys() throws JOSEException {
        return new ImmutableJWKSet<>(
                new JWKSet(new RSAKeyGenerator(2048).keyIDFromThumbprint(true).generate()));
    }

    @Bean
    JwtDecoder decoder(JWKSource<SecurityContext> keys) {
        return NimbusJwtDecoder.withJwkSource(keys).build();
    }

    @Bean
    AuthorizationServerSettings settings() {
        return AuthorizationServerSettings.builder().build();
    }

    /** What an operator configures at any issuer: the groups, and that an access token is for the resource that was asked for. */
    @Bean
    OAuth2TokenCustomizer<JwtEncodingContext> claims() {
        return context -> {
            Authentication user = context.getPrincipal();
            Object resource;
            if (context.getAuthorization() == null) {
                resource = context.<OAuth2AuthorizationGrantAuthenticationToken>getAuthorizationGrant()
                        .getAdditionalParameters()
                        .get("resource");
            } else {
                OAuth2AuthorizationRequest asked =
                        context.getAuthorization().getAttribute(OAuth2AuthorizationRequest.class.getName());
                resource = asked.getAdditionalParameters().get("resource");
                context.getClaims()
                        .claim("preferred_username", user.getName() + "@example.com")
                        .claim("groups", new ArrayList<>(List.of(user.getName().equals("root") ? "platform" : "ops")));
            }
            if (resource != null && context.getTokenType().equals(OAuth2TokenType.ACCESS_TOKEN)) {
                context.getClaims().audience(List.of(resource.toString()));
            }
        };
    }

    private static RegisteredClient.Builder client(String id, AuthorizationGrantType grant) {
        return RegisteredClient.withId(id).clientId(id).authorizationGrantType(grant);
    }
}
