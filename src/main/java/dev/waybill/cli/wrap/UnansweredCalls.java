package dev.waybill.cli.wrap;

import dev.waybill.core.run.RepeatMarker;
import dev.waybill.definition.guard.GuardSettings;
import dev.waybill.support.json.Json;
import dev.waybill.support.text.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The calls of one server whose hosts have not had their outcome, each as a file that names its task. A host that loses patience starts its
 * server anew, and so a new task. Its model's retry has to be a copy all the same, so it is sent in the task of the first call.
 */
final class UnansweredCalls {
    private static final Duration WHILE_UNANSWERED = Duration.ofDays(60);
    private static final String DRAFT = "draft";

    private final Path folder;
    private final String salt;
    private final String ownTask;

    /** A further retry stays in that task too, for as long as the guard holds it back. */
    private final Map<Path, Adoption> adopted = new ConcurrentHashMap<>();

    private record Adoption(String task, Instant until) {}

    /** @param salt keeps a call's arguments from being guessed from its file's name */
    UnansweredCalls(Path folder, String salt, String ownTask) {
        this.folder = folder;
        this.salt = salt;
        this.ownTask = ownTask;
    }

    /** Notes the call, and returns the task that it belongs to. */
    String begin(JsonNode call) throws IOException {
        Path file = fileOf(call);
        try {
            String first = Files.readString(file);
            if (!first.equals(ownTask) && !hasExpired(file)) {
                adopted.put(file, new Adoption(first, Instant.now().plus(GuardSettings.DEFAULT_WINDOW)));
            }
        } catch (NoSuchFileException none) {
            // It is new.
        }
        adopted.values().removeIf(adoption -> adoption.until().isBefore(Instant.now()));
        String task = taskOf(file);
        note(file, task, WHILE_UNANSWERED);
        return task;
    }

    /** @param heard false if the host may have stopped listening */
    void answered(JsonNode call, boolean heard) throws IOException {
        Path file = fileOf(call);
        if (heard) {
            Files.deleteIfExists(file);
        } else {
            note(file, taskOf(file), GuardSettings.DEFAULT_WINDOW);
        }
    }

    /** For a read, or a call that was refused, as it is if its first task has been cancelled. */
    void forget(JsonNode call) throws IOException {
        adopted.remove(fileOf(call));
        Files.deleteIfExists(fileOf(call));
    }

    void dropExpired() {
        Stream.ofNullable(folder.toFile()
                        .listFiles(file -> !file.getName().startsWith(DRAFT) && hasExpired(file.toPath())))
                .flatMap(Stream::of)
                .forEach(FileUtils::deleteQuietly);
    }

    private String taskOf(Path file) {
        Adoption adoption = adopted.get(file);
        return adoption == null ? ownTask : adoption.task();
    }

    /** A file's time is when it expires. */
    private void note(Path file, String task, Duration life) throws IOException {
        Path draft = Files.writeString(Files.createTempFile(Files.createDirectories(folder), DRAFT, ""), task);
        Files.setLastModifiedTime(draft, FileTime.from(Instant.now().plus(life)));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static boolean hasExpired(Path file) {
        return file.toFile().lastModified() < System.currentTimeMillis();
    }

    /** A retry leaves its word for a repeat out. */
    private Path fileOf(JsonNode call) {
        JsonNode params = call.path("params");
        String arguments = params.get("arguments") instanceof ObjectNode given
                ? Json.canonical(Json.object().setAll(given).without(RepeatMarker.ARGUMENT))
                : "{}";
        return folder.resolve(Ids.digest(salt + params.path("name").asString("") + arguments));
    }
}
