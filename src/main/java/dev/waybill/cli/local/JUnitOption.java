package dev.waybill.cli.local;

import dev.waybill.cli.CommandException;
import dev.waybill.cli.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A report for a build server. */
final class JUnitOption {
    @Option(names = "--junit", paramLabel = "FILE", description = "Also write the results there, as JUnit XML.")
    private @Nullable Path file;

    /** So that a slip is known before the work, and not after it. */
    void requirePlace() {
        Path folder = file == null ? null : file.toAbsolutePath().getParent();
        if (file != null && (folder == null || !Files.isDirectory(folder) || Files.isDirectory(file))) {
            throw new CommandException(Exit.FAILED, "Cannot write " + file + ": name a file in a folder that exists.");
        }
    }

    void write(String xml) {
        if (file != null) {
            try {
                Files.writeString(file, xml);
            } catch (IOException e) {
                throw CommandException.cannot("write " + file, e);
            }
        }
    }
}
