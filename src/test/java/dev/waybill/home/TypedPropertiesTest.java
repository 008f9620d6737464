package dev.waybill.home;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.workflow.Address;
import dev.waybill.workflow.Credentials;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Habits from shells, word processors and web pages. */
class TypedPropertiesTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            auth.password="hunter2"                        | quotes would be part of the value
            auth.password='hunter2'                        | quotes would be part of the value
            auth.password=“hunter2”                        | quotes would be part of the value
            auth.password=hunter2 # from the vault         | # would be part of the value
            timeout=2s  # it is near                       | # would be part of the value
            outcomes.rejected=response.status\u00A0== 400  | no-break space
            """)
    void whatWouldBeMisreadIsOneMistakeThatQuotesNoSecret(String line, String advice) throws IOException {
        assertThat(homeWith(line).mistakes())
                .singleElement()
                .asString()
                .contains(":3:", advice)
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            \\"hunter2\\"   | "hunter2"
            a \\# b         | a # b
            a#b"c"          | a#b"c"
            """)
    void quotesAndHashesThatBelongAreKept(String written, String password) throws Exception {
        var address = (Address.Http) homeWith("auth.password=" + written)
                .read()
                .settings()
                .destinations()
                .get("crm")
                .address();

        assertThat(((Credentials.Basic) address.credentials()).password().reveal())
                .isEqualTo(password);
    }

    @Test
    void aNameWhoseAccentIsACharacterOfItsOwnIsToldSo() throws IOException {
        assertThat(new HomeFolder(root)
                        .properties("waybill.teams.e\u0301quipe.due=1h")
                        .mistakes())
                .singleElement()
                .asString()
                .contains("accent apart from its letter");
    }

    private HomeFolder homeWith(String line) throws IOException {
        String crm = "waybill.destinations.crm.";
        return new HomeFolder(root)
                .properties(crm + "url=https://crm.example.com", crm + "auth.username=zoë", crm + line);
    }
}
