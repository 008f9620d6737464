package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Terminal.Result;
import dev.waybill.testing.RunView;
import dev.waybill.testing.TestHome;
import dev.waybill.testing.TestNode;
import dev.waybill.workflow.WorkflowSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class InitTest {
    @TempDir
    Path folder;

    @Test
    void aNewHomeIsValidAndItsNextCommandsCanBePasted() {
        String home = folder.resolve("my shop").toString();

        Result result = Terminal.BARE.with("WAYBILL_COMMAND", "./waybill").succeed("init", home);

        assertThat(result.out()).contains("./waybill serve --home '" + home + "'");
        assertThat(Terminal.BARE.succeed("check", "--strict", "--home", home).out())
                .contains("place-order");
        assertThat(Path.of(home, "routes/place-order.yaml"))
                .content()
                .startsWith("# yaml-language-server: $schema=../config/workflow.schema.json");
        assertThat(Path.of(home, "config/workflow.schema.json")).hasContent(WorkflowSchema.text());
        assertThat(Terminal.BARE
                        .run("check", "--home", home, "--waybill.lease=soon")
                        .err())
                .startsWith("command line: waybill.lease");
    }

    @Test
    void nothingIsWrittenWhereAFileIsInTheWay() throws IOException {
        Path mine = Files.writeString(folder.resolve("orders.jsonl"), "mine");

        assertThat(Terminal.BARE.run("init", folder.toString()).exit()).isEqualTo(1);
        assertThat(Terminal.BARE.run("init", mine.toString()).err())
                .startsWith("Cannot write a home")
                .hasLineCount(1);
        assertThat(mine).hasContent("mine");
        assertThat(folder.resolve("routes")).doesNotExist();
    }

    @Test
    void oneOfItsOrdersCompletesAndTheOtherOpensACaseThatCanBeCompensated() throws IOException {
        Terminal.BARE.succeed("init", folder.toString());
        TestHome node = TestNode.shared().home();
        for (String file : List.of("routes/place-order.yaml", "config/shop.sql")) {
            node.write(file, Files.readString(folder.resolve(file)));
        }
        node.configure(Files.readAllLines(folder.resolve("config/application.properties")).stream()
                .filter(line -> line.startsWith("waybill."))
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(property -> property[0], property -> property[1])));
        Terminal admin = Terminal.of("admin");
        admin.succeed("reload");
        String[] submit = {
            "submit", "--wait", "--json", folder.resolve("orders.jsonl").toString()
        };

        List<JsonNode> results = admin.run(submit).json();

        // The two orders race for the first number.
        assertThat(results.get(0).at("/run/output/order").asInt()).isIn(1001, 1002);
        String found = new RunView(results.get(1).path("run"))
                .openCase("rejected")
                .path("id")
                .asString();
        admin.succeed("resolve", found, "compensate", "--note", "sold out");
        assertThat(admin.run(submit).json().get(1).at("/run/state").asString()).isEqualTo("compensated");
        node.delete("routes/place-order.yaml");
    }
}
