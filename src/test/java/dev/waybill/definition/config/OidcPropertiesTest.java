package dev.waybill.definition.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.support.text.Actors;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OidcPropertiesTest {
    private static final String ISSUER = "waybill.oidc.issuer=https://id.example.com/";

    @TempDir
    Path root;

    @Test
    void theClientIdIsTheAudienceAndASubjectNeedsNoToken() throws Exception {
        Settings settings = new HomeFolder(root)
                .properties(
                        ISSUER,
                        "waybill.oidc.client-id=waybill",
                        "waybill.clients.planner.role=agent",
                        "waybill.clients.planner.subject=app-17")
                .read()
                .settings();

        assertThat(settings.oidc().issuer()).isEqualTo("https://id.example.com/");
        assertThat(settings.oidc().audiences()).containsExactly("waybill");
        assertThat(settings.clients().get("planner").tokens()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --waybill.oidc.issuer=http://id.example.com                                   | use https
            --waybill.oidc.issuer=https://id.example.com/.well-known/openid-configuration | leave out /.well-known/
            --waybill.oidc.issuer=                                                        | waybill.oidc.issuer is missing
            --waybill.oidc.client-id=                                                     | client-id is missing
            --waybill.oidc.scopes=a"b                                                     | a scope is ASCII
            --waybill.oidc.ssl-bundle=corp                                                | unknown SSL bundle
            --waybill.clients.b.subject=one                                               | the client a has the same subject
            --server.address=0.0.0.0                                                      | waybill.public-url is missing
            """)
    void aMistakeIsNamed(String argument, String message) throws Exception {
        HomeFolder home = new HomeFolder(root)
                .properties(
                        ISSUER,
                        "waybill.oidc.client-id=waybill",
                        "waybill.clients.a.role=agent",
                        "waybill.clients.a.subject=one",
                        "waybill.clients.b.role=agent",
                        "waybill.clients.b.subject=two");

        assertThat(home.mistakes(argument)).singleElement().asString().contains(message);
    }

    @Test
    void aPersonsNameCannotPassForAnothers() {
        String ada = Actors.person("ada", "1");

        assertThat(Actors.same(ada, Actors.person("married", "1"))).isTrue();
        assertThat(Actors.same(ada, "ada")).isFalse();
        assertThat(Actors.same(ada, Actors.person(ada, "2"))).isFalse();
        assertThat(Actors.person("trigger:a, b\n(#c)", "2")).matches("trigger a b c \\(#[0-9a-f]{12}\\)");
    }
}
