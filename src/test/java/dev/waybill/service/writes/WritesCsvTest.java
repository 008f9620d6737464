package dev.waybill.service.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.support.text.Csv;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WritesCsvTest {
    @Test
    void noCellBeginsAFormulaWhateverTheSpreadsheetSplitsOn() {
        Map.of(
                        "=1+1",
                        "'=1+1",
                        "+49 30",
                        "'+49 30",
                        " @SUM(A1)",
                        " '@SUM(A1)",
                        "＝1",
                        "'＝1",
                        "a;-1+1",
                        "a;'-1+1",
                        "a\t=1",
                        "a\t'=1",
                        ",=1",
                        "\",'=1\"",
                        "a\r\n\"=1",
                        "\"a\r\n\"\"'=1\"")
                .forEach((text, cell) -> assertThat(Csv.cell(text)).isEqualTo(cell));
    }

    @Test
    void otherTextIsOnlyQuoted() {
        Map.of(
                        "a-b@example.com",
                        "a-b@example.com",
                        "Zoë $1",
                        "Zoë $1",
                        "say \"hi\", twice",
                        "\"say \"\"hi\"\", twice\"",
                        "",
                        "",
                        "a\0b",
                        "a\uFFFDb")
                .forEach((text, cell) -> assertThat(Csv.cell(text)).isEqualTo(cell));
    }
}
